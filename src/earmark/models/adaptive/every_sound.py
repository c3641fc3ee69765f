"""For listing every sound: the level over the background's floor, with a pause between two sounds."""

from typing import NamedTuple

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.models.adaptive.description import highest
from earmark.models.adaptive.evidence import LEVEL, PAST
from earmark.models.adaptive.spectrum import BANDS, DB, EDGES_HZ, SILENT

PAUSE_FRAMES = 2
_HOLD = 400  # frames: a band that never dips for one to two times this long has a new floor
# By this factor steady noise exceeds its floor. A narrow band fluctuates more than a wide one.
_FLICKER = np.exp((50 / np.sqrt(np.diff(EDGES_HZ) + 30) + 0.3) / DB).astype(np.float32)
_DIP_DB, _FALL_DB = 12, 0.6  # a level that drops this far, and by more than this in a frame, has ended
# An onset of this strength ends a sound that has been this clear for this many frames.
_NEW_SOUND, _CLEAR_DB, _SHORTEST = 1.5, 3, 8


class _State(NamedTuple):
    floor: np.ndarray  # (BANDS,), as are the next two
    lowest: np.ndarray  # in this stretch of `_HOLD` frames
    lowest_before: np.ndarray
    loudest: np.ndarray  # (1,): the mean band of the loudest recent frame


class Floor:
    def __init__(self, opening: np.ndarray) -> None:
        means = opening[: len(opening) // 6 * 6].reshape(-1, 6, BANDS).mean(axis=1)
        floor = np.sort(means, axis=0)[len(means) // 3]
        self._state = _State(floor, floor.copy(), floor.copy(), np.zeros(1, np.float32))
        self._parting = np.zeros(3)

    def push(self, loudness: np.ndarray, onsets: np.ndarray, first: int, evidence: np.ndarray) -> np.ndarray:
        """Fill in the level of the frames from `first` on, and return each band's loudness less its floor."""
        above = np.empty((len(evidence), BANDS), np.float32)
        _follow(loudness, first, self._state, evidence, above)
        _part(onsets, evidence, self._parting)
        return above


@kernel
def _follow(loudness: np.ndarray, first: int, state: _State, evidence: np.ndarray, above: np.ndarray) -> None:
    assert loudness.shape[1] == BANDS
    floor, now = state.floor, np.empty(BANDS, np.float32)
    for index in range(len(evidence)):
        row, mean = PAST + index, np.float32(0)
        for band in range(BANDS):
            total = loudness[row - 1, band] + loudness[row, band] + loudness[row + 1, band]
            now[band] = np.float32(1 / 3) * total
            mean += np.float32(1 / BANDS) * now[band]
        _move_floor(now, (first + index) % _HOLD == 0, state)
        # What lies some 50 dB under the sound, or under a recent one, is as good as silence.
        state.loudest[0] = max(mean, np.float32(0.999) * state.loudest[0], SILENT)
        faintest = np.float32(0.04) * (mean + state.loudest[0])
        for band in range(BANDS):
            above[index, band] = now[band] - floor[band]
        for band in range(BANDS):
            now[band] = max(now[band] / max(floor[band] * _FLICKER[band], faintest), np.float32(1))
        evidence[index, LEVEL] = DB * np.log(highest(now))


@inner
def _move_floor(now: np.ndarray, new_stretch: bool, state: _State) -> None:
    """It sinks faster than it climbs, which holds it a little under the median.

    Under a sound that stands clear of it, it only creeps, and a dropout does not drag it down.
    """
    floor, lowest, before, _ = state
    # In several loops, since the compiler does not vectorise one that writes to many arrays.
    if new_stretch:
        for band in range(BANDS):
            before[band], lowest[band] = lowest[band], now[band]
    for band in range(BANDS):
        lowest[band] = min(lowest[band], now[band])
    for band in range(BANDS):
        own, change = floor[band], now[band] - floor[band]
        near = now[band] < np.float32(1.2) * _FLICKER[band] * own
        climb = np.float32(0.01) * change if near else np.float32(2e-4) * own
        sink = np.float32(0.025) * max(change, np.float32(-0.4) * own) * np.float32(now[band] > 0)
        floor[band] = max(own + (climb if change > 0 else sink), min(lowest[band], before[band]))


@kernel
def _part(onsets: np.ndarray, evidence: np.ndarray, state: np.ndarray) -> None:
    """Silence the level in a sharp dip, and before a new onset."""
    peak, sounding, pause = state[0], state[1], state[2]
    for frame in range(len(onsets)):
        peak = max(evidence[frame, LEVEL], peak - _FALL_DB)
        if onsets[frame] > _NEW_SOUND and sounding >= _SHORTEST:
            pause = PAUSE_FRAMES
        if pause > 0 or evidence[frame, LEVEL] < peak - _DIP_DB:
            evidence[frame, LEVEL] = 0
        sounding, pause = sounding + 1 if evidence[frame, LEVEL] > _CLEAR_DB else 0, pause - 1
    state[0], state[1], state[2] = peak, sounding, pause
