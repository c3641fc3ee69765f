import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score, roc_curve

from earmark import load_config
from earmark.study.salience.conditions import condition_metrics
from earmark.study.salience.metrics import at_ceiling, comparisons, published_metrics, scores_table
from earmark.study.stats.signal_detection import dprime, paper_dprime, roc

SETTINGS = load_config({"analysis.resamples": 200}).analysis


def scored(separation, *, size=400, seed=0, model="paper", trials="published", shift=0.0):
    """Gaussian scores, whose true d′ is `separation`."""
    number = np.arange(2 * size)
    is_test = number < size
    table = pd.DataFrame(
        {"trial": number, "experiment": "speech", "is_test": is_test, "condition": number % 20}
    )
    table = table.assign(
        strength=number % 20 // 5, quadrant=np.where(is_test, number % 4 + 1, np.nan), onset_s=1, offset_s=2
    )
    score = 10 + shift + np.random.default_rng(seed).normal(separation * is_test)
    scores = pd.DataFrame(
        {"trial": number, "weights": "pooled", "fit": "all", "score": score, "peak_s": number % 5 * 0.7}
    )
    return scores_table(model, trials, [table], [scores])


def measured(scores):
    return published_metrics(scores, {"auc": {"speech": 0.9}}, SETTINGS).set_index("metric")


def test_the_published_speech_dprime_is_254_hits_and_no_false_alarm():
    assert paper_dprime(254 / 256, 0, 0.01) == pytest.approx(4.74, abs=0.005)
    assert paper_dprime(1, 0, 0.01) == pytest.approx(2 * stats.norm.ppf(0.99))


@pytest.mark.parametrize("seed", range(5))
def test_the_roc_is_scikit_learns_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    tests, controls = rng.integers(2, 12, (3, 40)), rng.integers(0, 9, (3, 25))
    truth = np.arange(65) < 40
    scores = np.hstack([tests, controls])
    np.testing.assert_allclose(roc(tests, controls).auc(), [roc_auc_score(truth, row) for row in scores])
    curve = roc(tests[0], controls[0])
    np.testing.assert_allclose(
        [curve.false_alarms, curve.hits], roc_curve(truth, scores[0], drop_intermediate=False)[:2]
    )
    np.testing.assert_allclose(curve.hits, [(tests[0] >= each).mean() for each in curve.thresholds])


def test_metrics_match_their_definitions():
    scores = scored(1.5)
    found, tests = measured(scores), scores[scores.is_test]
    means = tests.groupby("condition")[["score", "strength"]].mean()
    assert found.ci_low["auc"] < stats.norm.cdf(1.5 / np.sqrt(2)) < found.ci_high["auc"]
    assert found.value["dprime_cv"] == pytest.approx(1.5, abs=0.3)
    assert found.value["dprime_tuned"] > found.value["dprime_cv"]
    assert found.value["peak_in_event"] == 0.2
    assert found.value["rho_strength"] == pytest.approx(
        stats.spearmanr(means.score, means.strength).statistic
    )
    approximate = stats.spearmanr(means.score, means.strength).pvalue
    assert found.value["rho_strength_p"] == pytest.approx(approximate, abs=0.02)
    assert found.published.dropna().to_dict() == {"auc": 0.9}


def test_tuning_inflates_random_scores_to_the_chance_level_and_cross_validation_does_not():
    runs = (
        pd.concat(measured(scored(0, size=100, seed=seed)) for seed in range(25))
        .groupby("metric")
        .value.mean()
    )
    assert runs["dprime_tuned"] == pytest.approx(runs["dprime_chance"], abs=0.1)
    assert runs["dprime_chance"] > 0.35
    assert abs(runs["dprime_cv"]) < 0.15


def test_cross_validation_recovers_the_true_dprime():
    runs = [measured(scored(2, size=200, seed=seed)).value["dprime_cv"] for seed in range(12)]
    assert np.mean(runs) == pytest.approx(2, abs=0.15)


def test_the_evaluation_sets_threshold_comes_from_the_published_trials():
    def evaluated(shift):
        both = pd.concat([scored(2), scored(2, seed=1, trials="evaluation", shift=shift)])
        return comparisons(both, SETTINGS).set_index("metric").value

    assert evaluated(0)["dprime_cv"] == pytest.approx(2, abs=0.4)
    assert evaluated(50)["dprime_cv"] == 0
    assert evaluated(50)["dprime_tuned"] == evaluated(0)["dprime_tuned"]


def test_models_are_compared_on_the_same_resamples():
    found = comparisons(pd.concat([scored(1), scored(1, model="kayser", shift=3)]), SETTINGS)
    assert found[["value", "ci_low", "ci_high"]].to_numpy().tolist() == [[0, 0, 0]]


@settings(derandomize=True, deadline=None)
@given(tests=st.integers(1, 2000), controls=st.integers(1, 2000))
def test_every_error_lowers_dprime_and_guessing_earns_none(tests, controls):
    hits, false_alarms = np.arange(tests + 1) / tests, np.arange(controls + 1) / controls
    grid = dprime(hits[:, None], false_alarms, tests, controls)
    assert (np.diff(grid, axis=0) > 0).all() and (np.diff(grid, axis=1) < 0).all()
    assert (dprime(hits, hits, tests, controls) == 0).all()


def test_with_equal_counts_the_correction_is_the_log_linear_one():
    assert dprime(1, 3 / 288, 288, 288) == pytest.approx(
        stats.norm.ppf(288.5 / 289) - stats.norm.ppf(3.5 / 289)
    )


def test_a_perfect_detector_is_marked_at_ceiling_and_still_has_an_interval():
    perfect, fair = (published_metrics(scored(each), {}, SETTINGS) for each in (50, 2))
    assert perfect[at_ceiling(perfect, SETTINGS)].metric.tolist() == ["dprime_tuned"]
    assert not at_ceiling(fair, SETTINGS).any()
    row = perfect.set_index("metric").loc["dprime_cv"]
    assert row.ci_low < row.value - 0.5


def test_a_condition_is_set_against_its_own_controls_if_it_has_any():
    scores = scored(0, size=120)
    scores["room"] = np.where(scores.trial % 2, "loud", "None")
    scores["gain"] = np.where(scores.is_test, scores.trial % 3, np.nan)
    scores["score"] += 5 * (scores.room == "loud") + scores.gain.fillna(0)
    found = condition_metrics(scores, {"speech": ["room", "gain"]}, SETTINGS).query("metric == 'auc'")
    chosen = {
        "all": scores,
        "loud": scores.query("room == 'loud'"),
        "2": scores.query("gain == 2 or not is_test"),
        "None × 1": scores.query("room == 'None' and (gain == 1 or not is_test)"),
    }
    assert len(found) == 1 + 2 + 3 + 6
    for level, trials in chosen.items():
        row = found.set_index("level").loc[level]
        assert row.value == pytest.approx(roc_auc_score(trials.is_test, trials.score))
        assert row.tests + row.controls == len(trials)
