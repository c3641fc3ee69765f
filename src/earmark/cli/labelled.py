"""What `evaluate` and `fit` share."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from earmark._support.guard import guard_outputs
from earmark.cli.messages import deliver, remark
from earmark.errors import DamageWarning, EarmarkError

if TYPE_CHECKING:
    from earmark.audio.recordings import Recording
    from earmark.labels.pairing import Labels

PathsArgument = Annotated[list[str], typer.Argument(metavar="PATH", help="Recordings, or folders of them.")]
LabelsOption = Annotated[
    Path | None,
    typer.Option(
        "--labels",
        "-l",
        metavar="PATH",
        help="A label file (Audacity, Raven, TextGrid, CSV, BIDS or xlsx), a folder with one a recording, "
        "or the review page's marks.",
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


def labelled_recordings(
    paths: list[str],
    labels: Path | None,
    tiers: list[str] | None,
    tolerance: float,
    output: Path | None,
    *inputs: Path | None,
) -> "dict[Recording, Labels]":
    """Return each recording's labels, having checked the options that go with them."""
    from earmark.audio.decode import STDIN
    from earmark.audio.recordings import find_recordings
    from earmark.labels.pairing import pair_labels

    if not 0 <= tolerance <= 60:
        raise EarmarkError(f"--tolerance must be from 0 to 60 s, not {tolerance}")
    if STDIN in paths:
        raise EarmarkError("labelled recordings are read more than once, so they must be files")
    recordings = find_recordings(paths)
    # A folder that cannot be searched has no labels to pair, and must not stop the others.
    closed = {each for each in recordings if not each.alone and not _is_readable_file(each.path)}
    for recording in sorted(closed):
        remark(DamageWarning(f"{recording.name}: cannot be opened, so it is left out"))
    if closed == set(recordings):
        raise typer.Exit(1)
    paired = pair_labels([each for each in recordings if each not in closed], labels, tiers=tiers or ())
    sources = [each.source for each in paired.values()]
    guard_outputs([output], [*inputs, *sources, *(each.path for each in paired)])
    # Marks say nothing of a recording that they do not name.
    return {recording: own for recording, own in paired.items() if len(own.table) or not own.are_marks}


def _is_readable_file(path: str) -> bool:
    return os.access(path, os.R_OK) and not Path(path).is_dir()


def deliver_scores(rows: list[dict[str, Any]], output: Path | None) -> None:
    import pandas as pd

    from earmark._support.tables import csv_text

    table = pd.DataFrame(rows)
    if output or not sys.stdout.isatty():
        deliver(csv_text(table.round(4)), output)
    else:
        deliver(table.to_string(index=False, float_format="{:.2f}".format, na_rep="-") + "\n", None)
