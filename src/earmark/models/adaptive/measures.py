"""How far each step departs from its background, as the few numbers that the network weighs."""

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive.background import (
    JUST_BEFORE,
    MEAN,
    NOW,
    PEAK,
    RECENT_PEAK,
    SHAPE,
    SPREAD,
    THIRD_PEAK,
    TROUGH,
    Comparisons,
)
from earmark.models.adaptive.partials import ECHOED, Partials
from earmark.models.adaptive.tail import Tail
from earmark.models.adaptive.views import BRIEF, NOTE, STARTS, TONE, TOTALS, VIEWS

# Each kind of deviance is a value for every band, pooled in three ways.
_KINDS = 11
(
    ABOVE,
    OVER_PEAK,
    OVER_THIRD,
    OVER_NEIGHBOURS,
    OVER_RECENT,
    JUMP,
    RESHAPED,
    PARTIAL,
    NEW_PARTIAL,
    BELOW,
    UNDER_TROUGH,
) = range(_KINDS)
RMS, FOURTH_MEAN, BY_LOUDNESS = range(3)
_FLANK = 4  # bands from a partial to the valley beside it
_LOUDNESS_RANGE_DB = 70  # a band's weight falls to nothing this far under the total
_REGIONS = 8
_ECHO_STEPS = (3, 6)
_RESTLESS, _RESTLESS_STEPS = 4.0, 100
_HEADLINES = 3 * len(VIEWS) + len(ECHOED)


class Deviances:
    """Reads the comparisons of some steps, and keeps what their measures are made of."""

    def __init__(self, steps: int) -> None:
        self.pooled = np.empty((steps, len(VIEWS), _KINDS + 1, 3), np.float32)
        self.regions = np.zeros((steps, 2, _REGIONS), np.float32)
        self.totals = np.empty((steps, SHAPE[0], len(VIEWS)), np.float32)
        self.partials = Partials(steps)

    def read(self, piece: Comparisons) -> None:
        _pool(piece.levels, self.pooled[piece.steps], self.regions[piece.steps])
        self.totals[piece.steps] = piece.levels[:, :, TOTALS : TOTALS + len(VIEWS)]
        self.partials.read(piece)


class Measures:
    """Nothing here depends on the gain: every measure is a difference of levels."""

    def __init__(self) -> None:
        self._headlines = Tail(np.zeros((2 * max(_ECHO_STEPS), _HEADLINES), np.float32))
        self._restlessness = np.zeros(_HEADLINES, np.float32)
        self._steps = 0

    def push(self, deviances: Deviances, known: np.ndarray) -> np.ndarray:
        """Return `(steps, measures)`. `known` is what `Background.push` returned."""
        steps, pooled, totals = len(known), deviances.pooled, deviances.totals[:, :, :TONE]
        levels = totals[:, NOW : NOW + 1] - totals
        levels[:, SPREAD], levels[:, NOW] = totals[:, SPREAD], levels[:, MEAN] / totals[:, SPREAD]
        fine = deviances.partials.measures()
        headlines = np.concatenate(
            [pooled[:, :, [ABOVE, JUMP, PARTIAL], RMS].reshape(steps, -1), fine[:, ECHOED]], axis=1
        )
        past = self._headlines.extended(headlines)
        echoes = [past[-steps - age : -age] for age in _ECHO_STEPS]
        restlessness = np.empty_like(headlines)
        _follow(past, self._steps, self._restlessness, restlessness)
        self._steps += steps
        parts = (pooled, levels, deviances.regions, fine, *echoes, restlessness, known)
        measures = np.concatenate([part.reshape(steps, -1) for part in parts], axis=1)
        return np.arcsinh(measures, out=measures)


