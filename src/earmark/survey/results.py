"""A survey's events in order of rank, and the files that are made of them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from earmark._support.tables import csv_text
from earmark.audio.clock import time_text
from earmark.audio.decode import AudioReader
from earmark.audio.recordings import Recording
from earmark.events.event_clips import clip_name, write_clips
from earmark.events.picker import Event
from earmark.events.rules import CLIP_MARGIN_S
from earmark.labels.marks import KEPT, REJECTED, marks_of
from earmark.review.page import write_page
from earmark.survey.band_events import joined
from earmark.survey.ranking import ranked
from earmark.survey.store import Entry

COLUMNS = ["file", *Event._fields, "time", "level_db", "group", "rank"]


class Results:
    """`events` has `COLUMNS`, `speed`, `verdict` and `recording`, which is a place among `paths`."""

    def __init__(self, entries: Mapping[Recording, Entry], marks: pd.DataFrame) -> None:
        self._entries, self._marks = entries, marks
        columns = joined([entry.events for entry in entries.values()])
        detail, shape = columns.pop("detail"), columns.pop("shape")
        counts = [len(entry.events["start_s"]) for entry in entries.values()]
        events = pd.DataFrame(columns).assign(
            file=pd.Series([each.name for each in entries]).repeat(counts).to_numpy(),
            recording=np.arange(len(entries)).repeat(counts),
            time=[time_text(entry.start, at) for entry in entries.values() for at in entry.events["start_s"]],
            score=[float(f"{score:.6g}") for score in columns["score"]],
            level_db=columns["level_db"].astype(float).round(1),
        )
        own = marks_of(events, marks)
        events, points = ranked(events.assign(verdict=own["verdict"]), detail, shape, own)
        self.events = events.sort_values("rank")
        self._points = points[self.events.index]

    @property
    def paths(self) -> list[str]:
        return [each.path for each in self._entries]

    def table(self) -> str:
        """Return the text of events.csv."""
        whole = {name: self.events[name].round().astype(int) for name in ("low_hz", "high_hz")}
        return csv_text(self.events[COLUMNS].assign(**whole))

    def write_page(self, path: Path, *, title: str, model: str, notes: Sequence[str]) -> None:
        recordings = pd.DataFrame(
            {"file": each.name, "duration_s": entry.duration_s, "start": time_text(entry.start)}
            | entry.clips._asdict()
            for each, entry in self._entries.items()
        )
        write_page(
            path,
            recordings,
            self.events[[*COLUMNS, "speed"]],
            title=title,
            model=model,
            descriptors=self._points,
            marks=self._marks,
            notes=notes,
        )

    def write_clips(self, folder: Path, check: Callable[[list[Path]], None]) -> int:
        """Cut out the kept events or, if none is kept, all but the rejected. Return how many."""
        verdict = self.events["verdict"]
        wanted = self.events[verdict == KEPT if (verdict == KEPT).any() else verdict != REJECTED]
        recordings = list(self._entries.items())
        for (number, speed), events in wanted.sort_values("start_s").groupby(["recording", "speed"]):
            recording, entry = recordings[number]
            spans_s = {
                folder / clip_name(recording.stem, span_s[0], entry.duration_s, entry.start, speed): span_s
                for span_s in zip(events["start_s"], events["end_s"], strict=True)
            }
            check(list(spans_s))
            with AudioReader(recording.path, name=recording.name) as audio:
                write_clips(audio, spans_s, CLIP_MARGIN_S, speed)
        return len(wanted)
