"""The latest rows of a stream."""

import numpy as np


class Tail:
    """Always remembers as many rows as it starts with."""

    def __init__(self, start: np.ndarray) -> None:
        self._rows = start

    def extended(self, rows: np.ndarray) -> np.ndarray:
        """Return the remembered rows followed by `rows`, and remember the last of them."""
        joined = np.concatenate([self._rows, rows])
        self._rows = joined[len(rows) :]
        return joined

    def room(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """As `extended`, without the copy: return all rows, and the last `count` for the caller to fill."""
        kept = len(self._rows)
        joined = np.empty((kept + count, *self._rows.shape[1:]), self._rows.dtype)
        joined[:kept], self._rows = self._rows, joined[count:]
        return joined, joined[kept:]
