"""What stood out in a step: in which bands, and at which moments."""

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive.background import MEAN, NOW, PEAK, SHAPE, SPREAD, TROUGH, Comparisons
from earmark.models.adaptive.spectra import BANDS, EDGES_HZ, FRAMES_A_STEP, QUICK_BANDS, Spectra
from earmark.models.adaptive.tail import Tail
from earmark.models.adaptive.views import GROUPS, INSTANT, NOTE, STARTS, TONE, TOTALS

REGIONS = 8
REACH_STEPS = 5  # a judgement is spread back over this many steps, which sets the model's delay
REACH = REACH_STEPS * FRAMES_A_STEP
_BASELINE = 40  # the frames with which a trace begins, before any that the change can have touched
_TRACE = _BASELINE + 48
_LATEST = REACH + 12
_DIP = 0.4  # of a trace, 16 dB: a shallower fall counts in part, or a fade would be dated too early
_INSTANT, _TONE, _NOTE = (int(STARTS[view]) for view in (INSTANT, TONE, NOTE))


class Location:
    """Reads the comparisons of some steps, and keeps in which bands each step's change lies."""

    def __init__(self, steps: int) -> None:
        self.weights = np.empty((steps, QUICK_BANDS), np.float32)  # each band's part of it
        self.band_hz = np.empty((steps, 2), np.float32)
        self.regions = np.zeros((steps, REGIONS), np.float32)  # their parts of it, from low to high
        # A unit vector by which to know it again; 0 for a loss.
        self.pattern = np.empty((steps, QUICK_BANDS), np.float32)
        self.falling = np.empty(steps, bool)  # whether it is a loss of sound

    def read(self, piece: Comparisons) -> None:
        at = piece.steps
        found = self.weights[at], self.band_hz[at], self.regions[at], self.pattern[at], self.falling[at]
        _locate(piece.levels, piece.loudness, *found)


class Dater:
    def __init__(self, lead_in: Spectra) -> None:
        self._quick = Tail(lead_in.quick.reshape(-1, QUICK_BANDS)[-_TRACE:])

    def push(self, spectra: Spectra, location: Location) -> np.ndarray:
        """Return `(steps, REACH)`, from 0 to 1: how far each of the latest frames belongs to the change."""
        moments = np.empty((len(spectra.quick), REACH), np.float32)
        quick = self._quick.extended(spectra.quick.reshape(-1, QUICK_BANDS))
        _date(quick, location.weights, location.falling, moments)
        return moments


@kernel
def _locate(
    comparisons: np.ndarray,
    loudness: np.ndarray,
    weights: np.ndarray,
    band_hz: np.ndarray,
    regions: np.ndarray,
    pattern: np.ndarray,
    falling: np.ndarray,
) -> None:
    """Weigh each band by how far it lies beyond its background, and by the `loudness` of either."""
    assert comparisons.shape[1:] == SHAPE
    zero, some = np.float32(0), np.float32(0.25)
    changes = np.empty((3, TOTALS), np.float32)
    rises, falls, excess = changes[0], changes[1], changes[2]
    for step in range(len(comparisons)):
        rows = comparisons[step]
        for column in range(TOTALS):
            now, mean, spread = rows[NOW, column], rows[MEAN, column], rows[SPREAD, column]
            excess[column] = max(now - mean - spread, zero)
            familiar = np.float32(0.03) * max(now - rows[TROUGH, column], zero)
            rises[column] = max(now - rows[PEAK, column], zero) + some * excess[column] + familiar
            falls[column] = max(rows[TROUGH, column] - now, zero) + some * max(mean - spread - now, zero)
        # Long windows are slow to notice a change and short ones quick to forget it, so all have a say.
        risen, fallen = zero, zero
        for band in range(BANDS):
            tone, note, instant = _TONE + band, _NOTE + band, _INSTANT + band // (BANDS // GROUPS)
            rise = max(max(rises[tone], rises[note]), rises[instant])
            fall = max(max(falls[tone], falls[note]), falls[instant])
            # A sound that has just ended lingers in the longer view. The square is close to exp(dB / 17).
            lingering = np.float32(1) + np.float32(0.04) * max(rows[NOW, note] - rows[NOW, tone], zero)
            loud = loudness[step, NOW, band] * lingering * lingering
            rises[tone], falls[tone] = rise * rise * loud, fall * fall * loudness[step, MEAN, band]
            excess[tone] = (excess[tone] + excess[note]) * loud
            risen, fallen = risen + rises[tone], fallen + falls[tone]
        falling[step] = fallen > 2 * risen
        change, total, length = changes[int(falling[step]), _TONE:], np.float32(1e-30), np.float32(1e-30)
        for band in range(BANDS):
            change[band] *= change[band]
            total += change[band]
        for band in range(QUICK_BANDS):
            weights[step, band] = (change[2 * band] + change[2 * band + 1]) / total
            pattern[step, band] = excess[_TONE + 2 * band] + excess[_TONE + 2 * band + 1]
            length += pattern[step, band] * pattern[step, band]
        scale = zero if falling[step] else np.float32(1) / np.sqrt(length)
        for band in range(QUICK_BANDS):
            pattern[step, band] *= scale
        for region in range(REGIONS):
            for band in range(QUICK_BANDS // REGIONS):
                regions[step, region] += weights[step, region * (QUICK_BANDS // REGIONS) + band]
        # The band is that of the middle four fifths.
        below, low, high = zero, 0, 0
        for band in range(BANDS - 1):
            below += change[band]
            low, high = low + (below < np.float32(0.1) * total), high + (below < np.float32(0.9) * total)
        band_hz[step, 0], band_hz[step, 1] = EDGES_HZ[low], EDGES_HZ[high + 1]


@kernel
def _date(quick: np.ndarray, weights: np.ndarray, falling: np.ndarray, moments: np.ndarray) -> None:
    """Follow the bands that stood out back through the latest frames, to find when they did."""
    usual, trace = np.empty(QUICK_BANDS, np.float32), np.empty(_BASELINE // 2 + _LATEST, np.float32)
    for step in range(len(weights)):
        first, weight = (step + 1) * FRAMES_A_STEP, weights[step]
        sign, part = np.float32(-1 if falling[step] else 1), np.float32(0 if falling[step] else 2 / _BASELINE)
        for band in range(QUICK_BANDS):
            usual[band] = 0
        for frame in range(_BASELINE // 2):
            row = quick[first + 2 * frame]
            for band in range(QUICK_BANDS):
                usual[band] += part * row[band]
        baseline, top = np.float32(0), np.float32(-1e30)
        for index in range(len(trace)):
            early = index < _BASELINE // 2
            power, row = np.float32(0), quick[first + (2 * index if early else _TRACE - len(trace) + index)]
            for band in range(QUICK_BANDS):
                power += weight[band] * max(row[band] - usual[band], np.float32(0))
            trace[index] = sign * np.sqrt(np.sqrt(power))
            if early:
                baseline += trace[index] * np.float32(2 / _BASELINE)
            else:
                top = max(top, trace[index])
        if falling[step]:
            top = max(top, np.float32(_DIP) * baseline)
        span = max(max(top - baseline, np.float32(0.1) * abs(top)), np.float32(1e-20))
        for frame in range(REACH):
            height = max(1 - (top - trace[len(trace) - REACH + frame]) / span, 0.0)
            moments[step, frame] = 0.9 * min(max((height - 0.25) / 0.4, 0.0), 1.0) + 0.1 * height
