"""What stood out in a frame: its band, its feature, and the traits that a user's preferences weigh."""

from typing import Any

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.models.adaptive import evidence as column
from earmark.models.adaptive.contrast import by_region
from earmark.models.adaptive.evidence import PAST, REGIONS
from earmark.models.adaptive.spectrum import BANDS, DB, EDGES_HZ

_FLANK = 4  # bands from a partial to the valley beside it
_BESIDE = 3  # frames
_REACH = 6  # frames: a sound lasts if it is still there this much earlier or later
_LEVEL_UNIT = np.float32(1.5)  # a dB of the level is as much as this excess in the contrast
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-30)


@kernel
def describe(
    loudness: np.ndarray,
    over: tuple[np.ndarray, np.ndarray],
    above: np.ndarray,
    evidence: np.ndarray,
    band_hz: np.ndarray,
) -> None:
    """Fill in the traits and `band_hz`, from each band's height `over` two ceilings and `above` its floor."""
    assert loudness.shape[1] == above.shape[1] == BANDS
    (lasting, quick), change, sums = over, np.empty(BANDS, np.float32), np.empty(REGIONS, np.float32)
    for index in range(len(evidence)):
        row, squares, peaks, now, around = PAST + index, _TINY, _ZERO, _TINY, _ZERO
        for band in range(BANDS):
            risen = max(lasting[index, band], _ZERO) + max(quick[index, band], _ZERO)
            # With the frames on either side, since the edges of a sound spread over the bands.
            beside = np.float32(0.5) * (loudness[row - _BESIDE, band] + loudness[row + _BESIDE, band])
            own = above[index, band] + np.float32(2 / 3) * (beside - loudness[row, band])
            change[band] = max(own, _ZERO) * risen / (risen + DB) + np.float32(0.05) * abs(own)
        for band in range(BANDS):
            squares, now = squares + change[band] * change[band], now + change[band] * loudness[row, band]
            around += change[band] * max(loudness[row - _REACH, band], loudness[row + _REACH, band])
        evidence[index, column.LASTING] = min(around / now, _ONE)

        for band in range(BANDS - 2 * _FLANK):
            peak = change[band + _FLANK] - np.float32(0.5) * (change[band] + change[band + 2 * _FLANK])
            peaks += max(peak, _ZERO) * max(peak, _ZERO)
        louder, reshaped = (
            (_LEVEL_UNIT * evidence[index, column.LOUDER]) ** 2,
            evidence[index, column.EXCESS] ** 2,
        )
        level, pitch = louder / (louder + reshaped + _ONE), min(np.float32(3) * peaks / squares, _ONE)
        evidence[index, column.FIRST_FEATURE + column.LOUDNESS] = level
        evidence[index, column.FIRST_FEATURE + column.PITCH] = (_ONE - level) * pitch
        evidence[index, column.FIRST_FEATURE + column.TIMBRE] = (_ONE - level) * (_ONE - pitch)

        least, low, high, weights = (
            np.float32(0.65) * highest(change),
            np.int32(BANDS - 1),
            np.int32(0),
            _TINY,
        )
        for band in range(BANDS):
            change[band] = max(change[band] - least, _ZERO)
            weights += change[band]
            low = min(low, np.int32(band) if change[band] > 0 else np.int32(BANDS - 1))
            high = max(high, np.int32(band) if change[band] > 0 else np.int32(0))
        blur = int(high - low >= 3)  # the spectrum spreads each band to its neighbours
        band_hz[index, 0], band_hz[index, 1] = EDGES_HZ[min(low, high) + blur], EDGES_HZ[high + 1 - blur]
        by_region(change, sums)
        for region in range(REGIONS):
            evidence[index, column.FIRST_REGION + region] = sums[region] / weights


@inner
def highest(values: np.ndarray) -> Any:
    """Floats that are not negative sort as their bits do, and integers are quicker to compare."""
    bits, most = values.view(np.int32), np.int32(0)
    for band in range(BANDS):
        most = max(most, bits[band])
    return np.int32(most).view(np.float32)
