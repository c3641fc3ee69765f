"""From filter responses to salience: centre minus surround, then competition among each map's peaks."""

from typing import Any

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark._support.memory import aligned
from earmark.models.base import Frames
from earmark.models.kayser.filters import FEATURES
from earmark.models.kayser.settings import KayserSettings
from earmark.models.kayser.spectrogram import NATS_PER_DB

# Cells closer than this are level, so that rounding makes no peaks on flat ground.
_LEVEL = np.float32(0.001 * NATS_PER_DB)
_MARGIN = 16


class Competition:
    """Weights each map, block by block, by how far its top stands above its other peaks, and adds them."""

    def __init__(
        self, settings: KayserSettings, row_s: float, edges_hz: np.ndarray, most: tuple[int, int]
    ) -> None:
        filters, self._settings = settings.filters, settings.normalisation
        steps = sorted(set(filters.surround_steps))
        pairs = [(centre, centre + step) for step in steps for centre in range(filters.scales - step)]
        self._pairs = np.array(pairs)
        self.step = max(round(settings.step_s / row_s), 1)
        self._block = max(round(self._settings.block_s / row_s / self.step), 1) * self.step
        self._before = round(self._settings.before_s / row_s)
        self._after = round(self._settings.after_s / row_s)
        self._taper = filters.taper_cells
        # The peaks of a row are known only once the next row is.
        self.ahead = self._block + self._after + 1
        self._edges_hz = edges_hz
        rows, columns = most
        self._column_taper = _taper(np.arange(columns), len(edges_hz) - 1, self._taper)
        # Each map's row lies between zeros.
        self._maps = aligned(
            np.zeros, self.ahead + 2 + rows, len(FEATURES), len(pairs), columns + 2 * _MARGIN
        )
        self._peaks = np.empty((len(self._maps) + self._before, len(FEATURES), len(pairs), 3), np.float32)
        self._rows_in = self._rows_out = 0

    def push(self, responses: np.ndarray, floor: np.ndarray, *, last: bool) -> Frames:
        first, self._rows_in = self._rows_in, self._rows_in + len(responses)
        rows = self._rows_in
        taper = _taper(np.arange(first, rows), rows if last else np.inf, self._taper)
        _contrast(responses, floor, self._pairs, taper, self._column_taper, first, self._maps, self._peaks)
        start = self._rows_out
        self._rows_out = rows if last else max(rows - self._after - 1, 0) // self._block * self._block
        count = -((start - self._rows_out) // self.step)
        share, band = np.zeros((count, len(FEATURES)), np.float32), np.zeros((count, 2), np.int64)
        least = self._settings.least_contrast_db * NATS_PER_DB
        for block in range(start, self._rows_out, self._block):
            stop, frame = min(block + self._block, rows), (block - start) // self.step
            window = max(block - self._before, 0), min(stop + self._after, rows)
            weights = _weights(self._peaks, *window, least, self._settings.exponent)
            _summits(self._maps, weights, block, stop, self.step, share[frame:], band[frame:])
        salience = share.sum(axis=1)
        np.divide(share, salience[:, None], out=share, where=salience[:, None] > 0)
        return Frames(salience, share, self._edges_hz[band], np.empty((count, 0), np.float32))


def _taper(index: np.ndarray, length: float, cells: int) -> np.ndarray:
    inside = (np.minimum(index + 1, length - index) / (cells + 1)).clip(0, 1)
    return (np.sin(np.pi / 2 * inside) ** 2).astype(np.float32)


@kernel
def _contrast(
    responses: np.ndarray,
    floor: np.ndarray,
    pairs: np.ndarray,
    row_taper: np.ndarray,
    column_taper: np.ndarray,
    first: int,
    maps: np.ndarray,
    peaks: np.ndarray,
) -> None:
    """Add rows to the ring of maps, and to the ring of their top, the sum of their peaks and their number."""
    zero, columns = np.float32(0), len(column_taper)
    for index in range(len(responses)):
        row, lowest, taper = first + index, floor[index], row_taper[index]
        earlier, middle, later = (row - 2) % len(maps), (row - 1) % len(maps), row % len(maps)
        previous, present = (row - 1) % len(peaks), row % len(peaks)
        for feature, pair in np.ndindex(maps.shape[1:3]):
            centre, surround = pairs[pair, 0], pairs[pair, 1]
            top = np.int32(0)
            for column in range(columns):
                excess = abs(responses[index, centre, feature, column] - lowest)
                excess -= abs(responses[index, surround, feature, column] - lowest)
                height = max(excess, zero) * taper * column_taper[column]
                maps[later, feature, pair, _MARGIN + column] = height
                top = _higher(top, height)
            total = count = zero
            for column in range(columns):
                height = maps[middle, feature, pair, _MARGIN + column]
                # A plateau counts once, at its first cell.
                low, high = height - _LEVEL, height + _LEVEL
                peak = np.float32(
                    (low > maps[middle, feature, pair, _MARGIN - 1 + column])
                    & (low > maps[earlier, feature, pair, _MARGIN + column])
                    & (high >= maps[middle, feature, pair, _MARGIN + 1 + column])
                    & (high >= maps[later, feature, pair, _MARGIN + column])
                )
                total += peak * height
                count += peak
            peaks[previous, feature, pair, 1], peaks[previous, feature, pair, 2] = total, count
            peaks[present, feature, pair, 0] = np.int32(top).view(np.float32)
            peaks[present, feature, pair, 1] = peaks[present, feature, pair, 2] = 0


@inner
def _higher(bits: Any, height: Any) -> Any:
    # Floats that are not negative sort as their bits do, and only the integer maximum vectorises.
    return max(bits, np.float32(height).view(np.int32))


@kernel(fastmath=False)
def _weights(peaks: np.ndarray, start: int, stop: int, least: float, exponent: float) -> np.ndarray:
    """Return what scales each map to [0, 1] over these rows, weights it, and averages a feature's maps."""
    weights = np.empty((peaks.shape[1], peaks.shape[2]), np.float32)
    for feature, pair in np.ndindex(weights.shape):
        top = total = count = 0.0
        for row in range(start, stop):
            found = peaks[row % len(peaks), feature, pair]
            top, total, count = max(top, found[0]), total + found[1], count + found[2]
        others = max(total - top, 0) / (count - 1) if count > 1 else 0.0
        height = max(top, least)
        weights[feature, pair] = max(1 - others / height, 0) ** exponent / height / weights.shape[1]
    return weights


@kernel
def _summits(
    maps: np.ndarray,
    weights: np.ndarray,
    start: int,
    stop: int,
    step: int,
    parts: np.ndarray,
    band: np.ndarray,
) -> None:
    """For each `step` rows, find each feature's part of the sum's top, and its width at half height."""
    summed = np.empty((step, maps.shape[3] - 2 * _MARGIN), np.float32)
    for frame, first in enumerate(range(start, stop, step)):
        top, best = np.int32(0), 0
        summed[:] = 0
        for offset in range(min(step, stop - first)):
            slot, highest = (first + offset) % len(maps), top
            for feature, pair in np.ndindex(weights.shape):
                weight = weights[feature, pair]
                for column in range(summed.shape[1]):
                    summed[offset, column] += weight * maps[slot, feature, pair, _MARGIN + column]
            for column in range(summed.shape[1]):
                highest = _higher(highest, summed[offset, column])
            if highest > top:
                top, best = highest, offset
        if np.int32(top).view(np.float32) < 1e-3:  # rounding errors on flat ground
            continue
        summit = summed[best].argmax()
        band[frame, 0], band[frame, 1] = _half_height_edges(summed[best], summit)
        winner = maps[(first + best) % len(maps)]
        for feature, pair in np.ndindex(weights.shape):
            parts[frame, feature] += weights[feature, pair] * winner[feature, pair, _MARGIN + summit]


@inner
def _half_height_edges(cells: np.ndarray, summit: int) -> tuple[int, int]:
    low, high = summit, summit + 1
    while low > 0 and cells[low - 1] >= cells[summit] / 2:
        low -= 1
    while high < len(cells) and cells[high] >= cells[summit] / 2:
        high += 1
    return low, high
