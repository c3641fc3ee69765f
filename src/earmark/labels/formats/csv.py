"""Plain tables with a header. Any is read, whatever separates its cells, and workbooks too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from earmark._support.tables import csv_lines
from earmark.labels.formats._format import ANY_HEADER, Format, Writer, rounded

if TYPE_CHECKING:
    import pandas as pd

    from earmark.events.event_list import EventList
    from earmark.labels.label_file import LabelFile


def read(file: LabelFile) -> pd.DataFrame | None:
    return None if file.table is None else file.labels(file.table)


def write(recordings: Sequence[EventList]) -> str:
    from earmark.events.picker import Event

    return csv_lines([("file", *Event._fields)]) + "".join(map(_rows, recordings))


def _rows(found: EventList) -> str:
    return csv_lines((found.file, *rounded(event)) for event in found.events)


FORMAT = Format("spreadsheets", Writer(write, ".csv", joint=True, continuation=_rows), read, ANY_HEADER)
