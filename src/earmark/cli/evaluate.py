"""`earmark evaluate`: models scored on the user's labels."""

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
from earmark.cli.options import (
    BandOption,
    ConfigOption,
    JobsOption,
    MinGapOption,
    MinLengthOption,
    SkipOption,
    ThresholdOption,
    WeightsOption,
)
from earmark.events.criteria import TOLERANCE_S
from earmark.registry import MODELS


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
    every_sound: Annotated[
        bool, typer.Option("--every-sound", help="Score the model that lists every distinct sound.")
    ] = False,
    min_gap: MinGapOption = None,
    min_length: MinLengthOption = 0.0,
    band: BandOption = None,
    skip: SkipOption = 0.0,
    tolerance: ToleranceOption = TOLERANCE_S,
    jobs: JobsOption = None,
) -> None:
    """Score models on recordings that you have labelled.

    Gives two AUCs, event precision and recall, and false alarms an hour. --weights, --threshold and
    --every-sound are for one model, so with any of them, only that one is scored unless you name more.
    """
    scores = earmark.evaluate(
        paths,
        labels,
        model=model,
        output=output,
        weights=weights,
        every_sound=every_sound,
        threshold=threshold,
        tiers=tier or (),
        config=config,
        band=band,
        skip=skip,
        min_gap_s=min_gap,
        min_length_s=min_length,
        tolerance_s=tolerance,
        jobs=jobs,
    )
    if output is None:
        show_scores(scores)
