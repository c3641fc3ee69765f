"""A spectrogram to look at, of bounded size however long the sound."""

from typing import NamedTuple

import numpy as np

from earmark.audio.fourier import BandPowers
from earmark.audio.spectrogram import Spectrogram, band_weights, ear_edges, hann
from earmark.events.event_list import EventList

BANDS = 112
MOST_COLUMNS = 1 << 14
WINDOW_S = 0.023
TOP_HZ = 16_000
# The frequency axis is linear below this and logarithmic above it, much like the ear's.
KNEE_HZ = 700


class Overview:
    """Each cell is its band's greatest level in its time and any channel, so brief sounds stay in sight.

    `speed` is that at which the sound is audible, such as 0.1 for bats. Times and frequencies stay true.
    """

    def __init__(self, rate: float, speed: float = 1.0) -> None:
        self._size = 2 ** round(np.log2(WINDOW_S * speed * rate))
        self._rate, self.speed = rate, speed
        self.top_hz = min(TOP_HZ / speed, rate / 2)
        self.knee_hz = KNEE_HZ / speed
        taper = hann(self._size)
        weights = band_weights(ear_edges(0, self.top_hz, BANDS, self.knee_hz), rate, taper)
        weights[:, :2] = 0  # these bins hold any DC offset
        self._spectrogram = Spectrogram(BandPowers(taper, weights), self._size)
        self._cells = np.zeros((MOST_COLUMNS, BANDS), np.float32)
        self._frames = 0
        self._frames_a_column = 1

    def push(self, block: np.ndarray) -> None:
        bands = self._spectrogram.push(block).max(axis=1)
        if not (count := len(bands)):
            return
        while self._frames + count > MOST_COLUMNS * self._frames_a_column:
            self._cells[: MOST_COLUMNS // 2] = self._cells.reshape(-1, 2, BANDS).max(axis=1)
            self._cells[MOST_COLUMNS // 2 :] = 0
            self._frames_a_column *= 2
        columns, firsts = np.unique(
            (self._frames + np.arange(count)) // self._frames_a_column, return_index=True
        )
        self._cells[columns] = np.maximum(self._cells[columns], np.maximum.reduceat(bands, firsts))
        self._frames += count

    @property
    def step_s(self) -> float:
        return self._frames_a_column * self._size / self._rate

    def levels_db(self) -> np.ndarray:
        """Return `(columns, BANDS)` levels."""
        return 10 * np.log10(self._cells[: -(-self._frames // self._frames_a_column)] + 1e-30)

    def height(self, hz: np.ndarray | float) -> np.ndarray:
        """Where a frequency lies on the axis, from 0 to 1."""
        return np.log1p(np.asarray(hz) / self.knee_hz) / np.log1p(self.top_hz / self.knee_hz)


def contrast(levels: np.ndarray) -> tuple[float, float]:
    """The levels to draw darkest and brightest."""
    top = float(levels.max())
    heard = levels[levels > top - 120]
    return min(max(float(np.percentile(heard, 5)), top - 80), top - 30), top


class Picture(NamedTuple):
    """All that a plot or a page shows of a recording."""

    found: EventList
    overview: Overview
    curve: np.ndarray
    step_s: float
    threshold: float
    model: str
