import importlib
import os
import re

import numpy as np
import pandas as pd
import pytest
from sounds import save, scene

import earmark
from earmark._support.sources import content, imported

MODEL = "from {} import GAIN\ndef flat(samples, rate):\n    return [GAIN * {}] * 2"


def level(source):
    return float(earmark.salience(np.zeros(8000), 8000, source)["salience"].max())


@pytest.mark.parametrize("form", ["{}.py:flat", "{}:flat"])
def test_an_edit_within_a_session_changes_the_result_and_the_digest(tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    model, one, other = (f"{name}_{len(form)}" for name in ("edited", "gain", "other_gain"))
    digests = set()

    def after(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.py").write_text(text)
            os.utime(tmp_path / f"{name}.py", (0, 0))
        digests.add(content(*sorted(imported(tmp_path / f"{model}.py"))))
        return level(form.format(model))

    assert after(**{model: MODEL.format(one, 1), one: "GAIN = 2"}) == 2
    assert after(**{one: "GAIN = 3"}) == 3
    assert after(**{model: MODEL.format(one, 2)}) == 6
    assert after(**{model: MODEL.format(other, 2), other: "GAIN = 4"}) == 8
    assert after(**{other: "GAIN = 5"}) == 10
    assert len(digests) == 5


def test_a_module_that_the_user_imported_before_editing_it_is_loaded_again(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "early_gain.py").write_text("GAIN = 2")
    importlib.import_module("early_gain")
    (tmp_path / "early_gain.py").write_text("GAIN = 3")
    (tmp_path / "late.py").write_text(MODEL.format("early_gain", 1))
    assert level(f"{tmp_path}/late.py:flat") == 3


def test_a_relative_path_follows_the_working_folder(tmp_path, monkeypatch):
    for gain in (1, 2):
        (folder := tmp_path / str(gain)).mkdir()
        (folder / "here.py").write_text(f"def flat(samples, rate):\n    return [{gain}] * 2")
        monkeypatch.chdir(folder)
        assert level("here.py:flat") == gain


@pytest.mark.parametrize("helper", ["twin.py", "twins/__init__.py"])
def test_each_of_two_models_has_the_module_beside_it(tmp_path, helper):
    for gain in (1, 2):
        (file := tmp_path / str(gain) / helper).parent.mkdir(parents=True)
        file.write_text(f"GAIN = {gain}")
        (tmp_path / f"{gain}/version.py").write_text(MODEL.format(re.split("[./]", helper)[0], 1))
    assert [level(f"{tmp_path}/{gain}/version.py:flat") for gain in (1, 2, 1)] == [1, 2, 1]


@pytest.mark.parametrize("name", ["versioned.py", "my-version.py"])
def test_workers_give_each_of_two_models_its_own_module_and_settings(tmp_path, name):
    text = """
import earmark
from limits import LIMIT

class Gain(earmark.Settings):
    gain: float = 1

class Quiet(earmark.Model):
    threshold = LIMIT
    def __init__(self, settings: Gain, weights): pass
    def push(self, block): return [0] * (len(block) // 160)
    def finish(self): return []
"""
    for limit in "12":
        save(tmp_path / limit / "a.wav", scene([], 2))
        (tmp_path / limit / "limits.py").write_text(f"LIMIT = {limit}")
        (tmp_path / limit / name).write_text(text)
    labels = pd.DataFrame({"file": ["1/a.wav"], "start_s": [1], "end_s": [1.2]})
    models = [f"{tmp_path / limit / name}:Quiet" for limit in "12"]
    assert earmark.evaluate(tmp_path, labels, model=models, jobs=2)["threshold"].tolist() == [1, 2]
