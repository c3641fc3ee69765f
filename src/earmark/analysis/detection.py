"""Signal detection measures of trial scores. A trial is called salient if its score reaches the threshold.

Scores may have leading axes, such as resamples: the trials are always the last.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri


def dprime(hit_rate: ArrayLike, false_alarm_rate: ArrayLike, extreme_rate: float) -> np.ndarray:
    """As in the paper, only rates of exactly 0 and 1 are replaced."""
    hits, false_alarms = (
        ndtri(np.where(rate == 0, extreme_rate, np.where(rate == 1, 1 - extreme_rate, rate)))
        for rate in (np.asarray(hit_rate), np.asarray(false_alarm_rate))
    )
    return hits - false_alarms


class Roc(NamedTuple):
    """From the strictest threshold to the most lenient. Each lies midway between two scores."""

    hits: np.ndarray
    false_alarms: np.ndarray
    thresholds: np.ndarray

    def auc(self) -> np.ndarray:
        return np.trapezoid(self.hits, self.false_alarms)

    def best_dprime(self, extreme_rate: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the highest d′ on the curve, and its threshold."""
        values = dprime(self.hits, self.false_alarms, extreme_rate)
        return values.max(axis=-1), self.thresholds[values.argmax(axis=-1)]


def roc(tests: np.ndarray, controls: np.ndarray) -> Roc:
    levels, ranks = np.unique(-np.concatenate([tests, controls], axis=-1), return_inverse=True)
    thresholds = np.concatenate([[np.inf], -(levels[:-1] + levels[1:]) / 2, [-np.inf]])
    hits, false_alarms = (
        _share_above(part, len(thresholds)) for part in np.split(ranks, [tests.shape[-1]], axis=-1)
    )
    return Roc(hits, false_alarms, thresholds)


def _share_above(ranks: np.ndarray, thresholds: int) -> np.ndarray:
    rows = ranks.reshape(-1, ranks.shape[-1])
    cells = (rows + 1 + thresholds * np.arange(len(rows))[:, None]).ravel()
    counts = np.bincount(cells, minlength=thresholds * len(rows)).reshape(*ranks.shape[:-1], thresholds)
    return counts.cumsum(axis=-1) / ranks.shape[-1]
