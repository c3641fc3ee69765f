"""What can be heard over the background's floor, frame by frame, however familiar it is."""

from typing import NamedTuple

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive.opening import OPENING_STEPS
from earmark.models.adaptive.spectra import EDGES_HZ, FRAME_S, FRAMES_A_STEP, QUICK_BANDS, Spectra, decibels
from earmark.models.adaptive.swell import Swell
from earmark.models.adaptive.tail import Tail

# By how much steady noise exceeds its floor. A narrow band fluctuates more than a wide one.
_MARGINS_DB = (62 / np.sqrt(np.diff(EDGES_HZ[::2]) + 45) + 0.3).astype(np.float32)
# The floor moves by these parts of its distance from the level, which holds it a little under the median.
# Under a sound that stands clear of it, it only creeps, and a dropout does not drag it down.
_UP, _DOWN, _CREEP_DB = np.float32(0.01), np.float32(0.025), np.float32(0.3 * FRAME_S)
_CLEAR_DB, _DEEPEST_DB = np.float32(3), np.float32(10)
_HOLD_FRAMES = 500  # a level that never dips for one to two times this long becomes the floor
_RANGE_DB, _UNDER_PEAK_DB = 60, 75  # a band is inaudible this far under the loudest, now or lately
_PEAK_FALL_DB = np.float32(10 * FRAME_S)
_ONSET_FRAMES, _RELEASE = 5, np.float32(FRAME_S / 0.4)
_DIP_DB, _DIP_FALL_DB = 12, 60 * FRAME_S  # a level that drops this far, faster than this, has ended
# An onset this large ends the sound before it, if that has lasted this long, with a pause.
_NEW_SOUND_DB, _SHORTEST_FRAMES, PAUSE_FRAMES = 8, 8, 2
_FLOOR, _LOW, _EARLIER_LOW, _RECENT = range(4)


class Foreground(NamedTuple):
    """Each frame comes one frame late, since it is smoothed with the next."""

    power: np.ndarray  # (frames, QUICK_BANDS), 0 in the bands that are background
    level_db: np.ndarray  # (frames,), of the clearest band over the background
    excess_db: np.ndarray  # (frames,), the same pooled over the bands
    onset_db: np.ndarray  # (frames,), the rise over the last moments, pooled likewise
    swell_db: np.ndarray  # (steps,), the rise of what lasts


