"""Sliding windows over a signal that arrives in blocks."""

import numpy as np
from numpy.lib.stride_tricks import as_strided


class Windows:
    """Windows along the first axis, ending at `first_end` and then every `hop`. Zeros precede the signal."""

    def __init__(self, length: int, hop: int, first_end: int) -> None:
        self._length, self._hop = length, hop
        self._start = first_end - length  # of the next window, from the start of what is kept
        self._kept: np.ndarray | None = None

    def push(self, block: np.ndarray) -> np.ndarray:
        """Return the windows that `block` completes, as `(windows, ..., length)`."""
        if self._kept is None:
            self._kept = np.zeros((max(-self._start, 0), *block.shape[1:]), block.dtype)
            self._start = max(self._start, 0)
        signal = np.concatenate([self._kept, block])
        if len(signal) < self._start + self._length:
            self._kept = signal
            return np.empty((0, *block.shape[1:], self._length), block.dtype)
        # As sliding_window_view, whose checks take longer than a short block's arithmetic.
        shape = ((len(signal) - self._start - self._length) // self._hop + 1, *signal.shape[1:], self._length)
        along, *across = signal.strides
        windows = as_strided(
            signal[self._start :], shape, (self._hop * along, *across, along), writeable=False
        )
        following = self._start + len(windows) * self._hop
        self._kept, self._start = signal[following:], max(following - len(signal), 0)
        return windows
