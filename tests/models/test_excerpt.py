"""`band`, `skip` and `every_sound` in Python."""

import subprocess
import sys
from io import StringIO

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.signal import butter, sosfilt
from sounds import RATE, assert_on_beeps, save, scene

import earmark


def beeps(rate, hz, seconds, onsets, length_s):
    time = np.arange(round(seconds * rate)) / rate
    shape = sum(np.sin(np.pi * np.clip((time - onset) / length_s, 0, 1)) ** 2 for onset in onsets)
    return np.random.default_rng(0).normal(0, 0.003, len(time)) + 0.2 * shape * np.sin(2 * np.pi * hz * time)


CASES = {
    "skip": (scene(), RATE, {"skip": 4}, ["--skip", "4"], [6]),
    "every sound": (scene(), RATE, {"every_sound": True}, ["--every-sound"], [3, 6]),
    "bats": (
        beeps(192_000, 45_000, 2, [0.2, 1, 1.5], 0.02),
        192_000,
        {"band": (30_000, 60_000), "skip": 0.5},
        ["--band", "30000", "60000", "--skip", "0.5"],
        [1, 1.5],
    ),
    "a low rate": (beeps(500, 30, 90, [60], 2), 500, {}, [], [60]),
}


@pytest.mark.parametrize("case", CASES)
def test_a_file_its_samples_a_stream_and_the_command_agree(tmp_path, case):
    sound, rate, options, arguments, onsets = CASES[case]
    samples = np.rint(sound * 2**15).astype(np.int16)
    path = save(tmp_path / "a.wav", samples, rate)
    result = earmark.salience(path, **options)
    events = earmark.events(result)
    np.testing.assert_allclose(events["start_s"], onsets, rtol=0.03)

    stream = earmark.Stream(rate, **options)
    pieces = [*map(stream.push, np.split(samples, [0, 1, 7, 5000, 20_000, 20_001])), stream.finish()]
    for other in (earmark.salience(samples, rate, **options), xr.concat(pieces, "time")):
        xr.testing.assert_allclose(other["salience"], result["salience"], atol=0.05)

    printed = subprocess.check_output(
        [sys.executable, "-m", "earmark", "detect", path, *arguments], text=True
    )
    for table in (pd.read_csv(StringIO(printed)), stream.events()):
        for column in ("start_s", "end_s", "score", "low_hz", "high_hz"):
            np.testing.assert_allclose(table[column], events[column], rtol=0.01, atol=0.5 * ("hz" in column))


def test_what_is_skipped_may_be_anything():
    sound = scene()
    sound[:RATE] = np.nan
    assert_on_beeps(earmark.events(earmark.salience(sound, RATE, skip=1))["peak_s"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"band": 1000}, "a pair of frequencies"),
        ({"band": "ab"}, "a pair of frequencies"),
        ({"band": (2000, 1000)}, "above LOW"),
        ({"band": (20_000, 30_000)}, "too low for a band"),
        ({"skip": "1"}, "0 s or more"),
        ({"skip": np.nan}, "0 s or more"),
        ({"skip": 60}, "too short to judge"),
        ({"every_sound": True, "model": "loudness"}, "needs the model 'adaptive'"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(earmark.EarmarkError, match=message):
        earmark.salience(scene(), RATE, **options)


@pytest.mark.parametrize("rate", [16_000, 48_000])
@pytest.mark.parametrize("kind", [None, "lowpass", "highpass"])
def test_steady_noise_has_no_sound_at_its_start_but_a_call_there_is_found(rate, kind):
    call = beeps(rate, 3000, 1, [0], 0.06)
    for seed in range(6):
        noise = np.random.default_rng(seed).normal(0, 0.01, 2 * rate)
        noise = 0.1 + (sosfilt(butter(8, 2000, kind, fs=rate, output="sos"), noise) if kind else noise)[rate:]
        assert earmark.events(earmark.salience(noise, rate, every_sound=True)).empty
    assert earmark.events(earmark.salience(noise + call, rate, every_sound=True))["start_s"][0] < 0.03
