"""The running autocorrelation of auditory-nerve firing rates, and what is read from it.

Rates have the shape `(ears, channels, samples)`: one ear for each channel of the recording. The ears'
autocorrelations are added, so that sounds in opposite phase do not cancel.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from earmark._support.kernel import inner, kernel

# Filter outputs below this are the filters' own residue in digital silence.
_SILENT = np.float32(1e-18)
_LINE = 16  # floats in a cache line


class Framing(NamedTuple):
    """In samples. The window is a whole number of hops; rates start with `history` samples of the past."""

    hop: int
    window: int
    lags: int

    @property
    def history(self) -> int:
        return self.window - self.hop + self.lags - 1


class Periodicity(NamedTuple):
    energy: np.ndarray  # (frames, channels): the window's mean square
    similarity: np.ndarray  # (frames, channels): correlation over lags with the next channel up
    summary: np.ndarray  # (frames, lags): the autocorrelations added over channels


@kernel
def write_firing_rates(bands: np.ndarray, rates: np.ndarray, start: int) -> None:
    """Half-wave rectify and square-root `(samples, channels)` bands into `rates[:, start:]`."""
    # Stretches short enough for the cache make the transposition cheap.
    roots = np.empty((16, bands.shape[1]), np.float32)
    for first in range(0, len(bands), len(roots)):
        count = min(len(roots), len(bands) - first)
        for index in range(count):
            for channel in range(bands.shape[1]):
                band = bands[np.uint64(first + index), channel]
                roots[index, channel] = np.sqrt(band if band > _SILENT else np.float32(0))
        for channel in range(bands.shape[1]):
            for index in range(count):
                rates[channel, np.uint64(start + first + index)] = roots[index, channel]


def periodicity(rates: np.ndarray, framing: Framing) -> Periodicity:
    """Reduce the correlogram as it is made: whole, it would take 80 MB a second.

    Its sums run in float32 and start afresh with each call, so give it about a second at a time.
    """
    return Periodicity(*_compiled(framing, len(rates))(rates))


def correlogram(rates: np.ndarray, framing: Framing) -> np.ndarray:
    """Return the whole correlogram, `(frames, channels, lags)`."""
    channels = (np.ascontiguousarray(rates[:, [channel]]) for channel in range(rates.shape[1]))
    return np.stack([periodicity(channel, framing).summary for channel in channels], axis=1)


@inner
def _aligned_zeros(shape: tuple[int, int]) -> np.ndarray:
    """Zeros that start on a cache line."""
    size = shape[0] * shape[1]
    room = np.zeros(size + _LINE, np.float32)
    start = -np.int64(room.ctypes.data) // 4 % _LINE
    return room[start : start + size].reshape(shape)


@cache
def _compiled(framing: Framing, ears: int) -> Callable[[np.ndarray], tuple[np.ndarray, ...]]:
    """With the sizes as constants, the compiler unrolls the hop and keeps the lags in vectors."""
    hop, window, lags = framing
    hops = window // hop

    @kernel
    def reduce(rates: np.ndarray) -> tuple[np.ndarray, ...]:
        # Lags run backwards here, so that both factors of a product are read forwards. Unsigned indices
        # spare the test for negative ones.
        channels, steps = rates.shape[1], (rates.shape[2] - lags + 1) // hop
        energy, similarity = np.empty((steps, channels), np.float32), np.empty((steps, channels), np.float32)
        below, summary = _aligned_zeros((steps, lags)), _aligned_zeros((steps, lags))
        below_total, below_variation = np.zeros(steps, np.float32), np.zeros(steps, np.float32)
        # The window's sum gains the latest hop's products, and loses those that `ring` has kept for a window.
        ring, running = _aligned_zeros((hops, lags)), _aligned_zeros((1, lags))[0]
        latest = np.empty(ears * hop, np.float32)
        for channel in range(channels):
            ring[:], running[:] = 0, 0
            for step in range(steps):
                first, slot = step * hop, np.uint64(step % hops)
                for ear in range(ears):
                    for sample in range(hop):
                        latest[ear * hop + sample] = rates[ear, channel, np.uint64(first + lags - 1 + sample)]
                total = squares = shared = np.float32(0)
                for lag in range(lags):
                    product = np.float32(0)
                    for ear in range(ears):
                        for sample in range(hop):
                            past = rates[ear, channel, np.uint64(first + lag + sample)]
                            product += latest[ear * hop + sample] * past
                    value = running[lag] + product - ring[slot, lag]
                    total += value
                    squares += value * value
                    shared += value * below[step, lag]
                    ring[slot, lag], running[lag], below[step, lag] = product, value, value
                    summary[step, lag] += value
                mean = total / np.float32(lags)
                variation = squares - total * mean
                scale = np.sqrt(max(np.float64(variation) * below_variation[step], 1e-100))
                similarity[step, channel - 1] = (shared - mean * below_total[step]) / scale
                energy[step, channel] = running[lags - 1] / np.float32(window)
                below_total[step], below_variation[step] = total, variation
        similarity[:, -1] = similarity[:, -2 % channels]
        return energy[hops - 1 :], similarity[hops - 1 :], summary[hops - 1 :, ::-1].copy()

    return reduce


@kernel(fastmath={"nsz", "reassoc"})
def fundamental_period(summary: np.ndarray, shortest: int, peak_share: float) -> np.ndarray:
    """Return each frame's period in samples, NaN if it has none.

    It is the first peak from lag `shortest` on to reach `peak_share` of the tallest, refined by a parabola.
    """
    period = np.full(len(summary), np.nan)
    heights = np.zeros(summary.shape[1] - 1, summary.dtype)
    for frame in range(len(summary)):
        row = summary[frame]
        tallest = np.float32(0)
        for lag in range(len(heights) - 1):
            peak = (row[lag + 1] > row[lag]) & (row[lag + 1] >= row[lag + 2]) & (lag + 1 >= shortest)
            heights[lag + 1] = row[lag + 1] * peak
            tallest = max(tallest, row[lag + 1] * peak)
        needed = peak_share * tallest
        for lag in range(shortest, len(heights)):
            if heights[lag] >= needed > 0:
                rise, fall = row[lag] - row[lag - 1], row[lag] - row[lag + 1]
                period[frame] = lag + 0.5 * (rise - fall) / (rise + fall)
                break
    return period


@kernel(fastmath={"reassoc", "contract"})
def harmonicity(rates: np.ndarray, framing: Framing, period: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return the autocorrelation at `period` over that at lag 0, where `wanted` (frames, channels)."""
    ratio = np.zeros(wanted.shape, np.float32)
    for frame in np.flatnonzero(np.isfinite(period)):
        lag = min(max(round(period[frame]), 1), framing.lags - 2)
        now, offset = frame * framing.hop + framing.lags - 1, period[frame] - lag
        for channel in range(wanted.shape[1]):
            if not wanted[frame, channel]:
                continue
            power = shorter = middle = longer = np.float32(0)
            for ear in range(len(rates)):
                for sample in range(framing.window):
                    rate = rates[ear, channel, np.uint64(now + sample)]
                    power += rate * rate
                    longer += rate * rates[ear, channel, np.uint64(now + sample - lag - 1)]
                    middle += rate * rates[ear, channel, np.uint64(now + sample - lag)]
                    shorter += rate * rates[ear, channel, np.uint64(now + sample - lag + 1)]
            value = middle + offset * (longer - shorter) / 2 + offset**2 * (longer - 2 * middle + shorter) / 2
            ratio[frame, channel] = value / power if power > 0 else 0
    return ratio
