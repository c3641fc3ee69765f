"""The latest rows of a stream."""

import numpy as np


class Tail:
    def __init__(self, length: int, start: np.ndarray) -> None:
        self._length = length
        self._rows = start

    def extended(self, rows: np.ndarray) -> np.ndarray:
        """Return the remembered rows followed by `rows`, and remember the last of them."""
        joined = np.concatenate([self._rows, rows])
        self._rows = joined[max(len(joined) - self._length, 0) :].copy()
        return joined
