"""The bands that together cover a recording, and a quick look at which of them hold anything."""

import numpy as np

from earmark.audio.band import AUDIBLE_RATE, HIGHEST_HEARD_HZ, Band
from earmark.audio.fourier import BandPowers
from earmark.audio.spectrogram import Spectrogram, hann
from earmark.audio.ultrasound import Ultrasound

ULTRASOUND = Band(15_000)
INFRASOUND = Band(8, 85)
# Only those who expect ultrasound record faster than this, so there it is always analysed.
_ORDINARY_RATE = 96_000
# Noise passes this multiple of its median once in 2**40 frames, and seldom does though that is estimated.
_CLEAR = 40


def main_bands(band: Band | None, rate: int) -> tuple[Band | None, Band | None]:
    """The main band, where None is the recording as it is, and any side band that is analysed throughout."""
    if band is None and rate <= _ORDINARY_RATE:
        return None, None
    band = band or Band()
    if band.low_hz < 1000 and min(band.high_hz, rate / 2) > 2 * HIGHEST_HEARD_HZ:  # too wide for one speed
        return Band(band.low_hz, ULTRASOUND.low_hz), Band(ULTRASOUND.low_hz, band.high_hz)
    return band, None


def side_band_detectors(band: Band | None, rate: int) -> "dict[Band, Ultrasound | Infrasound]":
    """One for each side band that is analysed only where something sounds in it."""
    detectors: dict[Band, Ultrasound | Infrasound] = {}
    if band is None and 2 * HIGHEST_HEARD_HZ < rate <= _ORDINARY_RATE:
        detectors[ULTRASOUND] = Ultrasound(rate, ULTRASOUND.low_hz, thorough=True)
    if band is None and rate >= AUDIBLE_RATE:
        detectors[INFRASOUND] = Infrasound(rate)
    return detectors


def spans(times_s: np.ndarray, before_s: float, after_s: float) -> list[tuple[float, float]]:
    """Return the start and end of separate stretches that hold these ordered times with their margins."""
    runs = np.split(times_s, np.flatnonzero(np.diff(times_s) > before_s + after_s) + 1)
    return [(run[0] - before_s, run[-1] + after_s) for run in runs if len(run)]


class Infrasound:
    """Finds the moments at which `INFRASOUND` holds a sound of its own: not noise, nor the edge of wind."""

    _RATE, _WINDOW = 500, 512  # at which it looks, and in samples of that
    _FRAMES_AT_ONCE = 64

    def __init__(self, rate: int) -> None:
        self._averaged = rate // self._RATE
        self._hop_s = self._WINDOW / 2 * self._averaged / rate
        hz = np.fft.rfftfreq(self._WINDOW, self._averaged / rate)
        inside = (hz >= INFRASOUND.low_hz) & (hz < INFRASOUND.high_hz)
        ratio = np.maximum(hz / hz[inside, None], hz[inside, None] / np.maximum(hz, 1e-9))
        flanks = (ratio > 1.5) & (ratio < 3)
        # Each of the band's bins, then the mean of each one's flanks, then that of all but a DC offset.
        weights = np.vstack([np.eye(len(hz))[inside], flanks, hz > hz[1]])
        weights /= weights.sum(axis=1, keepdims=True)
        self._spectrogram = Spectrogram(BandPowers(hann(self._WINDOW), weights), self._WINDOW / 2)
        self._rest: np.ndarray | None = None
        self._waiting: list[np.ndarray] = []
        self._times_s: list[float] = []

    def push(self, block: np.ndarray) -> None:
        """Take the next `(frames, channels)` samples."""
        rows = block.T if self._rest is None else np.concatenate([self._rest, block.T], axis=1)
        count = rows.shape[1] // self._averaged
        self._rest = rows[:, max(count - 1, 0) * self._averaged :]
        # Overlapping triangles let less of the audible band alias than plain means would.
        ramp = np.linspace(0, 1, self._averaged, False, dtype=np.float32)
        runs = rows[:, : count * self._averaged].reshape(len(rows), count, self._averaged)
        halves = runs @ np.column_stack([ramp, 1 - ramp])
        self._waiting.extend(self._spectrogram.push((halves[:, :-1, 0] + halves[:, 1:, 1]).T))
        if len(self._waiting) >= self._FRAMES_AT_ONCE:
            self._look()

    def times_s(self) -> np.ndarray:
        """Return the moments in order, once the sound has ended."""
        if len(self._waiting) >= 6:
            self._look()
        return np.array(self._times_s)

    def _look(self) -> None:
        powers, self._waiting = np.array(self._waiting), []
        bins, flanks = np.split(powers[..., :-1], 2, axis=2)
        # The residue of a codec or a filter, far under the rest of the sound, does not count.
        floor = np.median(bins, axis=0) + 3e-6 * powers[..., -1:].mean(axis=0)
        # A call, unlike wind, is far stronger than its flanks.
        clear = (bins > _CLEAR * np.maximum(floor, flanks)).any(axis=(1, 2))
        first = self._spectrogram.frames - len(powers)
        self._times_s += ((first + np.flatnonzero(clear) + 1) * self._hop_s).tolist()
