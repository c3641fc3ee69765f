"""Kaleidoscope's results, in which OFFSET is the start and TIME is the time of day."""

from __future__ import annotations

from typing import TYPE_CHECKING

from earmark.labels.formats._format import Format

if TYPE_CHECKING:
    import pandas as pd

    from earmark.labels.label_file import LabelFile


def read(file: LabelFile) -> pd.DataFrame | None:
    from earmark.labels.columns import read_columns

    if file.column("IN FILE") is None or file.column("end_s") is None:
        return None
    table = read_columns(file.path, start_s=("start", "begin", "onset", "offset"), file=("in file",))
    if table is None or "start_s" not in table:
        return None
    # Recordings of one name differ by their folders.
    for folders in (file.column("FOLDER"), file.column("INDIR")):
        if folders is not None:
            table["file"] = table["file"].mask(
                (folders != "") & (table["file"] != ""), folders + "/" + table["file"]
            )
    return file.labels(table if "end_s" in table or "duration" in table else table.assign(duration="0"))


def no_event(file: LabelFile) -> pd.Series | bool:
    """Its bat classifier has a row for each file, even one of mere noise. A person's word overrules it."""
    automatic, manual = file.column("AUTO ID"), file.column("MANUAL ID")
    if automatic is None:
        return False
    names = automatic if manual is None else manual.mask(manual == "", automatic)
    return file.left_out(names.str.casefold() == "noise", "identified as noise")


FORMAT = Format("Kaleidoscope", read=read, no_event=no_event)
