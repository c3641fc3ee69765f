from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from earmark.config import load_config
from earmark.study.agreement.comparison import Comparison
from earmark.study.agreement.items import Items
from earmark.study.agreement.people import People
from earmark.study.agreement.settings import AgreementSettings
from earmark.study.agreement.statistics import levelled
from earmark.study.experiments.registry import Experiment

ANALYSIS = load_config({"analysis.resamples": 200}).analysis


def compared(answers, **readouts):
    listeners, count = answers.shape
    rows = pd.DataFrame({"listener": range(listeners), "value": 0.0, "time_s": np.nan})
    people = People(Experiment("x", "x", ()), pd.DataFrame(), rows, AgreementSettings(), "rating")
    items = Items(answers, pd.DataFrame(readouts), pd.DataFrame(), np.arange(count), np.zeros(count), {})
    return Comparison(people, items, ANALYSIS).table().set_index("model")


def test_few_conditions_get_exact_tests():
    rng = np.random.default_rng(0)
    people = rng.normal(size=6)
    near, far = (stats.zscore(people + rng.normal(0, noise, 6)) for noise in (0.1, 2))
    row = compared(people[None], near=near, loudness=far).loc["near"]

    def difference(one, other):
        return abs(np.corrcoef(one, people)[0, 1] - np.corrcoef(other, people)[0, 1])

    exact = {"n_resamples": np.inf, "alternative": "greater"}
    swapped = stats.permutation_test((near, far), difference, permutation_type="samples", **exact)
    ordered = stats.permutation_test(
        (near,), lambda x: abs(np.corrcoef(x, people)[0, 1]), permutation_type="pairings", **exact
    )
    assert (row.test, row.p, row.p_loudness) == (
        "exact",
        pytest.approx(ordered.pvalue),
        pytest.approx(swapped.pvalue),
    )
    assert row.ci_low < 0.99 and np.isnan(row.p_best)


@pytest.mark.parametrize(("listeners", "count"), [(1, 40), (8, 12), (8, 60)])
def test_intervals_cover_the_truth_and_equal_models_seldom_differ(listeners, count):
    rng, covered, differ = np.random.default_rng(1), [], []
    for _ in range(60):
        truth = rng.normal(size=count)
        one, other = truth + rng.normal(size=(2, count))
        row = compared(truth + rng.normal(size=(listeners, count)), one=one, loudness=other).loc["one"]
        covered.append(row.ci_low < (2 * (1 + 1 / listeners)) ** -0.5 < row.ci_high)
        differ.append(row.p_loudness < 0.05)
    assert np.mean(covered) > 0.88 and np.mean(differ) < 0.11


def test_listeners_who_follow_different_models_leave_the_choice_open():
    one, other = np.random.default_rng(0).normal(size=(2, 2000))
    assert compared(np.array([one, one, one, other, other]), one=one, loudness=other).p_loudness["one"] > 0.2


@pytest.mark.parametrize(("noise", "share"), list(product([0.5, 2], [1, 0.4])))
def test_the_ceiling_is_what_the_truth_reaches(noise, share):
    rng = np.random.default_rng(0)
    truth = rng.normal(size=2000)
    answers = truth + rng.normal(0, 3, (10, 1)) + rng.normal(0, noise, (10, 2000))
    answers[1:][rng.random((9, 2000)) > share] = np.nan
    answers, ceiling = levelled(answers)
    assert ceiling == pytest.approx(np.corrcoef(truth, np.nanmean(answers, axis=0))[0, 1], abs=0.025)


def test_a_constant_model_has_no_r_and_is_not_best():
    people = np.arange(20.0)
    table = compared(people[None], flat=np.full(20, 0.3), loudness=-people)
    assert table.loc["flat", ["r", "ci_low", "p", "p_best"]].isna().all() and table.best["loudness"]


def test_a_listener_who_gave_up_moves_no_item_that_they_did_not_hear():
    finished = np.random.default_rng(0).integers(1, 8, (3, 16)).astype(float)
    gave_up = np.r_[7, 7, np.full(14, np.nan)]
    answers, _ = levelled(np.vstack([finished, gave_up]))
    np.testing.assert_allclose(np.nanmean(answers, axis=0)[2:], finished.mean(axis=0)[2:])
