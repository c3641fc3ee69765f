"""From a folder of sounds, through each task, to a report that names the model that the listeners follow."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
import yaml
from listener import Listener
from scipy.signal import find_peaks

import earmark
from earmark._support.resources import PROJECT
from earmark.study.listening.keeping import copy_named
from earmark.study.listening.server import application
from earmark.study.listening.setting_up import open_store

pytestmark = pytest.mark.slow
MODEL = "kayser"
RATE, SECONDS, DELAY_S = 16_000, 5, 0.3
TASKS = {"scenes": "rating", "heard": "yes_no", "pairs": "which", "presses": "press", "ears": "attend"}


def write_scenes(folder):
    rng = np.random.default_rng(0)
    folder.mkdir()
    for number in range(24):
        sound = rng.normal(0, rng.uniform(0.005, 0.05), SECONDS * RATE)
        for start in rng.integers(RATE, 4 * RATE, 2):
            beep = np.sin(2 * np.pi * rng.uniform(300, 4000) * np.arange(4000) / RATE) * np.hanning(4000)
            sound[start:][:4000] += rng.uniform(0.01, 0.2) * beep
        soundfile.write(folder / f"{number}.wav", sound, RATE)


def curve(sound):
    return earmark.salience(sound, RATE, model=MODEL)["salience"]


def simulated_response(task, clips, peaks, rng):
    """By the model's curve of what was played, a little late and a little unsure."""
    curves = [curve(channel) for sound, _ in clips for channel in sound.T]
    ranks = [np.mean(peaks < float(each.max())) + rng.normal(0, 0.05) for each in curves]
    times = curves[0]["time"].to_numpy() + DELAY_S
    if task == "rating":
        return str(int(np.clip(1 + 7 * ranks[0], 1, 7)))
    if task == "yes_no":
        return "yes" if ranks[0] > 0.5 else "no"
    if task == "which":
        return "clip1" if ranks[0] > ranks[1] else "clip2"
    if task == "press":
        level, apart = np.quantile(peaks, rng.uniform(0, 0.5)), np.searchsorted(times, 0.5 + DELAY_S)
        return times[find_peaks(curves[0], height=level, distance=apart)[0]].tolist()
    lead = (curves[0] - curves[1]).to_numpy()
    sides = np.sign(lead) * (np.abs(lead) > 0.2 * peaks.mean())
    changes = np.flatnonzero((np.diff(sides, prepend=0) != 0) & (times < SECONDS))
    marks = [[0, 0], *([float(times[at]), int(sides[at])] for at in changes)]
    return [*marks, [SECONDS, marks[-1][1]]]


def test_the_report_names_the_model_that_simulated_listeners_follow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_scenes(tmp_path / "scenes")
    page = (PROJECT / "docs/online.md").read_text("utf-8")
    values = yaml.safe_load(re.search(r'```yaml title="online.yaml"\n(.*?)```', page, re.DOTALL)[1])
    online = values["listening"]["tasks"]["scenes"] | {"headphones": False}
    values["experiments"] = dict.fromkeys(TASKS, "scenes")
    values["listening"]["tasks"] = {name: online | {"task": task} for name, task in TASKS.items()}
    (tmp_path / "online.yaml").write_text(yaml.safe_dump(values))
    config, rng = earmark.load_config("online.yaml"), np.random.default_rng(1)
    peaks = np.array([float(curve(soundfile.read(path)[0]).max()) for path in tmp_path.glob("scenes/*")])
    for name, task in TASKS.items():
        store = open_store(copy_named(name, config.listening.folder, config, print), config, print)
        app = application(store, config.listening.session, "127.0.0.1")
        for listener in (Listener(app, f"simulated-{number}") for number in range(3)):
            while not listener.state["ending"]:
                assert listener.answer(simulated_response(task, listener.hear(), peaks, rng)) == 200

    command = [sys.executable, "-c", "from earmark.cli import main; main()", "study", "."]
    done = subprocess.run([*command, "--configfile", "online.yaml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    best = pd.read_csv("results/tables/agreement.csv").query("best")
    assert dict(zip(best["experiment"], best["model"], strict=True)) == dict.fromkeys(TASKS, MODEL)
    assert set(best["listeners"]) == {3}
    report = re.sub("<[^>]*>", "", Path("results/report.html").read_text("utf-8"))
    assert f"To predict your listeners, use {MODEL}" in " ".join(report.split())
