"""Memory that is quick to use."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

_CACHE_LINE_BYTES = 64
_LARGEST_COUNTED_BYTES = 31 << 20


def aligned(allocate: Callable[..., np.ndarray], *shape: int) -> np.ndarray:
    """Return a float32 array of `shape` from `allocate`, which is `np.zeros` or `np.empty`.

    It starts on a cache line, since a vector across two lines loads at half the speed.
    """
    count = math.prod(shape)
    room = allocate(count + _CACHE_LINE_BYTES // 4, np.float32)
    return room[-room.ctypes.data % _CACHE_LINE_BYTES // 4 :][:count].reshape(shape)


@cache
def keep_freed_memory() -> None:
    """Spare each block the wait for new pages: glibc keeps twice the largest array that it has freed."""
    np.empty(_LARGEST_COUNTED_BYTES, np.uint8)


class Buffer:
    """Rows gathered block by block. Unlike joining a list of blocks, it never holds them twice."""

    def __init__(self, dtype: np.dtype | type, *shape: int) -> None:
        self._dtype, self._shape = dtype, shape
        self._bytes = bytearray()

    def add(self, rows: np.ndarray) -> None:
        self._bytes += np.ascontiguousarray(rows, self._dtype).data

    def array(self) -> np.ndarray:
        return np.frombuffer(self._bytes, self._dtype).reshape(-1, *self._shape)
