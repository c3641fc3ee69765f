"""The spectra around events, taken from a recording while it passes. Seconds and hertz are as heard."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, takewhile

import numpy as np

from earmark.audio.band import HIGHEST_HEARD_HZ
from earmark.audio.fourier import BandPowers
from earmark.audio.gaps import Gap
from earmark.audio.spectrogram import band_weights, ear_edges, hann

BANDS = 96
EDGES_HZ = ear_edges(20, HIGHEST_HEARD_HZ, BANDS, knee_hz=250)
CENTRES_HZ = (EDGES_HZ[:-1] + EDGES_HZ[1:]) / 2
WINDOW_S = 0.046
OFFSETS_S = 0.024 * np.arange(-6, 7)  # of an event's frames from its peak
BACKGROUND_S = 3.0  # on each side
BACKGROUND_STEP_S = 0.25
_SAMPLES_AT_ONCE = 1 << 18


class Surroundings:
    """Holds the latest samples of a recording, from `skip_s` on, which is heard at `speed`."""

    def __init__(self, rate: float, speed: float, skip_s: float, gaps: Sequence[Gap]) -> None:
        self._gaps = gaps
        self._rate, self._heard_rate = rate, rate * speed
        self._size = round(WINDOW_S * self._heard_rate)
        self._blocks: list[np.ndarray] = []
        self._start, self._end = round(skip_s * rate), 0

    def push(self, block: np.ndarray) -> None:
        """Take the next `(frames, channels)` samples."""
        self._blocks.append(block[max(self._start - self._end, 0) :])
        self._end += len(block)

    def forget(self, before_s: float) -> None:
        """Drop what no event from this true time on can need."""
        needed = before_s * self._rate - (BACKGROUND_S + 2 * BACKGROUND_STEP_S) * self._heard_rate
        while len(self._blocks) > 1 and self._start + len(self._blocks[0]) <= needed:
            self._start += len(self._blocks.pop(0))

    def around(self, peaks_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the band powers of events that peak at these true times, and those of their backgrounds.

        The shapes are `(events, channels, frames, BANDS)` and `(events, channels, BANDS)`.
        """
        peaks, last = peaks_s[:, None] * self._rate, max(self._end - self._size, self._start)
        starts = np.rint(peaks + OFFSETS_S * self._heard_rate).astype(int) - self._size // 2
        frames = self._powers(starts.clip(self._start, last))

        # Neighbouring events share their backgrounds' frames, which lie on one grid.
        step, reach = round(BACKGROUND_STEP_S * self._heard_rate), round(BACKGROUND_S / BACKGROUND_STEP_S)
        starts = (np.rint(peaks / step).astype(int) + np.arange(-reach, reach + 1)) * step
        usable = (starts >= self._start) & (starts <= last)
        for gap in takewhile(lambda gap: gap.stop > self._start, reversed(self._gaps)):
            usable &= (starts >= gap.stop) | (starts + self._size <= gap.start)
        usable[:, reach] |= ~usable.any(axis=1)
        nearby = np.where(usable[:, None, :, None], self._powers(starts.clip(self._start, last)), np.inf)
        nearby.sort(axis=2)
        return frames, nearby[np.arange(len(peaks)), :, usable.sum(axis=1) // 2]

    def _powers(self, starts: np.ndarray) -> np.ndarray:
        """Return `(events, channels, frames, BANDS)`, each band's share of the mean square."""
        bands = _design(self._size, self._heard_rate)
        distinct, places = np.unique(starts, return_inverse=True)
        channels = self._blocks[0].shape[1]
        powers = np.empty((len(distinct), channels, BANDS), np.float32)
        at_once = max(_SAMPLES_AT_ONCE // (self._size * channels), 1)
        for first in range(0, len(distinct), at_once):
            pieces = self._pieces(distinct[first : first + at_once].tolist())
            pieces -= pieces.mean(axis=2, keepdims=True)
            found = bands(pieces.ravel(), np.arange(0, pieces.size, self._size))
            powers[first : first + at_once] = found.reshape(-1, channels, BANDS)
        return powers[places.reshape(starts.shape)].swapaxes(1, 2)

    def _pieces(self, starts: list[int]) -> np.ndarray:
        """Copy windows straight out of the blocks, since joining those would take longest of all."""
        pieces = np.zeros((len(starts), self._blocks[0].shape[1], self._size), np.float32)
        edges = list(accumulate(map(len, self._blocks), initial=self._start))
        for piece, start in zip(pieces, starts, strict=True):
            for number in range(bisect_right(edges, start) - 1, len(self._blocks)):
                offset = edges[number] - start
                if offset >= self._size:
                    break
                part = self._blocks[number][max(-offset, 0) : self._size - offset]
                piece[:, max(offset, 0) :][:, : len(part)] = part.T
        return pieces


@lru_cache(maxsize=16)
def _design(size: int, rate: float) -> BandPowers:
    return BandPowers(hann(size), band_weights(EDGES_HZ, rate, hann(size)))
