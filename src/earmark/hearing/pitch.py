"""Pitch by matching harmonic templates to each slice of the auditory spectrogram (Shamma & Klein 2000)."""

from functools import cache

import numpy as np

from earmark._support.kernel import kernel
from earmark.hearing.cochlea import centre_frequencies
from earmark.hearing.settings import CochleaSettings, PitchSettings
from earmark.hearing.windows import Windows

# A harmonic's lobe in a template, and the surround that cancels its area, in octaves.
_LOBE, _SURROUND = 1 / 24, 1 / 8
# Fainter channels than this, against the sum of all, hold only rounding error.
_RANGE = np.float32(1e-4)


@cache
def templates(settings: PitchSettings, cochlea: CochleaSettings) -> np.ndarray:
    """Return `(channels, candidates)`; the candidates span `range_hz` in steps of about one channel."""
    low, high = np.log2(settings.range_hz)
    candidates = np.linspace(low, high, round((high - low) * cochlea.channels_per_octave) + 1)
    harmonics = np.arange(1, settings.harmonics + 1)
    distance = np.log2(centre_frequencies(cochlea))[:, None, None] - candidates[:, None] - np.log2(harmonics)
    lobes = sum(
        sign * np.exp(-0.5 * (distance / width) ** 2) / width for sign, width in ((1, _LOBE), (-1, _SURROUND))
    )
    # Low harmonics count for more, or every subharmonic would match as well as the pitch itself.
    shapes = (lobes / np.sqrt(harmonics)).sum(axis=-1)
    shapes /= np.linalg.norm(shapes, axis=0).max()
    return np.where(abs(shapes) > 1e-20, shapes, 0).astype(np.float32)  # denormals are slow


class Pitch:
    def __init__(self, settings: PitchSettings, cochlea: CochleaSettings) -> None:
        self._settings = settings
        self._templates = templates(settings, cochlea)
        self._recent = Windows(settings.median_frames, 1, 1)
        self._last = np.zeros(1, np.float32)
        self._last_bin = np.zeros(1, np.float32)

    def push(self, spectrogram: np.ndarray) -> np.ndarray:
        """Return each frame's pitch on a log scale: 0 at the bottom of `range_hz`, 1 at the top."""
        peaks = _relative(spectrogram)
        np.log(peaks, out=peaks)
        _floor_at_mean(peaks)
        held = self._settings.unpitched == "held"
        matches = peaks @ self._templates
        pitch = _retained(matches, matches.argmax(axis=1), self._settings.least_match, held, self._last)
        return np.sort(self._recent.push(pitch))[:, self._settings.median_frames // 2]

    def binned(self, windows: np.ndarray) -> np.ndarray:
        """Return the mean pitch in each of `(bins, frames)`, in which a frame without a pitch is 0."""
        if self._settings.unpitched != "skipped":
            return windows.mean(axis=1)
        pitched = np.count_nonzero(windows, axis=1)
        means = np.concatenate(
            [self._last_bin, windows.sum(axis=1) / np.maximum(pitched, 1)], dtype=np.float32
        )
        # A bin with too few estimates has no news, and keeps the pitch of the one before.
        enough = pitched >= self._settings.least_share * windows.shape[1]
        means = means[np.maximum.accumulate(np.arange(len(means)) * np.r_[True, enough])]
        self._last_bin = means[-1:]
        return means[1:]


@kernel
def _relative(spectrogram: np.ndarray) -> np.ndarray:
    relative = np.empty_like(spectrogram)
    for frame in range(len(spectrogram)):
        total = np.float32(0)
        for channel in range(spectrogram.shape[1]):
            total += spectrogram[frame, channel]
        scale = np.float32(1) / total if total > 1e-15 else np.float32(0)
        for channel in range(spectrogram.shape[1]):
            relative[frame, channel] = scale * spectrogram[frame, channel] + _RANGE
    return relative


@kernel
def _floor_at_mean(log_spectra: np.ndarray) -> None:
    """Keep, in place, what rises above each slice's geometric mean."""
    for frame in range(len(log_spectra)):
        spectrum = log_spectra[frame]
        total = np.float32(0)
        for channel in range(len(spectrum)):
            total += spectrum[channel] - spectrum[0]
        mean = spectrum[0] + total / np.float32(len(spectrum))
        for channel in range(len(spectrum)):
            spectrum[channel] = max(spectrum[channel] - mean, np.float32(0))


@kernel(fastmath=False)
def _retained(
    matches: np.ndarray, best: np.ndarray, least: float, held: bool, last: np.ndarray
) -> np.ndarray:
    pitch = np.empty(len(matches), np.float32)
    for frame in range(len(matches)):
        if matches[frame, best[frame]] > least:
            last[0] = best[frame] / (matches.shape[1] - 1)
        elif not held:
            last[0] = 0
        pitch[frame] = last[0]
    return pitch
