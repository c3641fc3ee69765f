"""The workflow's rules for people's answers."""

import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from earmark import salience
from earmark.config import load_config
from earmark.models.spec import model_names
from earmark.models.weights import Weights
from earmark.study.experiments.registry import BUILTIN, POOLED
from earmark.study.experiments.synthesis import synthesise
from earmark.study.listening.played import Played

pytestmark = pytest.mark.slow
WEIGHTS = ["pooled", "per_experiment"]


def study(folder, *arguments):
    command = [sys.executable, "-m", "earmark", "study", ".", "--configfile", "changes.yaml", "--cores", "1"]
    run = subprocess.run([*command, "--keep-going", *arguments], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run


def make_up_results(results, config):
    """In place of the stages before the listeners."""
    rng = np.random.default_rng(0)

    def write(table, name):
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        table.to_csv(results / name, index=False)

    for name in BUILTIN:
        made = synthesise(config.stimuli, name)
        write(made.table, f"stimuli/published/{name}/trials.csv")
        rows = [(*clip, weights, "all", rng.random()) for clip in made.scenes for weights in WEIGHTS]
        scores = pd.DataFrame(rows, columns=["trial", "clip", "weights", "fit", "score"])
        for model in model_names(config):
            write(scores, f"scores/{model}/published/{name}.csv")
    values = Weights.shipped("paper").arrays["interaction"].ravel()
    fits = pd.DataFrame(product(WEIGHTS, ["all"], POOLED, values))
    for model in model_names(config):
        write(fits.set_axis(["weights", "fit", "experiment", "value"], axis=1), f"weights/{model}_fits.csv")
        Weights(model, Weights.shipped("paper").arrays).save(results / "weights" / f"{model}.json")


def test_the_first_releases_answers_are_analysed_on_its_sounds_after_the_stimuli_change(tmp_path):
    (tmp_path / "changes.yaml").write_text(
        "stimuli: {seed: {published: 7}}\n"
        "listening: {answers: [answers, lab.csv], simulated: {population: 50}}"
    )
    make_up_results(tmp_path / "results", load_config(tmp_path / "changes.yaml"))
    shutil.unpack_archive(Path(__file__).with_name("answers_format_1.zip"), tmp_path / "answers")
    shutil.rmtree(tmp_path / "answers" / "music2")
    played = Played.load(tmp_path / "answers" / "speech")
    answers = played.table.merge(pd.DataFrame({"listener": ["=A", "D"]}), "cross")[:-1]
    answers.assign(response=answers["is_test"], stimuli=played.fingerprint).to_csv(
        tmp_path / "lab.csv", sep=";"
    )

    rules = ["--allowed-rules", "listeners", "keep_played", "score_played"]
    run = study(tmp_path, "results/tables/anova.csv", *rules)

    assert "Listener 'D' is left out of the d′ of speech: answered only 69 of 70 trials." in run.stderr
    effects = pd.read_csv(tmp_path / "results/tables/anova.csv")
    assert list(effects["listeners"] == "human") == list(effects["experiment"] == "speech")
    assert "\n'=A,speech,70" in (tmp_path / "results/tables/listeners.csv").read_text()
    people = pd.read_csv(tmp_path / "results/tables/listeners.csv", index_col="listener").loc[
        ["Ann", "Bo", "Cy"]
    ]
    assert list(people["hit_rate"] * 64) == pytest.approx([60, 56, 62])
    assert list(people["false_alarm_rate"] * 6) == pytest.approx([0, 1, 2], abs=1e-4)
    scores = pd.read_csv(tmp_path / "results/scores/paper/played/speech.csv")
    heard = salience(played.sound(scores["trial"][0]), played.rate, "paper")["salience"].max()
    assert scores["score"][0] == pytest.approx(heard)
    assert set(scores["weights"]) == set(WEIGHTS)


def test_a_users_experiment_goes_from_answers_to_the_report(tmp_path, config):
    (tmp_path / "changes.yaml").write_text(
        f"builtin_experiments: false\nexperiments: {{Own: {config.experiments['Own']}}}\n"
        "listening: {answers: lab.csv, simulated: {population: 50, model: loudness}}"
    )
    given = {"A": "yynynn", "B": "ynyyny", "C": "nyyynn"}
    rows = [f"{who},Own-00{at},{key}" for who, keys in given.items() for at, key in enumerate(keys, 1)]
    (tmp_path / "lab.csv").write_text("\n".join(["listener,trial,response", *rows]))

    study(tmp_path, "--dry-run")
    assert {path.name for path in tmp_path.iterdir()} - {".snakemake"} == {"changes.yaml", "lab.csv"}
    study(tmp_path)
    assert len(Played.load(tmp_path / "answers" / "Own").table) == 6
    assert set(pd.read_csv(tmp_path / "results/tables/anova.csv")["effect"]) == {
        "SNR (dB)",
        "subject",
        "order",
    }
    page = (tmp_path / "results/report.html").read_text()
    for text in ("<b>3 people</b> in Own", 'id="listeners-Own"', "The design is unbalanced"):
        assert text in page
    again = study(tmp_path, "--dry-run")
    assert "Nothing to be done" in again.stdout + again.stderr
