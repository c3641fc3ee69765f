import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from earmark.events.criteria import EventCriteria
from earmark.labels.curves import LabelledCurve
from earmark.labels.fitting import best_threshold
from earmark.labels.scoring import auc, holds, measures


def judged(curve, spans):
    return LabelledCurve(curve.astype(np.float32), 0.1, len(curve) / 10, np.array(spans, float))


def example():
    """Six minutes. Three labels peak at 9, 7 and 1; unlabelled moments at 8, 3, 3 and 3."""
    curve = np.zeros(3600)
    curve[[102, 202, 302, 502, 602, 702, 802]] = 9, 7, 1, 8, 3, 3, 3
    return judged(curve, [[10, 10.5], [20, 20.5], [30, 30.5]])


def test_measures_of_a_worked_example():
    quiet_segments = 720 - 3 * 3
    expected = {
        "auc": 1 - (0 + 1 + 4) / (3 * quiet_segments),
        "precision": 2 / 3,
        "recall": 2 / 3,
        "f1": 2 / 3,
        "false_alarms_per_hour": 10,
        "labels": 3,
        "events": 3,
        "onsets": 3,
    }
    scores = measures([example()], EventCriteria(threshold=5), 0.25)
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert scores["onset_auc"] == pytest.approx(1 - (0 + 1 + 4) / (3 * scores["backgrounds"]))


def test_the_best_threshold_lies_midway_between_peaks():
    assert best_threshold([example()], EventCriteria(), 0.25) == 5


def test_one_endless_event_does_not_find_every_label():
    always = example()._replace(curve=example().curve + 1)
    assert measures([always], EventCriteria(threshold=0.5), 0.25)["recall"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("length_s", [0.1, 0.5, 4])
def test_chance_is_a_half_for_labels_of_any_length(length_s):
    starts = np.arange(5, 9990, 10.0)
    noise = judged(np.random.default_rng(0).random(100_000), np.c_[starts, starts + length_s])
    scores = measures([noise], EventCriteria(threshold=2))
    assert [scores["auc"], scores["onset_auc"]] == pytest.approx([0.5, 0.5], abs=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_the_auc_is_scikit_learns_with_ties(seed):
    values = np.random.default_rng(seed).integers(0, 8, 60)
    assert auc(values[:20], values[20:]) == pytest.approx(roc_auc_score(np.arange(60) < 20, values))


@pytest.mark.parametrize("seed", range(5))
def test_hits_are_those_of_every_pair(seed):
    rng = np.random.default_rng(seed)
    starts, times = rng.integers(0, 50, 12), np.sort(rng.integers(0, 50, 15))
    ends = starts + rng.integers(0, 5, 12)
    pairs = (starts[:, None] <= times) & (times <= ends[:, None])
    windows, moments = holds(np.c_[starts, ends], times)
    assert (windows.tolist(), moments.tolist()) == (pairs.any(axis=1).tolist(), pairs.any(axis=0).tolist())
