"""A slow running mean that silence does not drag down."""

import numba
import numpy as np

# Sound this far below the running mean, 80 dB, counts as silence.
_SILENT = 1e-4


class RunningLevel:
    """An exponentially weighted mean of each column. The first column tells sound from silence."""

    def __init__(self, columns: int, memory_steps: float) -> None:
        self._forgetting = np.exp(-1 / memory_steps)
        self._totals = np.zeros(columns + 1)

    def push(self, values: np.ndarray) -> np.ndarray:
        """Return the mean up to and including each row: zeros before the first sound."""
        return _running_mean(values, self._forgetting, self._totals)


@numba.njit(cache=True, nogil=True)
def _running_mean(values: np.ndarray, forgetting: float, totals: np.ndarray) -> np.ndarray:
    means = np.empty(values.shape)
    for step in range(len(values)):
        if values[step, 0] * max(totals[-1], 1) > _SILENT * totals[0]:
            for column in range(values.shape[1]):
                totals[column] = forgetting * totals[column] + values[step, column]
            totals[-1] = forgetting * totals[-1] + 1
        for column in range(values.shape[1]):
            means[step, column] = totals[column] / max(totals[-1], 1)
    return means
