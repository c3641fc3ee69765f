"""The analyses of interactions, build-up and prediction, on data whose truth is known."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.stats import norm

from earmark import load_config
from earmark.hearing.settings import FEATURES
from earmark.study.salience.buildup import RUNNING, SCALING, WHOLE, buildup_claims, buildup_table
from earmark.study.salience.interactions import (
    ALONE,
    SQUARED,
    interaction_table,
    pitch_boosts,
    weight_table,
)
from earmark.study.salience.prediction import prediction_table
from earmark.study.stages.weight_fit import WeightFit

CONFIG = load_config({"analysis.resamples": 100})
TRIALS = 1500


def store(spikes, is_test):
    """Each trial is one moment, which is inside the event if it has one."""
    facts = {
        "experiment": np.full(TRIALS, "mine"),
        "is_test": is_test,
        "onset_s": np.where(is_test, 0, np.nan),
        "offset_s": np.where(is_test, 1, np.nan),
    }
    coords = {name: ("trial", values) for name, values in facts.items()}
    coords |= {"trial": np.arange(TRIALS), "time": [0.5], "feature": list(FEATURES)}
    return xr.Dataset({"spikes": (("trial", "time", "feature"), spikes[:, None])}, coords, {"step_ms": 10})


def simulated(boost):
    """Events follow the envelope's spikes, boosted by those of pitch. No other feature spikes."""
    rng = np.random.default_rng(0)
    spikes = np.zeros((TRIALS, 6))
    spikes[:, 0], spikes[:, 1] = rng.uniform(0.5, 1.5, TRIALS), rng.random(TRIALS) < 0.5
    is_test = rng.random(TRIALS) < np.tanh(spikes[:, 0] * (0.4 + boost * spikes[:, 1]) / 2)
    return WeightFit(store(spikes, is_test), CONFIG.paper.interaction)


@pytest.mark.parametrize("boost", [0, 2])
def test_a_boost_is_found_if_there_is_one(boost):
    found, _ = pitch_boosts(simulated(boost), CONFIG.analysis)
    assert found.low <= boost <= found.high
    assert found.high - found.low < 0.7


def test_interactions_gain_likelihood_only_if_there_are_any():
    null, boosted = (
        interaction_table(simulated(boost), CONFIG.analysis)
        .query("metric == 'likelihood'")
        .set_index("rival")
        for boost in (0, 2)
    )
    assert (null["ci_low"] < 0.002).all() and (null["value"].abs() < 0.01).all()
    assert (boosted.loc[[ALONE, SQUARED], "ci_low"] > 0.05).all()


def test_a_weight_counts_its_coincidences_and_rests_on_the_prior_if_nothing_bounds_it():
    fit = simulated(2)
    spikes, is_test = fit.evidence[:, :6].copy(), fit.inside
    spikes[np.flatnonzero(is_test)[:7], 2] = 1e-3  # only ever inside an event
    table = weight_table(WeightFit(store(spikes, is_test), fit.settings))
    table = table[table["trained_on"] == "pooled"].set_index(["feature", "by"])
    cells = [("envelope", by) for by in ("envelope", "pitch", "spectrum_low", "bandwidth")]
    assert table.loc[cells, "coincidences"].tolist() == [TRIALS, spikes[:, 1].sum(), 7, 0]
    assert table.loc[cells, "on_prior"].tolist() == [False, False, True, True]


def test_buildup_is_read_at_the_published_hit_rate():
    quadrant = np.repeat([np.nan, 1, 2, 3, 4], 400)
    noise = np.tile(norm.ppf((np.arange(400) + 0.5) / 400), 5)
    scores = {RUNNING: noise + np.nan_to_num(2 + 0.2 * quadrant), WHOLE: noise + 2.5 * (quadrant > 0)}
    table = buildup_table(scores, quadrant, [2.91, 3.10, 3.21, 3.21], CONFIG.analysis)
    values = table.groupby(["metric", "reading"])["value"]
    np.testing.assert_allclose(values.mean()["hit_rate"], 0.78, atol=0.005)
    np.testing.assert_allclose(values.get_group(("dprime", RUNNING)), [2.2, 2.4, 2.6, 2.8], atol=0.04)
    np.testing.assert_allclose(values.mean()["buildup"][[RUNNING, WHOLE, SCALING]], [0.6, 0, 0.6], atol=0.03)
    assert [row["verdict"] for row in buildup_claims(table)] == ["same direction", "not reproduced"]


def test_prediction_is_judged_under_both_sets_of_weights():
    """Both models are perfect on sounds that they have met. On others, the control is at chance."""
    is_test = np.arange(TRIALS) % 2 == 0
    trials = pd.DataFrame(
        {"experiment": "mine", "weights": "pooled", "is_test": is_test, "score": 1.0 * is_test}
    )
    scores = (
        pd.concat([trials.assign(fit="all"), trials.assign(fit="unseen", score=gain * is_test)])
        for gain in (1, 0)
    )
    spikes = store(np.random.default_rng(0).random((TRIALS, 6)), is_test)
    table = prediction_table(*scores, spikes, 3 * spikes, CONFIG.analysis).set_index("weights")
    assert table["value"].to_dict() == pytest.approx({"unseen": 0.5, "pooled": 0, "none": 1})
