"""The pages on a user's own model and experiment, followed from top to bottom."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sounds import BEEP_S, save, scene

from earmark._support.resources import PROJECT
from earmark.registry import MODELS

pytestmark = pytest.mark.slow


def shell(folder, script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout + done.stderr


def blocks(page):
    text = (PROJECT / "docs" / page).read_text("utf-8")
    return re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', text, re.MULTILINE | re.DOTALL)


def follow(page, folder):
    """Save the blocks that have a title, run the Python, then run the commands."""
    for _, title, text in blocks(page):
        if title:
            (folder / title).write_text(text)
    python, commands = (
        "".join(text for language, title, text in blocks(page) if language == kind and not title)
        for kind in ("python", "sh")
    )
    (folder / "page.py").write_text(python)
    return shell(folder, f"python page.py\n{commands}")


def test_your_model(tmp_path):
    save(tmp_path / "story.wav")
    for seed, name in enumerate(["north", "south"]):
        save(tmp_path / f"field/{name}.wav", scene(seed=seed))
        (tmp_path / f"field/{name}.txt").write_text(f"3\t{3 + BEEP_S}\tbeep\n6\t{6 + BEEP_S}\tbeep\n")
    printed = follow("your-model.md", tmp_path)
    assert re.search(r"^flux,", printed, re.MULTILINE) and "score_flux" in printed
    assert not (tmp_path / "results").exists()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The experiment of one page, and then with the function of the other."""
    folder = tmp_path_factory.mktemp("study")
    follow("your-experiment.md", folder)
    (folder / "mine.py").write_text(blocks("your-model.md")[0][2])
    with (folder / "tones.yaml").open("a") as config:
        config.write("models: {flux: mine.py:flux}\n")
    shell(folder, "earmark study . --configfile tones.yaml")
    return folder


def test_your_experiment_gets_every_model_by_condition(study):
    scores, conditions, metrics, anova = (
        pd.read_csv(study / f"results/tables/{name}.csv")
        for name in ("scores", "conditions", "metrics", "anova")
    )
    assert {*MODELS, "flux"} <= set(metrics["model"]) and set(metrics["experiment"]) == {"tones"}
    assert "per_experiment" in set(metrics.query("model == 'paper'")["weights"])
    assert len(anova) == 3 and set(anova["listeners"]) == {"simulated"}
    for level in ("soft", "loud"):
        trials = scores.query(f"model == 'flux' and (level == {level!r} or not is_test)")
        [row] = conditions.query(f"model == 'flux' and metric == 'auc' and level == {level!r}").itertuples()
        assert row.value == pytest.approx(roc_auc_score(trials["is_test"], trials["score"]))
    assert conditions.query("model == 'adaptive' and metric == 'auc' and level == 'loud'").value.item() == 1
    report = (study / "results/report.html").read_text("utf-8")
    assert "The salience curve of flux" in report and 'id="experiment-tones"' in report
    assert len(list(study.glob("tones-export/audio/*.wav"))) >= 24


def test_editing_a_model_reruns_only_its_jobs(study):
    with (study / "mine.py").open("a") as model:
        model.write("flux.threshold = 1\n")
    planned = shell(study, "earmark study . --configfile tones.yaml --dry-run")
    assert set(re.findall(r"\b(?:score|measure)_(\w+)", planned)) == {"flux"}
    assert not re.search(r"^(stimuli|features|spikes)", planned, re.MULTILINE)


def test_compare_models_with_your_listeners(tmp_path):
    printed = follow("compare-listeners.md", tmp_path)
    table = pd.read_csv(tmp_path / "results/tables/agreement.csv", index_col="model")
    assert set(table.index) >= set(MODELS) and list(table.index[table["best"]]) == ["loudness"]
    assert table["share"]["loudness"] > 0.97 and (table["p_best"].dropna() < 0.05).all()
    again = shell(tmp_path, "earmark study . --configfile beeps.yaml 2>&1").splitlines()
    assert again[-2].startswith("beeps: loudness agrees best") and again[-1].endswith("results/report.html.")
    assert "beeps: loudness agrees best" in printed and not (tmp_path / "answers").exists()
    assert 'id="agreement-beeps"' in (tmp_path / "results/report.html").read_text("utf-8")
    assert "The winner is loudness.window_ms = 200. Its agreement on trials that did not choose it" in printed
    (tmp_path / "windows.yaml").write_text("{grid: {loudness.memory_s: [9]}, metric: agrement}")
    with pytest.raises(AssertionError, match="'agrement' is not measured; choose from agreement"):
        shell(tmp_path, "earmark study . sweep --configfile beeps.yaml --config sweep=windows.yaml --dry-run")
