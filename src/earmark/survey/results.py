"""A survey's events in order of rank, and the files that are made of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from earmark._support.tables import csv_text
from earmark.audio.clock import time_text
from earmark.audio.recordings import Recording
from earmark.events.picker import Event
from earmark.labels.marks import KEPT, marks_of, places_of, standing_marks
from earmark.review.page import write_page
from earmark.survey.columns import joined
from earmark.survey.ranking import ranked
from earmark.survey.recordings import recording_table
from earmark.survey.store import Entry

COLUMNS = [
    "file",
    *Event._fields,
    "time",
    "level_db",
    "group",
    "rank",
    "snr_db",
    "song",
    "song_start_s",
    "song_end_s",
]


class Results:
    """`events` has `COLUMNS`, `speed`, `verdict` and `recording`, which is a place among `entries`.

    `marks` are all that the survey has been given, and `own_marks` those on these recordings.
    """

    def __init__(
        self, entries: Mapping[Recording, Entry], marks: pd.DataFrame, unrelated: float | None
    ) -> None:
        self.entries, self.marks, self._recordings = entries, marks, recording_table(entries)
        self.own_marks = marks[places_of(marks, self._recordings) >= 0]
        found = [entry.events for entry in entries.values()]
        columns = joined([each for each in found if len(each["start_s"])] or found[:1])
        descriptors = columns.pop("descriptor")
        counts = [len(entry.events["start_s"]) for entry in entries.values()]
        events = pd.DataFrame(columns).assign(
            file=pd.Series([each.name for each in entries]).repeat(counts).to_numpy(),
            recording=np.arange(len(entries)).repeat(counts),
            time=[time_text(entry.start, at) for entry in entries.values() for at in entry.events["start_s"]],
            score=[float(f"{score:.6g}") for score in columns["score"]],
            level_db=columns["level_db"].astype(float).round(1),
            snr_db=columns["snr_db"].astype(float).round(1),
        )
        own = marks_of(events, self.own_marks)
        events = ranked(events.assign(verdict=own["verdict"]), descriptors, own, unrelated)
        events["group"] = own["tag"].where(own["tag"] != "", events["group"].astype(str))
        self.events = events.sort_values("rank")
        self.descriptors = descriptors[self.events.index].astype(np.float32)

    @property
    def has_lost_events(self) -> bool:
        """Whether events of these recordings were kept, and none of them is among today's."""
        was_kept = standing_marks(self.own_marks)["verdict"].eq(KEPT).any()
        return was_kept and not self.events["verdict"].eq(KEPT).any()

    def table(self) -> pd.DataFrame:
        """Return the rows of events.csv."""
        whole = {name: self.events[name].round().astype(int) for name in ("low_hz", "high_hz")}
        return self.events[COLUMNS].assign(**whole).reset_index(drop=True)

    def csv_text(self) -> str:
        return csv_text(self.table())

    def write_page(self, path: Path, records: Path, *, title: str, model: str, notes: Sequence[str]) -> None:
        write_page(
            path,
            self._recordings,
            self.events[[*COLUMNS, "speed"]],
            title=title,
            model=model,
            descriptors=self.descriptors,
            marks=self.marks,
            notes=notes,
            records=records,
        )
