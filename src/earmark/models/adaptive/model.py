"""The adaptive model as a stream: one judgement every 40 ms, placed in time to 10 ms."""

import math

import numpy as np

from earmark.models.adaptive.background import Background
from earmark.models.adaptive.focus import FEATURES, REACH, REACH_STEPS, Locator
from earmark.models.adaptive.measures import Measures
from earmark.models.adaptive.network import Network
from earmark.models.adaptive.spectra import (
    FIRST_FRAME,
    FRAME,
    FRAMES_A_STEP,
    RATE,
    SHORT_WINDOW,
    STEP_S,
    Analyser,
)
from earmark.models.adaptive.tail import Tail
from earmark.models.base import Arrays, Frames, Model
from earmark.settings.adaptive import AdaptiveSettings


class AdaptiveModel(Model):
    features = FEATURES
    rate = RATE
    step_s = FRAME / RATE
    resolution_s = SHORT_WINDOW / RATE
    delay_s = ((REACH - 1) * FRAME + SHORT_WINDOW // 2) / RATE

    def __init__(self, settings: AdaptiveSettings, weights: Arrays) -> None:
        self.threshold = settings.threshold
        self.shortest_s = settings.warm_up_s + self.delay_s
        self._settings = settings
        self._network = Network(weights)
        self._analyser = Analyser()
        self._background = Background(settings.background)
        self._measures = Measures(self._background.memory, self._background.lag)
        self._locator = Locator()
        self._blank = Frames(
            *(
                np.zeros((1, width), np.float32)
                for width in (REACH, len(FEATURES), 2, len(weights["output"]) - 1)
            )
        )
        self._open = [Tail(REACH_STEPS - 1, part.repeat(REACH_STEPS - 1, axis=0)) for part in self._blank]
        self._samples = self._steps = 0
        self._next_frame = FIRST_FRAME + FRAMES_A_STEP - REACH

    def push(self, block: np.ndarray) -> Frames:
        self._samples += len(block)
        spectra = self._analyser.push(block)
        if spectra is None:
            return self._placed(self._nothing(0))
        bands, totals = self._background.push(spectra)
        odds, hidden = self._network(self._measures.push(bands, totals))
        focus = self._locator.push(spectra.quick, bands, totals)
        heard_s = (FIRST_FRAME / FRAMES_A_STEP + 1 + self._steps + np.arange(len(odds))) * STEP_S
        self._steps += len(odds)
        strength = (np.logaddexp(0, odds) * (heard_s >= self._settings.warm_up_s)).astype(np.float32)
        return self._placed(Frames(strength[:, None] * focus.moments, focus.share, focus.band_hz, hidden))

    def finish(self) -> Frames:
        missing = math.ceil(self._samples / FRAME) - max(self._next_frame, 0)
        frames = Frames(*(part[:missing] for part in self._placed(self._nothing(REACH_STEPS + 4))))
        # A sound that dies away as the recording ends has not left a gap.
        return frames._replace(salience=frames.salience * (frames.share[:, FEATURES.index("gap")] < 0.5))

    def _nothing(self, steps: int) -> Frames:
        return Frames(*(part.repeat(steps, axis=0) for part in self._blank))

    def _placed(self, judgements: Frames) -> Frames:
        """Return the frames that no later judgement can reach, each from the judgement that rates it highest."""
        ratings, *details = (tail.extended(part) for tail, part in zip(self._open, judgements, strict=True))
        step, offset = np.divmod(np.arange(len(judgements.salience) * FRAMES_A_STEP), FRAMES_A_STEP)
        age = np.arange(REACH_STEPS)[:, None]
        candidates = ratings[step + REACH_STEPS - 1 - age, offset + age * FRAMES_A_STEP]
        winner = step + REACH_STEPS - 1 - candidates.argmax(axis=0)
        first = max(-self._next_frame, 0)
        self._next_frame += len(step)
        return Frames(candidates.max(axis=0)[first:], *(part[winner[first:]] for part in details))
