"""Onsets: the frames at which a sound begins, whether after silence or straight after another."""

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive.evidence import AHEAD, PAST
from earmark.models.adaptive.settings import OnsetSettings
from earmark.models.adaptive.spectrum import BANDS, EDGES_HZ

# The flux is highest among this many frames on either side, and a sound is dated so many before its peak.
REACH = 3
_MARGINS = (1 + 2 / np.sqrt(np.diff(EDGES_HZ) + 10)).astype(np.float32)  # a narrow band flickers more
_MOST_FLICKER = 0.06  # the flux of steady noise is seldom higher, so what is must be sounds
_ENDED = 0.02  # after the click with which a sound stops, less than this part of its power is left


class Onsets:
    def __init__(self, settings: OnsetSettings) -> None:
        self._settings = settings
        self._flicker = np.array([_MOST_FLICKER])

    def push(self, loudness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the strength of each frame that begins a sound, or else 0, and how many frames it has alone.

        From a strength of 1 it is surely no flicker.
        `loudness` has `PAST` more frames before them, and `AHEAD` after.
        """
        onsets = np.zeros(len(loudness) - PAST - AHEAD, np.float32)
        lengths, own = np.zeros(len(onsets), np.int64), self._settings
        _find(loudness, own.threshold, own.over_flicker, own.sure, self._flicker, onsets, lengths)
        return onsets, lengths


@kernel
def _find(
    loudness: np.ndarray,
    threshold: float,
    over_flicker: float,
    sure: float,
    flicker: np.ndarray,
    onsets: np.ndarray,
    lengths: np.ndarray,
) -> None:
    assert loudness.shape[1] == BANDS
    flux, risen_by, size, power = np.empty((4, len(onsets) + AHEAD), np.float32)
    for index in range(len(flux)):
        row, risen, squares, fourths = PAST + index, np.float32(0), np.float32(1e-30), np.float32(0)
        for band in range(BANDS):
            now, before = loudness[row, band], max(loudness[row - 3, band], loudness[row - 5, band])
            rise = max(now - _MARGINS[band] * before, np.float32(0))
            risen, squares, fourths = risen + rise * rise, squares + now * now, fourths + (now * now) ** 2
        risen_by[index], size[index], power[index] = risen, squares, fourths
    for index in range(len(flux)):
        # Out of silence, the first trace of a sound would otherwise be its highest flux.
        flux[index] = np.sqrt(risen_by[index] / max(size[index], 0.1 * size[min(index + 2, len(flux) - 1)]))
    for index in range(len(onsets)):
        peak = flux[index + REACH]
        flicker[0] += 0.02 * (min(peak, _MOST_FLICKER, 2 * flicker[0] + 0.003) - flicker[0])
        least = threshold + over_flicker * flicker[0]
        found = peak > least
        for step in range(1, REACH + 1):
            found &= peak > flux[index + REACH - step] and peak >= flux[index + REACH + step]
        if found and power[index + 2 * REACH] > _ENDED * power[index]:
            # The next sound announces itself by a flux that is high and rising again.
            end = index + 2 * REACH + 1
            while end < index + AHEAD and not flux[end] > max(flux[end - 1], least, 0.6 * peak):
                end += 1
            onsets[index], lengths[index] = (peak - least) / sure, end - index - REACH
