"""One experiment's trials under one model, resampled for bootstrap intervals."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy  # which loads scipy.stats, slowly, at its first use

from earmark.study.stats.bootstrap import CONTROLS, TESTS, Bootstrap
from earmark.study.stats.folds import fold_name, fold_of_trials
from earmark.study.stats.settings import AnalysisSettings
from earmark.study.stats.signal_detection import dprime, lower_bound_threshold, paper_dprime, roc

_SHUFFLES = 3  # a stream of random numbers


class Measure(NamedTuple):
    value: float
    low: float
    high: float
    one_trial: float = np.nan  # of a thresholded metric: the most that one flipped trial would move it


class Sample:
    """Takes rows of the scores table. All models get the same resamples, so their draws are paired.

    `among` chooses some of the trials, as a boolean for each.
    """

    def __init__(self, rows: pd.DataFrame, settings: AnalysisSettings) -> None:
        self._settings = settings
        self._fits = {fit: part["score"].to_numpy() for fit, part in rows.groupby("fit")}
        self.trials = rows[rows["fit"] == "all"]
        self.is_test = self.trials["is_test"].to_numpy(bool)
        self.bootstrap = Bootstrap(settings)

    def scores(self, fit: str = "all") -> np.ndarray:
        """The scores under `fit`. Weights that never met these sounds stand in for a fit that is missing."""
        return self._fits.get(fit, self._fits.get("unseen", self._fits["all"]))

    def threshold(self, fit: str = "all", among: np.ndarray | bool = True) -> float:
        """The threshold that these trials recommend for others."""
        return lower_bound_threshold(*self._split(self.scores(fit), among))

    def tuned(self) -> np.ndarray:
        """Which trials are called salient at the threshold of their own highest d′, as in the paper."""
        return self.scores() >= roc(*self._split(self.scores())).best_dprime(self._settings.extreme_rate)[1]

    def held_out_scores(self) -> np.ndarray:
        """Each trial's score under the weights that were fitted to the other folds."""
        by_fold = np.array([self.scores(fold_name(each)) for each in range(self._settings.folds)])
        return by_fold[self._fold, np.arange(len(self._fold))]

    def cross_validated(self, fit: str | None = None) -> np.ndarray:
        """Which trials are called salient, with the other folds' threshold, and their weights or `fit`."""
        folds = range(self._settings.folds)
        thresholds = np.array([self.threshold(fit or fold_name(each), self._fold != each) for each in folds])
        return (self.scores(fit) if fit else self.held_out_scores()) >= thresholds[self._fold]

    def dprime(self, called: np.ndarray, among: np.ndarray | bool = True) -> Measure:
        return self.measure(*self.dprime_draws(called, among))

    def dprime_draws(
        self, called: np.ndarray, among: np.ndarray | bool = True, stream: int = TESTS
    ) -> tuple[np.ndarray, float]:
        """Return draws of d′, and the most that one flipped trial would move it."""
        tests, controls = self._split(called, among)
        rates = self.bootstrap.rates(tests, stream), self.bootstrap.rates(controls, CONTROLS)
        draws = dprime(*rates, len(tests), len(controls))
        flipped = dprime(*_neighbours(tests, controls), len(tests), len(controls))
        return draws, np.abs(flipped - draws[0]).max()

    def auc(self, scores: np.ndarray, among: np.ndarray | bool = True) -> Measure:
        return Measure(*self.bootstrap.auc(*self._split(scores, among)))

    def auc_draws(self, scores: np.ndarray | None = None, among: np.ndarray | bool = True) -> np.ndarray:
        """For paired differences of AUC."""
        return roc(*self._resampled(self.scores() if scores is None else scores, among)).auc()

    def share(self, holds: np.ndarray) -> Measure:
        """The share of the test trials in which something holds."""
        return self.measure(self.bootstrap.rates(holds[self.is_test], TESTS), 1 / self.is_test.sum())

    def described(self) -> Iterator[tuple[str, Measure]]:
        """The metrics that need no threshold from elsewhere."""
        scores, extreme_rate = self.scores(), self._settings.extreme_rate
        tests, controls = self._resampled(scores)
        yield "dprime_tuned", self._tuned_dprime(roc(tests, controls).best_dprime(extreme_rate)[0])
        shuffled = np.tile(np.sort(scores), (self._settings.resamples, 1))
        shuffled = self.bootstrap.generator(_SHUFFLES).permuted(shuffled, axis=1)
        chance = roc(shuffled[:, self.is_test], shuffled[:, ~self.is_test]).best_dprime(extreme_rate)[0]
        yield "dprime_chance", self.measure(np.concatenate([[chance.mean()], chance]))
        yield "auc", self.auc(scores)
        yield "peak_in_event", self.share(self.trials["peak_in_event"].to_numpy())
        if self._has("strength"):
            means = self.trials[self.is_test].groupby("condition")[["score", "strength"]].mean()
            rho, p_value = self.bootstrap.spearman(means["score"], means["strength"])
            yield "rho_strength", Measure(*rho)
            yield "rho_strength_p", Measure(p_value, p_value, p_value)
        p_value = scipy.stats.ttest_ind(tests[0], controls[0], alternative="greater").pvalue
        yield "ttest_p", Measure(p_value, p_value, p_value)
        yield "mean_test_score", self.measure(tests.mean(axis=1))
        yield "mean_control_score", self.measure(controls.mean(axis=1))

    def by_quadrant(self, called: np.ndarray) -> Iterator[tuple[str, Measure]]:
        if not self._has("quadrant"):
            return
        quadrant = self.trials["quadrant"].to_numpy(float)
        found = {
            number: self.dprime_draws(called, (quadrant == number) | ~self.is_test, _SHUFFLES + number)
            for number in np.unique(quadrant[self.is_test]).astype(int)
        }
        for number, each in found.items():
            yield f"dprime_quadrant_{number}", self.measure(*each)
        (first, first_flip), (last, last_flip) = found[min(found)], found[max(found)]
        yield "dprime_buildup", self.measure(last - first, max(first_flip, last_flip))

    def measure(self, draws: np.ndarray, one_trial: float = np.nan) -> Measure:
        return Measure(*self.bootstrap.estimate(draws), one_trial)

    def _tuned_dprime(self, draws: np.ndarray) -> Measure:
        """Each resample tunes its own threshold, which lifts it above the value more often than not."""
        value, low, high = self.bootstrap.bias_corrected(draws)
        (hits, false_alarms), extreme_rate = self._split(self.tuned()), self._settings.extreme_rate
        if hits.all() or not false_alarms.any():  # no resample can show an error that no trial made
            rates = self.bootstrap.rates(hits, TESTS), self.bootstrap.rates(false_alarms, CONTROLS)
            low = min(low, self.bootstrap.estimate(paper_dprime(*rates, extreme_rate)).low)
        flipped = paper_dprime(*_neighbours(hits, false_alarms), extreme_rate)
        return Measure(value, low, high, np.abs(flipped - value).max())

    @cached_property
    def _fold(self) -> np.ndarray:
        return fold_of_trials(self.is_test, self._settings.folds)

    def _has(self, column: str) -> bool:
        return column in self.trials and self.trials[column].notna().any()

    def _split(self, values: np.ndarray, among: np.ndarray | bool = True) -> tuple[np.ndarray, np.ndarray]:
        return values[self.is_test & among], values[~self.is_test & among]

    def _resampled(
        self, values: np.ndarray, among: np.ndarray | bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        tests, controls = self._split(values, among)
        return self.bootstrap.resampled(tests, TESTS), self.bootstrap.resampled(controls, CONTROLS)


def _neighbours(tests: np.ndarray, controls: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hit and false-alarm rates after each way to flip one call."""
    hits = np.clip(tests.sum() + np.array([1, -1, 0, 0]), 0, len(tests))
    false_alarms = np.clip(controls.sum() + np.array([0, 0, 1, -1]), 0, len(controls))
    return hits / len(tests), false_alarms / len(controls)
