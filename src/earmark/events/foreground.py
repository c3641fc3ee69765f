"""What stands over a recording's background, band by band.

Seconds and hertz are as heard: ultrasound is analysed slowed down and infrasound sped up, like a tape, so
that one set of bands and constants serves them all.
"""

import copy
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import soxr

from earmark._support.kernel import kernel
from earmark.audio.gaps import Gap
from earmark.audio.spectrogram import Spectrogram, ear_edges

BANDS, TOP_HZ = 88, 24_000
EDGES_HZ = ear_edges(40, TOP_HZ, BANDS, knee_hz=1000)
CENTRES_HZ, WIDTHS_HZ = (EDGES_HZ[:-1] + EDGES_HZ[1:]) / 2, np.diff(EDGES_HZ)
WINDOW_S, STEP_S, SMOOTHING_S = 0.0116, 0.004, 0.008
# The background is this quantile of each band. Its spread is judged from a lower one, under any sound.
BACKGROUND, LOW = 0.35, 0.1
# A band's ceiling lies over its background by these multiples of the spread of steady noise, and of any more.
STEADY_SPREADS, EXTRA_SPREADS = 3.0, 2.0
MOST_EXTRA_DB = 2.5  # a wider spread is a fade or a chorus, and must not hide clear sounds
# Most noise that comes and goes is low, so under this frequency the ceiling rises by this much an octave.
RESTLESS_HZ, RESTLESS_DB = 800, 4.0
WIND_HZ, WIND_MARGIN = 250, 5.0
_PIECE, _AROUND = 2048, 1024  # frames that share a background, and those on each side that count towards it
_SPARSE = 4  # neighbouring frames are much alike, so quantiles take one in this many
_LEAST_BACKGROUND_S = 2.0
_DYNAMIC_RANGE = 1e-8
_CODEC_HZ = 12_000

_TAPS = np.exp(-0.5 * (np.arange(-6, 7) * STEP_S / SMOOTHING_S) ** 2).astype(np.float32)
# A band's power is the mean of this many independent values, which is its bandwidth times its duration.
_VALUES = np.hypot(1.5 * WIDTHS_HZ, 2.08 / WINDOW_S) * 2 * math.sqrt(math.pi) * SMOOTHING_S
_STEADY_DB = 10 / math.log(10) / np.sqrt(_VALUES)
_LOW_TO_BACKGROUND = NormalDist().inv_cdf(BACKGROUND) - NormalDist().inv_cdf(LOW)


class Piece(NamedTuple):
    """Consecutive frames, as `(frames, channels, BANDS)`. Frame `k` of a sound is centred on `k * STEP_S`."""

    power: np.ndarray  # each band's share of the mean square
    ceiling: np.ndarray  # the power that the background seldom passes
    sharp: np.ndarray  # the power before it was smoothed


class Foreground:
    """Turns blocks of samples into pieces, which do not depend on the sizes of the blocks."""

    def __init__(
        self, rate: float, channels: int, speed: float, gaps: Sequence[Gap] = (), skipped: int = 0
    ) -> None:
        self._gaps, self._frame_samples = gaps, STEP_S * speed * rate
        self._skipped = self._to_skip = skipped
        self._speed, rate = speed, rate * speed
        self._resampler = None
        if rate > 2.1 * TOP_HZ:
            # Speeding up leaves the top empty, and fewer samples make shorter transforms.
            lower = TOP_HZ * 2 if speed <= 1 else 22_050
            self._resampler, rate = soxr.ResampleStream(rate, lower, channels, quality="LQ"), lower
        self._spectrogram = copy.copy(_fresh_spectrogram(rate))
        self._frames = np.empty((0, channels, BANDS), np.float32)
        self._first = self._done = 0  # the first frame that is held, and that is not yet returned

    def push(self, block: np.ndarray, *, last: bool = False) -> Iterator[Piece]:
        """Take `(samples, channels)` floats, and yield the pieces that they complete."""
        block, self._to_skip = block[self._to_skip :], max(self._to_skip - len(block), 0)
        if self._resampler:
            block = self._resampler.resample_chunk(np.ascontiguousarray(block, np.float32), last=last)
        self._frames = np.concatenate([self._frames, self._spectrogram.push(block)])
        while (waiting := self._spectrogram.frames - self._done) >= _PIECE + _AROUND or (last and waiting):
            yield self._piece(_PIECE if waiting >= _PIECE + _AROUND else waiting)

    def _piece(self, count: int) -> Piece:
        before = self._done - self._first
        frames = self._frames[: before + count + _AROUND]
        missing = self._in_gaps(len(frames))
        power = _smoothed(frames.reshape(len(frames), -1), _TAPS / _TAPS.sum()).reshape(frames.shape)
        own = power[before : before + count]
        usual = np.array([_ceilings(each, missing, self._speed) for each in power.swapaxes(0, 1)], np.float32)
        ceiling = _over_wind(own, usual, _WIND_FALL if self._speed == 1 else _WIND_FALL * 0, WIND_MARGIN)
        own[missing[before : before + count]] = 0
        self._done += count
        dropped = max(self._done - _AROUND - self._first, 0)
        self._frames, self._first = self._frames[dropped:], self._first + dropped
        return Piece(own, ceiling, frames[before : before + count])

    def _in_gaps(self, count: int) -> np.ndarray:
        """Which of the held frames a gap, or the click at its edge, reaches."""
        missing = np.zeros(count, bool)
        for gap in reversed(self._gaps):
            start, stop = (round((at - self._skipped) / self._frame_samples) - self._first for at in gap[:2])
            if stop <= -len(_TAPS):
                break
            missing[max(start - len(_TAPS), 0) : stop + len(_TAPS)] = True
        return missing


