"""Spearman's ρ, with a p and an interval that hold for a handful of conditions too."""

from math import factorial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from earmark.study.stats.settings import AnalysisSettings
from earmark.study.stats.verdicts import Estimate

_PERMUTATIONS = factorial(8)  # so up to 8 conditions, every order is tried
_MANY = 30  # conditions, from which Student's t is close enough


def spearman(one: ArrayLike, other: ArrayLike, settings: AnalysisSettings) -> tuple[Estimate, float]:
    """Return ρ with its interval, and its two-sided p. All are NaN if either side is constant."""
    from scipy import stats  # slow to import

    size = np.size(one)
    x, y = centred_ranks(one), centred_ranks(other)
    if not (scale := np.sqrt((x @ x) * (y @ y))) > 0:
        return Estimate.exact(np.nan), np.nan
    if size >= _MANY:
        test = stats.spearmanr(x, y)
    else:
        test = stats.permutation_test(
            (x,),
            lambda shuffled, axis: np.abs(shuffled @ y),
            permutation_type="pairings",
            n_resamples=_PERMUTATIONS,
            alternative="greater",
            rng=settings.seed,
        )
    return _fisher_interval(x @ y / scale, size, settings.confidence), float(test.pvalue)


def centred_ranks(values: ArrayLike) -> np.ndarray:
    """The ranks along the last axis, less their mean."""
    from scipy.stats import rankdata  # slow to import

    return rankdata(values, axis=-1) - (np.shape(values)[-1] + 1) / 2


def _fisher_interval(rho: float, size: int, confidence: float) -> Estimate:
    if size <= 3:
        return Estimate(rho, -1, 1)
    # A perfect order would have no interval, so it counts as halfway to the order with one pair swapped.
    most = 1 - 6 / (size**3 - size)
    reach = ndtri((1 + confidence) / 2) * np.sqrt((1 + rho**2 / 2) / (size - 3))
    low, high = np.tanh(np.arctanh(np.clip(rho, -most, most)) + np.array([-reach, reach]))
    return Estimate(rho, min(low, rho), max(high, rho))
