"""A slow running mean that silence does not drag down."""

import numpy as np

from earmark._support.kernel import kernel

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


@kernel(fastmath=False)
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


class SettledLevel:
    """A running level whose first `settling_steps` rows wait, and then share the level of them all."""

    def __init__(self, columns: int, memory_steps: float, settling_steps: float) -> None:
        self._level = RunningLevel(columns, memory_steps)
        self._settling = max(round(settling_steps), 1)
        self._waiting: np.ndarray | None = np.empty((0, columns), np.float32)

    def push(self, values: np.ndarray, *, last: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows that need wait no longer, and the level at each."""
        if self._waiting is None:
            return values, self._level.push(values)
        values = self._waiting = np.concatenate([self._waiting, values])
        if not len(values) or (len(values) < self._settling and not last):
            return values[:0], np.empty((0, values.shape[1]))
        self._waiting = None
        levels = self._level.push(values)
        levels[: self._settling] = levels[: self._settling][-1]
        return values, levels
