import numpy as np
import pytest

from earmark.events.rules import Rules
from earmark.labels.labelled_curves import LabelledCurve
from earmark.labels.scoring import best_threshold, measures, segment_auc


def judged(curve, spans):
    return LabelledCurve(curve.astype(np.float32), np.empty(0), np.array(spans, float), 0.1, len(curve) / 10)


def example():
    """Six minutes. Three labels peak at 9, 7 and 1; unlabelled moments at 8, 3, 3 and 3."""
    curve = np.zeros(3600)
    curve[[102, 202, 302, 502, 602, 702, 802]] = 9, 7, 1, 8, 3, 3, 3
    return judged(curve, [[10, 10.5], [20, 20.5], [30, 30.5]])


def test_measures_of_a_worked_example():
    quiet_segments = 720 - 3 * 3
    assert measures([example()], Rules(threshold=5), 0.25) == pytest.approx(
        {
            "auc": 1 - (0 + 1 + 4) / (3 * quiet_segments),
            "precision": 2 / 3,
            "recall": 2 / 3,
            "f1": 2 / 3,
            "false_alarms_per_hour": 10,
            "labels": 3,
            "events": 3,
        }
    )


def test_the_best_threshold_lies_midway_between_peaks():
    assert best_threshold([example()], Rules(), 0.25) == 5


def test_one_endless_event_does_not_find_every_label():
    always = example()._replace(curve=example().curve + 1)
    assert measures([always], Rules(threshold=0.5), 0.25)["recall"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("length_s", [0.1, 0.5, 4])
def test_chance_is_a_half_for_labels_of_any_length(length_s):
    starts = np.arange(5, 9990, 10.0)
    noise = judged(np.random.default_rng(0).random(100_000), np.c_[starts, starts + length_s])
    assert segment_auc([noise], 0.25) == pytest.approx(0.5, abs=0.03)
