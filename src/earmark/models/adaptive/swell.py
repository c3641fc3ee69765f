"""The start of a lasting sound: the ear sums over about 160 ms, so a click counts for little."""

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive.spectra import CENTRES_HZ, QUICK_BANDS
from earmark.models.adaptive.tail import Tail

_SUMMED_STEPS = 4
_LAG_STEPS, _EARLIER_STEPS = 5, 8  # it is compared with the highest of these steps, this long before
# The ear is keenest in the middle of its range.
_KEENNESS = (1 / (1 + (200 / CENTRES_HZ[::2]) ** 2) / (1 + (CENTRES_HZ[::2] / 8000) ** 2)).astype(np.float32)
_CHANCE_DB = 1.5  # what steady noise reaches


class Swell:
    def __init__(self) -> None:
        self._heights = Tail(np.zeros((_SUMMED_STEPS - 1, QUICK_BANDS), np.float32))
        # Nothing swells over a time that was not heard.
        self._summed = Tail(np.full((_LAG_STEPS + _EARLIER_STEPS - 1, QUICK_BANDS), 1e6, np.float32))

    def push(self, heights_db: np.ndarray) -> np.ndarray:
        """Take `(steps, QUICK_BANDS)` levels over the floor. Return each step's rise in dB, pooled."""
        steps, heights_db = len(heights_db), self._heights.extended(heights_db)
        summed, latest = self._summed.room(steps)
        latest[:] = heights_db[:steps]
        for age in range(1, _SUMMED_STEPS):
            latest += heights_db[age : age + steps]
        swell_db = np.empty(steps, np.float32)
        _rise(summed, swell_db)
        return swell_db


@kernel
def _rise(summed: np.ndarray, swell_db: np.ndarray) -> None:
    for step in range(len(swell_db)):
        total = np.float32(0)
        for band in range(QUICK_BANDS):
            earlier = summed[step, band]
            for age in range(1, _EARLIER_STEPS):
                earlier = max(earlier, summed[step + age, band])
            rise = max(summed[step + _LAG_STEPS + _EARLIER_STEPS - 1, band] - earlier, np.float32(0))
            total += (rise * _KEENNESS[band]) ** 4
        swell_db[step] = max(np.sqrt(np.sqrt(total / 8)) / _SUMMED_STEPS - _CHANCE_DB, 0.0)
