"""Band powers at two resolutions: sharp in time every frame, and sharp in frequency every step."""

from functools import cache
from typing import NamedTuple

import numba
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from earmark.hearing.windows import Windows

RATE = 32_000
FRAME = 320  # samples from one output frame to the next
FRAMES_A_STEP = 4  # the model makes one judgement a step
STEP = FRAME * FRAMES_A_STEP
STEP_S = STEP / RATE
SHORT_WINDOW, LONG_WINDOW = 1024, 4096
FIRST_FRAME = 8  # of the first step, which has to wait for a long window of sound
_FIRST_END = (FIRST_FRAME + FRAMES_A_STEP - 1) * FRAME + SHORT_WINDOW // 2

BANDS = 192
# Bands widen as the ear's do: evenly spaced below the knee, and in equal ratios well above it.
_KNEE_HZ = 250.0
EDGES_HZ = np.geomspace(40 + _KNEE_HZ, 15_500 + _KNEE_HZ, BANDS + 1) - _KNEE_HZ
CENTRES_HZ = (EDGES_HZ[:-1] + EDGES_HZ[1:]) / 2
# Rumble is louder in the air than in the ear. Unweighted, it would hide everything else.
_LOW_CUT_HZ = 200.0


class Spectra(NamedTuple):
    quick: np.ndarray  # (steps * FRAMES_A_STEP, BANDS), through the short window
    sharp: np.ndarray  # (steps, BANDS), through the long window that ends with the step's last short one


def heard_s(steps: np.ndarray) -> np.ndarray:
    """Return how much sound has been heard when each of these steps is judged."""
    return (_FIRST_END + steps * STEP) / RATE


class Analyser:
    def __init__(self) -> None:
        self._windows = Windows(LONG_WINDOW, STEP, _FIRST_END)

    def push(self, block: np.ndarray) -> Spectra | None:
        """Return the spectra of the steps that `block` completes, if any."""
        long = self._windows.push(block.astype(np.float32, copy=False))
        if not len(long):
            return None
        short = sliding_window_view(long[:, FRAME - STEP - SHORT_WINDOW :], SHORT_WINDOW, axis=1)[:, ::FRAME]
        return Spectra(_band_powers(short), _band_powers(long))


def _band_powers(pieces: np.ndarray) -> np.ndarray:
    window, *bands = _design(pieces.shape[-1])
    tapered = np.multiply(pieces, window, order="C").reshape(-1, len(window))
    return _gather(rfft(tapered, overwrite_x=True).view(np.float32), *bands)


@cache
def _design(size: int) -> tuple[np.ndarray, ...]:
    """Return the window, and for each band its first bin, number of bins and their weights."""
    window = np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2
    bins_hz, spacing, widths = np.fft.rfftfreq(size, 1 / RATE), RATE / size, np.diff(EDGES_HZ)
    triangles = np.maximum(0, 1 - abs(bins_hz - CENTRES_HZ[:, None]) / np.maximum(widths, spacing)[:, None])
    ear = CENTRES_HZ**2 / (CENTRES_HZ**2 + _LOW_CUT_HZ**2)
    gain = ear * widths / spacing / triangles.sum(axis=1) * 2 / (size * np.sum(window**2))
    used = triangles > 0
    weights = (triangles * gain[:, None])[used].astype(np.float32)
    return (
        window.astype(np.float32),
        used.argmax(axis=1).astype(np.uint32),
        used.sum(axis=1, dtype=np.uint32),
        weights,
    )


@numba.njit(cache=True, nogil=True)
def _gather(parts: np.ndarray, firsts: np.ndarray, counts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Sum the power of each band's bins. `parts` holds real and imaginary parts in turn."""
    bands = np.empty((len(parts), len(firsts)), np.float32)
    power = np.empty(parts.shape[1] // 2, np.float32)
    for row in range(len(parts)):
        for index in range(len(power)):
            power[index] = parts[row, 2 * index] ** 2 + parts[row, 2 * index + 1] ** 2
        position = np.uint64(0)
        for band in range(len(firsts)):
            total = np.float32(0)
            for offset in range(counts[band]):
                total += weights[position + offset] * power[firsts[band] + offset]
            bands[row, band] = total
            position += counts[band]
    return bands
