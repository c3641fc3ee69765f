"""Events: the stretches of a salience curve that lie over a threshold."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from earmark.events.moments import MOMENT, Buffer
from earmark.events.peaks import lesser_peaks
from earmark.events.rules import MIN_GAP_S, Rules

if TYPE_CHECKING:
    import pandas as pd

THRESHOLD_SDS = 3


class Event(NamedTuple):
    start_s: float
    end_s: float
    peak_s: float
    score: float
    low_hz: float
    high_hz: float
    feature: str


class _Run(NamedTuple):
    start: int
    stop: int
    peak: int
    score: float
    low_hz: float
    high_hz: float
    feature: int


def own_threshold(curve: np.ndarray) -> float:
    """The threshold for the curve of a model that has none."""
    return float(curve.mean(dtype=float) + THRESHOLD_SDS * curve.std(dtype=float)) if len(curve) else 0.0


class Finder:
    """Finds events block by block. Each comes out once it has ended; with `top`, all come at the end.

    So they do if the threshold is NaN, as that of a model which has none. `finish` then sets `threshold` to
    the curve's mean plus three standard deviations.
    """

    def __init__(
        self, rules: Rules, features: Sequence[str], step_s: float, threshold: float, origin_s: float = 0
    ) -> None:
        self.threshold = threshold if rules.threshold is None else rules.threshold
        self._top = rules.top
        self._features, self._step_s, self._origin_s = features, step_s, origin_s
        self._gap, self._length = (
            max(1, math.ceil(round(min(seconds / step_s, 1e15), 6)))
            for seconds in (MIN_GAP_S if rules.min_gap_s is None else rules.min_gap_s, rules.min_length_s)
        )
        needs_whole = rules.threshold is None and (rules.top or math.isnan(threshold))
        self._history = Buffer(MOMENT) if needs_whole else None
        self._runs: list[_Run] = []
        self._seen = 0

    def push(self, rows: np.ndarray) -> list[Event]:
        """Take the next `moments`."""
        if self._history is not None:
            self._history.add(rows)
        if not math.isnan(self.threshold):
            self._scan(rows)
        if self._top or not self._runs:
            return []
        ended = len(self._runs) - (self._seen - self._runs[-1].stop < self._gap)
        runs, self._runs = self._runs[:ended], self._runs[ended:]
        return [self._event(run) for run in self._long(runs)]

    def finish(self, end_s: float = math.inf) -> list[Event]:
        if math.isnan(self.threshold) and self._history is not None:
            self.threshold = own_threshold(self._history.array()["salience"])
            self._scan(self._history.array())
        runs, self._runs = self._long(self._runs), []
        if self._top:
            runs = sorted(runs, key=lambda run: -run.score)[: self._top]
            if self._history is not None and len(runs) < self._top:
                rows = self._history.array()
                taken = [(run.start, run.stop) for run in runs]
                peaks = lesser_peaks(rows["salience"], taken, self._top - len(runs), self._gap, self._length)
                runs += [_Run(start, stop, peak, *rows[peak].item()) for start, stop, peak in peaks]
        return [self._event(run, end_s) for run in sorted(runs)]

    def _scan(self, rows: np.ndarray) -> None:
        curve = rows["salience"]
        over = np.flatnonzero(curve > self.threshold)
        breaks = np.flatnonzero(np.diff(over) > self._gap)
        for start, last in zip([*over[:1], *over[breaks + 1]], [*over[breaks], *over[-1:]], strict=True):
            peak = start + curve[start : last + 1].argmax()
            self._add(_Run(self._seen + start, self._seen + last + 1, self._seen + peak, *rows[peak].item()))
        self._seen += len(rows)

    def _add(self, run: _Run) -> None:
        if self._runs and run.start - self._runs[-1].stop < self._gap:
            earlier = self._runs.pop()
            stronger = run if run.score > earlier.score else earlier
            run = stronger._replace(start=earlier.start, stop=run.stop)
        self._runs.append(run)

    def _long(self, runs: list[_Run]) -> list[_Run]:
        return [run for run in runs if run.stop - run.start >= self._length]

    def _event(self, run: _Run, end_s: float = math.inf) -> Event:
        start, stop, peak = (round(float(self._origin_s + frame * self._step_s), 9) for frame in run[:3])
        return Event(
            start, min(stop, end_s), peak, run.score, run.low_hz, run.high_hz, self._features[run.feature]
        )


def event_table(found: Iterable[Event]) -> "pd.DataFrame":
    import pandas as pd  # here, since `earmark detect` does without it

    columns = list(zip(*found, strict=True)) or [()] * len(Event._fields)
    numbers = {
        name: np.array(column, float) for name, column in zip(Event._fields[:-1], columns, strict=False)
    }
    return pd.DataFrame(numbers | {"feature": pd.array(columns[-1], dtype=str)})
