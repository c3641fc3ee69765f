"""Intervals and tests, against counting, closed forms and simulated truth."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from earmark import load_config
from earmark.study.stats.bootstrap import Bootstrap
from earmark.study.stats.sample import Sample
from earmark.study.stats.signal_detection import auc_interval

SETTINGS = load_config().analysis
BOOTSTRAP = Bootstrap(SETTINGS)


def sample(tests, controls, settings=SETTINGS):
    is_test = np.arange(len(tests) + len(controls)) < len(tests)
    rows = {"fit": "all", "is_test": is_test, "score": np.r_[tests, controls], "peak_in_event": True}
    return Sample(pd.DataFrame(rows), settings)


@pytest.mark.parametrize(("order", "p"), [([0, 1, 2, 3, 4, 5], 2 / 720), ([1, 0, 3, 2, 5, 4], 42 / 720)])
def test_rho_over_six_conditions_has_the_tabled_p_and_an_interval_that_agrees(order, p):
    rho, found = BOOTSTRAP.spearman(np.arange(6), order)
    assert found == pytest.approx(p)
    assert rho.low < 0.7 and (rho.low > 0) == (p < 0.05)


def test_with_ties_p_is_the_share_of_all_orders_that_do_as_well():
    strength, score = [0, 0, 1, 1, 2], [5.0, 3, 4, 1, 2]
    rhos = np.abs([stats.spearmanr(strength, each).statistic for each in permutations(score)])
    rho, p = BOOTSTRAP.spearman(strength, score)
    assert (rho.value, p) == pytest.approx((-rhos[0], np.mean(rhos > rhos[0] - 1e-9)))


@pytest.mark.parametrize("size", [2, 3, 4, 12, 29])
def test_a_perfect_order_is_never_certain(size):
    rho, p = BOOTSTRAP.spearman(np.arange(size), np.arange(size))
    assert p > 0 and rho.low < rho.value == pytest.approx(1)
    assert (rho.low < 0) == (p > 0.05)


def test_a_constant_has_no_rho():
    rho, p = BOOTSTRAP.spearman([1, 1, 1, 1], [1, 2, 3, 4])
    assert np.isnan([*rho, p]).all()


def test_rhos_interval_holds_the_truth_over_five_conditions():
    pairs = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], (300, 5))
    truth = 6 / np.pi * np.arcsin(0.8 / 2)
    found = np.array([BOOTSTRAP.spearman(*pair.T)[0] for pair in pairs])
    assert np.mean((found[:, 1] <= truth) & (truth <= found[:, 2])) > 0.92


def test_bias_correction_is_exact_for_a_monotone_function_of_a_biased_normal_estimate():
    bias, noise = 0.7, stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    found = BOOTSTRAP.bias_corrected(np.exp(np.r_[2, 2 + bias + noise]))
    np.testing.assert_allclose(np.log(found), [2, 2 - bias - 1.96, 2 - bias + 1.96], atol=0.04)


def test_the_interval_of_a_tuned_dprime_does_not_lean_high():
    rng, few = np.random.default_rng(0), load_config({"analysis.resamples": 200}).analysis
    samples = (sample(rng.normal(1.6, 1.5, 144), rng.normal(size=96), few) for _ in range(40))
    value, low, high, _ = np.mean([next(each.described())[1] for each in samples], axis=0)
    assert (low + high) / 2 == pytest.approx(value, abs=0.04)


def test_twenty_controls_without_a_false_alarm_leave_a_rate_uncertain():
    draws = BOOTSTRAP.rates_above(np.zeros(20), np.ones(1001))
    assert draws[0] == 0
    assert BOOTSTRAP.estimate(draws).high == pytest.approx(stats.beta.ppf(0.975, 0.5, 20.5), rel=0.15)
    found = dict(sample(np.linspace(2, 3, 256), np.linspace(0, 1, 20)).described())
    assert found["dprime_tuned"].low < found["dprime_tuned"].value - 0.5
    assert found["auc"].low < found["auc"].value == 1


def test_the_score_interval_of_one_pair_is_wilsons():
    wilson = stats.binomtest(1, 1).proportion_ci(method="wilson")
    assert auc_interval(1, 1, 1, 0.95) == pytest.approx(wilson, abs=2e-4)


def test_aucs_interval_holds_the_truth_when_a_few_trials_often_separate():
    rng, truth = np.random.default_rng(0), stats.norm.cdf(2.5 / np.sqrt(2))
    few = Bootstrap(load_config({"analysis.resamples": 100}).analysis)
    found = np.array([few.auc(rng.normal(2.5, 1, 6), rng.normal(size=6)) for _ in range(200)])
    assert np.mean(found[:, 0] == 1) > 0.3
    assert np.mean((found[:, 1] <= truth) & (truth <= found[:, 2])) > 0.94


def test_weights_that_were_trained_on_the_sounds_are_never_held_out():
    rows = pd.DataFrame({"is_test": np.arange(8) < 4})
    fits = pd.concat([rows.assign(fit="all", score=1.0), rows.assign(fit="unseen", score=2.0)])
    assert (Sample(fits, SETTINGS).held_out_scores() == 2).all()
