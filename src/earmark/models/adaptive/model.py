"""The adaptive model as a stream: spectrum, contrast, background, onsets, memory and readout."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from earmark.models.adaptive import evidence as column
from earmark.models.adaptive.background import Background
from earmark.models.adaptive.description import describe
from earmark.models.adaptive.every_sound import PAUSE_FRAMES, Floor
from earmark.models.adaptive.evidence import AHEAD, FEATURES, OPENING, PAST
from earmark.models.adaptive.memory import Memory
from earmark.models.adaptive.onsets import Onsets
from earmark.models.adaptive.readout import Preferences, Terms, salience, terms
from earmark.models.adaptive.settings import AdaptiveSettings
from earmark.models.adaptive.spectrum import BANDS, EDGES_HZ, FRAME_S, WINDOW_S, Spectrum
from earmark.models.adaptive.upgrade import upgraded
from earmark.models.base import Arrays, Frames, Model
from earmark.models.weights import Weights

_DIED_DB = 20  # under the quietest of its background, a sound has ended
_NO_FRAMES = Frames(
    *(np.empty((0, *width), np.float32) for width in ((), [len(FEATURES)], [2], [column.COLUMNS]))
)


class AdaptiveModel(Model):
    features = FEATURES
    rate = 0
    joins_channels = True
    step_s = FRAME_S
    resolution_s = WINDOW_S / 2
    delay_s = 0.2
    opening_s = 2.6
    shortest_s = 0.25
    highest_hz = float(EDGES_HZ[-1])

    def __init__(self, settings: AdaptiveSettings, weights: Arrays) -> None:
        self._settings = settings
        preferences = Preferences.of(weights)
        self._preferences = preferences._replace(every_sound=settings.every_sound or preferences.every_sound)
        self.threshold = settings.threshold
        self.every_sound = self._preferences.every_sound
        if self.every_sound:
            self.threshold, self.min_gap_s = settings.every_sound_db, PAUSE_FRAMES * FRAME_S
        self._opened = False
        self._onsets = Onsets(settings.onsets)
        self._memory = Memory(settings.memory, settings.habituation)
        self._loudness = np.empty((0, BANDS), np.float32)  # of the frames that are still needed
        self._end = np.empty(0, np.float32)  # the latest frame's samples
        self._samples = self._frames_out = 0

    @classmethod
    def upgraded(cls, weights: Weights) -> Weights:
        return upgraded(weights)

    @classmethod
    def for_every_sound(
        cls, settings: AdaptiveSettings, weights: Weights
    ) -> tuple[AdaptiveSettings, Weights]:
        if Preferences.of(weights.arrays).every_sound:
            return settings, weights
        # A threshold that was fitted to salience is no level.
        return settings.model_copy(update={"every_sound": True}), replace(weights, threshold=None)

    @cached_property
    def _spectrum(self) -> Spectrum:
        return Spectrum(self.rate)

    def push(self, block: np.ndarray) -> Frames:
        self._samples += len(block)
        frame = round(FRAME_S * self.rate)
        self._end = np.concatenate([self._end.reshape(-1, block.shape[1]), block[-frame:]])[-frame:]
        self._loudness = self._spectrum.push(block, self._loudness)
        if not self._opened and len(self._loudness) < OPENING:
            return _NO_FRAMES
        self._open()
        return self._judged()

    def finish(self) -> Frames:
        self._open()
        died = np.square(self._end).mean(axis=0).sum() < 10 ** ((self._background.trough_db - _DIED_DB) / 10)
        due = math.ceil(round(self._samples / self.rate / FRAME_S, 6)) - self._frames_out
        # What is mirrored holds nothing new, and leaves no gap.
        missing = PAST + due + AHEAD - len(self._loudness)
        self._loudness = np.pad(self._loudness, ((0, missing), (0, 0)), "symmetric")
        rest = self._judged()
        if not self.every_sound:
            # A sound that stops just before its recording does leaves no gap, and its click is no event.
            last = slice(-round(self.delay_s / FRAME_S), None)
            rest.salience[last] *= ~(died | (rest.share[last, column.GAP] > 0.5))
        return rest

    def fit(self, evidence: Sequence[np.ndarray], inside: Sequence[np.ndarray]) -> Arrays:
        # Imported here, since SciPy's optimisers are slow to load.
        from earmark.models.adaptive.fitting import fitted

        return fitted(evidence, inside, self._preferences, self._settings).arrays()

    def _open(self) -> None:
        if not self._opened:
            self._opened, opening = True, self._loudness[:OPENING]
            self._background, self._floor = Background(self._settings, opening), Floor(opening)
            before = np.tile(np.median(opening, axis=0), (PAST, 1))
            self._loudness = np.concatenate([before, self._loudness])

    def _judged(self) -> Frames:
        loudness, first = self._loudness, self._frames_out
        if (count := len(loudness) - PAST - AHEAD) <= 0:
            return _NO_FRAMES
        self._loudness, self._frames_out = loudness[count:].copy(), first + count
        evidence, band_hz = np.zeros((count, column.COLUMNS), np.float32), np.empty((count, 2), np.float32)
        evidence[:, column.TIME] = FRAME_S * np.arange(first, first + count)
        over = self._background.push(loudness, first, evidence)
        onsets, lengths = self._onsets.push(loudness)
        unexpected = self._memory.push(loudness, onsets, lengths, first, evidence)
        above = self._floor.push(loudness, onsets, first, evidence)
        describe(loudness, over, above, evidence, band_hz)
        parts = terms(evidence, self._settings, habituation=self._preferences.habituation)
        share = _shares(evidence[:, column.FIRST_FEATURE : column.LASTING], unexpected, parts)
        evidence[:, column.FIRST_FEATURE : column.LASTING] = share
        curve = salience(parts, evidence, self._preferences)
        curve[: max(round(self._settings.warm_up_s / FRAME_S) - first, 0)] = 0
        return Frames(curve, share, band_hz, evidence)


def _shares(changed: np.ndarray, unexpected: np.ndarray, parts: Terms) -> np.ndarray:
    """Among regular sounds the memory says what is odd. Otherwise the change from the background does."""
    odd = parts.deviance * parts.regular
    new = parts.presence + parts.novelty + (parts.deviance - odd) + 1e-6
    total = new + odd + parts.gap
    share = changed.T * (new / total) + unexpected.T * (odd / total)
    share[column.GAP] += parts.gap / total
    return share.T
