"""The log spectrogram that the saliency map treats as an image."""

import math
from functools import cache

import numpy as np

from earmark._support.kernel import kernel
from earmark.audio.fourier import BandPowers
from earmark.models.kayser.settings import SpectrogramSettings

# The image holds natural logarithms of power.
NATS_PER_DB = math.log(10) / 10


class Spectrogram:
    """Whole windows only, over a floor that follows the level. The first floor of a sound is the zero."""

    def __init__(self, settings: SpectrogramSettings, multiple: int) -> None:
        """Its numbers of bins and of frames are always divisible by `multiple`."""
        self._multiple = multiple
        self.hop = round(settings.hop_s * settings.rate)
        self.window = round(settings.window_s * settings.rate)
        self.hop_s = self.hop / settings.rate
        self.bin_hz = settings.rate / settings.fft_size
        # Bins 1 to `bins`: there is no sound at 0 Hz.
        self.bins = max(int(settings.high_hz / self.bin_hz) // multiple, 1) * multiple
        self._depth = 10 ** (-settings.range_db / 10)
        self._release = 10 ** (-settings.release_db_per_s * self.hop_s / 10)
        self._floors = np.zeros(2)  # the first and the latest
        self._pending = np.empty(0, np.float32)
        self._powers = _design(self.window, settings.fft_size, self.bins)

    def push(self, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the `(frames, bins)` image that `block` completes, and the floor of each frame."""
        samples = np.concatenate([self._pending, block], dtype=np.float32)
        count = max((len(samples) - self.window) // self.hop + 1, 0) // self._multiple * self._multiple
        image, floor = self._powers(samples, self.hop * np.arange(count)), np.empty(count, np.float32)
        _add_floor(self._depth, self._release, self._floors, image, floor)
        self._pending = samples[count * self.hop :]
        return np.log(image, out=image), np.log(floor)


@cache
def _design(window: int, fft_size: int, bins: int) -> BandPowers:
    return BandPowers(np.hanning(window + 2)[1:-1], np.eye(bins, fft_size // 2 + 1, 1, np.float32))


@kernel
def _add_floor(
    depth: float, release: float, floors: np.ndarray, image: np.ndarray, floor: np.ndarray
) -> None:
    for frame in range(len(image)):
        power, total = image[frame], np.float32(0)
        for index in range(len(power)):
            total += power[index]
        wanted = depth * total / len(power)
        if wanted > 1e-36:  # the floor stands still in digital silence
            floors[1] = max(wanted, release * floors[1])
            floors[0] = floors[0] or wanted
        gain = np.float32(1 / floors[0] if floors[0] else 0)
        floor[frame] = lowest = np.float32(floors[1] / floors[0] if floors[0] else 1)
        for index in range(len(power)):
            power[index] = min(gain * power[index] + lowest, np.float32(1e38))
