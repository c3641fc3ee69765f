"""Intervals, by resampling listeners, conditions or trials.

An array of draws holds a statistic on the data themselves, and then on each resample of them.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from earmark.study.stats import correlation
from earmark.study.stats.settings import AnalysisSettings
from earmark.study.stats.signal_detection import auc_interval, roc
from earmark.study.stats.verdicts import Estimate

TESTS, CONTROLS = 1, 2  # streams of random numbers


class Bootstrap:
    """The same number of values always gets the same resamples within a `stream`, which pairs them."""

    def __init__(self, settings: AnalysisSettings) -> None:
        self._settings = settings
        self._tails = np.array([1 - settings.confidence, 1 + settings.confidence]) / 2

    def generator(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self._settings.seed, stream])

    def resampled(self, values: ArrayLike, stream: int = 0) -> np.ndarray:
        """Return the values themselves in the first row, then a resample in each further row."""
        values = np.asarray(values)
        return np.vstack(
            [values, self.generator(stream).choice(values, (self._settings.resamples, len(values)))]
        )

    def counts(self, sizes: Sequence[int], batch: int) -> Iterator[list[np.ndarray]]:
        """For a statistic that takes weights: how often each thing of sets of these `sizes` is drawn.

        Each is `(resamples, size)`, for up to `batch` resamples at a time.
        """
        rng, total = self.generator(0), self._settings.resamples
        for done in range(0, total, batch):
            yield [rng.multinomial(size, np.full(size, 1 / size), min(batch, total - done)) for size in sizes]

    def means(self, values: ArrayLike, stream: int = 0) -> np.ndarray:
        return self.resampled(values, stream).mean(axis=1)

    def rates(self, outcomes: ArrayLike, stream: int = 0) -> np.ndarray:
        """Draws of a share from Jeffreys' posterior. Resampling would be sure of a share of 0 or 1."""
        return self.rates_above(outcomes, np.zeros(1 + self._settings.resamples), stream)

    def rates_above(self, values: ArrayLike, thresholds: np.ndarray, stream: int = 0) -> np.ndarray:
        """The same for the share of `values` that exceed a threshold, which has a value for each draw."""
        counts, total = (np.asarray(values) > thresholds[:, None]).sum(axis=1), np.size(values)
        drawn = self.generator(stream).beta(counts[1:] + 0.5, total - counts[1:] + 0.5)
        return np.concatenate([counts[:1] / total, drawn])

    def correlations(self, one: ArrayLike, other: ArrayLike) -> np.ndarray:
        """Spearman's ρ; NaN where either side is constant."""
        x, y = (correlation.centred_ranks(self.resampled(side)) for side in (one, other))
        with np.errstate(invalid="ignore"):
            return (x * y).sum(axis=1) / np.sqrt((x * x).sum(axis=1) * (y * y).sum(axis=1))

    def spearman(self, one: ArrayLike, other: ArrayLike) -> tuple[Estimate, float]:
        """Spearman's ρ with its interval, and its two-sided p."""
        return correlation.spearman(one, other, self._settings)

    def mean(self, values: ArrayLike) -> Estimate:
        return self.estimate(self.means(values))

    def estimate(self, draws: np.ndarray) -> Estimate:
        """The value and its percentile interval, which always holds it."""
        return _interval(draws, self._tails)

    def bias_corrected(self, draws: np.ndarray) -> Estimate:
        """The same for a statistic, such as a maximum, whose draws lie mostly on one side of it."""
        tied = np.isclose(draws, draws[0])  # the value itself among them, so the share is never 0 or 1
        below = np.where(tied, 0.5, draws < draws[0]).mean()
        return _interval(draws, ndtr(2 * ndtri(below) + ndtri(self._tails)))

    def auc(self, tests: ArrayLike, controls: ArrayLike) -> Estimate:
        """Its interval is widened to the score interval, since resampling would be sure of an AUC of 1."""
        curves = roc(self.resampled(tests, TESTS), self.resampled(controls, CONTROLS))
        value, low, high = self.estimate(curves.auc())
        least, most = auc_interval(value, *curves.sizes, self._settings.confidence)
        return Estimate(value, min(low, least), max(high, most))


def standard_error(draws: np.ndarray) -> float:
    """From the middle 95% of the finite draws, since a few items can give some draws an extreme value."""
    draws = draws[np.isfinite(draws)]
    return float(np.ptp(np.quantile(draws, [0.025, 0.975])) / (2 * ndtri(0.975))) if len(draws) else np.nan


def _interval(draws: np.ndarray, tails: np.ndarray) -> Estimate:
    if np.isnan(draws[0]):
        return Estimate.exact(np.nan)
    low, high = np.nanquantile(draws[1:], tails)
    return Estimate(draws[0], min(low, draws[0]), max(high, draws[0]))
