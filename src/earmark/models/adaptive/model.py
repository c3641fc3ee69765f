"""The adaptive model as a stream: one judgement every 40 ms, placed in time to 10 ms."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from earmark.models.adaptive.change import FEATURES, GAP
from earmark.models.adaptive.contrast import Contraster, Contrasts
from earmark.models.adaptive.focus import REACH, REACH_STEPS
from earmark.models.adaptive.foreground import PAUSE_FRAMES
from earmark.models.adaptive.judge import Judge, Judgements
from earmark.models.adaptive.network import EVENT, VOICE, Network
from earmark.models.adaptive.opening import OPENING_STEPS
from earmark.models.adaptive.placement import NO_FRAMES, Placer
from earmark.models.adaptive.salience import Preferences
from earmark.models.adaptive.settings import AdaptiveSettings
from earmark.models.adaptive.spectra import (
    EDGES_HZ,
    FRAME,
    FRAME_S,
    NO_SPECTRA,
    RATE,
    SHORT_WINDOW,
    Analyser,
    heard_s,
)
from earmark.models.adaptive.upgrade import upgraded
from earmark.models.base import Arrays, Frames, Model
from earmark.models.weights import Weights

_DIED_DB = 20  # under the quietest of its background, a sound has ended


class AdaptiveModel(Model):
    features = FEATURES
    rate = RATE
    step_s = FRAME_S
    resolution_s = SHORT_WINDOW / RATE
    delay_s = ((REACH - 1) * FRAME + SHORT_WINDOW // 2) / RATE
    opening_s = float(heard_s(np.array(OPENING_STEPS - 1)))
    shortest_s = 0.25
    highest_hz = float(EDGES_HZ[-1])

    def __init__(self, settings: AdaptiveSettings, weights: Arrays) -> None:
        self._settings, self._weights = settings, weights
        self._networks = Network(weights, EVENT), Network(weights, VOICE)
        preferences = Preferences.of(weights)
        self._preferences = preferences._replace(every_sound=settings.every_sound or preferences.every_sound)
        self.threshold = settings.threshold
        self.every_sound = self._preferences.every_sound
        if self.every_sound:
            self.threshold, self.min_gap_s = settings.every_sound_db, PAUSE_FRAMES * FRAME_S
        self.front = Analyser()
        self._contraster = Contraster(settings.background)
        self._judge: Judge | None = None
        self._placer = Placer(settings, self._preferences)

    @classmethod
    def upgraded(cls, weights: Weights) -> Weights:
        return upgraded(weights, Weights.shipped("adaptive")) if weights.format_version == 1 else weights

    @classmethod
    def for_every_sound(
        cls, settings: AdaptiveSettings, weights: Weights
    ) -> tuple[AdaptiveSettings, Weights]:
        if Preferences.of(weights.arrays).every_sound:
            return settings, weights
        # A threshold that was fitted to salience is no level.
        return settings.model_copy(update={"every_sound": True}), replace(weights, threshold=None)

    def push(self, block: np.ndarray) -> Frames:
        return self._judged(self._contraster.push(self.front.push(block)))

    def _judged(self, contrasts: Contrasts | None) -> Frames:
        if contrasts is None:
            return NO_FRAMES
        self._judge = self._judge or Judge(self._settings, *self._networks, contrasts.spectra)
        return self._placer.push(self._judge.push(contrasts))

    def finish(self) -> Frames:
        opening = self._judged(self._contraster.push(NO_SPECTRA, last=True))
        missing = math.ceil(self.front.samples / FRAME) - max(self._placer.next_frame, 0)
        rest = Frames(*(part[:missing] for part in self._placer.push(Judgements.blank(REACH_STEPS + 4))))
        # A sound that stops just before its recording does has left no gap, and the click of it is no event.
        died = self._judge is None or self.front.last_db() < self._contraster.quietest_db - _DIED_DB
        ending = (died | (rest.share[:, GAP] > 0.5)) & (not self._preferences.every_sound)
        return Frames.joined([opening, rest._replace(salience=rest.salience * ~ending)])

    def fit(self, evidence: Sequence[np.ndarray], inside: Sequence[np.ndarray]) -> Arrays:
        # Imported here, since SciPy's optimisers are slow to load.
        from earmark.models.adaptive.correction import fitted

        return self._weights | fitted(evidence, inside, self._preferences, self._settings).arrays()