@kernel
def _pool(comparisons: np.ndarray, pooled: np.ndarray, regions: np.ndarray) -> None:
    """Fill in each view's pooled deviances, then its texture, and the mean of `ABOVE` in each region."""
    assert comparisons.shape[1:] == SHAPE
    deviance, weights = np.empty((_KINDS, TOTALS), np.float32), np.empty(TOTALS, np.float32)
    zero, one, half = np.float32(0), np.uint64(1), np.float32(0.5)
    for step in range(len(comparisons)):
        rows = comparisons[step]
        for view in range(len(STARTS) - 1):
            start, stop, out = np.uint64(STARTS[view]), np.uint64(STARTS[view + 1]), pooled[step, view]
            faintest = max(rows[NOW, TOTALS + view], rows[MEAN, TOTALS + view]) - np.float32(
                _LOUDNESS_RANGE_DB
            )
            mass, shift, spread, peakiness = np.float32(1e-6), zero, zero, zero
            for band in range(start, stop):
                height = max(max(rows[NOW, band], rows[MEAN, band]) - faintest, zero)
                weight = weights[band] = height * height * height * height
                mass += weight
                shift += weight * (rows[NOW, band] - rows[MEAN, band])
                spread += weight * rows[SPREAD, band]
                peakiness += weight * (rows[PEAK, band] - rows[THIRD_PEAK, band])
            shift = max(shift / mass, zero)
            for band in range(start, stop):
                now, excess = rows[NOW, band], rows[NOW, band] - rows[MEAN, band]
                deviance[ABOVE, band] = excess / rows[SPREAD, band]
                deviance[BELOW, band] = -excess / rows[SPREAD, band]
                deviance[RESHAPED, band] = (excess - shift) / rows[SPREAD, band]
                deviance[OVER_PEAK, band] = deviance[OVER_NEIGHBOURS, band] = now - rows[PEAK, band]
                deviance[OVER_THIRD, band] = now - rows[THIRD_PEAK, band]
                deviance[OVER_RECENT, band] = now - rows[RECENT_PEAK, band]
                deviance[JUMP, band] = now - rows[JUST_BEFORE, band]
                deviance[UNDER_TROUGH, band] = rows[TROUGH, band] - now
                deviance[PARTIAL, band] = deviance[NEW_PARTIAL, band] = zero
            flank, ripple = np.uint64(_FLANK), zero
            for band in range(start + flank, stop - flank):
                nearby = max(max(rows[PEAK, band - one], rows[PEAK, band + one]), rows[PEAK, band])
                deviance[OVER_NEIGHBOURS, band] = rows[NOW, band] - nearby
                prominence = rows[NOW, band] - half * (rows[NOW, band - flank] + rows[NOW, band + flank])
                deviance[PARTIAL, band] = min(prominence, rows[NOW, band] - rows[THIRD_PEAK, band])
                usual = rows[MEAN, band] - half * (rows[MEAN, band - flank] + rows[MEAN, band + flank])
                deviance[NEW_PARTIAL, band] = prominence - max(usual, zero) - np.float32(2)
                ripple += weights[band] * abs(prominence)
            share = np.float32(1) / np.float32(stop - start)
            for kind in range(_KINDS):
                squares, fourths, weighted = zero, zero, zero
                for band in range(start, stop):
                    value = max(deviance[kind, band], zero)
                    squares += value * value
                    fourths += value * value * value * value
                    weighted += weights[band] * value
                out[kind, RMS], out[kind, BY_LOUDNESS] = np.sqrt(share * squares), weighted / mass
                out[kind, FOURTH_MEAN] = np.sqrt(np.sqrt(fourths))
            out[_KINDS, 0], out[_KINDS, 1], out[_KINDS, 2] = spread / mass, peakiness / mass, ripple / mass
            if view in (BRIEF, NOTE):
                size = (stop - start) // np.uint64(_REGIONS)
                for region in range(_REGIONS):
                    total, first = zero, start + np.uint64(region) * size
                    for band in range(first, first + size):
                        total += max(deviance[ABOVE, band], zero)
                    regions[step, int(view == NOTE), region] = total / size


@kernel
def _follow(headlines: np.ndarray, before: int, mean: np.ndarray, means: np.ndarray) -> None:
    """Keep a running mean of the earliest rows. They are bounded, or one loud event would be the mean."""
    lag = len(headlines) - len(means)
    for step in range(len(means)):
        count = before + step + 1 - lag
        part = np.float32(1 / min(count, _RESTLESS_STEPS)) if count > 0 else np.float32(0)
        for column in range(len(mean)):
            mean[column] += part * (min(headlines[step, column], np.float32(_RESTLESS)) - mean[column])
            means[step, column] = mean[column]
