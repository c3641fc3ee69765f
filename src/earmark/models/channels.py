"""One curve for a sound of several channels, from a model of one channel.

The model hears their sum, in which a moving sound or a tick in an unused channel is no event. It also hears
each channel alone, and that counts only while the channel has a new sound which the sum could hide.
"""

import math

import numpy as np

from earmark._support.kernel import kernel
from earmark.audio.spectrogram import Spectrogram, ear_edges
from earmark.hearing.level import RunningLevel
from earmark.hearing.windows import Windows
from earmark.models.base import Frames

_BANDS, _KNEE_HZ, _WINDOW_S, _HOP_S = 64, 2000, 0.04, 0.02
_BACKGROUND_S, _SUM_S = 3.0, 0.02
# A frame is decided by this much sound before and after it, since a move takes a moment to show.
_BEFORE_S, _AFTER_S = 0.4, 0.16
# Ratios of power. In a band, a new sound is 6 dB over its channel's background. It is masked 13 dB under all
# channels in that band, or 40 dB under all that they hold.
_RISE, _MASKED_IN_BAND, _MASKED = 4.0, 0.05, 1e-4
# A channel that holds this share of the power is as plain in the sum as alone. A sum this weak is of no use.
_BULK, _CANCELLED = 0.95, 0.25


class ChannelSelector:
    """Nothing here depends on the gain or on the sizes of the blocks."""

    def __init__(self, rate: float, channels: int, step_s: float) -> None:
        edges_hz = ear_edges(0, rate / 2, _BANDS, _KNEE_HZ)
        self._spectrogram = Spectrogram.of(rate, edges_hz, window_s=_WINDOW_S, hop_s=_HOP_S)
        self._background = RunningLevel(1 + channels * _BANDS, _BACKGROUND_S / _HOP_S)
        self._windows = Windows(round((_BEFORE_S + _AFTER_S) / _HOP_S), 1, 1)
        self._smoothing, self._sum_powers = 1 - math.exp(-1 / rate / _SUM_S), np.zeros(2)
        self._step_s = step_s
        self._counts = np.empty((0, 1 + channels), bool)  # at each hop, whether the sum and each channel do
        self._waiting: list[list[Frames]] = [[] for _ in range(1 + channels)]
        self._frames_out = self._hops_dropped = 0

    def inputs(self, channels: np.ndarray) -> list[np.ndarray]:
        """Take `(channels, samples)` float32, and return what the models hear: the sum, then each channel."""
        power = self._spectrogram.push(np.vstack([channels.sum(axis=0), channels]).T)
        votes = self._windows.push(self._votes(power[:, :1], power[:, 1:])).sum(axis=-1)
        # When a sound moves, the channel that loses it must not count either.
        alone = (votes > 0) & (votes.sum(axis=1, keepdims=True) > 0)
        self._counts = np.vstack([self._counts, np.c_[np.ones(len(alone), bool), alone]])
        return [_summed(channels, self._smoothing, self._sum_powers), *channels]

    def chosen(self, heard: list[Frames], *, last: bool) -> Frames:
        """Take the frames of each of the `inputs`. Return, of those that count, the most salient."""
        heard = [Frames.joined([*old, new]) for old, new in zip(self._waiting, heard, strict=True)]
        frames = self._frames_out + np.arange(min(len(each.salience) for each in heard))
        hops = np.rint((frames * self._step_s + _AFTER_S) / _HOP_S).astype(int) - self._hops_dropped
        if last:  # the sum alone decides a sound that is shorter than a window
            self._counts = self._counts if len(self._counts) else np.eye(1, len(heard), dtype=bool)
            hops = np.minimum(hops, len(self._counts) - 1)
        hops = hops[hops < len(self._counts)]
        ready = [each.at(slice(len(hops))) for each in heard]
        self._waiting = [[each.at(slice(len(hops), None))] for each in heard]
        if not len(hops):
            return ready[0]
        winners = np.where(self._counts[hops].T, [each.salience for each in ready], -1).argmax(axis=0)
        self._counts, self._hops_dropped = self._counts[hops[-1] :], self._hops_dropped + hops[-1]
        self._frames_out += len(hops)
        return Frames.joined(ready).at(winners * len(hops) + np.arange(len(hops)))

    def _votes(self, summed: np.ndarray, power: np.ndarray) -> np.ndarray:
        """Take `(hops, channels, bands)`. A vote is positive if the sum could hide the new sound."""
        joint, level = power.sum(axis=1, keepdims=True), power.sum(axis=2, keepdims=True)
        total = level.sum(axis=1, keepdims=True)
        columns = np.c_[total[:, 0], power.reshape(len(power), power.shape[1] * _BANDS)]
        background = self._background.push(columns)[:, 1:].reshape(power.shape)
        new = (power > _RISE * background) & (power > np.maximum(_MASKED_IN_BAND * joint, _MASKED * total))
        # A sound that has only moved adds nothing to the joint power. One that channels share adds more to
        # their sum than to that, and one in opposite phase less.
        added = (joint - background.sum(axis=1, keepdims=True)) - (summed - joint)
        votes = new * np.where(level < _BULK * total, added - power / 2, -power)
        cancelled = (summed.sum(axis=2, keepdims=True) < _CANCELLED * total) & (level > _MASKED * total)
        return np.where(cancelled, power, votes).sum(axis=2)


@kernel
def _summed(channels: np.ndarray, smoothing: float, powers: np.ndarray) -> np.ndarray:
    """The sum, turned down where the channels agree, so that a moving sound keeps its level within 1.5 dB."""
    total = np.empty(channels.shape[1], np.float32)
    apart, together = powers
    for index in range(len(total)):
        value = squares = 0.0
        for channel in range(len(channels)):
            value += channels[channel, index]
            squares += np.float64(channels[channel, index]) ** 2
        apart += smoothing * (squares + 1e-100 - apart)
        together += smoothing * (value * value + 1e-100 - together)
        total[index] = value * np.sqrt(np.sqrt(np.float32(min(apart / together, 1))))
    powers[0], powers[1] = apart, together
    return total
