"""The third stage: how far the contrast and the level of each frame depart from their ceilings."""

import numpy as np

from earmark._support.kernel import kernel
from earmark.models.adaptive import evidence as column
from earmark.models.adaptive.ceiling import Ceiling
from earmark.models.adaptive.contrast import contrast
from earmark.models.adaptive.evidence import AHEAD, OPENING
from earmark.models.adaptive.settings import AdaptiveSettings
from earmark.models.adaptive.spectrum import frames, high_pass


class Background:
    def __init__(self, settings: AdaptiveSettings, opening: np.ndarray) -> None:
        """`opening` is the `(frames, BANDS)` loudness of the sound's start, which stands in for its past."""
        self._settings, self._usual_rise = settings, 0.0
        lasting, quick, alone = settings.background, settings.rise, np.ones(1, np.float32)
        kinds = [(lasting, high_pass(lasting.corner_hz)), (quick, high_pass(quick.corner_hz))]
        self._ceilings = [
            Ceiling(own, weights, values, settings.opening)
            for (own, weights), values in zip(
                kinds + [(lasting, alone)] * 2, self._cues(opening), strict=True
            )
        ]

    @property
    def trough_db(self) -> float:
        return -float(self._ceilings[-1].ceiling[0])

    def push(self, loudness: np.ndarray, first: int, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fill in the frames from `first` on. `loudness` has `PAST` more before them and `AHEAD` after.

        Return by how many dB each band lies over its lasting ceiling, and over its quick one.
        """
        (excess, lasting), (rise, quick), (louder, up), (softer, down) = (
            each.push(values, first)
            for each, values in zip(self._ceilings, self._cues(loudness), strict=True)
        )
        # Only a steady sound leaves a gap, so the fall must exceed the range itself. A fade-in leaves none.
        softer = np.maximum(softer + (up + down)[:, 0], 0)
        softer[: max(frames(self._settings.background.lag_s) + 1 - first, 0)] = 0
        before = float(np.median(rise[: OPENING - AHEAD])) if first == 0 else self._usual_rise
        usual = _usual(rise, before, 1 / frames(self._settings.rise.usual_s))
        self._usual_rise = usual[-1]
        evidence[:, column.RISE : column.SOFTER + 1] = np.transpose([rise, usual, excess, louder, softer])
        return lasting, quick

    def _cues(self, loudness: np.ndarray) -> list[np.ndarray]:
        """What has a ceiling. That of the negative level is the level's trough."""
        bands, level = contrast(loudness, self._settings.contrast)
        return [bands, bands + self._settings.rise.level * level, level, -level]


@kernel
def _usual(rises: np.ndarray, mean: float, part: float) -> np.ndarray:
    means = np.empty(len(rises))
    for index in range(len(rises)):
        # Bounded, or one loud event would make a calm scene busy.
        means[index] = mean = mean + part * (min(rises[index], 3 * mean + 1) - mean)
    return means
