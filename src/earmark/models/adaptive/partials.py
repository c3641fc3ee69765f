"""The fine structure of what is new in the spectrum: its partials, and how harmonic and lasting they are."""

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive.background import JUST_BEFORE, MEAN, NOW, SHAPE, THIRD_PEAK, TROUGH, Comparisons
from earmark.models.adaptive.network import product
from earmark.models.adaptive.spectra import BANDS, CENTRES_HZ
from earmark.models.adaptive.views import NOTE, STARTS, TONE, TOTALS

_REGIONS, _SIZE = 8, BANDS // 8
_MEASURES = 9
_STARTS = (int(STARTS[TONE]), int(STARTS[NOTE]))
_FLANK = 6  # bands on either side, whose mean is the smooth spectrum
_RANGES, _PITCHES = 4, 128
_HARMONIC_BANDS = int(np.searchsorted(CENTRES_HZ, 5000))


def _combs() -> np.ndarray:
    """Return `(bands, pitches)` unit templates: up at each harmonic that the bands resolve, down between."""
    hz, pitch_hz = CENTRES_HZ[:_HARMONIC_BANDS, None], np.geomspace(85, 1400, _PITCHES)
    bands_apart = pitch_hz / np.gradient(hz, axis=0)
    resolved = np.clip(bands_apart / 2 - 1.2, 0, 1) * np.clip(8 - hz / pitch_hz, 0, 1) * (hz > pitch_hz / 2)
    teeth = np.exp(-0.5 * ((hz / pitch_hz - np.rint(hz / pitch_hz)) * np.maximum(bands_apart / 1.3, 6)) ** 2)
    combs = resolved * (teeth - np.average(teeth, axis=0, weights=resolved))
    return (combs / np.linalg.norm(combs, axis=0)).astype(np.float32)


_COMBS = _combs()
# The measures whose recent course matters too: the new partials and the harmonicity of the quicker view.
ECHOED = np.r_[:_REGIONS, _MEASURES * _REGIONS + np.arange(_RANGES)]


class Partials:
    """Reads the comparisons of some steps."""

    def __init__(self, steps: int) -> None:
        self._ripples = np.empty((steps, 2, _HARMONIC_BANDS), np.float32)
        self._regions = np.empty((steps, _MEASURES * _REGIONS), np.float32)

    def read(self, piece: Comparisons) -> None:
        _ripple(piece.levels, self._ripples[piece.steps], self._regions[piece.steps])

    def measures(self) -> np.ndarray:
        """Return `(steps, measures)` in dB."""
        matches = product(self._ripples.reshape(-1, _HARMONIC_BANDS), _COMBS).ravel()
        best = np.maximum.reduceat(matches, np.arange(0, len(matches), _PITCHES // _RANGES))
        return np.concatenate([self._regions, 0.25 * best.reshape(-1, 2 * _RANGES)], axis=1)


@kernel
def _ripple(comparisons: np.ndarray, ripples: np.ndarray, regions: np.ndarray) -> None:
    assert comparisons.shape[1:] == SHAPE
    zero = np.float32(0)
    excess, fine = np.empty(BANDS + 2 * _FLANK, np.float32), np.zeros((3, BANDS + 2), np.float32)
    values = np.empty((_MEASURES, BANDS), np.float32)
    for step in range(len(comparisons)):
        rows = comparisons[step]
        for kind in range(3):
            start = _STARTS[kind % 2]
            level, mean = rows[JUST_BEFORE if kind == 2 else NOW, start:], rows[MEAN, start:]
            for band in range(BANDS):
                excess[band + _FLANK] = max(level[band] - mean[band], np.float32(-3))
            for band in range(_FLANK):
                excess[band], excess[BANDS + _FLANK + band] = excess[_FLANK], excess[BANDS + _FLANK - 1]
            for band in range(BANDS):
                smooth = zero
                for offset in range(2 * _FLANK + 1):
                    smooth += excess[band + offset]
                fine[kind, band + 1] = excess[band + _FLANK] - smooth * np.float32(1 / (2 * _FLANK + 1))
        tone, note, before = rows[NOW, _STARTS[0] :], rows[NOW, _STARTS[1] :], rows[JUST_BEFORE, _STARTS[0] :]
        third, trough = rows[THIRD_PEAK, _STARTS[1] :], rows[TROUGH, _STARTS[1] :]
        earlier = rows[JUST_BEFORE, _STARTS[1] :]
        for band in range(BANDS):
            values[0, band] = max(fine[0, band + 1], zero) ** 2
            values[1, band] = max(fine[1, band + 1], zero) ** 2
            values[2, band] = fine[0, band + 1] * fine[2, band + 1]
            values[3, band] = max(tone[band] - before[band], zero) ** 2
            values[4, band] = max(before[band] - tone[band], zero) ** 2
            values[5, band] = max(note[band] - third[band], zero) ** 2
            values[6, band] = max(note[band] - trough[band], zero) ** 2
            values[7, band] = max(note[band] - earlier[band], zero) ** 2
            values[8, band] = max(note[band] - rows[NOW, TOTALS + NOTE] + np.float32(50), zero) ** 2
        for kind in range(_MEASURES):
            for region in range(_REGIONS):
                total = zero
                for band in range(_SIZE):
                    total += values[kind, region * _SIZE + band]
                regions[step, kind * _REGIONS + region] = np.sqrt(max(total, zero) * np.float32(1 / _SIZE))
        for kind in range(2):
            for band in range(_HARMONIC_BANDS):
                ripples[step, kind, band] = fine[kind, band + 1]
