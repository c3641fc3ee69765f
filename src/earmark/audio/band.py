"""A band of frequencies, and the speed at which it falls within hearing."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy  # which loads scipy.signal, slowly, at its first use
import soxr

from earmark.errors import EarmarkError

LOWEST_RATE = 250
# A recording at a lower rate holds little that people hear well, so it is sped up unasked.
AUDIBLE_RATE = 4_000
LOWEST_HEARD_HZ, HIGHEST_HEARD_HZ = 40, 16_000
ULTRASOUND_HZ = 15_000  # a sound above this is played slower
_LOW_BAND_HZ = 200  # a band that ends here is sped up, wherever it begins
_FASTEST = 16  # a faster speed would make calls too brief, so only the very lowest bands get one
_FADE_S = 0.03  # as heard
_OFFSET_SAMPLES, _OFFSET_S = 1 << 14, 1.0  # the shorter gives the offset; the second is as heard
SLOW_PLAYBACK = 1 / 8  # half speed is enough for a model, but leaves 20 kHz too shrill for many people


class Passband(NamedTuple):
    """What is heard of one recording. At `speed`, frequencies are multiplied by it and durations divided."""

    low_hz: float
    high_hz: float
    speed: float = 1.0

    @property
    def playback_speed(self) -> float:
        """The speed at which people hear it well."""
        return min(self.speed, SLOW_PLAYBACK) if self.speed < 1 and self.low_hz >= 1000 else self.speed


@dataclass(frozen=True)
class Band:
    """The frequencies that a user asks for, in Hz as recorded."""

    low_hz: float = 0.0
    high_hz: float = math.inf

    def __post_init__(self) -> None:
        if not (0 <= self.low_hz < math.inf and self.high_hz >= max(1.05 * self.low_hz, 1)):
            raise EarmarkError(
                "a band is LOW HIGH in Hz, with LOW 0 or more, and HIGH at least 1 and 5% above LOW, "
                f"not {self.low_hz:g} {self.high_hz:g}"
            )

    def at(self, rate: float, highest_hz: float) -> Passband:
        """Return the part that a recording at `rate` holds, for a model that hears up to `highest_hz`.

        The speed is a power of two, so that recordings at similar rates are heard alike.
        """
        low, high = self.low_hz, min(self.high_hz, rate / 2)
        if high < 1.05 * low:
            raise EarmarkError(
                f"sampled at {rate:g} Hz, it ends at {rate / 2:g} Hz, too low for a band from {low:g} Hz"
            )
        wanted = 1.0
        if low < LOWEST_HEARD_HZ or high <= _LOW_BAND_HZ:
            # The top rises to 2 kHz, and a bottom that is below hearing to two octaves within it.
            lowest = low or (20 if rate < AUDIBLE_RATE else math.inf)
            wanted = min(max(2000 / high, 4 * LOWEST_HEARD_HZ / lowest, 1), max(_FASTEST, 500 / high))
        top = min(HIGHEST_HEARD_HZ, 1.05 * highest_hz)  # the last sliver is not worth half the speed
        return Passband(low, high, 2.0 ** math.floor(math.log2(min(wanted, top / high))))


@lru_cache(maxsize=16)
def _sections(passband: Passband, rate: float, top_hz: float) -> np.ndarray:
    """The filter is steep and deep, since a model would still notice a sound that was merely much quieter."""
    edges = {"highpass": passband.low_hz, "lowpass": passband.high_hz}
    sections = [
        scipy.signal.ellip(11, 0.5, 120, hz, kind, fs=rate, output="sos")
        for kind, hz in edges.items()
        if 0 < hz < top_hz
    ]
    return np.concatenate([*sections, [[1, 0, 0, 1, 0, 0]]], dtype=float)


class Transposer:
    """Filters `(frames, channels)` blocks to a passband, and gives them at its speed and at `new_rate`."""

    def __init__(self, passband: Passband, rate: float, channels: int, new_rate: float) -> None:
        # The filter works at the lower of the two rates.
        self._resample_first = passband.speed > 1
        filter_rate = new_rate / passband.speed if self._resample_first else rate
        self._sections = _sections(passband, filter_rate, min(rate, filter_rate) / 2)
        self._state = np.zeros((len(self._sections), 2, channels))
        self._offset: np.ndarray | None = None
        self._opening = np.empty((0, channels), np.float32)
        self._opening_samples = min(_OFFSET_SAMPLES, round(_OFFSET_S * rate * passband.speed))
        self.opening_s = self._opening_samples / rate / passband.speed  # as heard; nothing comes before it
        # An abrupt start would spread what lies outside the band into it.
        self._fade = np.sin(np.linspace(0, np.pi / 2, round(_FADE_S * rate * passband.speed)))[:, None] ** 2
        self._resampler = soxr.ResampleStream(rate * passband.speed, new_rate, channels)

    def push(self, block: np.ndarray, *, last: bool = False) -> np.ndarray:
        block = block.astype(np.float32, copy=False)
        if self._offset is None:  # a step up to a constant offset would make the filter ring
            block = self._opening = np.concatenate([self._opening, block])
            if not len(block) or (len(block) < self._opening_samples and not last):
                return block[:0]
            self._offset, self._opening = block[: self._opening_samples].mean(axis=0), block[:0].copy()
        if len(block):
            block = block - self._offset
            fade, self._fade = self._fade[: len(block)], self._fade[len(block) :]
            block[: len(fade)] *= fade
        if self._resample_first:
            return self._filtered(self._resampler.resample_chunk(np.ascontiguousarray(block), last=last))
        return self._resampler.resample_chunk(self._filtered(block), last=last)

    def _filtered(self, block: np.ndarray) -> np.ndarray:
        if len(block):
            block, self._state = scipy.signal.sosfilt(self._sections, block, 0, self._state)
        return np.ascontiguousarray(block, np.float32)
