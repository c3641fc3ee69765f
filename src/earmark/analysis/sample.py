"""One experiment's trials under one model, resampled for bootstrap intervals."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from earmark.analysis.detection import dprime, roc
from earmark.analysis.folds import fold_name, fold_of_trials
from earmark.analysis.verdicts import Estimate
from earmark.settings.analysis import AnalysisSettings

# A metric on the trials themselves, then on each resample of them.
Draws = np.ndarray


class Sample:
    """Takes rows of the scores table. All models get the same resamples, so their draws are paired."""

    def __init__(self, rows: pd.DataFrame, settings: AnalysisSettings) -> None:
        self._settings = settings
        self._fits = {fit: part["score"].to_numpy() for fit, part in rows.groupby("fit")}
        self.trials = trials = rows[rows["fit"] == "all"]
        self._rng = np.random.default_rng(settings.seed)
        self.is_test = trials["is_test"].to_numpy()
        self.tests, self.controls = self._resampled(self.is_test), self._resampled(~self.is_test)

    def has(self, fit: str) -> bool:
        return fit in self._fits

    def scores(self, fit: str = "all") -> np.ndarray:
        """The scores under `fit`. A model that fits nothing to these trials has one set for all fits."""
        return self._fits.get(fit, self._fits["all"])

    def threshold(self, fit: str = "all", kept: np.ndarray | bool = True) -> float:
        scores = self.scores(fit)
        curve = roc(scores[self.is_test & kept], scores[~self.is_test & kept])
        return float(curve.best_dprime(self._settings.extreme_rate)[1])

    def dprime_of(self, called: np.ndarray, among: np.ndarray | None = None) -> Draws:
        """d′ of the trials `called` salient, counting hits only `among` some test trials."""
        tests = self.tests if among is None else self._resampled(among)
        return dprime(
            called[tests].mean(axis=1), called[self.controls].mean(axis=1), self._settings.extreme_rate
        )

    def cross_validated(self) -> np.ndarray:
        """Which trials are called salient, with the weights and threshold of the other folds."""
        fold = fold_of_trials(self.is_test, self._settings.folds)
        called = np.zeros(len(fold), bool)
        for each in range(self._settings.folds):
            fit = fold_name(each)
            called |= (fold == each) & (self.scores(fit) >= self.threshold(fit, fold != each))
        return called

    def auc(self) -> Draws:
        return roc(self.scores()[self.tests], self.scores()[self.controls]).auc()

    def described(self) -> Iterator[tuple[str, Estimate]]:
        """The metrics that need no threshold from elsewhere."""
        scores, extreme_rate = self.scores(), self._settings.extreme_rate
        curves = roc(scores[self.tests], scores[self.controls])
        yield "dprime_tuned", self.estimate(curves.best_dprime(extreme_rate)[0])
        shuffled = self._rng.permuted(np.tile(scores, (self._settings.resamples, 1)), axis=1)
        chance = roc(shuffled[:, self.is_test], shuffled[:, ~self.is_test]).best_dprime(extreme_rate)[0]
        yield "dprime_chance", self.estimate(np.concatenate([[chance.mean()], chance]))
        yield "auc", self.estimate(curves.auc())
        yield "peak_in_event", self.share(self.trials["peak_in_event"].to_numpy())
        rho, p_value = self._rho_strength()
        yield "rho_strength", self.estimate(rho)
        yield "rho_strength_p", Estimate.exact(p_value)
        tested = stats.ttest_ind(scores[self.is_test], scores[~self.is_test], alternative="greater")
        yield "ttest_p", Estimate.exact(tested.pvalue)

    def share(self, holds: np.ndarray, among: np.ndarray | None = None) -> Estimate:
        """The share of the test trials, or of those `among` them, in which something holds."""
        return self.estimate(holds[self.tests if among is None else self._resampled(among)].mean(axis=1))

    def by_quadrant(self, called: np.ndarray) -> Iterator[tuple[str, Estimate]]:
        if self.trials["quadrant"].notna().any():
            quadrant = self.trials["quadrant"].to_numpy()
            draws = {
                int(each): self.dprime_of(called, quadrant == each)
                for each in np.unique(quadrant[self.is_test])
            }
            yield from ((f"dprime_quadrant_{each}", self.estimate(values)) for each, values in draws.items())
            yield "dprime_buildup", self.estimate(draws[max(draws)] - draws[min(draws)])

    def estimate(self, draws: Draws) -> Estimate:
        tail = (1 - self._settings.confidence) / 2
        return Estimate(draws[0], *np.quantile(draws[1:], [tail, 1 - tail]))

    def _rho_strength(self) -> tuple[Draws, float]:
        """Spearman's ρ between strength and the mean score of each condition; the conditions are resampled."""
        means = self.trials[self.is_test].groupby("condition")[["score", "strength"]].mean()
        drawn = self._resampled(np.ones(len(means), bool))
        score, strength = (stats.rankdata(means[name].to_numpy()[drawn], axis=1) for name in means)
        found = stats.pearsonr(score, strength, axis=1)
        return np.nan_to_num(found.statistic), found.pvalue[0]

    def _resampled(self, among: np.ndarray) -> np.ndarray:
        trials = np.flatnonzero(among)
        return np.vstack([trials, self._rng.choice(trials, (self._settings.resamples, len(trials)))])
