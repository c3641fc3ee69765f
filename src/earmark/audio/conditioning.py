"""From anyone's samples to what a model hears: float, without DC, at the model's rate."""

import math
from numbers import Integral, Real

import numba
import numpy as np
import soxr
from numpy.typing import ArrayLike

from earmark.errors import EarmarkError

LOWEST_RATE, HIGHEST_RATE = 4_000, 768_000
MOST_CHANNELS = 128
DC_CUTOFF_HZ = 5.0
# A signal that holds one value for this long is digital silence, whatever the value.
STILL_S = 0.02


def as_frames(samples: ArrayLike) -> np.ndarray:
    """Return `(frames,)` or `(frames, channels)` samples as a 2-D array, without copying."""
    try:
        array = np.asarray(samples)
    except ValueError:
        raise EarmarkError("samples must have the same number of channels in every frame") from None
    if array.dtype.kind not in "fiu" or array.ndim not in (1, 2):
        raise EarmarkError("samples must be real numbers of shape (frames,) or (frames, channels)")
    if array.ndim == 2 and array.shape[1] > max(len(array), MOST_CHANNELS):
        raise EarmarkError(
            f"samples must have the shape (frames, channels), not {array.shape}: pass samples.T"
        )
    return array[:, None] if array.ndim == 1 else array


def require_audible(rate: object, channels: object) -> None:
    if not isinstance(rate, Real) or not LOWEST_RATE <= float(rate) <= HIGHEST_RATE:
        raise EarmarkError(f"the sample rate must be from {LOWEST_RATE} to {HIGHEST_RATE} Hz, not {rate!r}")
    if not isinstance(channels, Integral) or not 1 <= int(channels) <= MOST_CHANNELS:
        raise EarmarkError(f"a sound may have from 1 to {MOST_CHANNELS} channels, not {channels!r}")


class Conditioner:
    """Turns blocks of one channel into float32 at `target_rate`. Digital silence becomes exact zeros."""

    def __init__(self, rate: float, target_rate: int) -> None:
        self._pole = math.exp(-2 * math.pi * DC_CUTOFF_HZ / rate)
        self._still_samples = round(STILL_S * rate)
        self._state = np.array([np.nan, 0.0, 0.0])
        self._resampler = soxr.ResampleStream(float(rate), target_rate, 1)

    def push(self, block: np.ndarray, *, last: bool = False) -> np.ndarray:
        scale = 1.0 if block.dtype.kind == "f" else 2.0 ** (1 - 8 * block.dtype.itemsize)
        block = np.ascontiguousarray(block, np.float64)
        if not np.isfinite(block).all():
            raise EarmarkError("the samples include NaN or infinity")
        centred = _remove_dc(block, scale, self._pole, self._still_samples, self._state)
        return self._resampler.resample_chunk(centred, last=last)


@numba.njit(cache=True, nogil=True)
def _remove_dc(
    block: np.ndarray, scale: float, pole: float, still_samples: int, state: np.ndarray
) -> np.ndarray:
    centred = np.empty(len(block), np.float32)
    previous, output, still = state
    if len(block) and np.isnan(previous):
        previous = block[0]
    for index in range(len(block)):
        change = block[index] - previous
        previous = block[index]
        still = still + 1 if change == 0 else 0
        output = 0.0 if still >= still_samples else pole * output + change
        centred[index] = scale * output
    state[0], state[1], state[2] = previous, output, still
    return centred