@lru_cache(maxsize=16)
def _fresh_spectrogram(rate: float) -> Spectrogram:
    """Its design takes longer than a short recording does, so each gets a copy."""
    return Spectrogram.of(rate, EDGES_HZ, window_s=WINDOW_S, hop_s=STEP_S)


def _ceilings(power: np.ndarray, missing: np.ndarray, speed: float) -> np.ndarray:
    """Return each band's ceiling, given one channel's `(frames, BANDS)`."""
    power, usable = power[::_SPARSE], ~missing[::_SPARSE]
    least = _DYNAMIC_RANGE * power.max() + 1e-20
    # Digital silence is the background of brief sounds, but only padding around a long one.
    sounding = power[:, BANDS // 8 :].max(axis=1) > least
    if np.diff(np.flatnonzero(np.pad(~sounding, 1, constant_values=True))).max() > (
        _LEAST_BACKGROUND_S / STEP_S / _SPARSE
    ):
        usable &= sounding
    ordered = np.sort(np.ascontiguousarray((power[usable] if usable.any() else power).T))
    low, background = np.maximum(
        ordered[:, (np.array([LOW, BACKGROUND]) * ordered.shape[1]).astype(int)].T, least
    )
    spread_db = 10 * np.log10(background / low) / _LOW_TO_BACKGROUND
    extra_db = np.clip(spread_db @ blurring(3) - _STEADY_DB, 0, MOST_EXTRA_DB)
    margin_db = STEADY_SPREADS * _STEADY_DB + EXTRA_SPREADS * extra_db
    margin_db += RESTLESS_DB * np.log2(np.hypot(1, RESTLESS_HZ / EDGES_HZ[1:]))
    # A lossy codec fills its highest bands only now and then, about level with those beneath.
    true_hz = CENTRES_HZ / speed
    if speed <= 1:
        beneath = (background / WIDTHS_HZ)[(true_hz > _CODEC_HZ / 2) & (true_hz <= _CODEC_HZ)].min()
        ragged = (true_hz > _CODEC_HZ) & (true_hz < TOP_HZ)
        background = np.maximum(background, ragged * beneath * WIDTHS_HZ / 2)
    return background * 10 ** (margin_db / 10)


@lru_cache
def blurring(bands: float, every: int = 1) -> np.ndarray:
    """The matrix that blurs a spectrum with a Gaussian of this many bands, and keeps one band of `every`."""
    distance = (np.arange(BANDS)[:, None] - np.arange(every // 2, BANDS, every)) / bands
    weights = np.exp(-0.5 * distance**2) * (abs(distance) < 4)
    return (weights / weights.sum(axis=0)).astype(np.float32)


@kernel
def _smoothed(frames: np.ndarray, taps: np.ndarray) -> np.ndarray:
    """Smooth `(frames, values)` along time, mirrored at the ends."""
    count, smooth = len(frames), np.zeros_like(frames)
    for frame in range(count):
        for tap in range(len(taps)):
            other = abs(frame + tap - len(taps) // 2)
            row = frames[max(min(other, 2 * count - 2 - other), 0)]
            for value in range(len(row)):
                smooth[frame, value] += taps[tap] * row[value]
    return smooth


# From each band to the next, the most of wind's power that is left.
_WIND_FALL = (
    np.append(
        1,
        WIDTHS_HZ[1:]
        / WIDTHS_HZ[:-1]
        * (np.maximum(CENTRES_HZ[:-1], WIND_HZ) / np.maximum(CENTRES_HZ[1:], WIND_HZ)) ** 2,
    )
).astype(np.float32)


@kernel
def _over_wind(power: np.ndarray, usual: np.ndarray, fall: np.ndarray, margin: float) -> np.ndarray:
    """Raise the `usual` ceilings over wind: a spectrum that falls steadily from the lowest band upwards."""
    ceiling = np.empty_like(power)
    for frame in range(power.shape[0]):
        for channel in range(power.shape[1]):
            wind = np.float32(1e30)
            for band in range(power.shape[2]):
                wind = min(wind * fall[band], power[frame, channel, band])
                ceiling[frame, channel, band] = max(usual[channel, band], margin * wind)
    return ceiling
