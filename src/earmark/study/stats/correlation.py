"""Correlations and their intervals. Spearman's ρ has a p and an interval that hold for few conditions too."""

from math import factorial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from earmark.study.stats.settings import AnalysisSettings
from earmark.study.stats.verdicts import Estimate

_PERMUTATIONS = factorial(8)  # so up to 8 conditions, every order is tried
_MOST = 1 - 1e-6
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
    rho = x @ y / scale
    error = np.sqrt((1 + rho**2 / 2) / (size - 3)) if size > 3 else np.inf
    # A perfect order counts as halfway to the order with one pair swapped.
    most = 1 - 6 / (size**3 - size)
    return fisher_interval(rho, ndtri((1 + settings.confidence) / 2) * error, most), float(test.pvalue)


def centred_ranks(values: ArrayLike) -> np.ndarray:
    """The ranks along the last axis, less their mean."""
    from scipy.stats import rankdata  # slow to import

    return rankdata(values, axis=-1) - (np.shape(values)[-1] + 1) / 2


def fisher(r: ArrayLike, most: float = _MOST) -> np.ndarray:
    """Fisher's z. A perfect correlation, whose z is infinite, counts as `most`."""
    return np.arctanh(np.clip(r, -most, most))


def fisher_interval(r: float, reach: float, most: float = _MOST) -> Estimate:
    """The interval that reaches this far to each side in Fisher's z. It always holds r."""
    low, high = np.tanh(fisher(r, most) + np.array([-reach, reach]))
    return Estimate(r, np.minimum(low, r), np.maximum(high, r))
