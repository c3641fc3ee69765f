"""What the last few seconds lead a listener to expect, band by band."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from earmark._support.kernel import kernel
from earmark._support.memory import aligned
from earmark.models.adaptive.opening import LEAD_IN_STEPS, OPENING_STEPS
from earmark.models.adaptive.settings import BackgroundSettings
from earmark.models.adaptive.spectra import BANDS, STEP_S, Spectra, decibels
from earmark.models.adaptive.tail import Tail
from earmark.models.adaptive.views import (
    COLUMNS,
    DEEPEST_DB,
    SPANS,
    STARTS,
    TONE,
    TOTALS,
    WIDTH,
    Viewer,
    audible_shares,
)

# The rows of a comparison, all in dB: the background's statistics, then the sound now and a moment ago.
MEAN, SPREAD, PEAK, TROUGH, THIRD_PEAK, NOW, JUST_BEFORE, RECENT_PEAK = range(8)
# Of a comparison. A kernel that asserts it is compiled with constant strides, and is quicker.
SHAPE = (8, WIDTH)
_PIECE = 48  # steps whose comparisons stay in the processor's cache while they are read
# The past is kept as the statistics of stretches of this many steps, so a long memory costs little.
STRETCH = 8
_AHEAD = 4  # stretches: the opening is judged against what comes at least this much later
_FEWEST = 3  # with fewer stretches than this, the lead-in is background too
# Once the sound has stayed this far above an earlier hush for this long, the hush is forgotten.
_HUSH_DB, _SETTLED_STEPS = 20.0, 22
_SPARE = [0, 1]  # the slots of the lead-in's last stretches
_FIRST_PAST = len(_SPARE) + OPENING_STEPS // STRETCH
_RELEASE = np.float32(STEP_S / 0.8)  # how fast the recent peak sinks back
_ROOT = np.float32(np.log(10) / 40)  # the logarithm of the fourth root of 1 dB


class Comparisons(NamedTuple):
    """A few steps beside their backgrounds. The arrays are used again for the next few."""

    steps: slice  # among those that were pushed
    levels: np.ndarray  # (steps, *SHAPE)
    loudness: np.ndarray  # (steps, rows up to `NOW`, BANDS): the fourth root of the `TONE` view's power


class Background:
    """Compares each step with those before it, but not the latest, where an event would hide itself."""

    def __init__(self, settings: BackgroundSettings, lead_in: Spectra) -> None:
        self._lag = round(settings.lag_s / STEP_S)
        self.first_past_s = (self._lag + STRETCH + 1) * STEP_S  # until then, it holds none of the past
        self._memory = round(settings.memory_s / STEP_S / STRETCH)
        self._ranges_db = decibels(audible_shares(settings.range_db))
        self._viewer = Viewer(settings.range_db)
        levels = np.empty((2 * LEAD_IN_STEPS, WIDTH), np.float32)
        levels = self._viewer.push(lead_in.then(lead_in), levels)[LEAD_IN_STEPS:]
        self._levels, self._recent = Tail(levels), levels.max(axis=0)
        # The first slots of `_stretches` hold the lead-in's end and the opening. The rest hold the past.
        self._stretches = np.zeros((_FIRST_PAST, 4, WIDTH), np.float32)
        _summarise(levels, STRETCH * np.arange(1, 1 + len(_SPARE)), self._stretches)
        self._opening: list[int] = []
        self._usual = np.zeros((1, THIRD_PEAK + 1, WIDTH), np.float32)
        self._steps = self._known = 0
        self._compared = aligned(np.empty, _PIECE, *SHAPE), aligned(np.empty, _PIECE, NOW + 1, BANDS)

    def push(self, spectra: Spectra, *readers: Callable[[Comparisons], None]) -> np.ndarray:
        """Give `readers` the comparisons, piece by piece. Return how many stretches each was made with.

        The first call must bring the whole opening.
        """
        steps = len(spectra.sharp)
        levels, latest = self._levels.room(steps)
        self._viewer.push(spectra, latest)
        if not self._steps:
            opening = np.arange(min(steps, OPENING_STEPS) // STRETCH)
            _summarise(levels, LEAD_IN_STEPS + STRETCH * opening, self._stretches[len(_SPARE) :])
            self._opening = (len(_SPARE) + opening).tolist()
        # The background is renewed as each stretch begins. Until the first, the latest one holds.
        renewals = np.arange(-self._steps % STRETCH, steps, STRETCH)
        usual, known = (
            self._renewed(levels, renewals) if len(renewals) else (self._usual, np.array([self._known]))
        )
        which = np.searchsorted(renewals, np.arange(steps), side="right")
        roots = [np.exp(_ROOT * each[..., COLUMNS[TONE]]) for each in (latest, usual)]
        for first in range(0, steps, _PIECE):
            compared, loudness = (each[: steps - first] for each in self._compared)
            _compare(levels, usual, *roots, which, first, self._recent, self._ranges_db, compared, loudness)
            piece = Comparisons(slice(first, first + _PIECE), compared, loudness)
            for read in readers:
                read(piece)
        self._usual, self._known, self._steps = usual[-1:], known[-1], self._steps + steps
        return known[which].astype(np.float32)

    def _renewed(self, levels: np.ndarray, renewals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the statistics so far and from each of these steps on, and how many stretches they pool."""
        ends = LEAD_IN_STEPS + renewals
        starts = ends[self._steps + renewals >= self._lag + STRETCH] - self._lag - STRETCH
        new = np.empty((len(starts), 4, WIDTH), np.float32)
        _summarise(levels, starts, new)
        past = self._stretches[_FIRST_PAST:][-self._memory :]
        stretches = self._stretches = np.concatenate([self._stretches[:_FIRST_PAST], past, new])
        hushes = (
            levels[ends[:, None] - 1 - np.arange(_SETTLED_STEPS), TOTALS].min(axis=1).astype(float) - _HUSH_DB
        )
        # Each row names the stretches that a renewal may pool, newest first: the past, then the opening.
        numbers = (self._steps + STRETCH - 1) // STRETCH + np.arange(len(renewals))
        slots = np.empty((len(renewals), self._memory + _FIRST_PAST), np.int64)
        slots[:, : self._memory] = (
            len(stretches) - 1 - (numbers[-1] - numbers[:, None]) - np.arange(self._memory)
        )
        slots[:, self._memory :] = np.arange(_FIRST_PAST)[::-1]
        pooled = slots >= _FIRST_PAST
        for row in np.flatnonzero((numbers < len(self._opening)) | (pooled.sum(axis=1) < _FEWEST)):
            pooled[row, -1 - self._borrowed(numbers[row], slots[row, pooled[row]])] = True
        newest = pooled.argmax(axis=1)
        pooled &= stretches[slots.clip(0), TROUGH, TOTALS] >= hushes[:, None]
        pooled[np.arange(len(pooled)), newest] |= ~pooled.any(axis=1)
        known = np.concatenate([[self._known], pooled.sum(axis=1)])
        usual = np.empty((len(known), *self._usual.shape[1:]), np.float32)
        usual[0] = self._usual
        _combine(stretches, slots[pooled], known[1:], self._memory, usual[1:])
        return usual, known

    def _borrowed(self, number: int, past: np.ndarray) -> np.ndarray:
        """Return the slots of the opening and the lead-in that stand in for too short a past."""
        ahead = self._opening[number + _AHEAD :]
        slots = np.array(ahead if len(ahead) + len(past) >= _FEWEST else _SPARE + ahead, int)
        # What follows a silence is no guide to the silence.
        highest = self._stretches[past, PEAK, TOTALS].max() if len(past) else np.inf
        return slots[self._stretches[slots, TROUGH, TOTALS] < highest + _HUSH_DB]


