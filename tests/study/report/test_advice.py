"""The report's answer, on tables whose winner is known."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from earmark import load_config
from earmark.study.report.advice import for_detection, for_people
from earmark.study.report.page import report_templates
from earmark.study.salience.ranking import ranking

CONFIG = load_config({"analysis.resamples": 200})
IS_TEST = np.arange(400) < 200


def scores(separations):
    """Each model's `unseen` scores have a known d′. Under its usual weights, the order is the reverse."""
    noise = np.random.default_rng(0).standard_normal(len(IS_TEST))
    trials = pd.DataFrame({"is_test": IS_TEST, "trials": "published", "weights": "pooled"})
    return pd.concat(
        trials.assign(experiment=experiment, model=model, fit=fit, score=noise + sign * dprime * IS_TEST)
        for experiment, models in separations.items()
        for model, dprime in models.items()
        for fit, sign in (("all", -1), ("unseen", 1))
    )


def detection(separations, own=(), least_auc=0.6):
    rows = [(experiment, model) for experiment, models in separations.items() for model in models]
    headlines = pd.DataFrame(rows, columns=["experiment", "model"]).assign(
        metric="auc_unseen", ci_low=least_auc
    )
    return for_detection(ranking(scores(separations), own, CONFIG.analysis), headlines)


def agreement(*rows):
    table = pd.DataFrame(rows, columns=["experiment", "source", "model", "r", "p", "p_best"])
    return table.assign(best=table["p_best"].isna(), ci_low=table["r"] - 0.2, ci_high=table["r"] + 0.2)


def sentence(people=None, detected=None):
    template = report_templates([], [], config=CONFIG).get_template("answer.html.j2")
    html = template.render(people=people, detection=detected, own_answers=False)
    return " ".join(re.sub("<.*?>", "", html).split())


def test_models_are_ranked_by_their_auc_on_unseen_sounds():
    table = scores({"one": {"weak": 0.5, "strong": 2}})
    truth = (
        table.query("fit == 'unseen'")
        .groupby("model")["score"]
        .apply(lambda each: roc_auc_score(IS_TEST, each))
    )
    found = ranking(table, [], CONFIG.analysis).query("experiment == 'all'")
    assert found["model"].tolist() == ["strong", "weak"]
    np.testing.assert_allclose(found[["auc", "behind_best"]], np.c_[truth, truth.max() - truth])


def test_the_advice_names_the_best_its_equals_and_where_it_loses():
    advice = detection({"one": {"a": 3, "twin": 3, "b": 0.2}, "two": {"a": 1, "twin": 1, "b": 2}})
    assert (advice.scores.index[0], advice.tied, advice.exceptions) == ("a", ["twin"], {"two": "b"})
    said = sentence(detected=advice)
    assert said.startswith("To detect an odd sound, use a, because it has the highest AUC")
    assert "a is not clearly ahead of twin" in said and "in two, b is clearly better" in said


def test_a_users_own_experiments_and_answers_decide():
    assert detection({"ours": {"a": 3, "b": 0}, "mine": {"a": 1, "b": 2}}, ["mine"]).scores.index[0] == "b"
    rows = [("p300", "Squires", "a", 0.9, 0, None), ("p300", "Squires", "b", 0, 1, 0.001)]
    assert for_people(agreement(*rows), 0.95).scores.index[0] == "a"
    rows += [("mine", None, "b", 0.6, 0.01, None), ("mine", None, "a", 0.5, 0.01, 0.4)]
    advice = for_people(agreement(*rows), 0.95)
    assert (advice.scores.to_dict(), advice.tied) == ({"b": 0.6, "a": 0.5}, ["a"])


def test_models_that_each_win_somewhere_are_tied_unless_their_means_are_far_apart():
    rows = [("x", None, "a", 0.8, 0, None), ("x", None, "b", 0.4, 0, 0.01), ("x", None, "c", 0.0, 1, 0.001)]
    rows += [("y", None, "b", 0.7, 0, None), ("y", None, "a", 0.4, 0, 0.01), ("y", None, "c", 0.3, 0, 0.2)]
    advice = for_people(agreement(*rows), 0.95)
    assert (advice.scores.index[0], advice.tied, advice.exceptions) == ("a", ["b"], {"y": "b"})


def test_a_model_that_never_varies_gains_nothing_by_it():
    rows = [("x", None, "a", 0.7, 0, None), ("x", None, "b", 0.6, 0, 0.5), ("y", None, "b", 0.4, 0, None)]
    advice = for_people(agreement(*rows, ("y", None, "a", None, None, 0.01)), 0.95)
    assert advice.scores.to_dict() == pytest.approx({"b": 0.5, "a": 0.35})


def test_no_model_is_recommended_at_chance():
    people = for_people(agreement(("x", None, "a", 0.2, 0.3, None), ("x", None, "b", 0.1, 0.6, 0.7)), 0.95)
    said = sentence(people, detection({"one": {"a": 0.1, "b": 0}}, least_auc=0.45))
    assert said.count("no model can be recommended") == 2 and ", use " not in said
