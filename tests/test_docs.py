"""The examples of the manual and of the docstrings, run as they stand."""

import doctest
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from sounds import BEEP_S, encode, save, scene

import earmark
from earmark._support.resources import PROJECT
from earmark.registry import MODELS


def blocks(page, language):
    text = (PROJECT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


def examples(page, language):
    return "\n".join(blocks(page, language))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    encode(tmp_path / "dawn.mp3", scene(seconds=30), 16_000, "libmp3lame")
    save(tmp_path / "story.wav")
    for seed, name in enumerate(["north", "south"]):
        save(tmp_path / f"field/{name}.wav", scene(seed=seed))
        (tmp_path / f"field/{name}.txt").write_text(f"3\t{3 + BEEP_S}\tbeep\n6\t{6 + BEEP_S}\tbeep\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_api_page(folder):
    names = {}
    exec(examples("api.md", "python"), names)
    assert names["regressor"].shape == (9 * 64,)


@pytest.mark.slow
def test_recordings_page(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    subprocess.run(["bash", "-euo", "pipefail", "-c", examples("recordings.md", "sh")], check=True)
    assert len((folder / "best.txt").read_text().splitlines()) == 10


@pytest.mark.parametrize("name", MODELS)
def test_models_page_gives_each_models_timing(name):
    page = (PROJECT / "docs/models.md").read_text("utf-8")
    [row] = re.findall(rf"^\| `{name}` \| \d.*", page, re.MULTILINE)
    resolution_s, delay_s = map(float, row.split("|")[4:6])
    attrs = earmark.Stream(16_000, model=name).attrs
    assert (resolution_s, delay_s) == (round(attrs["resolution_s"], 2), round(attrs["delay_s"], 1))


def test_the_reference_holds_every_public_name():
    listed = re.findall(r":: earmark\.(\w+)", examples("api-reference.md", "{eval-rst}"))
    assert sorted(listed) == sorted(earmark.__all__)


@pytest.mark.parametrize("name", earmark.__all__)
def test_each_public_name_has_an_example_that_holds(name):
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(getattr(earmark, name), globs={"earmark": earmark, "np": np}):
        runner.run(test)
    assert runner.tries and not runner.failures


@pytest.mark.parametrize("name", [name for name in earmark.__all__ if name.islower()] + ["Model", "Stream"])
def test_each_parameter_is_described(name):
    public = getattr(earmark, name)
    described = " ".join(re.findall(r"^(\S.*) : ", inspect.getdoc(public), re.MULTILINE))
    assert set(inspect.signature(public).parameters) <= set(re.findall(r"\w+", described))


@pytest.mark.slow
def test_first_events_tutorial(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    (folder / "src").symlink_to(PROJECT / "src")
    names = {}
    recording, analysis = blocks("first-events.md", "python")
    exec(recording, names)
    _, *commands = blocks("first-events.md", "sh")  # the first installs Earmark
    subprocess.run(["bash", "-euo", "pipefail", "-c", "".join(commands)], check=True)
    exec(analysis, names)
    assert (names["found"]["peak_s"] - [4, 9, 15]).between(0, 1.5).all()
    assert len((folder / "brook.txt").read_text().splitlines()) == len(list(folder.glob("clips/*.wav"))) == 3


def test_first_study_tutorial_changes_a_real_setting():
    change, sweep = map(yaml.safe_load, blocks("first-study.md", "yaml"))
    assert earmark.load_config().paper.kalman.gate == 4
    assert earmark.load_config(change).paper.kalman.gate == 9
    assert sweep["grid"].keys() == change.keys()