@kernel
def _summarise(levels: np.ndarray, starts: np.ndarray, summaries: np.ndarray) -> None:
    """Summarise the `STRETCH` rows from each of `starts`. `SPREAD` is here a variance."""
    for index in range(len(starts)):
        rows, summary = levels[starts[index] :], summaries[index]
        for column in range(WIDTH):
            first = rows[0, column]
            mean, square, peak, trough = np.float32(0), np.float32(0), first, first
            for step in range(1, STRETCH):
                level = rows[step, column]
                mean += (level - first) * np.float32(1 / STRETCH)
                square += (level - first) * (level - first) * np.float32(1 / STRETCH)
                peak, trough = max(peak, level), min(trough, level)
            summary[MEAN, column], summary[SPREAD, column] = first + mean, square - mean * mean
            summary[PEAK, column], summary[TROUGH, column] = peak, trough


@kernel
def _combine(
    stretches: np.ndarray, pooled: np.ndarray, counts: np.ndarray, memory: int, usuals: np.ndarray
) -> None:
    """Pool each run of `counts` slots, newest first. The older count for less in the mean and the spread."""
    second, used = np.empty(WIDTH, np.float32), 0
    for index in range(len(counts)):
        slots, usual = pooled[used : used + counts[index]], usuals[index]
        mean, spread, peak, trough, third = (
            usual[MEAN],
            usual[SPREAD],
            usual[PEAK],
            usual[TROUGH],
            usual[THIRD_PEAK],
        )
        mass, loudest, used = 0.0, np.float32(-1e3), used + counts[index]
        for column in range(WIDTH):
            mean[column], spread[column], trough[column] = 0, 0, 1e3
            peak[column], second[column], third[column] = -1e3, -1e3, -1e3
        for age in range(len(slots)):
            loudest = max(loudest, stretches[slots[age], PEAK, TOTALS])
        deepest = loudest - np.float32(DEEPEST_DB + 60)
        for age in range(len(slots)):
            weight, stretch = 1 - age / (memory + 8), stretches[slots[age]]
            mass += weight
            part = np.float32(weight / mass)
            for column in range(WIDTH):
                change = max(stretch[MEAN, column], deepest) - mean[column]
                mean[column] += part * change
                spread[column] += part * (
                    stretch[SPREAD, column] + (change - part * change) * change - spread[column]
                )
            for column in range(WIDTH):
                high = stretch[PEAK, column]
                third[column] = max(third[column], min(second[column], high))
                second[column] = max(second[column], min(peak[column], high))
                peak[column] = max(peak[column], high)
            for column in range(WIDTH):
                trough[column] = min(trough[column], stretch[TROUGH, column])
        for column in range(WIDTH):
            spread[column] = np.sqrt(max(spread[column], np.float32(0)) + np.float32(1))
            third[column] = max(third[column], mean[column])


