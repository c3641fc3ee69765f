"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from earmark.registry import DEFAULT_MODEL, MODELS

PLOT_SUFFIXES = (".png", ".pdf", ".svg", ".jpg", ".jpeg")

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="NAME",
        help=f"{', '.join(MODELS)}, or your own FILE.py:FUNCTION.",
        show_default=DEFAULT_MODEL,
    ),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="YAML changes to the defaults, such as a sweep's winner."),
]
WeightsOption = Annotated[
    Path | None, typer.Option("--weights", metavar="FILE", help="Weights written by `earmark fit`.")
]
ThresholdOption = Annotated[
    float | None,
    typer.Option(
        "--threshold",
        "-t",
        metavar="SCORE",
        help="Salience over this is an event.",
        show_default="the model's",
    ),
]
MinGapOption = Annotated[
    float | None,
    typer.Option(
        "--min-gap", metavar="SECONDS", help="Closer events are joined.", show_default="the model's"
    ),
]
MinLengthOption = Annotated[
    float, typer.Option("--min-length", metavar="SECONDS", help="Shorter events are dropped.")
]
BandOption = Annotated[
    tuple[float, float] | None,
    typer.Option(
        "--band",
        metavar="LOW HIGH",
        help="Hear only these frequencies, in Hz. A band beyond hearing is slowed or sped into it.",
    ),
]
SkipOption = Annotated[
    float,
    typer.Option(
        "--skip", metavar="SECONDS", help="Ignore each recording's start, such as a calibration tone."
    ),
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Cores to use.", show_default="all"),
]
