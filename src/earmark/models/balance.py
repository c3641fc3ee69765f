"""When a channel holds a sound of its own, which the sum of all channels could hide."""

import math
from typing import NamedTuple

import numpy as np

from earmark._support.kernel import kernel
from earmark.audio.spectrogram import hann
from earmark.hearing.windows import Windows

_WINDOW_S = 0.025
_ROWS_AT_ONCE = 64  # as many as stay in the processor's cache
_NARROWEST_BINS, _BANDS_AN_OCTAVE = 6, 4
_QUICK_S, _BACKGROUND_S, _HOLD_S, _PLAIN_S = 0.025, 3.0, 0.4, 0.2
# Ratios of power. A new sound is 6 dB over the channel's background in some band.
_RISE = 4.0
# It is inaudible 20 dB under the other channels in its band, or 40 dB under all that they hold.
_MASKED_IN_BAND, _MASKED = 1e-2, 1e-4
# By its squared coherence with the other channels, it is its own, in doubt, or their sound spreading.
_UNRELATED, _SHARED = 0.36, 0.7
# The sum weakens a band by 3 dB or cancels it by 9, and is of no use once it cancels a tenth of the sound.
_WEAKENED, _CANCELLED, _MUCH = 1 / 2, 1 / 8, 0.1
# A channel that holds this share of the power is as plain in the sum as alone.
_BULK = 0.9
_POWER, _OTHERS, _REAL, _IMAGINARY, _BACKGROUND, _KEPT = range(6)
_OWN, _PLAIN = range(2)
_SUM_SMOOTHING_S, _SUM_STEP = 0.02, 16


class Verdicts(NamedTuple):
    own: np.ndarray  # (steps, channels): it has lately had a new sound that the others lack, or cancel
    plain: np.ndarray  # (steps, channels): what it has lately held is as plain in the sum, or is moving
    cancelled: np.ndarray  # (steps,): the sum has lately lost much of the sound

    @classmethod
    def none(cls, steps: int, channels: int) -> "Verdicts":
        return cls(*(np.zeros(shape, bool) for shape in ((steps, channels), (steps, channels), steps)))


