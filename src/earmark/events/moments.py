"""Frames cut down to what events need, in 13 bytes each, so that hours of them can be kept."""

import numpy as np

MOMENT = np.dtype([("salience", "f4"), ("low_hz", "f4"), ("high_hz", "f4"), ("feature", "u1")])


def moments(salience: np.ndarray, share: np.ndarray, band_hz: np.ndarray) -> np.ndarray:
    rows = np.empty(len(salience), MOMENT)
    rows["salience"] = salience
    rows["low_hz"], rows["high_hz"] = band_hz.T
    rows["feature"] = share.argmax(axis=1)
    return rows


class Buffer:
    """Rows gathered block by block. Unlike joining a list of blocks, it never holds them twice."""

    def __init__(self, dtype: np.dtype | type, *shape: int) -> None:
        self._dtype, self._shape = dtype, shape
        self._bytes = bytearray()

    def add(self, rows: np.ndarray) -> None:
        self._bytes += np.ascontiguousarray(rows, self._dtype).data

    def array(self) -> np.ndarray:
        return np.frombuffer(self._bytes, self._dtype).reshape(-1, *self._shape)
