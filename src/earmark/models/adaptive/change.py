"""How large a step's change is, and in which feature."""

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.models.adaptive.background import MEAN, NOW, PEAK, SHAPE, THIRD_PEAK, TROUGH, Comparisons
from earmark.models.adaptive.focus import Location
from earmark.models.adaptive.spectra import BANDS, CENTRES_HZ, LOW_CUT_HZ
from earmark.models.adaptive.views import BRIEF, GROUPS, INSTANT, NOTE, STARTS, TOTALS

FEATURES = ("loudness", "pitch", "timbre", "gap")
LOUDNESS, PITCH, TIMBRE, GAP = range(len(FEATURES))
_FLANK = 4  # bands from a partial to the valley beside it
_RIPPLE_DB = 3  # by which noise alone makes partials
_DB_A_BAND = 0.8  # moving the whole spectrum by one band counts as this many dB
# With the spectra's own low cut this is about the A-weighting, but never under -14 dB.
_WEIGHTS = np.maximum(
    1 / (1 + (500 / CENTRES_HZ) ** 2) / (1 + (CENTRES_HZ / 8000) ** 2),
    0.04 * (1 + (LOW_CUT_HZ / CENTRES_HZ) ** 2),
).astype(np.float32)
# A rise in one band makes up for a rise overall, by this much at most, and that counts for less beyond the
# knee. So a call is about as large just after a different one as it is alone.
_ONE_BAND_DB, _KNEE_DB = 20, 32
_LOSS_GAIN = 4  # even a full stop takes away only what the troughs had left
_INSTANT, _BRIEF, _NOTE = (int(STARTS[view]) for view in (INSTANT, BRIEF, NOTE))


class Change:
    """Reads the comparisons of some steps, after their `location` has."""

    def __init__(self, location: Location) -> None:
        self._falling = location.falling
        self.share = np.empty((len(self._falling), len(FEATURES)), np.float32)  # each feature's
        self.size_db = np.empty(len(self._falling), np.float32)  # beyond the background's extremes
        # The power that it adds or takes away, as a part of the background's.
        self.weight = np.empty_like(self.size_db)

    def read(self, piece: Comparisons) -> None:
        at = piece.steps
        _describe(
            piece.levels, piece.loudness, self._falling[at], self.share[at], self.size_db[at], self.weight[at]
        )


@kernel
def _describe(
    comparisons: np.ndarray,
    roots: np.ndarray,
    falling: np.ndarray,
    share: np.ndarray,
    size_db: np.ndarray,
    weight: np.ndarray,
) -> None:
    assert comparisons.shape[1:] == SHAPE
    zero, half = np.float32(0), np.float32(0.5)
    for step in range(len(comparisons)):
        rows = comparisons[step]
        loudness = max(rows[NOW, TOTALS + BRIEF] - rows[PEAK, TOTALS + BRIEF], zero)
        timbre, lost = zero, zero
        for band in range(GROUPS):
            excess = max(rows[NOW, _BRIEF + band] - rows[PEAK, _BRIEF + band] - loudness, zero)
            lack = max(rows[TROUGH, _INSTANT + band] - rows[NOW, _INSTANT + band], zero)
            timbre, lost = timbre + excess * excess, lost + lack * lack
        now, peak = rows[NOW, _NOTE:], rows[PEAK, _NOTE:]
        pitch, clearest = zero, zero
        for low in range(BANDS - 2 * _FLANK):
            # A partial that stands where the background had none.
            band, high = low + _FLANK, low + 2 * _FLANK
            old = max(peak[band] - half * (peak[low] + peak[high]), zero) + np.float32(_RIPPLE_DB)
            new = max(min(now[band] - half * (now[low] + now[high]) - old, now[band] - peak[band]), zero)
            pitch += new * new * new * new
            clearest = max(clearest, now[band] - peak[band])
        usual, gained, gone = zero, zero, zero
        for band in range(BANDS):
            power = roots[step, NOW, band] ** 4
            usual += _WEIGHTS[band] * roots[step, MEAN, band] ** 4
            gained += _WEIGHTS[band] * max(power - roots[step, THIRD_PEAK, band] ** 4, zero)
            gone += _WEIGHTS[band] * max(roots[step, TROUGH, band] ** 4 - power, zero)
        weight[step] = max(gained, np.float32(_LOSS_GAIN) * gone) / usual
        share[step, LOUDNESS], share[step, PITCH] = loudness, np.sqrt(np.sqrt(half * pitch))
        share[step, TIMBRE], lost = (
            1.5 * np.sqrt(timbre / GROUPS),
            falling[step] * np.sqrt(lost / np.float32(GROUPS)),
        )
        # A loss in some bands that others make up for is no gap.
        share[step, GAP] = min(max(rows[TROUGH, TOTALS + INSTANT] - rows[NOW, TOTALS + INSTANT], zero), lost)
        rise = min(loudness, _KNEE_DB + (loudness - _KNEE_DB) / 4)
        in_one_band = min(max(np.float64(clearest - loudness), 0.0), _ONE_BAND_DB)
        rise += in_one_band * max(1 - loudness / _KNEE_DB, 0.0)
        size = rise + 0.5 * lost + 0.15 * (share[step, PITCH] + share[step, TIMBRE])
        # A partial can only stand so far out of its valley, but the spectrum can always move further.
        size_db[step] = size + _DB_A_BAND * _moved(roots[step, NOW], roots[step, PEAK])
        # A sound that exceeds nothing is still louder than the mean.
        share[step, LOUDNESS] += (
            0.05 * max(rows[NOW, TOTALS + BRIEF] - rows[MEAN, TOTALS + BRIEF], zero) + 1e-3
        )
        total = zero
        for feature in range(len(FEATURES)):
            share[step, feature] *= share[step, feature]
            total += share[step, feature]
        for feature in range(len(FEATURES)):
            share[step, feature] /= total


@inner
def _moved(now: np.ndarray, before: np.ndarray) -> float:
    """Return how many bands the power must travel to turn one spectrum into the other, on average.

    Both are fourth roots of the power. The distance counts by the root of the power that is new, as far as
    the old power could have supplied it.
    """
    total, total_before, new = np.float32(0), np.float32(0), np.float32(0)
    for band in range(len(now)):
        total, total_before = total + now[band] ** 4, total_before + before[band] ** 4
        new += max(now[band] ** 4 - before[band] ** 4, np.float32(0))
    surplus, distance = np.float32(0), np.float32(0)
    for band in range(len(now)):
        surplus += now[band] ** 4 / total - before[band] ** 4 / total_before
        distance += abs(surplus)
    return distance * np.sqrt(min(new, total_before) / max(total, total_before))
