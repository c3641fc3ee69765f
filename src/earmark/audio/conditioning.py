"""From anyone's samples to what a model hears: float, without DC, at the model's rate."""

import math
from numbers import Integral, Real

import numpy as np
import soxr
from numpy.typing import ArrayLike

from earmark._support.kernel import kernel
from earmark._support.memory import keep_freed_memory
from earmark.audio.band import AUDIBLE_RATE, LOWEST_RATE
from earmark.errors import EarmarkError

HIGHEST_RATE = 768_000
MOST_CHANNELS = 128
DC_CUTOFF_HZ = 5.0
# A signal that holds one value for this long is digital silence, whatever the value.
STILL_S = 0.02
_OPENING_S, _STILL_START_S = 0.03, 0.001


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


def require_format(rate: object, channels: object, *, transposed: bool = False) -> None:
    """Check a sound's rate and number of channels. One that is sped up into hearing may have a lower rate."""
    lowest = LOWEST_RATE if transposed else AUDIBLE_RATE
    if not isinstance(rate, Real) or not lowest <= float(rate) <= HIGHEST_RATE:
        raise EarmarkError(f"the sample rate must be from {lowest} to {HIGHEST_RATE} Hz, not {rate!r}")
    if not isinstance(channels, Integral) or not 1 <= int(channels) <= MOST_CHANNELS:
        raise EarmarkError(f"a sound may have from 1 to {MOST_CHANNELS} channels, not {channels!r}")


def require_finite(samples: np.ndarray, before: int, rate: float) -> None:
    """Check `(frames, channels)` samples, which follow `before` frames of their sound."""
    # The energy tells in one quick pass, unless it overflows.
    if samples.dtype.kind != "f" or math.isfinite(np.vdot(flat := samples.ravel("K"), flat)):
        return
    if not (finite := np.isfinite(samples).all(axis=1)).all():
        at_s = (before + finite.argmin()) / rate
        raise EarmarkError(f"the samples include NaN or infinity, first at {at_s:.2f} s")


class FullScale:
    """Turns blocks of any type into floats, with the largest integer of the type as 1."""

    def __init__(self) -> None:
        self._wide_bits = 0

    def __call__(self, block: np.ndarray) -> np.ndarray:
        if block.dtype.kind == "f":
            return block if block.dtype in (np.float32, np.float64) else block.astype(np.float64)
        bits = 8 * block.dtype.itemsize
        if bits == 64:
            # Python's and NumPy's default integers hold samples of any depth, so the first sound tells which.
            if not self._wide_bits and block.any():
                needed = max(int(block.max()), -1 - int(block.min())).bit_length() + (block.dtype.kind == "i")
                self._wide_bits = next(depth for depth in (16, 24, 32, 64) if depth >= needed)
            bits = self._wide_bits or 16
        return np.multiply(block, 2.0 ** (1 - bits), dtype=np.float32 if block.itemsize <= 2 else np.float64)


class Conditioner:
    """Turns blocks of samples into float32 at `target_rate`. Digital silence becomes exact zeros.

    The DC filter starts with the first sample as the offset, and its error is a faint thump. With `settled`
    it waits for a moment of sound, and starts as if it had been running before.
    """

    def __init__(self, rate: float, target_rate: float, channels: int = 1, *, settled: bool = False) -> None:
        self._opening = np.empty((channels, 0), np.float32) if settled else None
        self._rate = rate
        keep_freed_memory()
        self._full_scale = FullScale()
        self._pole = math.exp(-2 * math.pi * DC_CUTOFF_HZ / rate)
        self._still_samples = round(STILL_S * rate)
        self._states = np.tile([np.nan, 0.0, 0.0], (channels, 1))
        self._resamplers = [
            soxr.ResampleStream(float(rate), target_rate, 1) for _ in range(channels * (rate != target_rate))
        ]

    def push(self, block: np.ndarray, *, last: bool = False) -> np.ndarray:
        """Take `(frames,)` or `(frames, channels)` samples, and return the same shape."""
        rows = self._full_scale(block).reshape(len(block), len(self._states)).T
        if self._opening is not None:
            rows = self._after_opening(np.hstack([self._opening, rows]), last=last)
        centred = np.empty(rows.shape, np.float32)
        for row, state, out in zip(rows, self._states, centred, strict=True):
            if not _remove_dc(np.require(row, None, "W"), self._pole, self._still_samples, state, out):
                raise EarmarkError("the samples include NaN or infinity")
        if self._resamplers:
            pairs = zip(self._resamplers, centred, strict=True)
            resampled = [resampler.resample_chunk(row, last=last) for resampler, row in pairs]
            centred = resampled[0][None] if len(resampled) == 1 else np.stack(resampled)
        return centred[0] if block.ndim == 1 else centred.T

    def _after_opening(self, rows: np.ndarray, *, last: bool) -> np.ndarray:
        """Hold the rows back until they fill the opening. Then start each filter so that nothing decays."""
        length = round(_OPENING_S * self._rate)
        if rows.shape[1] < length:
            self._opening = rows
            return rows if last else rows[:, :0]
        self._opening = None
        taper, decay = np.blackman(length), self._pole ** np.arange(length)
        for row, state in zip(np.ascontiguousarray(rows[:, :length]), self._states, strict=True):
            if np.ptp(row[: round(_STILL_START_S * self._rate)]):  # or else the first sample is the offset
                trial = np.empty(length, np.float32)
                _remove_dc(row, self._pole, self._still_samples, state.copy(), trial)
                state[0] = row[0] + taper @ trial / (taper @ decay)
        return rows


@kernel(fastmath={"contract"})
def _remove_dc(
    block: np.ndarray, pole: float, still_samples: int, state: np.ndarray, out: np.ndarray
) -> bool:
    """Return whether all samples were finite."""
    previous, output, still = state[0], state[1], int(state[2])
    if len(block) and previous != previous:
        previous = np.float64(block[0])
    pole2, pole3, pole4 = pole * pole, pole * pole * pole, pole * pole * pole * pole
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    at, end, finite = np.uint64(0), np.uint64(len(block)), True
    while at < end:
        # Each output waits for the one before, so four are taken from the same one wherever there is sound.
        while at + four <= end and still + 4 < still_samples and block[at + three] != block[at + two]:
            first = block[at] - previous
            second = pole * first + (np.float64(block[at + one]) - block[at])
            third = pole * second + (np.float64(block[at + two]) - block[at + one])
            previous = np.float64(block[at + three])
            fourth = pole * third + (previous - block[at + two])
            out[at], out[at + one] = pole * output + first, pole2 * output + second
            out[at + two], output = pole3 * output + third, pole4 * output + fourth
            out[at + three] = output
            at, still = at + four, 0
        if at < end:
            change = block[at] - previous
            previous = np.float64(block[at])
            still = still + 1 if change == 0 else 0
            finite &= output - output == 0
            output = 0.0 if still >= still_samples else pole * output + change
            out[at] = output
            at += one
    state[0], state[1], state[2] = previous, output, still
    return finite and output - output == 0
