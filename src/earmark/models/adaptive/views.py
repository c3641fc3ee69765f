"""Five views of the sound, from quick and coarse to slow and sharp, side by side in one row of levels."""

from typing import NamedTuple

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive.spectra import BANDS, FRAMES_A_STEP, QUICK_BANDS, Spectra, decibels
from earmark.models.adaptive.tail import Tail

GROUPS = 32  # each about as wide as an auditory filter
DEEPEST_DB = 90  # a silence counts as no further than this below the sound before it


class View(NamedTuple):
    """One way to look at the sound."""

    width: int  # GROUPS, through the short window, or BANDS, through the long one
    steps: int  # how many it averages
    lasting: bool  # averages the fourth root of the power, which favours what lasts over what is loud


VIEWS = (
    View(GROUPS, 1, lasting=False),
    View(GROUPS, 4, lasting=False),
    View(GROUPS, 8, lasting=True),
    View(BANDS, 2, lasting=False),
    View(BANDS, 6, lasting=True),
)
INSTANT, BRIEF, HELD, TONE, NOTE = range(len(VIEWS))
# A row holds each view's bands, then each view's total, and then fills its last cache line.
STARTS = np.cumsum([0, *(view.width for view in VIEWS)])
COLUMNS = [slice(start, start + view.width) for start, view in zip(STARTS, VIEWS, strict=False)]
TOTALS = int(STARTS[-1])
WIDTH = TOTALS + 16
SPANS = np.array([view.steps for view in VIEWS])
# The columns that each view averages, in a row of groups and bands followed by their fourth roots.
_SOURCES = np.array([(view.width == BANDS) * GROUPS + view.lasting * (GROUPS + BANDS) for view in VIEWS])
_SIZE = QUICK_BANDS // GROUPS


def audible_shares(range_db: float) -> np.ndarray:
    """Return, for each view, the share of its total power under which a band is inaudible."""
    return (10 ** (-range_db / 10) / np.diff(STARTS)).astype(np.float32)


class Viewer:
    def __init__(self, range_db: float) -> None:
        self._shares = audible_shares(range_db)
        self._sources = Tail(np.zeros((SPANS.max() - 1, 2 * (GROUPS + BANDS)), np.float32))
        self._loudest = np.zeros(1, np.float32)

    def push(self, spectra: Spectra, levels: np.ndarray) -> np.ndarray:
        """Fill in `(steps, WIDTH)` levels in dB, and return them."""
        sources, _ = self._sources.room(len(levels))
        levels.fill(0)
        _average(*spectra, sources, self._shares, self._loudest, levels)
        return decibels(levels, levels)


@kernel
def _average(
    quick: np.ndarray,
    sharp: np.ndarray,
    sources: np.ndarray,
    shares: np.ndarray,
    loudest: np.ndarray,
    powers: np.ndarray,
) -> None:
    """Fill in the last rows of `sources`, and add each view of them to `powers`."""
    for step in range(len(powers)):
        now = len(sources) - len(powers) + step
        for group in range(GROUPS):
            # Roots are taken frame by frame, so that a click hardly shows in a lasting view.
            mean_power = mean_root = np.float32(0)
            for frame in range(FRAMES_A_STEP):
                power = np.float32(0)
                for band in range(_SIZE):
                    power += quick[step, frame, _SIZE * group + band]
                mean_power += np.float32(1 / FRAMES_A_STEP) * power
                mean_root += np.float32(1 / FRAMES_A_STEP) * np.sqrt(np.sqrt(power))
            sources[now, group], sources[now, GROUPS + BANDS + group] = mean_power, mean_root
        for band in range(BANDS):
            sources[now, GROUPS + band] = power = sharp[step, band]
            sources[now, 2 * GROUPS + BANDS + band] = np.sqrt(np.sqrt(power))
        for view in range(len(SPANS)):
            mean, part = powers[step, STARTS[view] : STARTS[view + 1]], np.float32(1 / SPANS[view])
            for age in range(SPANS[view]):
                source = sources[now - age, _SOURCES[view] :]
                for band in range(len(mean)):
                    mean[band] += part * source[band]
            total, lasting = np.float32(0), _SOURCES[view] >= GROUPS + BANDS
            for band in range(len(mean)):
                square = mean[band] * mean[band]
                mean[band] = square * square if lasting else mean[band]
                total += mean[band]
            if view == INSTANT and total > 0:
                loudest[0] = max(total, np.float32(0.98) * loudest[0])
            total = powers[step, TOTALS + view] = max(
                total, loudest[0] * np.float32(10 ** (-DEEPEST_DB / 10))
            )
            # Whatever lies far below the sound is inaudible, be it hiss, rounding or an empty band.
            faintest = total * shares[view]
            for band in range(len(mean)):
                mean[band] = max(mean[band], faintest)
