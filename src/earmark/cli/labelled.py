"""What `evaluate` and `fit` share."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earmark.cli.messages import deliver
from earmark.labels.formats import TITLES

if TYPE_CHECKING:
    import pandas as pd

PathsArgument = Annotated[list[str], typer.Argument(metavar="PATH", help="Recordings, or folders of them.")]
LabelsOption = Annotated[
    Path | None,
    typer.Option(
        "--labels",
        "-l",
        metavar="PATH",
        help=f"A label file, or a folder with one a recording. These are read: {TITLES}.",
        show_default="beside each recording",
    ),
]
TierOption = Annotated[
    list[str] | None,
    typer.Option(
        "--tier", metavar="NAME", help="The TextGrid tier to read; repeat it for several.", show_default="all"
    ),
]
ToleranceOption = Annotated[
    float,
    typer.Option("--tolerance", metavar="SECONDS", help="How far outside a label an event's peak may lie."),
]


def show_scores(scores: "pd.DataFrame") -> None:
    """Print a table on a terminal, and CSV elsewhere."""
    from earmark._support.tables import csv_text
    from earmark.labels.evaluation import DECIMALS

    if sys.stdout.isatty():
        # A column for each model fits any terminal.
        cells = scores.set_index(scores.columns[0]).rename_axis(None).map(_cell).T
        deliver(cells.to_string() + "\n", None)
    else:
        deliver(csv_text(scores.round(DECIMALS)), None)


def _cell(value: float) -> str:
    return str(value) if isinstance(value, int) else "-" if math.isnan(value) else f"{value:.2f}"
