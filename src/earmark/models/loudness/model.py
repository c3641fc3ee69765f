"""The plainest baseline: the level in decibels above its running mean."""

import numpy as np

from earmark.hearing.level import RunningLevel
from earmark.hearing.windows import Windows
from earmark.models.base import Arrays, Frames, Model
from earmark.models.loudness.settings import LoudnessSettings
from earmark.models.pacing import Pacer


class LoudnessModel(Model):
    features = ("level",)

    def __init__(self, settings: LoudnessSettings, weights: Arrays) -> None:
        self.rate = settings.rate
        self._step = round(settings.rate * settings.step_ms / 1000)
        self.step_s = self._step / self.rate
        span = max(round(settings.window_ms / settings.step_ms), 1)
        self.resolution_s = span * self.step_s
        self.shortest_s = 2 * self.resolution_s
        self.delay_s = (span + 1) * self.step_s
        self.threshold = settings.threshold_db
        self._steps = Windows(self._step, self._step, self._step)
        self._windows = Windows(span, 1, span)
        self._level = RunningLevel(2, settings.memory_s / self.step_s)
        self._before_first_centre = span // 2
        self._pacer = Pacer(self._step, span, lambda steps: self._frames(np.zeros(steps)))

    def push(self, block: np.ndarray) -> Frames:
        steps = self._steps.push(block)
        rms = np.sqrt(self._windows.push(np.einsum("ij,ij->i", steps, steps)).sum(axis=1, dtype=float))
        # The ones make silence count too. The mean includes each value, so no rise is infinite.
        mean = self._level.push(np.column_stack([np.ones(len(rms)), rms]))[:, 1]
        rise_db = 20 * np.log10(np.divide(rms, mean, out=np.ones_like(rms), where=rms > mean))
        if len(rise_db):
            rise_db, self._before_first_centre = np.r_[np.zeros(self._before_first_centre), rise_db], 0
        return self._pacer.push(len(block), self._frames(rise_db))

    def finish(self) -> Frames:
        return self._pacer.finish(self._frames(np.empty(0)))

    def _frames(self, salience: np.ndarray) -> Frames:
        return Frames.of(salience, self.rate)
