"""For listing every sound: a pause in the level between two sounds, so that they stay two."""

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive.evidence import LEVEL

PAUSE_FRAMES = 2
_DIP_DB, _FALL_DB = 12, 0.6  # a level that drops this far, and by more than this in a frame, has ended
# An onset with this flux ends a sound that has been this clear for this many frames.
_NEW_SOUND, _CLEAR_DB, _SHORTEST = 0.3, 3, 8


class Parting:
    def __init__(self) -> None:
        self._state = np.zeros(3)

    def push(self, onsets: np.ndarray, evidence: np.ndarray) -> None:
        """Silence the evidence's level in a sharp dip, and before a new onset."""
        _part(onsets, evidence, self._state)


@kernel
def _part(onsets: np.ndarray, evidence: np.ndarray, state: np.ndarray) -> None:
    peak, sounding, pause = state[0], state[1], state[2]
    for frame in range(len(onsets)):
        peak = max(evidence[frame, LEVEL], peak - _FALL_DB)
        if onsets[frame] > _NEW_SOUND and sounding >= _SHORTEST:
            pause = PAUSE_FRAMES
        if pause > 0 or evidence[frame, LEVEL] < peak - _DIP_DB:
            evidence[frame, LEVEL] = 0
        sounding, pause = sounding + 1 if evidence[frame, LEVEL] > _CLEAR_DB else 0, pause - 1
    state[0], state[1], state[2] = peak, sounding, pause
