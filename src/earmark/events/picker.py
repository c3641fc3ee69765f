"""The one picker of events, which are the stretches of a salience curve that lie over a threshold."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from earmark._support.memory import Buffer
from earmark.events.compact import COMPACT_FRAME
from earmark.events.criteria import MIN_GAP_S, EventCriteria
from earmark.events.spans import Notes, Span, lesser_peaks, split_into_notes, stretches

if TYPE_CHECKING:
    import pandas as pd

THRESHOLD_SDS = 3
# An event's band holds those of its frames whose salience is at least this share of the peak.
BAND_SHARE = 1 / 3
LONGEST_FRAMES = 3000


class Event(NamedTuple):
    start_s: float
    end_s: float
    peak_s: float
    score: float
    low_hz: float
    high_hz: float
    feature: str


def own_threshold(curve: np.ndarray) -> float:
    """The threshold for the curve of a model that has none."""
    return float(curve.mean(dtype=float) + THRESHOLD_SDS * curve.std(dtype=float)) if len(curve) else 0.0


class EventPicker:
    """Picks events from frames, block by block. Each comes out once it has ended.

    With `criteria.top` all come at the end. So they do if the threshold is NaN, as that of a model which has
    none: `finish` then sets `threshold` to `own_threshold`.

    With `notes`, the curve is a level, and each stretch of sound is cut into its notes.
    """

    def __init__(
        self,
        criteria: EventCriteria,
        features: Sequence[str],
        step_s: float,
        threshold: float,
        origin_s: float = 0,
        *,
        notes: Notes | None = None,
    ) -> None:
        def frames(seconds: float) -> int:
            return max(1, math.ceil(round(min(seconds / step_s, 1e15), 6)))

        self.threshold = threshold if criteria.threshold is None else criteria.threshold
        self._features, self._step_s, self._origin_s = features, step_s, origin_s
        self._gap = frames(MIN_GAP_S if criteria.min_gap_s is None else criteria.min_gap_s)
        self._length = frames(criteria.min_length_s)
        self._top, self._fills_top = criteria.top, criteria.threshold is None
        self._notes = notes
        self._waiting = Buffer(COMPACT_FRAME)
        self._passage: Span | None = None  # the last stretch of sound, while more may yet join it
        self._seen = 0
        #: The frames before this one have been judged, so no later event holds them.
        self.settled = 0

    def push(self, rows: np.ndarray) -> list[Event]:
        """Take the next `compact_frames`."""
        self._waiting.add(rows)
        first, self._seen = self._seen, self._seen + len(rows)
        if self._top or math.isnan(self.threshold):
            return []
        # No event reaches across `gap` frames that are this low, so a passage is judged once it has ended.
        quiet = self._notes.floor if self._notes else self.threshold
        cuts, ends = [], []
        for start, stop in stretches(rows["salience"], quiet, self._gap):
            if self._passage and first + start - self._passage.stop < self._gap:
                self._passage = Span(self._passage.start, first + stop)
            else:
                ends.append(first + start)
                self._passage = Span(first + start, first + stop)
            cuts += self._cuts_in_long_passage()
        if not self._passage or self._seen - self._passage.stop >= self._gap:
            self._passage = None
            ends.append(self._seen)
        # Passages are parted again when they are judged, so only the last one's end is needed.
        cuts = sorted(cuts + ends[-1:])
        return self._settle(cuts) if cuts else []

    def finish(self, end_s: float = math.inf) -> list[Event]:
        """Return the remaining events. None ends after `end_s`, the end of the sound."""
        if math.isnan(self.threshold):
            self.threshold = own_threshold(self._waiting.array()["salience"])
        return [event._replace(end_s=min(event.end_s, end_s)) for event in self._settle([self._seen])]

    def _cuts_in_long_passage(self) -> list[int]:
        """Where notes are wanted, even an endless chorus is cut, or its events would never come."""
        cuts = []
        while self._notes and self._passage and self._passage.stop - self._passage.start > LONGEST_FRAMES:
            first = self._passage.start + LONGEST_FRAMES // 2
            curve = self._waiting.array()["salience"][first - self.settled :][: LONGEST_FRAMES // 2]
            cuts.append(first + int(curve.argmin()))
            self._passage = Span(cuts[-1], self._passage.stop)
        return cuts

    def _settle(self, cuts: list[int]) -> list[Event]:
        """Judge the waiting frames from each cut to the next, and keep those after the last."""
        *parts, rest = np.split(self._waiting.array(), [cut - self.settled for cut in cuts])
        self._waiting = Buffer(COMPACT_FRAME)
        self._waiting.add(rest)
        events = []
        for rows in filter(len, parts):
            events += [self._event(rows, span) for span in sorted(self._spans(rows["salience"]))]
            self.settled += len(rows)
        return events

    def _spans(self, curve: np.ndarray) -> list[Span]:
        if self._notes:
            spans = split_into_notes(curve, self.threshold, self._gap, self._notes)
        else:
            spans = stretches(curve, self.threshold, self._gap)
        spans = [span for span in spans if span.stop - span.start >= self._length]
        if self._top and self._fills_top and len(spans) < self._top:
            median = float(np.median(curve))
            lesser = lesser_peaks(curve, spans, floor=median, gap=self._gap, length=self._length)
            spans = [*spans, *islice(lesser, self._top - len(spans))]
        if self._top:
            spans = sorted(spans, key=lambda span: -curve[slice(*span)].max())[: self._top]
        return spans

    def _event(self, rows: np.ndarray, span: Span) -> Event:
        own = rows[slice(*span)]
        peak = int(own["salience"].argmax())
        score = float(own["salience"][peak])
        clear = own[own["salience"] >= BAND_SHARE * score]
        start_s, end_s, peak_s = (
            round(float(self._origin_s + (self.settled + frame) * self._step_s), 9)
            for frame in (*span, span.start + peak)
        )
        low_hz, high_hz = float(clear["low_hz"].min()), float(clear["high_hz"].max())
        return Event(start_s, end_s, peak_s, score, low_hz, high_hz, self._features[own["feature"][peak]])


def curve_events(curve: np.ndarray, criteria: EventCriteria, step_s: float, threshold: float) -> list[Event]:
    """The events of a whole bare curve, which have no band or feature."""
    rows = np.zeros(len(curve), COMPACT_FRAME)
    rows["salience"] = curve
    picker = EventPicker(criteria, [""], step_s, threshold)
    return picker.push(rows) + picker.finish()


def event_table(found: Iterable[Event]) -> "pd.DataFrame":
    import pandas as pd  # here, since `earmark detect` does without it

    columns = list(zip(*found, strict=True)) or [()] * len(Event._fields)
    numbers = {
        name: np.array(column, float) for name, column in zip(Event._fields[:-1], columns, strict=False)
    }
    return pd.DataFrame(numbers | {"feature": pd.array(columns[-1], dtype=str)})
