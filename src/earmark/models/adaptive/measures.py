"""How far each step departs from its background, as the few numbers that the network weighs."""

from functools import cache

import numba
import numpy as np

from earmark.models.adaptive.background import (
    JUST_BEFORE,
    MEAN,
    NEAREST,
    NOW,
    PEAK,
    RECENT,
    SPREAD,
    TROUGH,
    VIEWS,
    Comparison,
)
from earmark.models.adaptive.focus import REGIONS
from earmark.models.adaptive.network import product
from earmark.models.adaptive.spectra import CENTRES_HZ, EDGES_HZ, STEP_S
from earmark.models.adaptive.tail import Tail

# Each kind of deviance is a value for every band, pooled in three ways: largest, RMS, and mean by loudness.
_KINDS = 10
ABOVE, OVER_PEAK, OVER_NEIGHBOURS, RISE, JUMP, UNMATCHED, RESHAPED, BELOW, UNDER_TROUGH, LOST = range(_KINDS)
LARGEST, RMS, BY_LOUDNESS = range(3)
_LOUDNESS_PER_DB = np.float32(0.03 * np.log(10))  # Stevens: loudness grows as power to the 0.3
_ECHO_STEPS = (3, 6)
_RESTLESS = 4.0


class Measures:
    """Nothing here depends on the gain: every measure is a difference of levels."""

    def __init__(self, memory: int, lag: int) -> None:
        self._memory, self._lag = memory, lag
        self._headlines = Tail(memory, np.empty((0, 2 * len(VIEWS) + 2), np.float32))

    def push(self, views: dict[str, Comparison]) -> np.ndarray:
        """Return `(steps, measures)`."""
        pooled, textures, regions, voices = {}, [], [], []
        for name, (rows, _, precedents) in views.items():
            louder = np.maximum(rows[:, NOW], rows[:, MEAN])
            loudness = np.exp(_LOUDNESS_PER_DB * (louder - louder.max(axis=1, keepdims=True)))
            pooled[name], texture, above = _pool(rows, loudness)
            textures += [texture, precedents]
            if name in ("brief", "note"):
                regions.append(above.reshape(len(above), REGIONS, -1).mean(axis=2))
            if VIEWS[name].source == "bands":
                voices.append(np.maximum(product(above, _harmonic_sieves()).max(axis=1), 0))
        levels = [_level_measures(views[name].total) for name in ("instant", "brief", "held")]
        headlines = np.column_stack(
            [*(each[:, kind, RMS] for each in pooled.values() for kind in (ABOVE, UNMATCHED)), *voices]
        )
        context = _context(self._headlines.extended(headlines), len(headlines), self._memory, self._lag)
        flat = [each.reshape(len(each), -1) for each in pooled.values()]
        return np.arcsinh(np.column_stack([*flat, *textures, *regions, *voices, *levels, context]))


def _level_measures(total: np.ndarray) -> np.ndarray:
    differences = total[:, [NOW]] - total[:, [MEAN, PEAK, TROUGH, RECENT, JUST_BEFORE]]
    return np.column_stack([differences, differences[:, 0] / total[:, SPREAD], total[:, SPREAD]])


