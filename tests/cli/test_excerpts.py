import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from field import mixed, sweep
from sounds import RATE, save


def detected(earmark, *options):
    outcome = earmark("detect", *options)
    assert outcome.status == 0, outcome.err
    return pd.read_csv(io.StringIO(outcome.out))


@pytest.mark.parametrize(
    ("rate", "onsets", "call", "band", "slack_s"),
    [
        (384_000, (0.5, 0.7), (50_000, 45_000, 0.01), ["--band", 20_000, 120_000], 0.015),
        (250, (70, 100), (42, 38, 2), ["--band", 10, 100], 2),
        (250, (70, 100), (42, 38, 2), [], 2),
        (8_000, (70, 100), (42, 38, 2), ["--band", 10, 100], 2),
    ],
)
def test_bands_beyond_hearing_have_true_times_and_audible_clips(earmark, rate, onsets, call, band, slack_s):
    seconds = 1.25 * onsets[1]
    calls = [
        (at, sweep(call[0] * pitch, call[1] * pitch, call[2], rate), 15)
        for at, pitch in zip(onsets, (1, 1.5), strict=True)
    ]
    save(Path("20240102_030405.wav"), mixed(calls, seconds, rate), rate)
    options = ["--clips", "clips", "--curve", "curve.csv", "--plot", "plot.png", "--html", "page.html"]
    events = detected(earmark, "20240102_030405.wav", *band, *options)
    assert events["peak_s"].tolist() == pytest.approx(np.add(onsets, call[2] / 2), abs=slack_s)
    assert call[1] / 2 < events["low_hz"][0] < call[0]
    assert call[1] < events["high_hz"][0] < 2 * call[0]
    assert pd.read_csv("curve.csv")["time_s"].max() == pytest.approx(seconds, rel=0.01)

    clip = min(Path("clips").iterdir())
    when = pd.Timestamp("2024-01-02 03:04:05") + pd.Timedelta(seconds=events["start_s"][0])
    speed, words = (1 / 8, "8x-slower") if rate > 100_000 else (16, "16x-faster")
    assert clip.name.endswith(f"s_{when:%Y%m%d_%H%M%S}_{words}.wav")
    samples, clip_rate = soundfile.read(clip)
    assert 8_000 <= clip_rate <= 48_000
    assert call[1] <= np.abs(np.fft.rfft(samples)).argmax() * clip_rate / len(samples) / speed <= call[0]


@pytest.mark.parametrize("options", [[], ["--band", 15_000, 120_000]])
def test_every_call_of_a_bat_is_found_and_the_start_is_none(earmark, options):
    onsets, rate = np.arange(0.03, 0.5, 0.08), 384_000
    calls = mixed([(at, sweep(70_000, 45_000, 0.004, rate), 10) for at in onsets], 0.5, rate)
    save(Path("bat.wav"), calls + 0.3 * np.cos(2 * np.pi * 9000 * np.arange(len(calls)) / rate), rate)
    events = detected(earmark, "bat.wav", *options)
    assert events["peak_s"].tolist() == pytest.approx(onsets + 0.002, abs=0.005)


def test_only_a_bat_detectors_ultrasound_takes_the_place_of_the_audible_band(earmark):
    def with_calls(name, hz, rate):
        calls = [(at, sweep(hz, 0.9 * hz, 0.02, rate), 20) for at in (3, 3.5)]
        return save(Path(name), mixed(calls, 4, rate), rate)

    assert detected(earmark, with_calls("bird.wav", 3000, 192_000))["low_hz"].max() < 3000
    assert "give --band 0 15000" in earmark("detect", with_calls("bat.wav", 40_000, 192_000)).err
    assert re.search(r"give --band \d+ \d+$", earmark("detect", with_calls("96.wav", 40_000, 96_000)).err)


@pytest.fixture
def tones(earmark):
    sounds = [
        (0, sweep(1000, 1000, 3), 35),
        (8, sweep(1000, 1000, 0.3), 20),
        (11, sweep(5000, 5000, 0.3), 30),
    ]
    return save(Path("tones.wav"), mixed(sounds, 14), RATE)


@pytest.mark.parametrize(("band", "peak_s"), [((500, 2000), 8.15), ((3000, 50_000), 11.15)])
def test_only_the_band_is_heard(earmark, tones, band, peak_s):
    events = detected(earmark, tones, "--band", *band, "--skip", 3.5)
    assert events["peak_s"].tolist() == [pytest.approx(peak_s, abs=0.25)]


def test_skipping_is_as_if_the_start_were_cut_off(earmark, tones):
    save(Path("cut.wav"), soundfile.read(tones)[0][4 * RATE :])
    cut, skipped = detected(earmark, "cut.wav"), detected(earmark, tones, "--skip", 4, "--curve", "curve.csv")
    assert len(cut) == 2
    np.testing.assert_allclose(skipped["peak_s"], cut["peak_s"] + 4)
    np.testing.assert_allclose(skipped["score"], cut["score"], rtol=1e-3)
    curve = pd.read_csv("curve.csv")
    assert curve["time_s"].max() == pytest.approx(14, abs=0.05)
    assert not curve["salience"][curve["time_s"] < 4].any()


def test_a_gap_that_is_given_is_in_true_seconds(earmark):
    calls = [(0.5, sweep(50_000, 45_000, 0.01, 256_000), 15), (0.7, sweep(30_000, 25_000, 0.01, 256_000), 15)]
    save(Path("bats.wav"), mixed(calls, 0.9, 256_000), 256_000)
    assert len(detected(earmark, "bats.wav", "--band", 15_000, 128_000, "--min-gap", 0.25)) == 1


@pytest.mark.parametrize("command", [["detect", "--band", 20_000, 120_000, "--skip", 0.05], ["survey"]])
def test_where_a_triggered_recorder_slept_is_no_event(earmark, command):
    rate, start, blocks = 256_000, 256 * 1000 - 22, 1000
    calls = [(at, sweep(hz, hz - 5000, 0.01, rate), 20) for at, hz in ((0.5, 50_000), (2.5, 80_000))]
    samples = np.rint(mixed(calls, 3, rate) * 2**15).astype("<i2")
    # An AudioMoth writes the number of blocks that it left out, bit by bit, in their place.
    marker = np.r_[np.where(blocks >> np.arange(32) & 1, 1, -1), np.zeros(224)].astype("<i2")
    soundfile.write("T.WAV", np.r_[samples[:start], marker, samples[start + 256 * blocks :]], rate)
    output = "out" if command == ["survey"] else "out/events.csv"
    assert earmark(*command, "T.WAV", "-o", output).status == 0
    peaks_s = pd.read_csv("out/events.csv").query("low_hz > 15_000").nlargest(2, "score")["peak_s"]
    assert sorted(peaks_s) == pytest.approx([0.505, 2.505], abs=0.015)
