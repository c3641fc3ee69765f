"""A user's function or class, through the library and the commands."""

import os
import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from sounds import RATE, assert_on_beeps, save, scene

import earmark
from earmark.models.weights import Weights

pytestmark = pytest.mark.filterwarnings("error::earmark.EarmarkWarning")


def rms(samples, rate):
    return samples[: len(samples) // 160 * 160].reshape(-1, 160).std(axis=1)


class Gain(earmark.Settings):
    gain: float = 1.0


class Level(earmark.Model):
    threshold = 0.1

    def __init__(self, settings: Gain, weights):
        super().__init__(settings, weights)
        self.rest = np.empty(0)

    def push(self, block):
        samples = np.concatenate([self.rest, block])
        self.rest = samples[len(samples) // 160 * 160 :]
        return self.settings.gain * self.weights.get("scale", 1) * rms(samples, RATE)

    def finish(self):
        return []


def test_a_function_hears_the_sound_as_it_is_and_its_curve_comes_back():
    sound, heard = (scene() + 0.1).astype(np.float32), []
    result = earmark.salience(sound, RATE, lambda *given: heard.append(given) or rms(*given))
    [(samples, rate)] = heard
    assert rate == RATE and np.array_equal(samples, sound)
    np.testing.assert_allclose(result["salience"], rms(sound, RATE), rtol=1e-6)
    assert_on_beeps(earmark.events(result)["peak_s"])


@pytest.mark.parametrize("length", [7, 90, 901, 44_100 * 9])
def test_a_curve_of_any_length_spans_the_sound_and_keeps_its_peak(length):
    curve, at = np.zeros(length), 2 * length // 3
    curve[at] = 5
    result = earmark.salience(scene(rate=44_100), 44_100, lambda *_: curve)["salience"]
    assert (len(result), result.max()) == (900, 5)
    assert result.idxmax() == pytest.approx(9 * at / length, abs=0.011)


def test_a_function_takes_each_channel_alone():
    stereo = np.c_[scene([3]), scene([6], seed=1)]
    assert_on_beeps(earmark.events(earmark.salience(stereo, RATE, rms), threshold=0.1)["peak_s"])


def test_a_class_streams_and_takes_settings_and_weights(tmp_path):
    sound = scene(seconds=9.005)
    whole = earmark.salience(sound, RATE, Level)["salience"]
    stream = earmark.Stream(RATE, model=Level)
    pieces = [stream.push(block) for block in np.array_split(sound, 37)]
    assert pieces[0].sizes["time"]
    np.testing.assert_allclose(xr.concat([*pieces, stream.finish()], "time")["salience"], whole, atol=1e-6)
    assert_on_beeps(stream.events()["peak_s"])

    Weights("Level", {"scale": np.array(2.0)}).save(tmp_path / "w.json")
    scaled = earmark.salience(sound, RATE, Level, config={"Level.gain": 3}, weights=tmp_path / "w.json")
    np.testing.assert_allclose(scaled["salience"], 6 * whole, rtol=1e-5)
    with pytest.raises(earmark.EarmarkError, match=r"Level\.gian: unknown key"):
        earmark.salience(sound, RATE, Level, config={"Level.gian": 3})


@pytest.mark.parametrize(
    ("curve", "message"),
    [
        (None, "real numbers, not None"),
        ("loud", "real numbers"),
        (np.ones(5, complex), "real numbers, not complex"),
        (3.0, "one dimension"),
        (np.ones((4, 90)), r"one dimension, time, not the shape \(4, 90\)"),
        ((np.ones(3), np.ones(4)), "one array"),
        ([], "two values or more"),
        ([1, np.nan], "NaN or infinity"),
        ([1, 1e300], "NaN or infinity"),
        ([1, -20], "falls to -20"),
    ],
)
def test_a_bad_curve_is_named(curve, message):
    def mine(samples, rate):
        return curve

    with pytest.raises(earmark.EarmarkError, match=f"model mine: .*{message}"):
        earmark.salience(scene(), RATE, mine)


@pytest.mark.parametrize("step_s", [0.005, 0.02])
def test_a_class_whose_frames_do_not_match_its_step_is_refused(step_s):
    with pytest.raises(earmark.EarmarkError, match="it gave 900 frames for 9 s"):
        earmark.salience(scene(), RATE, type("Wrong", (Level,), {"step_s": step_s}))


def test_a_fault_in_a_file_names_its_line(tmp_path):
    (tmp_path / "faulty.py").write_text("def f(samples, rate):\n    return 1 / 0\n")
    with pytest.raises(earmark.EarmarkError, match=r"ZeroDivisionError.*\(faulty.py, line 2\)"):
        earmark.salience(scene(), RATE, f"{tmp_path}/faulty.py:f")
    with pytest.raises(earmark.EarmarkError, match="no function or class named 'g'"):
        earmark.salience(scene(), RATE, f"{tmp_path}/faulty.py:g")


def test_neither_weights_nor_an_unused_entry_of_the_config_loads_code(tmp_path):
    source = f"{tmp_path}/trap.py:f"
    (tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nf = abs")
    for name in (source, "trap"):
        Weights(name, threshold=1).save(tmp_path / "w.json")
        with pytest.raises(earmark.EarmarkError, match="never load code"):
            earmark.Stream(RATE, weights=tmp_path / "w.json", config={"models.trap": source})
    earmark.Stream(RATE, config={"models.trap": source})
    assert not (tmp_path / "ran").exists()


def test_a_packages_entry_point_is_known_by_name(tmp_path):
    (tmp_path / "peer.py").write_text("def f(samples, rate):\n    return abs(samples)\n")
    (tmp_path / "peer-1.dist-info").mkdir()
    (tmp_path / "peer-1.dist-info/METADATA").write_text("Name: peer\nVersion: 1\n")
    (tmp_path / "peer-1.dist-info/entry_points.txt").write_text("[earmark.models]\nPeak = peer:f\n")
    save(tmp_path / "a.wav")
    command = [sys.executable, "-m", "earmark", "detect", "a.wav", "--model", "peak", "--top", "2"]
    rows = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.split()
    assert_on_beeps([row.split(",")[3] for row in rows[1:]])


def scaled(samples, rate, gain=1, *, hop: int = 160, json=False, _power=1.0):
    return gain * samples[: len(samples) // hop * hop].reshape(-1, hop).std(axis=1) ** _power


def test_a_functions_further_arguments_are_its_settings():
    def curve(config):
        return earmark.salience(scene(), RATE, scaled, config=config)["salience"]

    np.testing.assert_allclose(curve({"scaled.gain": 2.5, "scaled.json": True}), 2.5 * curve(None), 1e-5)
    np.testing.assert_allclose(curve({"scaled": {"_power": 2}}), curve(None) ** 2, 1e-5)
    np.testing.assert_array_equal(*curve({"scaled.hop": 320}).values.reshape(-1, 2).T)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("gian", 2, "unknown key"),
        ("rate", 8000, "unknown key"),
        ("gain", "loud", "valid number"),
        ("gain", np.inf, "finite"),
        ("hop", 1.5, "valid integer"),
        ("json", 3, "valid boolean"),
    ],
)
def test_a_functions_settings_are_checked(key, value, message):
    with pytest.raises(earmark.EarmarkError, match=f"config: scaled.{key}: .*{message}"):
        earmark.salience(scene(), RATE, scaled, config={f"scaled.{key}": value})


def test_an_argument_without_a_default_must_be_set():
    with pytest.raises(earmark.EarmarkError, match=r"lambda\.gain: Field required"):
        earmark.salience(scene(), RATE, lambda samples, rate, gain: samples**2)


TALKATIVE = """
import atexit, ctypes, os, sys
print("at import")
atexit.register(print, "at exit")

def level(samples, rate, hop=1):
    print("from Python")
    print("past sys.stdout", file=sys.__stdout__)
    ctypes.CDLL(None).puts(b"from C")
    os.system("echo from a child")
    return samples.reshape(-1, hop).std(axis=1)
"""


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_what_a_model_prints_stays_out_of_the_results(tmp_path, jobs):
    (tmp_path / "mine.py").write_text(TALKATIVE)
    (tmp_path / "mine.yaml").write_text("level: {hop: 160}")
    paths = [save(tmp_path / name) for name in ("a.wav", "b.wav")]
    options = ["--model", "mine.py:level", "--config", "mine.yaml", "--jobs", jobs]
    command = [sys.executable, "-m", "earmark", "detect", *paths, *options]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    done = subprocess.run(command, cwd=tmp_path, env=buffered, capture_output=True, text=True, check=True)
    header, *rows = done.stdout.splitlines()
    assert header.startswith("file,") and len(rows) == 4 and all(".wav," in row for row in rows)
    for said in ("at import", "at exit", "from Python", "past sys.stdout", "from C", "from a child"):
        assert said in done.stderr


def test_in_python_a_model_prints_as_usual(capsys):
    earmark.salience(scene(), RATE, lambda samples, rate: print("here") or samples**2)
    assert capsys.readouterr().out == "here\n"


def test_a_function_with_settings_steers_attention(tmp_path):
    (tmp_path / "mine.py").write_text(TALKATIVE + "level.threshold = 0.1")
    (tmp_path / "mine.yaml").write_text("level: {hop: 160}")
    path = save(tmp_path / "a.wav", scene((1,), 2))
    options = ["--model", "mine.py:level", "--config", "mine.yaml"]
    command = [sys.executable, "-m", "earmark", "attend", path, *options]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).startswith("file,")
    level = f"{tmp_path / 'mine.py'}:level"
    focus_hz = earmark.attend(path, model=level, config={"level.hop": 320})["focus_hz"]
    assert focus_hz[:900].isnull().all() and focus_hz[1100:].notnull().all()
    with pytest.raises(earmark.EarmarkError, match="cannot reshape"):
        earmark.attend(path, model=level, config={"level.hop": 7})
    with pytest.raises(earmark.EarmarkError, match="has no threshold"):
        earmark.attend(path, model=scaled)
