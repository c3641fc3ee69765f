"""Of listeners simulated from each model in turn, the table names that model."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sounds import save

from earmark.config import load_config
from earmark.models.spec import ModelSpec, model_names
from earmark.study.agreement.people import answered
from earmark.study.agreement.tables import agreement_tables
from earmark.study.experiments.registry import experiments
from earmark.study.listening.answers import study_answers
from earmark.study.stages.scores import score_trials

MODELS, RATE, TRIALS, LISTENERS = model_names(load_config()), 16_000, 80, 10
# From what a listener hears, which is the model's standardised score and noise, to their answer.
ANSWERS = {
    "rating": lambda heard: np.clip(np.round(4 + 1.5 * heard), 1, 7),
    "response": lambda heard: np.where(heard > 0, "yes", "no"),
    "rt": lambda heard: 0.25 + 0.3 * np.exp(-0.3 * heard),
}


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    """Tones of any level, pitch and length after pips, in noise, and every model's scores of them."""
    folder, rng = tmp_path_factory.mktemp("tones"), np.random.default_rng(0)
    for number in range(TRIALS):
        sound, length = rng.normal(0, 0.01, 4 * RATE), rng.integers(800, 8000)
        tone = np.hanning(length) * np.sin(2 * np.pi * rng.uniform(200, 5000) * np.arange(length) / RATE)
        sound[3 * RATE :][:length] += 10 ** rng.uniform(-2.5, -1) * tone
        pip = np.hanning(1600) * np.sin(2 * np.pi * rng.uniform(200, 5000) * np.arange(1600) / RATE)
        for start in rng.integers(0, 3 * RATE, rng.integers(0, 12)):
            sound[start:][:1600] += 10 ** rng.uniform(-2.2, -1.4) * pip
        save(folder / f"{number}.wav", sound * rng.uniform(0.5, 2), RATE)
    config = load_config(
        {"experiments.tones": folder, "builtin_experiments": False, "analysis.resamples": 200}
    )
    trials = experiments(config)["tones"].trials(config)
    specs = {model: ModelSpec.of(model, config) for model in MODELS}
    scores = {
        model: score_trials(trials, spec, {("pooled", "all"): spec.weights}) for model, spec in specs.items()
    }
    return config, scores


@pytest.mark.parametrize("measure", ANSWERS)
@pytest.mark.parametrize("model", MODELS)
def test_the_model_behind_the_listeners_is_named(heard, tmp_path, model, measure):
    config, scores = heard
    rows = scores[model][["trial"]].assign(heard=zscore(scores[model]["score"]))
    rows = rows.merge(pd.DataFrame({"listener": range(LISTENERS)}), "cross")
    rows[measure] = ANSWERS[measure](np.random.default_rng(1).normal(rows.pop("heard"), 1))
    rows.to_csv(tmp_path / "answers.csv", index=False)
    config = load_config(config, {"listening.answers": [tmp_path / "answers.csv"]})
    people = answered(study_answers(config), config)["tones"]
    first = agreement_tables([(people, scores)], config.analysis, print)["agreement"].iloc[0]
    assert (first["model"], first["best"]) == (model, True) and first["share"] > 0.9


@pytest.mark.parametrize("model", MODELS)
def test_one_listener_who_thresholds_a_model_agrees_with_it_best(heard, tmp_path, model):
    config, scores = heard
    over = scores[model]["score"] > scores[model]["score"].quantile(0.6)
    rows = scores[model][["trial"]].assign(listener="simulated", response=np.where(over, "yes", "no"))
    rows.to_csv(tmp_path / "answers.csv", index=False)
    config = load_config(config, {"listening.answers": [tmp_path / "answers.csv"]})
    people = answered(study_answers(config), config)["tones"]
    r = agreement_tables([(people, scores)], config.analysis, print)["agreement"].set_index("model")["r"]
    assert r[model] > max(0.95, r.max() - 0.005)
