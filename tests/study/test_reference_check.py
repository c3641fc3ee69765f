import numpy as np
import pandas as pd
import pytest

from earmark import load_config
from earmark.models.weights import Weights
from earmark.study.reference_check import below_floors, changed_keys, described, moved, stale_weights


def table(metric, value, one_trial=np.nan):
    names = {"trials": "published", "model": "paper", "weights": "pooled", "experiment": "music"}
    return pd.DataFrame([names | {"metric": metric, "value": value, "one_trial": one_trial}])


@pytest.mark.parametrize(
    ("reference", "kept", "caught"),
    [
        (table("auc", 0.9), 0.901, 0.91),
        (table("auc", 0.9), 0.9, np.nan),
        (table("peak_in_event", 270 / 288, 1 / 288), 269 / 288, 268 / 288),
        (table("ttest_p", 1e-20), 2e-20, 1e-18),
    ],
)
def test_the_tolerances(reference, kept, caught):
    assert moved(reference.assign(value=kept), reference).empty
    [fault] = described(moved(reference.assign(value=caught), reference))
    assert reference.metric[0] in fault


def test_new_and_missing_metrics_are_faults():
    assert len(moved(table("auc", 1), table("dprime_cv", 1))) == 2


def test_a_floor_catches_a_low_or_missing_value():
    floors = {"published": {"paper": {"dprime_tuned": {"music": 2.0}}}}
    runs = [table("dprime_tuned", 2.1), table("dprime_tuned", 1.9), table("auc", 3)]
    assert [len(list(below_floors(run, floors))) for run in runs] == [0, 1, 1]


def test_weights_that_are_not_the_shipped_ones_are_caught():
    shipped = Weights.shipped("paper")
    assert not list(stale_weights(shipped, shipped))
    assert list(
        stale_weights(Weights("paper", {"interaction": 1.05 * shipped.arrays["interaction"]}), shipped)
    )


def test_the_largest_move_comes_first():
    reference = pd.concat(table(name, 1) for name in "abcd")
    now = pd.concat(table(*row) for row in [("a", 1.1), ("b", 0.2), ("c", 1.5), ("d", 1), ("e", 9)])
    assert moved(now, reference)["metric"].tolist() == list("bcae")


def test_a_key_that_is_set_to_its_default_has_not_changed():
    config = load_config({"paper.kalman.gate": 9, "analysis.folds": 4})
    assert changed_keys(config) == [("paper.kalman.gate", 4, 9)]


def test_an_experiments_own_section_changes_only_the_keys_that_it_sets():
    config = load_config({"listening.tasks.music.repeats": 2, "agreement.music.readout": "mean"})
    assert sorted(changed_keys(load_config(config.values()))) == [
        ("agreement.music.readout", "peak", "mean"),
        ("listening.tasks.music.repeats", 1, 2),
    ]
