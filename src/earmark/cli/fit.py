"""`earmark fit`: weights and a threshold from the user's labels."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earmark.cli.labelled import (
    LabelsOption,
    PathsArgument,
    TierOption,
    ToleranceOption,
    deliver_scores,
    labelled_recordings,
)
from earmark.cli.messages import say
from earmark.cli.options import (
    ConfigOption,
    JobsOption,
    MinGapOption,
    MinLengthOption,
    ModelOption,
    require_suffix,
)
from earmark.errors import EarmarkError
from earmark.events.rules import TOLERANCE_S, Rules

if TYPE_CHECKING:
    from earmark.models.spec import ModelSpec


def fit(
    paths: PathsArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .json file to write, for --weights.")
    ],
    labels: LabelsOption = None,
    tier: TierOption = None,
    model: ModelOption = None,
    config: ConfigOption = None,
    threshold_only: Annotated[
        bool, typer.Option("--threshold-only", help="Keep the model's own weights.")
    ] = False,
    min_gap: MinGapOption = None,
    min_length: MinLengthOption = 0.0,
    tolerance: ToleranceOption = TOLERANCE_S,
    jobs: JobsOption = None,
) -> None:
    """Fit a model's weights and threshold to your labels."""
    from earmark._support.pool import run_batch
    from earmark.labels.labelled_curves import CurveLabeller, LabelledCurve
    from earmark.labels.scoring import best_threshold, measures, quiet_frames
    from earmark.models.spec import ModelSpec
    from earmark.models.weights import Weights

    rules = Rules(None, None, min_gap, min_length)
    require_suffix(output, ".json")
    spec = ModelSpec.of(model, config, None)
    paired = labelled_recordings(paths, labels, tier, tolerance, output, config)
    if not any(len(each.table) for each in paired.values()):
        raise EarmarkError("the label files are empty, so there is nothing to fit")
    if not any(each.table["kept"].any() if each.are_marks else len(each.table) for each in paired.values()):
        raise EarmarkError("these marks keep no event, so there is nothing to fit; keep some on the page")

    def judged(by: "ModelSpec", *, evidence: bool) -> list[LabelledCurve]:
        results = run_batch(CurveLabeller(by, paired, evidence), list(paired), jobs)
        if len(results) < len(paired):
            raise EarmarkError("nothing was fitted, since that would have left out some of the labels")
        return list(results.values())

    shipped = spec.build()
    before = after = judged(spec, evidence=not threshold_only)
    # With marks, the quiet joins the rejected events as background, or nothing would keep it quiet.
    quiet = [each.rejected is not None and quiet_frames(each, shipped.threshold) for each in before]

    def with_quiet(curves: list[LabelledCurve]) -> list[LabelledCurve]:
        return [each._replace(quiet=frames) for each, frames in zip(curves, quiet, strict=True)]

    examples = [each.examples(tolerance) for each in with_quiet(before)]
    evidence, inside = zip(*examples, strict=True)
    if all(each.all() for each in inside):
        raise EarmarkError("the labels cover the whole of the recordings; fitting needs some background too")
    arrays = {} if threshold_only else shipped.fit(evidence, inside)
    if arrays:
        after = judged(replace(spec, weights=Weights(spec.name, arrays)), evidence=False)
    threshold = best_threshold(with_quiet(after), rules, tolerance)
    Weights(spec.name, arrays, threshold).save(output)

    own = None if math.isnan(shipped.threshold) else shipped.threshold
    stages = {"shipped": (before, own), "fitted": (after, threshold)}
    rows = [
        {"weights": name, "threshold": level, **measures(curves, replace(rules, threshold=level), tolerance)}
        for name, (curves, level) in stages.items()
    ]
    deliver_scores(rows, None)
    say(f"Wrote {output}. These scores are on the labels that it was fitted to: evaluate it on others.")
