"""What stood out in a step: in which bands, at which moments, and by which feature."""

from typing import NamedTuple

import numba
import numpy as np

from earmark.models.adaptive.background import BANDS_A_GROUP, MEAN, NOW, PEAK, SPREAD, TROUGH
from earmark.models.adaptive.spectra import BANDS, EDGES_HZ, FRAMES_A_STEP
from earmark.models.adaptive.tail import Tail

FEATURES = ("loudness", "pitch", "timbre", "onset", "gap")
REACH_STEPS = 5  # a judgement is spread back over this many steps, which sets the model's delay
REACH = REACH_STEPS * FRAMES_A_STEP
_TRACE = 80  # frames; the first half of a trace is its baseline


class Focus(NamedTuple):
    moments: (
        np.ndarray
    )  # (steps, REACH), from 0 to 1: how far each of the latest frames belongs to what stood out
    band_hz: np.ndarray  # (steps, 2)
    share: np.ndarray  # (steps, features)
    size: np.ndarray  # (steps,), of the change, in dB or their like


class Locator:
    def __init__(self) -> None:
        self._quick = Tail(_TRACE, np.zeros((_TRACE, BANDS), np.float32))

    def push(self, quick: np.ndarray, bands: dict[str, np.ndarray], totals: dict[str, np.ndarray]) -> Focus:
        tone, instant = bands["tone"], bands["instant"]
        top = np.maximum(totals["tone"][:, NOW], totals["tone"][:, MEAN])[:, None, None]
        amplitudes = np.exp(np.float32(np.log(10) / 20) * (tone[:, [NOW, MEAN]] - top))
        weights, falling = _standing_out(tone, instant, amplitudes)
        moments = _moments(self._quick.extended(quick), weights, falling)
        changes = _changes(bands, totals)
        emphasis = changes**2 + np.float32(1e-6)
        share = emphasis / emphasis.sum(axis=1, keepdims=True)
        return Focus(moments, _band(weights), share, np.sqrt(emphasis.sum(axis=1)))


def _changes(bands: dict[str, np.ndarray], totals: dict[str, np.ndarray]) -> np.ndarray:
    """Return the size in dB of the change in each of `FEATURES`."""
    level = totals["brief"]
    loudness = level[:, NOW] - (level[:, MEAN] + level[:, PEAK]) / 2
    over = {name: bands[name][:, NOW] - bands[name][:, PEAK] for name in ("instant", "held", "note")}
    broad = np.maximum(over["held"], 0).mean(axis=1)
    pitch = over["note"].max(axis=1) - np.sort(over["note"], axis=1)[:, -BANDS // 4].clip(0)
    timbre = 2 * np.maximum(over["held"] - np.maximum(loudness, 0)[:, None], 0).mean(axis=1)
    onset = np.maximum(over["instant"], 0).mean(axis=1) - broad
    gap = np.maximum(bands["brief"][:, TROUGH] - bands["brief"][:, NOW], 0).max(axis=1)
    return np.maximum(np.column_stack([loudness, pitch, timbre, onset, gap]), 0)


def _band(weights: np.ndarray) -> np.ndarray:
    """Return the edges of the bands that hold the middle four fifths of what stood out."""
    cumulative = np.cumsum(np.square(weights), axis=1)
    low, high = ((cumulative < part * cumulative[:, -1:]).sum(axis=1) for part in (0.1, 0.9))
    return np.column_stack([EDGES_HZ[low], EDGES_HZ[high + 1]]).astype(np.float32)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _standing_out(
    tone: np.ndarray, instant: np.ndarray, amplitudes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each band's part in the change, and whether the change is a fall."""
    weights, falling = np.empty((len(tone), BANDS), np.float32), np.empty(len(tone), np.bool_)
    rises, falls = np.empty(BANDS, np.float32), np.empty(BANDS, np.float32)
    zero, some = np.float32(0), np.float32(0.25)
    for step in range(len(tone)):
        rises[:], falls[:] = 0, 0
        # The long window is slow to notice a change, so the short one has a say.
        for rows, width in ((tone[step], 1), (instant[step], BANDS_A_GROUP)):
            for index in range(rows.shape[1]):
                now, mean, spread = rows[NOW, index], rows[MEAN, index], rows[SPREAD, index]
                rise = max(now - rows[PEAK, index], zero) + some * max(now - mean - spread, zero)
                fall = max(rows[TROUGH, index] - now, zero) + some * max(mean - spread - now, zero)
                for band in range(index * width, (index + 1) * width):
                    rises[band], falls[band] = max(rises[band], rise), max(falls[band], fall)
        risen, fallen = zero, zero
        for band in range(BANDS):
            rises[band] *= rises[band] * np.sqrt(amplitudes[step, 0, band])
            falls[band] *= falls[band] * np.sqrt(amplitudes[step, 1, band])
            risen, fallen = risen + rises[band], fallen + falls[band]
        falling[step] = fallen > 2 * risen
        for band in range(BANDS):
            weights[step, band] = falls[band] if falling[step] else rises[band]
    return weights, falling


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _moments(quick: np.ndarray, weights: np.ndarray, falling: np.ndarray) -> np.ndarray:
    """Follow the bands that stood out back through the latest frames, to find when they did."""
    steps = len(weights)
    moments, trace = np.empty((steps, REACH), np.float32), np.empty(_TRACE, np.float32)
    scaled = np.empty(BANDS, np.float32)
    for step in range(steps):
        first = len(quick) - (steps - 1 - step) * FRAMES_A_STEP - _TRACE
        for band in range(BANDS):
            scaled[band] = weights[step, band] ** 2
        for frame in range(_TRACE):
            power, row = np.float32(0), quick[first + frame]
            for band in range(BANDS):
                power += scaled[band] * row[band]
            trace[frame] = np.sqrt(np.sqrt(power)) * (-1 if falling[step] else 1)
        baseline, top = trace[: _TRACE // 2].mean(), trace[-REACH - 8 :].max()
        span = max(top - baseline, np.float32(0.1) * abs(top), np.float32(1e-20))
        for frame in range(REACH):
            height = max(1 - (top - trace[_TRACE - REACH + frame]) / span, 0)
            moments[step, frame] = 0.9 * min(max((height - 0.25) / 0.4, 0), 1) + 0.1 * height
    return moments