@cache
def _harmonic_sieves() -> np.ndarray:
    """Return `(bands, pitches)`: positive on a pitch's first harmonics, negative between them."""
    harmonic = CENTRES_HZ[:, None] / np.geomspace(90, 1800, 128)
    resolved = np.exp(-((np.diff(EDGES_HZ)[:, None] * harmonic / CENTRES_HZ[:, None] * 3) ** 2))
    envelope = resolved * (harmonic > 0.5) * (harmonic < 10.5)
    sieves = envelope * np.exp(2 * np.cos(2 * np.pi * harmonic))
    sieves -= envelope * sieves.sum(axis=0) / envelope.sum(axis=0)
    return (sieves / np.linalg.norm(sieves, axis=0)).astype(np.float32)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _pool(comparisons: np.ndarray, loudness: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the pooled deviances, the texture of the sound and its background, and `ABOVE` band by band."""
    steps, _, bands = comparisons.shape
    pooled, texture = np.empty((steps, _KINDS, 3), np.float32), np.empty((steps, 4), np.float32)
    above, deviance = np.empty((steps, bands), np.float32), np.empty((_KINDS, bands), np.float32)
    zero = np.float32(0)
    for step in range(steps):
        rows, weight = comparisons[step], loudness[step]
        mass, shift, spread = zero, zero, zero
        for band in range(bands):
            mass += weight[band]
            shift += weight[band] * (rows[NOW, band] - rows[MEAN, band])
            spread += weight[band] * rows[SPREAD, band]
        for band in range(bands):
            now, excess = rows[NOW, band], rows[NOW, band] - rows[MEAN, band]
            deviance[ABOVE, band] = excess / rows[SPREAD, band]
            deviance[OVER_PEAK, band] = now - rows[PEAK, band]
            deviance[RISE, band] = now - rows[RECENT, band]
            deviance[JUMP, band] = now - rows[JUST_BEFORE, band]
            deviance[UNMATCHED, band] = now - rows[NEAREST, band]
            deviance[RESHAPED, band] = (excess - max(shift / mass, zero)) / rows[SPREAD, band]
            deviance[BELOW, band] = -excess / rows[SPREAD, band]
            deviance[UNDER_TROUGH, band] = rows[TROUGH, band] - now
            deviance[LOST, band] = rows[RECENT, band] - now
        deviance[OVER_NEIGHBOURS, 0] = deviance[OVER_PEAK, 0]
        deviance[OVER_NEIGHBOURS, bands - 1] = deviance[OVER_PEAK, bands - 1]
        ripple_now, ripple_before, ripple_new = zero, zero, zero
        for low in range(bands - 2):
            band, high = low + 1, low + 2
            nearby_peak = max(rows[PEAK, low], rows[PEAK, band], rows[PEAK, high])
            deviance[OVER_NEIGHBOURS, band] = rows[NOW, band] - nearby_peak
            slope_now = rows[NOW, high] - rows[NOW, low]
            slope_before = rows[NEAREST, high] - rows[NEAREST, low]
            ripple_now += weight[band] * abs(slope_now)
            ripple_before += weight[band] * abs(slope_before)
            ripple_new += weight[band] * abs(slope_now - slope_before)
        for index, total in enumerate((spread, ripple_now, ripple_before, ripple_new)):
            texture[step, index] = total / mass
        for kind in range(_KINDS):
            squares, weighted = zero, zero
            for band in range(bands):
                value = deviance[kind, band] = max(deviance[kind, band], zero)
                squares += value * value
                weighted += weight[band] * value
            # Floats that are not negative sort as their bits do, and a maximum of integers is vectorised.
            bits, largest = deviance[kind].view(np.int32), np.int32(0)
            for band in range(bands):
                largest = max(largest, bits[band])
            pooled[step, kind, LARGEST] = np.int32(largest).view(np.float32)
            pooled[step, kind, RMS] = np.sqrt(squares / bands)
            pooled[step, kind, BY_LOUDNESS] = weighted / mass
        for band in range(bands):
            above[step, band] = deviance[ABOVE, band]
    return pooled, texture, above


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _context(headlines: np.ndarray, steps: int, memory: int, lag: int) -> np.ndarray:
    """Return the main deviances of a moment ago, their usual size, and how long the sound has run."""
    width = headlines.shape[1]
    context = np.zeros((steps, (len(_ECHO_STEPS) + 1) * width + 1), np.float32)
    for step in range(steps):
        now, out = len(headlines) - steps + step, context[step]
        for index, age in enumerate(_ECHO_STEPS):
            for column in range(width):
                out[(index + 1) * width + column] = headlines[max(now - age, 0), column]
        newest, oldest = min(lag, now // 2), min(memory, now)
        # A mean of bounded values: one loud event must not make the whole scene count as restless.
        count = np.float32(oldest + 1 - newest)
        for age in range(newest, oldest + 1):
            for column in range(width):
                out[column] += min(headlines[now - age, column], np.float32(_RESTLESS)) / count
        out[-1] = oldest * STEP_S
    return context
