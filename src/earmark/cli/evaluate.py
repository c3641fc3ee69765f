"""`earmark evaluate`: models scored on the user's labels."""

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
from earmark.cli.options import (
    ConfigOption,
    JobsOption,
    MinGapOption,
    MinLengthOption,
    ThresholdOption,
    WeightsOption,
    require_suffix,
)
from earmark.events.rules import TOLERANCE_S, Rules
from earmark.registry import MODELS, installed

if TYPE_CHECKING:
    from earmark.models.spec import ModelSpec


def evaluate(
    paths: PathsArgument,
    labels: LabelsOption = None,
    tier: TierOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the scores as CSV.")
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="NAME",
            help=f"{', '.join(MODELS)}, or your own FILE.py:FUNCTION; repeat it for several.",
            show_default="all",
        ),
    ] = None,
    config: ConfigOption = None,
    weights: WeightsOption = None,
    threshold: ThresholdOption = None,
    min_gap: MinGapOption = None,
    min_length: MinLengthOption = 0.0,
    tolerance: ToleranceOption = TOLERANCE_S,
    jobs: JobsOption = None,
) -> None:
    """Score models on recordings that you have labelled.

    Gives AUC, event precision and recall, and false alarms an hour. --weights and --threshold are for
    one model, so with either, only that one is scored unless you name more.
    """
    from earmark._support.pool import run_batch
    from earmark.labels.labelled_curves import CurveLabeller
    from earmark.labels.scoring import measures

    rules = Rules(threshold, None, min_gap, min_length)
    require_suffix(output, ".csv")
    specs = _specs(model or [], config, weights, every=weights is None and threshold is None)
    paired = labelled_recordings(paths, labels, tier, tolerance, output, config, weights)

    # A recording that one model cannot judge is left out for all, so that their scores compare.
    usable, heard = list(paired), {}
    for name, spec in specs.items():
        heard[name] = run_batch(CurveLabeller(spec, paired), usable, jobs)
        usable = list(heard[name])
    rows = []
    for name, spec in specs.items() if usable else ():
        level = spec.build().threshold if threshold is None else threshold
        own = replace(rules, threshold=None if math.isnan(level) else level)
        scores = measures([heard[name][each] for each in usable], own, tolerance)
        rows.append({"model": name, "threshold": own.threshold, **scores})
    if rows:
        deliver_scores(rows, output)
    if len(usable) < len(paired):
        raise typer.Exit(1)


def _specs(
    models: list[str], changes: Path | None, weights: Path | None, *, every: bool
) -> "dict[str, ModelSpec]":
    """The models to score, by the names of their rows. The weights go to the model that they are for."""
    from earmark.config import load_config
    from earmark.models.spec import ModelSpec, model_names, section_name
    from earmark.models.weights import Weights

    config = load_config(changes, models=[section_name(each) for each in models])
    if every and not models:
        models = [
            name for name in model_names(config) if name in installed() or f"models.{name}" in config.changes
        ]
    if not models:
        spec = ModelSpec.of(None, config, weights)
        return {spec.name: spec}
    specs = {each: ModelSpec.of(each, config) for each in models}
    names = [spec.name for spec in specs.values()]
    if weights:
        owner = Weights.load(weights).model
        fitted = list(specs)[names.index(owner) if owner in names else 0]
        specs[fitted] = ModelSpec.of(fitted, config, weights)
    return {
        each if ":" in each and names.count(spec.name) > 1 else spec.name: spec
        for each, spec in specs.items()
    }
