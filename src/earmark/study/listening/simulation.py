"""Simulated listeners: a model's scores, internal noise, and a criterion each. No evidence about people."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from scipy.stats import rankdata

from earmark.study.experiments.registry import Experiment
from earmark.study.listening.panel import Panel
from earmark.study.listening.settings import SimulationSettings

_NOISE_STEPS = 12
_CRITERION_STEPS = 400
_MOST_RESPONSES = 4_000_000  # of a population, which keeps a large experiment within memory


class SimulatedListeners:
    def __init__(
        self,
        experiment: Experiment,
        trials: pd.DataFrame,
        scores: pd.DataFrame,
        target_dprime: float,
        settings: SimulationSettings,
    ) -> None:
        self._trials, self._target, self._settings = trials, target_dprime, settings
        self._experiment = experiment
        self.population = max(min(settings.population, _MOST_RESPONSES // len(trials)), 20)
        clips = scores.pivot(index="trial", columns="clip", values="score").loc[trials["trial"]].to_numpy()
        # Made normal by rank, so that one noise level means the same whatever a model's scale.
        self._evidence = ndtri((rankdata(clips, axis=None) - 0.5) / clips.size).reshape(clips.shape)

    def noise(self) -> float:
        """The noise that gives the target mean d′, or the end of its range that comes nearest."""
        settings = self._settings
        levels = np.geomspace(max(settings.noise_range), min(settings.noise_range), _NOISE_STEPS)
        dprimes = [self.panel(self.population, level).dprime.mean() for level in levels]
        return float(np.interp(self._target, np.maximum.accumulate(dprimes), levels))

    def panel(self, listeners: int, noise: float) -> Panel:
        rng = np.random.default_rng([self._settings.seed, listeners, *self._experiment.name.encode()])
        # On average, the false-alarm rate of an unbiased listener who has the target d′.
        false_alarm_rates = ndtr(rng.normal(-self._target / 2, self._settings.criterion_sd, listeners))
        heard = self._evidence[..., None] + noise * rng.standard_normal((*self._evidence.shape, listeners))
        # A listener names the clip that stood out most, if any passed their criterion.
        noticed = heard.max(axis=1) > self._criteria(false_alarm_rates, noise)
        responses = np.where(noticed, heard.argmax(axis=1) + 1.0, 0.0)
        names = [f"simulated-{number:02d}" for number in range(1, listeners + 1)]
        wrong = (responses != self._trials[["event_clip"]].to_numpy()).astype(float)
        errors, order = (
            pd.DataFrame(each, self._trials.index, names) for each in (wrong, rng.random(noticed.shape))
        )
        return Panel(self._experiment, self._trials, errors, order)

    def _criteria(self, false_alarm_rates: np.ndarray, noise: float) -> np.ndarray:
        controls = self._evidence[~self._trials["is_test"]]
        criteria = np.linspace(controls.max() + 5 * noise, controls.min() - 5 * noise, _CRITERION_STEPS)
        rates = 1 - ndtr((criteria - controls[..., None]) / noise).prod(axis=1).mean(axis=0)
        return np.interp(false_alarm_rates, rates, criteria)
