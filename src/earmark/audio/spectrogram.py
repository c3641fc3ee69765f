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
        rows, window, first = block.T, self.bands.window, self._samples
        kept = rows[:, :0] if self._kept is None else self._kept
        self._samples += len(block)
        beyond = max(math.floor((self._samples - self._start) / self.hop), self.frames) + 2
        starts = np.rint(self._start + self.hop * np.arange(self.frames, beyond)).astype(np.int64).clip(0)
        starts -= first
        early, count = np.searchsorted(starts, [min(0, len(block) - window + 1), len(block) - window + 1])
        # Only the windows that began before this block need a copy of it, and only of its start.
        joined, behind = np.concatenate([kept, rows[:, :window]], axis=1, dtype=np.float32), kept.shape[1]
        powers = np.empty((count, len(rows), self.bands.count), np.float32)
        powers_at(self.bands, joined, starts[:early] + behind, powers[:early])
        powers_at(self.bands, rows, starts[early:count], powers[early:])
        self.frames += int(count)
        self._kept = (
            joined[:, starts[count] + behind :] if starts[count] < 0 else rows[:, starts[count] :].copy()
        )
        return powers


def powers_at(
    bands: BandPowers, rows: np.ndarray, starts: np.ndarray, out: np.ndarray | None = None
) -> np.ndarray:
    """Return `(windows, channels, bands)` for the windows of `(channels, samples)` that begin at `starts`."""
    channels, samples = rows.shape
    out = np.empty((len(starts), channels, bands.count), np.float32) if out is None else out
    if len(starts):
        # The channels may lie one after another, or take turns as in a file.
        apart, step = (1, channels) if rows.flags.f_contiguous else (samples, 1)
        signal = np.require(rows.ravel("A"), np.float32, "W")
        bands(
            signal,
            (step * starts[:, None] + apart * np.arange(channels)).ravel(),
            out.reshape(-1, bands.count),
            step,
        )
    return out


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