class Separator:
    def __init__(self, first: Spectra, lead_in: Spectra) -> None:
        """`first` holds the opening, which sets the floor that it starts from."""
        before = lead_in.quick.reshape(-1, QUICK_BANDS)
        self._quick, self._levels = Tail(before[-2:]), Tail(decibels(_smoothed(before))[-_ONSET_FRAMES:])
        opening = decibels(_smoothed(np.concatenate([before[-2:], *first.quick[:OPENING_STEPS]])))
        self._state = np.sort(opening, axis=0)[[len(opening) // 4, 0, 0, len(opening) // 2]]
        self._peak, self._parting = np.array([-1e3], np.float32), np.zeros(4)
        self._swell, self._frames = Swell(), 0

    def push(self, spectra: Spectra) -> Foreground:
        power = _smoothed(self._quick.extended(spectra.quick.reshape(-1, QUICK_BANDS)))
        levels, latest = self._levels.room(len(power))
        decibels(power, latest)
        excess, pooled = np.empty_like(power), np.empty((2, len(power)), np.float32)
        heights = np.zeros((len(spectra.quick), QUICK_BANDS), np.float32)
        _separate(
            levels,
            decibels(_highest(power)),
            self._frames,
            self._state,
            self._peak,
            power,
            excess,
            pooled,
            heights,
        )
        self._frames += len(power)
        level_db = _highest(excess)
        _part(level_db, pooled[1], self._parting)
        return Foreground(power, level_db, pooled[0], pooled[1], self._swell.push(heights))


def _smoothed(quick: np.ndarray) -> np.ndarray:
    """Smooth over three frames and three bands. The result is two frames shorter."""
    power = np.empty((len(quick) - 2, QUICK_BANDS), np.float32)
    _smooth(quick, power)
    return power


def _highest(rows: np.ndarray) -> np.ndarray:
    # Floats that are not negative sort as their bits do, and integers are quicker to compare.
    bits = np.maximum.reduceat(rows.view(np.int32).ravel(), np.arange(0, rows.size, QUICK_BANDS))
    return bits.view(np.float32)


@kernel
def _smooth(quick: np.ndarray, power: np.ndarray) -> None:
    row = np.empty(QUICK_BANDS + 2, np.float32)
    for frame in range(len(power)):
        for band in range(QUICK_BANDS):
            row[band + 1] = quick[frame, band] + quick[frame + 1, band] + quick[frame + 2, band]
        row[0], row[-1] = row[1], row[-2]
        for band in range(QUICK_BANDS):
            power[frame, band] = np.float32(1 / 9) * (row[band] + row[band + 1] + row[band + 2])


@kernel
def _separate(
    levels: np.ndarray,
    highest: np.ndarray,
    before: int,
    state: np.ndarray,
    peak: np.ndarray,
    power: np.ndarray,
    excess: np.ndarray,
    pooled: np.ndarray,
    heights: np.ndarray,
) -> None:
    """Follow the floor, clear the background out of `power`, and fill in `excess` and `pooled`."""
    floor, low, earlier_low, recent = state[_FLOOR], state[_LOW], state[_EARLIER_LOW], state[_RECENT]
    zero = np.float32(0)
    for frame in range(len(power)):
        now, then = levels[frame + _ONSET_FRAMES], levels[frame]
        if (before + frame) % _HOLD_FRAMES == 0:
            for band in range(QUICK_BANDS):
                earlier_low[band], low[band] = low[band], 1e3
        peak[0] = max(highest[frame], peak[0] - _PEAK_FALL_DB)
        faintest = max(peak[0] - np.float32(_UNDER_PEAK_DB), highest[frame] - np.float32(_RANGE_DB))
        for band in range(QUICK_BANDS):
            change = max(now[band] - floor[band], -_DEEPEST_DB)
            low[band] = min(low[band], now[band])
            rise = _UP * change if change < _MARGINS_DB[band] + _CLEAR_DB else _CREEP_DB
            moved = floor[band] + (rise if change > 0 else _DOWN * change)
            floor[band] = max(moved, min(low[band], earlier_low[band]))
        for band in range(QUICK_BANDS):
            recent[band] = max(
                max(then[band], faintest), recent[band] + _RELEASE * (then[band] - recent[band])
            )
        mean = heights[frame // FRAMES_A_STEP]
        for band in range(QUICK_BANDS):
            mean[band] += np.float32(1 / FRAMES_A_STEP) * max(now[band] - max(floor[band], faintest), zero)
        over, onset = zero, zero
        for band in range(QUICK_BANDS):
            height = excess[frame, band] = max(
                now[band] - max(floor[band] + _MARGINS_DB[band], faintest), zero
            )
            rise = max(min(now[band] - recent[band], height), zero)
            power[frame, band] *= min(height * np.float32(1 / 3), np.float32(1))
            over += height * height
            onset += rise * rise * rise * rise
        pooled[0, frame] = np.sqrt(over * np.float32(1 / 24))
        pooled[1, frame] = np.sqrt(np.sqrt(onset * np.float32(1 / 8)))


@kernel
def _part(level_db: np.ndarray, onset_db: np.ndarray, state: np.ndarray) -> None:
    """Silence the level between two sounds, so that they stay two: in a dip, and at a new onset."""
    peak, sounding, calm, pause = state[0], state[1], state[2], state[3]
    for frame in range(len(level_db)):
        peak = max(level_db[frame], peak - _DIP_FALL_DB)
        onset = onset_db[frame] > _NEW_SOUND_DB
        if onset and calm >= _ONSET_FRAMES and sounding >= _SHORTEST_FRAMES:
            pause = PAUSE_FRAMES
        if pause > 0 or level_db[frame] < peak - _DIP_DB:
            level_db[frame] = 0
        sounding = sounding + 1 if level_db[frame] > _CLEAR_DB else 0
        calm, pause = 0 if onset else calm + 1, pause - 1
    state[0], state[1], state[2], state[3] = peak, sounding, calm, pause
