"""`earmark fit`: weights and a threshold from the user's labels."""

from pathlib import Path
from typing import Annotated

import typer

import earmark
from earmark.cli.labelled import (
    LabelsOption,
    PathsArgument,
    TierOption,
    ToleranceOption,
    show_scores,
)
from earmark.cli.messages import say
from earmark.cli.options import (
    BandOption,
    ConfigOption,
    JobsOption,
    MinGapOption,
    MinLengthOption,
    ModelOption,
    SkipOption,
)
from earmark.events.criteria import TOLERANCE_S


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
    band: BandOption = None,
    skip: SkipOption = 0.0,
    tolerance: ToleranceOption = TOLERANCE_S,
    jobs: JobsOption = None,
) -> None:
    """Fit a model's weights and threshold to your labels."""
    scores = earmark.fit(
        paths,
        labels,
        output=output,
        model=model,
        threshold_only=threshold_only,
        tiers=tier or (),
        config=config,
        band=band,
        skip=skip,
        min_gap_s=min_gap,
        min_length_s=min_length,
        tolerance_s=tolerance,
        jobs=jobs,
    )
    show_scores(scores)
    say(f"Wrote {output}. These scores are on the labels that it was fitted to: evaluate it on others.")
