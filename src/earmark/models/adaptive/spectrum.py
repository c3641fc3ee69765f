"""The first stage: the loudness of each band, at the sound's own rate and with its channels joined."""

import copy
from functools import lru_cache

import numpy as np

from earmark._support.kernel import kernel
from earmark.audio.spectrogram import Spectrogram, ear_edges

FRAME_S = 0.01
WINDOW_S = 0.0426  # just under 2,048 samples at 48 kHz
BANDS = 128
EDGES_HZ = ear_edges(40, 15_500, BANDS, knee_hz=250)
CENTRES_HZ = (EDGES_HZ[:-1] + EDGES_HZ[1:]) / 2
# A channel with less than a tenth of another's power counts for more, or that would mask it.
_QUIET, _MOST_BOOST = 10, 5
DB = np.float32(40 / np.log(10))  # for each factor of e in loudness
SILENT = np.float32(1e-8)  # a loudness whose power is still a normal number


def frames(seconds: float) -> int:
    return round(seconds / FRAME_S)


def high_pass(corner_hz: float) -> np.ndarray:
    """Return a weight for each band, which is a half at the corner and falls under it."""
    return (1 / (1 + (corner_hz / CENTRES_HZ) ** 2)).astype(np.float32)


_EAR = high_pass(150)  # rumble is louder in the air than in the ear


class Spectrum:
    """Loudness is the fourth root of the power, summed over the channels."""

    def __init__(self, rate: float) -> None:
        self._spectrogram = copy.copy(_unused_spectrogram(rate))

    def push(self, block: np.ndarray, before: np.ndarray) -> np.ndarray:
        """Take `(samples, channels)`. Return the `(frames, BANDS)` loudness, appended to that `before`."""
        power = self._spectrogram.push(block)
        loudness = np.empty((len(before) + len(power), BANDS), np.float32)
        loudness[: len(before)] = before
        _compress(power, loudness[len(before) :])
        return loudness


@lru_cache(8)
def _unused_spectrogram(rate: float) -> Spectrogram:
    return Spectrogram.of(rate, EDGES_HZ, window_s=WINDOW_S, hop_s=FRAME_S)


@kernel
def _compress(power: np.ndarray, loudness: np.ndarray) -> None:
    channels = power.shape[1]
    row, totals = np.empty(BANDS + 2, np.float32), np.ones(channels, np.float32)
    for frame in range(len(power)):
        loudest = np.float32(0)
        for channel in range(channels if channels > 1 else 0):
            total = np.float32(1e-30)
            for band in range(BANDS):
                total += np.sqrt(np.sqrt(power[frame, channel, band]))
            totals[channel], loudest = total, max(loudest, total)
        row[:] = 0
        for channel in range(channels):
            under = (np.float64(loudest) / totals[channel]) ** 4
            weight = np.float32(min(max(under / _QUIET, 1), _MOST_BOOST))
            for band in range(BANDS):
                row[band + 1] += weight * _EAR[band] * power[frame, channel, band]
        row[0], row[-1] = row[1], row[-2]
        for band in range(BANDS):
            spread = np.float32(0.5) * row[band + 1] + np.float32(0.25) * (row[band] + row[band + 2])
            loudness[frame, band] = np.sqrt(np.sqrt(spread))