@kernel
def _compare(
    levels: np.ndarray,
    usuals: np.ndarray,
    roots: np.ndarray,
    usual_roots: np.ndarray,
    which: np.ndarray,
    first: int,
    recent: np.ndarray,
    ranges_db: np.ndarray,
    comparisons: np.ndarray,
    loudness: np.ndarray,
) -> None:
    """Set the steps from `first` each beside its background, with both raised to what is audible now."""
    assert comparisons.shape[1:] == SHAPE
    floor, before = np.zeros(WIDTH, np.float32), np.zeros(WIDTH, np.float32)
    for index in range(len(comparisons)):
        step = first + index
        now, usual, out = LEAD_IN_STEPS + step, usuals[which[step]], comparisons[index]
        for view in range(len(SPANS)):
            total, then = TOTALS + view, now - SPANS[view] - 1
            loud = max(max(levels[now, total], usual[MEAN, total]), usual[PEAK, total] - np.float32(30))
            floor[total], before[total] = loud - np.float32(60), levels[then, total]
            faintest, start = loud + ranges_db[view], np.uint64(STARTS[view])
            for column in range(start, np.uint64(STARTS[view + 1])):
                floor[column], before[column] = faintest, levels[then, column]
        for row in range(THIRD_PEAK + 1):
            for column in range(WIDTH):
                out[row, column] = max(usual[row, column], floor[column])
        for column in range(WIDTH):
            widest = np.float32(0.5) * (out[PEAK, column] - out[TROUGH, column]) + np.float32(1)
            out[SPREAD, column] = min(usual[SPREAD, column], widest)
        for column in range(WIDTH):
            recent[column] = max(
                before[column], recent[column] + _RELEASE * (before[column] - recent[column])
            )
        for column in range(WIDTH):
            out[NOW, column] = max(levels[now, column], floor[column])
            out[JUST_BEFORE, column] = max(before[column], floor[column])
            out[RECENT_PEAK, column] = max(recent[column], floor[column])
        least = np.exp(_ROOT * floor[STARTS[TONE]])
        for row in range(NOW + 1):
            source = roots[step] if row == NOW else usual_roots[which[step], row]
            for band in range(BANDS):
                loudness[index, row, band] = max(source[band], least)
