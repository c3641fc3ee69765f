"""The second stage: a frame's level, and the shape of its spectrum, which does not depend on that level."""

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.models.adaptive.evidence import REGIONS
from earmark.models.adaptive.settings import ContrastSettings
from earmark.models.adaptive.spectrum import BANDS, DB, SILENT, high_pass

_APART = np.subtract.outer(range(REGIONS), range(REGIONS))


def contrast(loudness: np.ndarray, settings: ContrastSettings) -> tuple[np.ndarray, np.ndarray]:
    """Return each band's level over those around it, `(frames, BANDS)`, and the whole level, `(frames, 1)`.

    Both are in dB.
    """
    surround = np.exp(-0.5 * (_APART / settings.surround) ** 2)
    surround = (surround / surround.sum(axis=1, keepdims=True) * REGIONS / BANDS).astype(np.float32)
    bands, total = np.empty_like(loudness), np.empty((len(loudness), 1), np.float32)
    masking = np.float32(np.exp(-settings.masking_db / DB))
    _mask(loudness, masking, high_pass(settings.corner_hz), bands, total)
    _inhibit(np.log(bands, out=bands), surround)  # NumPy's logarithm is vectorised, and numba's is not
    return bands, DB / 3 * np.log(total)


@kernel
def _mask(
    loudness: np.ndarray, masking: float, weights: np.ndarray, bands: np.ndarray, total: np.ndarray
) -> None:
    """What lies far under the rest is inaudible, be it hiss, rounding or an empty band."""
    for frame in range(len(loudness)):
        # Between the power, which the loudest band decides, and the loudness, to which all add.
        squares, cubes = np.float32(0), SILENT**3
        for band in range(BANDS):
            square = loudness[frame, band] * loudness[frame, band]
            squares, cubes = squares + square, cubes + weights[band] * square * loudness[frame, band]
        total[frame, 0], mask = cubes, max(masking * np.sqrt(squares / np.float32(BANDS)), SILENT)
        for band in range(BANDS):
            bands[frame, band] = loudness[frame, band] / mask + np.float32(1)


@kernel
def _inhibit(bands: np.ndarray, surround: np.ndarray) -> None:
    sums = np.empty(REGIONS, np.float32)
    width = bands.shape[1] // len(sums)
    for frame in range(len(bands)):
        by_region(bands[frame], sums)
        for region in range(REGIONS):
            around = np.float32(0)
            for other in range(REGIONS):
                around += surround[region, other] * sums[other]
            for band in range(width):
                at = np.uint64(region * width + band)
                bands[frame, at] = DB * (bands[frame, at] - around)


@inner
def by_region(values: np.ndarray, sums: np.ndarray) -> None:
    # Not the constant, or the compiler unrolls the loop instead of vectorising it.
    width = len(values) // len(sums)
    for region in range(REGIONS):
        total = np.float32(0)
        for band in range(width):
            total += values[np.uint64(region * width + band)]
        sums[region] = total
