"""Where attention is directed: by a schedule, or by what is salient."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real

import numpy as np
import xarray as xr

from earmark.errors import EarmarkError
from earmark.settings.attention import OscillatorSettings

Entry = tuple[float, float | None]
FocusLike = float | Mapping[float, float | None] | Iterable[Entry] | None


class Focus:
    """The focus over time. After a schedule's None, it stays put until something salient pulls it."""

    def __init__(self, focus_hz: FocusLike, settings: OscillatorSettings) -> None:
        self._range_hz = settings.periphery.low_hz, settings.periphery.high_hz
        self._event_gap_s = settings.interest.event_gap_s
        schedule = _schedule(focus_hz, *self._range_hz)
        self._starts_s = np.array([start for start, _ in schedule])
        self._steered = np.array([hz is None for _, hz in schedule])
        self.needs_salience = bool(self._steered.any())
        self.known_until_s = 0.0 if self.needs_salience else math.inf
        self._moves = np.array([(-math.inf, math.nan), *(move for move in schedule if move[1] is not None)])
        self._event_peak, self._event_end_s = 0.0, -math.inf

    def steer(self, salience: xr.Dataset) -> None:
        """Take the next frames of a salience curve. An event pulls the focus to the band of its peak."""
        time, curve = salience["time"].to_numpy(), salience["salience"].to_numpy()
        low = np.maximum(salience["low_hz"].to_numpy(), self._range_hz[0])
        high = np.minimum(salience["high_hz"].to_numpy(), self._range_hz[1])
        entry = np.searchsorted(self._starts_s, time, "right") - 1
        audible = low <= high
        pulls = []
        for frame in np.flatnonzero(
            (curve > salience.attrs["threshold"]) & audible & self._steered[entry] & (entry >= 0)
        ):
            if curve[frame] > self._event_peak or time[frame] > self._event_end_s:
                self._event_peak = curve[frame]
                pulls.append((time[frame], math.sqrt(low[frame] * high[frame])))
            self._event_end_s = time[frame] + self._event_gap_s
        if pulls:
            moves = np.concatenate([self._moves, pulls])
            self._moves = moves[np.argsort(moves[:, 0], kind="stable")]
        if len(time):
            self.known_until_s = time[-1]

    def take(self, time_s: np.ndarray) -> np.ndarray:
        """Return the focus (Hz, NaN for none) at these times, and forget the time before them."""
        latest = np.searchsorted(self._moves[:, 0], time_s + 1e-9, "right") - 1
        focus_hz = self._moves[latest, 1]
        self._moves = self._moves[latest[-1] :]
        return focus_hz


def _schedule(focus_hz: FocusLike, low_hz: float, high_hz: float) -> list[Entry]:
    try:
        if focus_hz is None or isinstance(focus_hz, Real):
            focus_hz = [(0.0, None if focus_hz is None else float(focus_hz))]
        entries = focus_hz.items() if isinstance(focus_hz, Mapping) else focus_hz
        schedule = [(float(start), None if hz is None else float(hz)) for start, hz in entries]  # type: ignore[union-attr]
    except (TypeError, ValueError):
        schedule = []
    if not schedule:
        raise EarmarkError("the focus must be a frequency in Hz, a list of (seconds, Hz) pairs, or None")
    for start, hz in schedule:
        if not 0 <= start < math.inf:
            raise EarmarkError(f"a focus cannot start at {start:g} s: times count from 0")
        if hz is not None and not low_hz <= hz <= high_hz:
            raise EarmarkError(f"a focus of {hz:g} Hz is outside the model's {low_hz:g} to {high_hz:g} Hz")
    if len({start for start, _ in schedule}) < len(schedule):
        raise EarmarkError("two entries of the focus schedule start at the same time")
    return sorted(schedule, key=lambda entry: entry[0])
