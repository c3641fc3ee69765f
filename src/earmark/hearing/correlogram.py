"""The running autocorrelation of auditory-nerve firing rates, and what is read from it.

Rates have the shape `(ears, channels, samples)`: one ear for each channel of the recording. The ears'
autocorrelations are added, so that sounds in opposite phase do not cancel.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numba
import numpy as np

# Filter outputs below this are the filters' own residue in digital silence.
_SILENT = np.float32(1e-18)


class Framing(NamedTuple):
    """In samples. The window is a whole number of hops; rates start with `history` samples of the past."""

    hop: int
    window: int
    lags: int

    @property
    def history(self) -> int:
        return self.window - self.hop + self.lags - 1

    def frames(self, rates: np.ndarray) -> int:
        return (rates.shape[-1] - self.history) // self.hop


class Periodicity(NamedTuple):
    energy: np.ndarray  # (frames, channels): the window's mean square
    similarity: np.ndarray  # (frames, channels): correlation over lags with the next channel up
    summary: np.ndarray  # (frames, lags): the autocorrelations added over channels


@numba.njit(cache=True, nogil=True, fastmath=True)
def write_firing_rates(bands: np.ndarray, rates: np.ndarray, start: int) -> None:
    """Half-wave rectify and square-root `(samples, channels)` bands into `rates[:, start:]`."""
    # Stretches short enough for the cache make the transposition cheap.
    for first in range(0, len(bands), 32):
        stretch = bands[first : first + 32]
        for channel in range(bands.shape[1]):
            row = rates[channel, start + first :]
            for index in range(len(stretch)):
                row[index] = stretch[index, channel]
    for channel in range(bands.shape[1]):
        row = rates[channel, start : start + len(bands)]
        for index in range(len(row)):
            row[index] = np.sqrt(row[index]) if row[index] > _SILENT else np.float32(0)


def periodicity(rates: np.ndarray, framing: Framing) -> Periodicity:
    """Reduce the correlogram as it is made: whole, it would take 80 MB a second."""
    frames, channels = framing.frames(rates), rates.shape[1]
    energy, similarity = np.empty((2, channels, frames), np.float32)
    summary = np.zeros((frames, framing.lags), np.float32)
    _compiled(framing, len(rates))(rates, energy, similarity, summary)
    similarity[-1] = similarity[-2 % channels]
    return Periodicity(energy.T.copy(), similarity.T.copy(), summary)


def correlogram(rates: np.ndarray, framing: Framing) -> np.ndarray:
    """Return the whole correlogram, `(frames, channels, lags)`."""
    channels = (np.ascontiguousarray(rates[:, [channel]]) for channel in range(rates.shape[1]))
    return np.stack([periodicity(channel, framing).summary for channel in channels], axis=1)


@numba.njit(inline="always")
def _aligned_zeros(shape: tuple[int, int]) -> np.ndarray:
    """Zeros that start on a cache line, which halves the cost of a 512-bit load."""
    size = shape[0] * shape[1]
    room = np.zeros(size + 16, np.float32)
    start = -np.int64(room.ctypes.data) % 64 // 4
    return room[start : start + size].reshape(shape)


@cache
def _compiled(framing: Framing, ears: int) -> Callable[..., None]:
    """With the sizes as constants, the compiler unrolls the hop and keeps the lags in vectors."""
    hop, window, lags = framing
    hops = window // hop

    @numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
    def reduce(rates: np.ndarray, energy: np.ndarray, similarity: np.ndarray, summary: np.ndarray) -> None:
        # Lags run backwards here, so that both factors of a product are read forwards.
        frames = len(summary)
        # A window is the tail of one run of hops plus the head of the next. Nothing is ever subtracted,
        # so a loud sound leaves no rounding error in the quiet after it.
        tails, head = _aligned_zeros((hops + 1, lags)), _aligned_zeros((1, lags))[0]
        below, added = _aligned_zeros((frames, lags)), _aligned_zeros((frames, lags))
        below_sum, below_spread = np.zeros(frames, np.float32), np.zeros(frames, np.float32)
        recent = np.empty((ears, hop), np.float32)
        for channel in range(rates.shape[1]):
            for step in range(frames + hops - 1):
                # tails[n] comes to hold the sum of the last n hops of the run before.
                left, frame = np.uint64(hops - 1 - step % hops), np.uint64(max(step - (hops - 1), 0))
                if left == hops - 1:
                    head[:] = 0
                    for count in range(1, hops):
                        for lag in range(lags):
                            head[lag] += tails[count, lag]
                            tails[count, lag] = head[lag]
                    head[:] = 0
                for ear in range(ears):
                    for sample in range(hop):
                        recent[ear, sample] = rates[ear, channel, np.uint64(step * hop + lags - 1 + sample)]
                for lag in range(lags):
                    product = np.float32(0)
                    for ear in range(ears):
                        for sample in range(hop):
                            product += (
                                recent[ear, sample]
                                * rates[ear, channel, np.uint64(step * hop + lag + sample)]
                            )
                    tails[left + np.uint64(1), lag] = product
                    head[lag] += product
                if step < hops - 1:
                    continue
                total = squares = shared = np.float32(0)
                for lag in range(lags):
                    value = head[lag] + tails[left, lag]
                    total += value
                    squares += value * value
                    shared += value * below[frame, lag]
                    below[frame, lag] = value
                    added[frame, lag] += value
                energy[channel, frame] = below[frame, lags - 1] / np.float32(window)
                mean = total / np.float32(lags)
                spread = np.sqrt(max(squares - total * mean, np.float32(0)))
                scale = spread * below_spread[frame]
                similarity[channel - 1, frame] = (
                    (shared - mean * below_sum[frame]) / scale if scale > 0 else 0
                )
                below_sum[frame], below_spread[frame] = total, spread
        for row in range(frames):
            for lag in range(lags):
                summary[row, lag] = added[row, lags - 1 - lag]

    return reduce


@numba.njit(cache=True, nogil=True)
def fundamental_period(summary: np.ndarray, shortest: int, peak_share: float) -> np.ndarray:
    """Return each frame's period in samples, NaN if it has none.

    It is the first peak from lag `shortest` on to reach `peak_share` of the tallest, refined by a parabola.
    """
    period = np.full(len(summary), np.nan)
    heights = np.zeros(summary.shape[1] - 1, summary.dtype)
    for frame, row in enumerate(summary):
        for lag in range(shortest, len(heights)):
            heights[lag] = row[lag] if (row[lag] > row[lag - 1]) & (row[lag] >= row[lag + 1]) else 0
        needed = peak_share * heights.max()
        for lag in range(shortest, len(heights)):
            if heights[lag] >= needed > 0:
                rise, fall = row[lag] - row[lag - 1], row[lag] - row[lag + 1]
                period[frame] = lag + 0.5 * (rise - fall) / (rise + fall)
                break
    return period


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def harmonicity(rates: np.ndarray, framing: Framing, period: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return the autocorrelation at `period` over that at lag 0, where `wanted` (frames, channels)."""
    ratio = np.zeros(wanted.shape, np.float32)
    for frame, channel in np.argwhere(wanted):
        if np.isnan(period[frame]):
            continue
        lag = min(max(round(period[frame]), 1), framing.lags - 2)
        start = frame * framing.hop + framing.lags - 1
        power = shorter = middle = longer = np.float32(0)
        for ear in range(len(rates)):
            now, past = rates[ear, channel, start:], rates[ear, channel, start - lag - 1 :]
            for sample in range(framing.window):
                power += now[sample] * now[sample]
                longer += now[sample] * past[sample]
                middle += now[sample] * past[sample + 1]
                shorter += now[sample] * past[sample + 2]
        offset = period[frame] - lag
        value = middle + offset * (longer - shorter) / 2 + offset**2 * (longer - 2 * middle + shorter) / 2
        ratio[frame, channel] = value / power if power > 0 else 0
    return ratio