class Balance:
    """Compares the channels band by band. Nothing here depends on the gain or on the sizes of the blocks."""

    def __init__(self, rate: float, channels: int) -> None:
        size = 2 ** round(math.log2(_WINDOW_S * rate))
        self.step_s = size / 2 / rate
        self._windows = [Windows(size, size // 2, size // 2) for _ in range(channels)]
        self._taper = hann(size).astype(np.float32)
        self._tapered = np.empty((max(_ROWS_AT_ONCE // channels, 1), channels, size), np.float32)
        edges = [1]
        while (edge := max(edges[-1] + _NARROWEST_BINS, round(edges[-1] * 2 ** (1 / _BANDS_AN_OCTAVE)))) < (
            size // 2 - _NARROWEST_BINS
        ):
            edges.append(edge)
        self._edges = np.array([*edges, size // 2], np.uint32)
        self._bands = np.zeros((6, channels + 1, len(edges)))
        self._held = np.zeros((2, channels + 1))
        self._steps = 0
        self._smoothing = 1 - math.exp(-_SUM_STEP / rate / _SUM_SMOOTHING_S)
        self._sum_state = np.array([0, 0, 0, 0, 0, 1.0])

    def push(self, channels: np.ndarray) -> Verdicts:
        """Take `(channels, frames)` float32 samples, and judge each step of `step_s` that they complete."""
        windows = [each.push(samples) for each, samples in zip(self._windows, channels, strict=True)]
        steps = len(windows[0])
        verdicts = Verdicts.none(steps, len(channels))
        for first in range(0, steps, len(self._tapered)):
            some = slice(first, first + len(self._tapered))
            tapered = self._tapered[: min(steps - first, len(self._tapered))]
            for index, each in enumerate(windows):
                np.multiply(each[some], self._taper, out=tapered[:, index])
            # Coherence needs the phases, which the band spectrogram drops.
            # NumPy transforms the rows of a plain table several at once, and keeps float32 given a norm.
            spectra = np.fft.rfft(tapered.reshape(-1, len(self._taper)), norm="ortho")
            spectra = spectra.reshape(len(tapered), len(channels), -1)
            answers = Verdicts(*(part[some] for part in verdicts))
            _judge(spectra, self._edges, self._bands, self._held, self._steps, self.step_s, answers)
            self._steps += len(tapered)
        return verdicts

    def summed(self, channels: np.ndarray) -> np.ndarray:
        """Return the channels' sum, turned down where they agree, so that a moving sound keeps its level.

        In a plain sum, a sound of constant power is 3 dB louder half-way between two channels, and one of
        constant amplitude is not. Here each is within 1.5 dB.
        """
        return _summed(channels, self._smoothing, self._sum_state)


@kernel
def _summed(channels: np.ndarray, smoothing: float, state: np.ndarray) -> np.ndarray:
    total = np.empty(channels.shape[1], np.float32)
    apart, together, new_apart, new_together, count, gain = state
    for index in range(len(total)):
        value = 0.0
        for channel in range(len(channels)):
            sample = np.float64(channels[channel, index])
            value += sample
            new_apart += sample * sample
        new_together += value * value
        count += 1
        if count == _SUM_STEP or (together == 0 and new_together > 0):
            apart += smoothing * (new_apart - apart)
            together += smoothing * (new_together - together)
            gain = np.sqrt(np.sqrt(apart / together)) if together > max(apart, 1e-200) else 1.0
            new_apart = new_together = count = 0.0
        total[index] = gain * value
    state[0], state[1], state[2], state[3], state[4], state[5] = (
        apart, together, new_apart, new_together, count, gain
    )  # fmt: skip
    return total


@kernel
def _judge(
    spectra: np.ndarray,
    edges: np.ndarray,
    bands: np.ndarray,
    held: np.ndarray,
    done: int,
    step_s: float,
    verdicts: Verdicts,
) -> None:
    """`bands` and `held` are the state. Their last channel is for all channels together."""
    steps, channels, bins = spectra.shape
    quick = 1 - math.exp(-step_s / _QUICK_S)
    power, background = bands[_POWER], bands[_BACKGROUND]
    total = np.empty(bins, np.complex64)
    for step in range(steps):
        total[:] = 0
        for channel in range(channels):
            for index in range(bins):
                total[index] += spectra[step, channel, index]
        everything = cancelled = usual = 0.0
        for band in range(len(edges) - 1):
            power[channels, band] = 0
            for channel in range(channels):
                own = others = real = imaginary = 0.0
                for index in range(edges[band], edges[band + 1]):
                    x = np.complex128(spectra[step, channel, index])
                    y = total[index] - x
                    own += x.real * x.real + x.imag * x.imag
                    others += y.real * y.real + y.imag * y.imag
                    real += x.real * y.real + x.imag * y.imag
                    imaginary += x.imag * y.real - x.real * y.imag
                for row, value in enumerate((own, others, real, imaginary)):
                    bands[row, channel, band] += quick * (value + 1e-100 - bands[row, channel, band])
                power[channels, band] += power[channel, band]
            summed = power[0, band] + bands[_OTHERS, 0, band] + 2 * bands[_REAL, 0, band]
            bands[_KEPT, channels, band] = summed / power[channels, band]
            cancelled += power[channels, band] * (summed < _CANCELLED * power[channels, band])
            everything += power[channels, band]
            usual += background[channels, band]
        useless = cancelled > _MUCH * everything
        held[_OWN, channels] = _HOLD_S if useless else held[_OWN, channels] - step_s
        moving = False
        for channel in range(channels):
            level, level_before = power[channel].sum(), background[channel].sum()
            masker = max(everything - level, usual - level_before)
            # The new sound in this channel, by where it comes from.
            own = shared = handed_over = 0.0
            for band in range(len(edges) - 1):
                now, before = power[channel, band], background[channel, band]
                all_now, all_before = power[channels, band], background[channels, band]
                if now < _RISE * before or now < _MASKED_IN_BAND * all_now or now < _MASKED * masker:
                    continue
                cross = bands[_REAL, channel, band] ** 2 + bands[_IMAGINARY, channel, band] ** 2
                coherence = cross / (now * bands[_OTHERS, channel, band])
                if bands[_KEPT, channels, band] < _WEAKENED:
                    own += now
                elif now > all_now / 4 and all_now - all_before < (now - before) / 2:
                    handed_over += now
                elif coherence > _SHARED:
                    shared += now
                elif coherence < _UNRELATED:
                    own += now
            if useless and level > _MUCH * cancelled:
                own += level
            moving |= handed_over > own
            held[_OWN, channel] = _HOLD_S if own > 0 else held[_OWN, channel] - step_s
            plain = level > _BULK * everything or shared > own
            held[_PLAIN, channel] = _PLAIN_S if plain else held[_PLAIN, channel] - step_s
        for channel in range(channels):
            if moving:
                held[_PLAIN, channel] = _PLAIN_S
            if held[_PLAIN, channel] > 0:
                held[_OWN, channel] = 0
            verdicts.own[step, channel] = held[_OWN, channel] > 0
            verdicts.plain[step, channel] = held[_PLAIN, channel] > 0
        verdicts.cancelled[step] = held[_OWN, channels] > 0
        slow = max(step_s / _BACKGROUND_S, 1 / (done + step + 1))
        for channel in range(channels + 1):
            for band in range(len(edges) - 1):
                background[channel, band] += slow * (power[channel, band] - background[channel, band])
