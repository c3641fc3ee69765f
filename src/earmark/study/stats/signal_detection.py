"""Signal detection measures of trial scores. A trial is called salient if its score reaches the threshold.

Scores may have leading axes, such as resamples: the trials are always the last.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri


def dprime(
    hit_rate: ArrayLike, false_alarm_rate: ArrayLike, tests: ArrayLike, controls: ArrayLike
) -> np.ndarray:
    """Return d′ for rates measured on so many test and control trials. Every error lowers it.

    Each rate r becomes (n r + 0.5) / (n + 1), the log-linear correction. n is the harmonic mean of the two
    counts: were each rate corrected by its own count, a detector that always says no would not get 0.
    """
    return ndtri(_corrected(hit_rate, tests, controls)) - ndtri(_corrected(false_alarm_rate, tests, controls))


def paper_dprime(hit_rate: ArrayLike, false_alarm_rate: ArrayLike, extreme_rate: float) -> np.ndarray:
    """The paper's d′, which replaces only rates of exactly 0 and 1. One error can then score above none."""
    return _paper_z(hit_rate, extreme_rate) - _paper_z(false_alarm_rate, extreme_rate)


def _paper_z(rate: ArrayLike, extreme_rate: float) -> np.ndarray:
    rate = np.asarray(rate)
    return ndtri(np.where(rate == 0, extreme_rate, np.where(rate == 1, 1 - extreme_rate, rate)))


def _corrected(rate: ArrayLike, tests: ArrayLike, controls: ArrayLike) -> np.ndarray:
    with np.errstate(divide="ignore"):
        count = 2 / (1 / np.asarray(tests, float) + 1 / np.asarray(controls, float))
    return (count * np.asarray(rate) + 0.5) / (count + 1)


class Roc(NamedTuple):
    """From the strictest threshold to the most lenient. Each lies midway between two scores."""

    hits: np.ndarray
    false_alarms: np.ndarray
    thresholds: np.ndarray
    sizes: tuple[int, int]  # the numbers of test and control trials

    def auc(self) -> np.ndarray:
        return np.trapezoid(self.hits, self.false_alarms)

    def best_dprime(self, extreme_rate: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the curve's highest d′ by the paper's rule, and its threshold."""
        # Resamples repeat the same few rates, so each is transformed once.
        hits, false_alarms = (
            _paper_z(np.arange(size + 1) / size, extreme_rate)[(rates * size + 0.5).astype(int)]
            for rates, size in zip(self[:2], self.sizes, strict=True)
        )
        values = hits - false_alarms
        return values.max(axis=-1), self.thresholds[values.argmax(axis=-1)]


def roc(tests: np.ndarray, controls: np.ndarray) -> Roc:
    scores = np.concatenate([tests, controls], axis=-1)
    ranks, levels = pd.factorize(-scores.ravel(), sort=True)  # resamples repeat the same few scores
    ranks = ranks.reshape(scores.shape)
    thresholds = np.concatenate([[np.inf], -(levels[:-1] + levels[1:]) / 2, [-np.inf]])
    hits, false_alarms = (
        _share_above(part, len(thresholds)) for part in np.split(ranks, [tests.shape[-1]], axis=-1)
    )
    return Roc(hits, false_alarms, thresholds, (tests.shape[-1], controls.shape[-1]))


def auc_interval(auc: float, tests: int, controls: int, confidence: float) -> tuple[float, float]:
    """The score interval: every true AUC from which this one is few enough standard errors away."""
    true = np.linspace(0, 1, 10_001)
    shape = (1 - true) / (2 - true) + true / (1 + true)
    variance = true * (1 - true) * (1 + ((tests + controls) / 2 - 1) * shape) / (tests * controls)
    allowed = true[(true - auc) ** 2 <= ndtri((1 + confidence) / 2) ** 2 * variance]
    return allowed.min(initial=auc), allowed.max(initial=auc)


def lower_bound_threshold(tests: np.ndarray, controls: np.ndarray) -> float:
    """Return the threshold to take to other trials: the one with the highest d′ − 2 SE.

    SE² is the sum, over the hit and false-alarm rates, of r (1 − r) / (n φ(z(r))²), for a rate r on n trials
    and the normal density φ. The highest d′ itself rests on a trial or two, and does not carry over.
    """
    curve = roc(tests, controls)
    variance = np.zeros(len(curve.thresholds))
    for rates, size in zip(curve[:2], curve.sizes, strict=True):
        rates = (size * rates + 0.5) / (size + 1)
        variance += rates * (1 - rates) / size * 2 * np.pi * np.exp(ndtri(rates) ** 2)
    lower_bound = dprime(curve.hits, curve.false_alarms, *curve.sizes) - 2 * np.sqrt(variance)
    return float(curve.thresholds[lower_bound.argmax()])


def _share_above(ranks: np.ndarray, thresholds: int) -> np.ndarray:
    rows = ranks.reshape(-1, ranks.shape[-1])
    cells = (rows + 1 + thresholds * np.arange(len(rows))[:, None]).ravel()
    counts = np.bincount(cells, minlength=thresholds * len(rows)).reshape(*ranks.shape[:-1], thresholds)
    return counts.cumsum(axis=-1) / ranks.shape[-1]
