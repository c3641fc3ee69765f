"""The paper's 167 features, binned, block by block."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from earmark.hearing.cochlea import FRAME, Cochlea, centre_frequencies
from earmark.hearing.envelope import Envelope
from earmark.hearing.pitch import Pitch
from earmark.hearing.settings import FEATURES, FeatureSettings
from earmark.hearing.start import SoundStart
from earmark.hearing.timbre import bandwidth, modulation
from earmark.hearing.windows import Windows

_SILENCE_STEP_MS = 10
_PIECE = 1 << 14  # samples whose spectrogram stays in the processor's cache


def feature_of_channels(settings: FeatureSettings) -> np.ndarray:
    """Return, for each column of the features, the index in FEATURES of the feature that it belongs to."""
    low = settings.cochlea.channels // 2
    sizes = [1, 1, low, settings.cochlea.channels - low, settings.bandwidth.scales, settings.modulation.rates]
    return np.repeat(np.arange(len(FEATURES)), sizes)


def channel_frequencies(settings: FeatureSettings) -> np.ndarray:
    """Return each column's centre frequency in Hz: NaN unless it is a channel of the spectrogram."""
    after = settings.bandwidth.scales + settings.modulation.rates
    return np.concatenate([np.full(2, np.nan), centre_frequencies(settings.cochlea), np.full(after, np.nan)])


class FeatureExtractor:
    def __init__(self, settings: FeatureSettings, *, skip_silence: bool = True) -> None:
        self._settings = settings
        self._start = SoundStart(_SILENCE_STEP_MS * FRAME, settings.bin_ms * FRAME) if skip_silence else None
        self.silence_ms = 0  # leading silence so far, which no bin covers
        self._cochlea = Cochlea(settings.cochlea)
        self._envelope = Envelope(settings.envelope)
        self._pitch = Pitch(settings.pitch, settings.cochlea)
        self._bins = [Windows(settings.bin_ms, settings.hop_ms, settings.bin_ms) for _ in range(4)]
        self._modulation_windows = Windows(settings.modulation.window_ms, settings.hop_ms, settings.bin_ms)
        self._no_bins = np.empty((0, len(feature_of_channels(settings))), np.float32)
        self._mean = np.full(settings.bin_ms, 1 / settings.bin_ms, np.float32)

    def push(self, block: np.ndarray) -> np.ndarray:
        """Return `(bins, channels)`. Bin k covers `bin_ms` of sound from `silence_ms` + k * `hop_ms`."""
        if self._start:
            silent_steps, block = self._start.push(block)
            self.silence_ms += silent_steps * _SILENCE_STEP_MS
        pieces = (self._bins_of(block[start : start + _PIECE]) for start in range(0, len(block), _PIECE))
        return np.concatenate([self._no_bins, *pieces])

    def frames(self, block: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the envelope, spectrogram and bandwidth of each frame, which no choice of bins affects."""
        spectrogram = self._cochlea.push(block)
        scales = bandwidth(spectrogram, self._settings.bandwidth, self._settings.cochlea)
        return self._envelope.push(block)[:, None], spectrogram, scales

    def _bins_of(self, block: np.ndarray) -> np.ndarray:
        settings = self._settings
        envelope, spectrogram, scales = self.frames(block)
        unbinned = (envelope, self._pitch.push(spectrogram), spectrogram, scales)
        envelope, pitch, *spectral = (
            bins.push(values) for bins, values in zip(self._bins, unbinned, strict=True)
        )
        return np.hstack(
            [
                envelope @ self._mean,
                self._pitch.binned(pitch)[:, None],
                *(windows @ self._mean for windows in spectral),
                modulation(self._modulation_windows.push(spectrogram), settings.modulation),
            ]
        )


class Binned(NamedTuple):
    bins: np.ndarray  # (bins, channels)
    silence_ms: int  # before the first bin
    duration_ms: float = np.nan


def extracted(
    sound: Iterable[list[np.ndarray]],
    settings: FeatureSettings,
    *,
    skip_silence: bool = True,
    extractor: Callable[..., FeatureExtractor] = FeatureExtractor,
) -> list[Binned]:
    """Return the features of each of a recording's channels, from the blocks of `channel_blocks`."""
    tracks: list[tuple[FeatureExtractor, list[np.ndarray]]] = []
    samples = 0
    for blocks in sound:
        tracks = tracks or [(extractor(settings, skip_silence=skip_silence), []) for _ in blocks]
        samples += len(blocks[0])
        for (each, bins), block in zip(tracks, blocks, strict=True):
            bins.append(each.push(block))
    return [Binned(np.concatenate(bins), each.silence_ms, samples / FRAME) for each, bins in tracks]
