"""Correlations between people and models, their exact tests, and the most that any model could reach."""

from collections.abc import Callable
from itertools import permutations, product

import numpy as np

from earmark.errors import EarmarkError

# From people's values and the items' weights, each (draws, items), and (items, models), to (draws, models).
Correlation = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

MOST_PERMUTED, MOST_SWAPPED = 8, 16  # items, for a test to try every arrangement of them
MOST_PAIRS = 2_000_000
_FEWEST_FOR_OFFSET = 5  # items, for a listener's own level to be told from theirs
_STEEPEST = 1e4  # hardly a penalty, but it bounds the slope where a model parts the choices perfectly


def pearson(people: np.ndarray, weights: np.ndarray, models: np.ndarray) -> np.ndarray:
    """Weighted r; NaN where either side is constant."""
    with np.errstate(invalid="ignore", divide="ignore"):
        weights = weights / weights.sum(axis=-1, keepdims=True)
        x, y = standardised(models), standardised(people.T).T
        y = y - (weights * y).sum(axis=-1, keepdims=True)
        spreads = (weights @ x**2 - (weights @ x) ** 2) * (weights * y**2).sum(axis=-1, keepdims=True)
        return np.clip((weights * y) @ x / np.sqrt(np.where(spreads > 1e-12, spreads, np.nan)), -1, 1)


def ranks_within(strata: np.ndarray) -> Correlation:
    """Somers' D, over the pairs of items that share a stratum and that people tell apart.

    It is the share that a model orders as they do, less the share that it reverses. If people give only two
    values, that is 2 AUC - 1.
    """
    members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    if sum(len(each) ** 2 for each in members) > 2 * MOST_PAIRS:
        raise EarmarkError(
            f"ranks compare up to {MOST_PAIRS} pairs of items: average them with `by`, or use pearson"
        )
    one, other = np.hstack([each[np.array(np.triu_indices(len(each), 1))] for each in members])

    def somers(people: np.ndarray, weights: np.ndarray, models: np.ndarray) -> np.ndarray:
        signs, found = np.sign(models[one] - models[other]), []
        for values, counts in zip(people, weights, strict=True):
            order = np.sign((values[one] - values[other]).round(10)) * counts[one] * counts[other]
            found.append(order @ signs / (np.abs(order).sum() or np.nan))
        return np.array(found)

    return somers


def observed(correlate: Correlation, people: np.ndarray, models: np.ndarray) -> np.ndarray:
    """Each model's correlation with people's values as they are: one draw, in which each item counts once."""
    return correlate(people[None], np.ones((1, len(people))), models)[0]


def standardised(columns: np.ndarray) -> np.ndarray:
    """With mean 0 and variance 1. A column that varies by no more than rounding becomes 0."""
    spread = columns.std(axis=0)
    varies = spread > 1e-9 * np.abs(columns).max(axis=0)
    return (columns - columns.mean(axis=0)) / np.where(varies, spread, np.inf)


def psychometric(proportions: np.ndarray, readout: np.ndarray) -> np.ndarray:
    """Return each item's standardised readout through the logistic curve that best fits people's choices.

    Choices saturate, so a straight line would favour whichever model's readouts fall into two clumps.
    The result rises with the readout even if the choices fall, so that r keeps its sign.
    """
    if not (np.isfinite(readout).all() and readout.any()):
        return readout
    from sklearn.linear_model import LogisticRegression  # slow to import

    fit = LogisticRegression(C=_STEEPEST).fit(
        np.tile(readout, 2)[:, None], np.repeat([1, 0], len(readout)), np.r_[proportions, 1 - proportions]
    )
    fitted = np.sign(fit.coef_.item()) * fit.predict_proba(readout[:, None])[:, 1]
    return fitted if np.ptp(fitted) > 1e-6 else readout


def levelled(answers: np.ndarray) -> tuple[np.ndarray, float]:
    """Return (listeners, items) less each listener's own level, and the noise ceiling of their means.

    The ceiling is the r that the true means would reach: the root of the share of the variance over items
    that is not error. It is NaN unless some item has two answers.
    """
    given = np.isfinite(answers)
    counts, offsets = given.sum(axis=0), np.zeros((len(answers), 1))
    adjustable = (given & (counts > 1)).sum(axis=1, keepdims=True) >= _FEWEST_FOR_OFFSET
    # One round is exact if everyone has every item.
    for _ in range(20):
        means = np.nanmean(answers - offsets, axis=0)
        offsets = adjustable * np.nanmean(answers - means, axis=1, keepdims=True)
        # Or everyone would drift to the level of a listener who gave up after a trial or two.
        offsets -= adjustable * offsets.sum() / max(adjustable.sum(), 1)
    answers = answers - offsets
    means = np.nanmean(answers, axis=0)
    degrees = given.sum() - len(counts) - max(adjustable.sum() - 1, 0)
    if degrees < 1 or len(means) < 2 or not means.var():
        return answers, np.nan
    error = np.nansum((answers - means) ** 2) / degrees * np.mean(1 / counts)
    return answers, float(np.sqrt(max(1 - error / means.var(ddof=1), 0)))


def permuted_p(correlate: Correlation, people: np.ndarray, model: np.ndarray) -> float:
    """The exact chance of a correlation as far from 0, if the model's values fell to the items at random."""
    return _share_as_large(observed(correlate, people, np.array([*permutations(model)]).T))


def swapped_p(correlate: Correlation, people: np.ndarray, one: np.ndarray, other: np.ndarray) -> float:
    """The exact chance of as large a difference, if two models' values could change places in each item."""
    swapped = np.array([*product([False, True], repeat=len(people))]).T
    found = observed(correlate, people, np.where(swapped, other[:, None], one[:, None]))
    return _share_as_large(found - found[::-1])


def _share_as_large(found: np.ndarray) -> float:
    """Of the first, which is the one observed."""
    return float(np.mean(np.abs(found) >= np.abs(found[0]) - 1e-12)) if np.isfinite(found[0]) else np.nan
