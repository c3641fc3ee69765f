"""The one estimate of a background: the highest that a value has lately been."""

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive.evidence import AHEAD, OPENING, PAST
from earmark.models.adaptive.settings import CeilingSettings, OpeningSettings
from earmark.models.adaptive.spectrum import frames


class Ceiling:
    def __init__(
        self, settings: CeilingSettings, weights: np.ndarray, values: np.ndarray, opening: OpeningSettings
    ) -> None:
        """`values` are `(frames, bands)` from the start of the sound, and `weights` has one for each band."""
        self._window, self._fading = frames(settings.window_s), np.float32(1 / frames(settings.memory_s))
        self._weights = weights
        limits = frames(opening.left_out_s), opening.margin, opening.most_db
        self.ceiling = _first_ceiling(values[:OPENING], self._window, *limits)
        self._waiting = np.tile(self.ceiling, (frames(settings.lag_s), 1))  # a ring of the latest means

    def push(self, values: np.ndarray, first: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the excess of the frames from `first` on, and each band's mean less its ceiling.

        `values` has `PAST` more frames before them, and `AHEAD` after.
        """
        count, bands = len(values) - PAST - AHEAD, values.shape[1]
        excess, over = np.empty(count, np.float32), np.empty((count, bands), np.float32)
        state = self.ceiling, self._waiting
        _follow(values, first, self._window, self._fading, self._weights, *state, excess, over)
        return excess, over


@kernel
def _first_ceiling(opening: np.ndarray, window: int, left_out: int, margin: float, most: float) -> np.ndarray:
    """Let the opening stand in for its past, but for each band's highest stretch, which may be an event."""
    count, bands = opening.shape
    window = min(window, count // 6)
    stretch = window + min(left_out, (count - window) * 2 // 3)
    ceiling, sums = np.empty(bands, np.float32), np.zeros(count + 1)
    for band in range(bands):
        start, best = 0, -1e30
        for frame in range(count):
            sums[frame + 1] = sums[frame] + opening[frame, band]
        for frame in range(count - stretch + 1):
            if sums[frame + stretch] - sums[frame] > best:
                start, best = frame, sums[frame + stretch] - sums[frame]
        highest, total, others = -1e30, 0.0, 0
        for frame in range(count - window + 1):
            if not start - window // 2 <= frame <= start + stretch - window // 2:
                mean = (sums[frame + window] - sums[frame]) / window
                highest, total, others = max(highest, mean), total + mean, others + 1
        # Bounded, or the repeats of a loud sound would hide its first hearing.
        ceiling[band] = total / others + min((1 + margin) * (highest - total / others), most)
    return ceiling


@kernel
def _follow(
    values: np.ndarray,
    first: int,
    window: int,
    fading: float,
    weights: np.ndarray,
    ceiling: np.ndarray,
    waiting: np.ndarray,
    excess: np.ndarray,
    over: np.ndarray,
) -> None:
    bands, part = len(ceiling), np.float32(1 / window)
    for index in range(len(excess)):
        row, mean = PAST + index, waiting[(first + index) % len(waiting)]
        for band in range(bands):
            ceiling[band] = max(mean[band], ceiling[band] + fading * (mean[band] - ceiling[band]))
        for band in range(bands):
            mean[band] = 0
        # Most of the window lies ahead, so that a faint sound is not dated late.
        for other in range(row - window // 6, row - window // 6 + window):
            for band in range(bands):
                mean[band] += part * values[other, band]
        squares, along = np.float32(0), np.float32(0)
        for band in range(bands):
            over[index, band] = mean[band] - ceiling[band]
            own = weights[band] * max(over[index, band], np.float32(0))
            squares += own * own
            along += own * weights[band] * (values[row, band] - ceiling[band])
        # The frame itself must share in the excess, or the mean would blur an event's edges.
        excess[index] = max(min(squares, 2 * along), 0) / np.sqrt(squares + np.float32(1e-12))
