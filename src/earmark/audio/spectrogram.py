"""The one band spectrogram: the power in bands of a sound that arrives in blocks, at any rate."""

import math
from typing import Self

import numpy as np

from earmark.audio.fourier import BandPowers, transform_length


class Spectrogram:
    """The band powers of each channel, frame by frame. They do not depend on the sizes of the blocks.

    Frame `k` begins at the sample nearest to `start + k * hop`, so a hop need not be whole. One that would
    begin before the sound begins with it instead, since padding would make a click.
    """

    def __init__(self, bands: BandPowers, hop: float, start: float = 0) -> None:
        self.bands, self.hop, self._start = bands, hop, start
        self.frames = 0  # returned so far
        self._samples = 0
        self._kept: np.ndarray | None = None  # (channels, samples), up to the latest

    @classmethod
    def of(cls, rate: float, edges_hz: np.ndarray, *, window_s: float, hop_s: float) -> Self:
        """Hann windows centred on multiples of `hop_s`. A sound gives much the same powers at any rate."""
        taper = hann(round(window_s * rate))
        return cls(BandPowers(taper, band_weights(edges_hz, rate, taper)), hop_s * rate, -(len(taper) // 2))

    def push(self, block: np.ndarray) -> np.ndarray:
        """Take `(samples, channels)`, and return float32 `(frames, channels, bands)` of the frames ended."""
        kept = block[:0].T if self._kept is None else self._kept
        rows = np.empty((len(kept), kept.shape[1] + len(block)), np.float32)
        rows[:, : kept.shape[1]], rows[:, kept.shape[1] :] = kept, block.T
        self._samples += len(block)
        first = self._samples - rows.shape[1]
        beyond = max(math.floor((self._samples - self._start) / self.hop), self.frames) + 2
        starts = np.rint(self._start + self.hop * np.arange(self.frames, beyond)).astype(np.int64).clip(0)
        count = int(np.searchsorted(starts, self._samples - self.bands.window, "right"))
        self.frames += count
        self._kept = rows[:, starts[count] - first :].copy()
        return powers_at(self.bands, rows, starts[:count] - first)


def powers_at(bands: BandPowers, rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return `(windows, channels, bands)` for the windows of `(channels, samples)` that begin at `starts`."""
    channels, samples = rows.shape
    signal = np.require(rows, np.float32, ["C", "W"]).ravel()
    powers = bands(signal, (starts[:, None] + samples * np.arange(channels)).ravel())
    return powers.reshape(len(starts), channels, powers.shape[1])


def hann(size: int) -> np.ndarray:
    return np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2


def ear_edges(low_hz: float, high_hz: float, bands: int, knee_hz: float) -> np.ndarray:
    """Return the edges of bands that widen as the ear's do: even below the knee, in equal ratios above it."""
    return np.geomspace(low_hz + knee_hz, high_hz + knee_hz, bands + 1) - knee_hz


def band_weights(edges_hz: np.ndarray, rate: float, taper: np.ndarray) -> np.ndarray:
    """Return `(bands, bins)` triangles, which give each band's share of the sound's mean square.

    A band that is narrower than a bin is interpolated, and one above half the rate is empty.
    """
    length = transform_length(len(taper))
    edges_hz = np.minimum(edges_hz, rate / 2)
    centres, widths = (edges_hz[:-1] + edges_hz[1:]) / 2, np.diff(edges_hz)
    bins_hz, spacing = np.fft.rfftfreq(length, 1 / rate), rate / length
    bins_hz = bins_hz[bins_hz < edges_hz[-1] + max(widths.max(), spacing)]
    triangles = np.maximum(0, 1 - abs(bins_hz - centres[:, None]) / np.maximum(widths, spacing)[:, None])
    gain = widths / spacing / triangles.sum(axis=1) * 2 / (length * np.sum(taper**2))
    return triangles * gain[:, None]
