"""The long memory: what has stood out in the last minutes stands out less when it comes again."""

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark._support.memory import aligned
from earmark.models.adaptive.spectra import STEP_S

_KEPT = 512  # of the steps that stood out; a power of two
_PAUSE_STEPS, _LONGEST_STEPS = 6, 25  # an occurrence ends with such a pause, or after this long
_UNLIKE, _ALIKE = 0.65, 0.9  # cosines between patterns
_NEGLIGIBLE = 0.03  # in a pattern


class Habituation:
    def __init__(self, memory_s: float, width: int) -> None:
        self._rate = STEP_S / memory_s
        self._patterns = aligned(np.zeros, width, _KEPT)
        self._heard = np.zeros(_KEPT, np.int64)
        self._counts = np.zeros(2, np.int64)

    def push(self, patterns: np.ndarray, noticed: np.ndarray) -> np.ndarray:
        """Return how often each `noticed` step's pattern, a unit vector, has been heard, and remember it.

        An old or a less similar occurrence counts in part.
        """
        hearings = np.zeros(len(noticed), np.float32)
        _recall(patterns, noticed, self._rate, self._patterns, self._heard, self._counts, hearings)
        return hearings


@kernel
def _recall(
    patterns: np.ndarray,
    noticed: np.ndarray,
    rate: float,
    kept: np.ndarray,
    heard: np.ndarray,
    counts: np.ndarray,
    hearings: np.ndarray,
) -> None:
    """`kept` is a ring of patterns, `heard` their steps, and `counts` the steps and patterns so far."""
    cosines, heights = np.empty(_KEPT, np.float32), np.empty(len(kept) + 3, np.float32)
    bands = np.zeros(len(heights), np.uint64)
    for step in range(len(noticed)):
        now, stored = counts[0] + step, counts[1]
        if not noticed[step]:
            continue
        for slot in range(_KEPT):
            cosines[slot] = 0
        count = 0
        for band in range(len(kept)):
            bands[count], heights[count] = band, patterns[step, band]
            count += heights[count] > _NEGLIGIBLE
        heights[count : count + 3] = 0
        # Four bands at once, since storing the sums takes longer than a term does.
        for at in range(0, count, 4):
            a, b, c, d = bands[at], bands[at + 1], bands[at + 2], bands[at + 3]
            p, q, r, s = heights[at], heights[at + 1], heights[at + 2], heights[at + 3]
            for slot in range(_KEPT):
                cosines[slot] += p * kept[a, slot] + q * kept[b, slot] + r * kept[c, slot] + s * kept[d, slot]
        # Each earlier occurrence counts once, by its most similar step. The present one does not count.
        last, later, best, present = now, now, np.float32(0), True
        for age in range(min(stored, _KEPT)):
            place = np.uint64((stored - 1 - age) & (_KEPT - 1))
            if (later - heard[place] > _PAUSE_STEPS) | (last - heard[place] > _LONGEST_STEPS):
                hearings[step] += 0 if present else _hearing(best, rate * (now - later))
                last, best, present = heard[place], np.float32(0), False
            later, best = heard[place], max(best, cosines[place])
        hearings[step] += 0 if present else _hearing(best, rate * (now - later))
        for band in range(len(kept)):
            kept[band, stored % _KEPT] = patterns[step, band]
        heard[stored % _KEPT] = now
        counts[1] += 1
    counts[0] += len(noticed)


@inner
def _hearing(cosine: float, age: float) -> float:
    return min((cosine - _UNLIKE) / (_ALIKE - _UNLIKE), 1.0) * np.exp(-age) if cosine > _UNLIKE else 0.0
