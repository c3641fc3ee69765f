"""Audacity's label tracks: a start, an end and a text, between tabs. Other bare rows are read alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from earmark.labels.formats._format import ANY_ROWS, Format, Writer, captions

if TYPE_CHECKING:
    import pandas as pd

    from earmark.events.event_list import EventList
    from earmark.labels.label_file import LabelFile


def read(file: LabelFile) -> pd.DataFrame:
    from earmark.labels.headerless import read_headerless

    return read_headerless(file.path)


def write(recordings: Sequence[EventList]) -> str:
    [found] = recordings
    labels = zip(found.events, captions(found), strict=True)
    return "".join(f"{event.start_s:.6f}\t{event.end_s:.6f}\t{text}\n" for event, text in labels)


FORMAT = Format("Audacity", Writer(write, ".txt"), read, ANY_ROWS)
