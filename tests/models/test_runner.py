"""What the runner does for every model, a user's own included: channels, gaps and sample types."""

import re
import warnings

import numpy as np
import pytest
import xarray as xr
from scipy.signal import lfilter
from sounds import RATE, assert_on_beeps, encode, save, scene

import earmark
from earmark.audio.conditioning import Conditioner
from earmark.audio.gaps import Gap
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.registry import MODELS

TIME = np.arange(9 * RATE) / RATE
TONE = 0.2 * np.sin(2 * np.pi * 1003 * TIME)
BEEPS = scene() - scene(())


def level_over_median(samples, rate):
    power = np.square(samples[: len(samples) // 100 * 100], dtype=float).reshape(-1, 100).mean(axis=1)
    return np.maximum(10 * np.log10((power + 1e-20) / (np.median(power) + 1e-20)), 0)


level_over_median.threshold = 6
# To Kayser's map, which has no memory, a steady tone is an event anyway.
WITH_MEMORY = ["adaptive", "loudness", "paper", level_over_median]
every_model = pytest.mark.parametrize("model", [*WITH_MEMORY, "kayser"])


def noise(level, channels=2):
    return np.random.default_rng(3).normal(0, level, (len(TIME), channels))


def peaks(sound, model, rate=RATE):
    return earmark.events(earmark.salience(sound, rate, model))["peak_s"].to_numpy()


@pytest.mark.parametrize("model", WITH_MEMORY)
@pytest.mark.parametrize("seconds", [1e-6, 0.1, 2])
def test_a_sound_that_moves_between_channels_is_no_event(model, seconds):
    way = np.clip((TIME - 4) / seconds, 0, 1)[:, None]
    for gains in (np.sin(np.pi / 2 * np.c_[1 - way, way]), np.c_[1 - way, way]):
        assert not len(peaks(TONE[:, None] * gains + noise(0.003), model))
        assert not len(peaks(noise(0.1, 1) * gains, model))


@pytest.mark.parametrize("model", ["loudness", "paper"])
def test_nor_is_one_that_moves_over_a_background_or_that_pulses(model):
    way = np.clip(TIME - 4, 0, 1)[:, None]
    moving = TONE[:, None] * np.sin(np.pi / 2 * np.c_[1 - way, way])
    assert not len(peaks(moving + noise(0.08), model))
    assert not len(peaks(moving * np.sin(4 * np.pi * TIME[:, None]) ** 2 + noise(0.002), model))


@pytest.mark.parametrize("model", WITH_MEMORY[1:])
def test_an_event_in_one_of_sixteen_channels_is_found(model):
    assert_on_beeps(peaks(noise(0.01, 16) + np.outer(BEEPS / 4, np.arange(16) == 7), model))


@every_model
def test_ticks_in_an_unused_channel_change_nothing(model):
    ticks = np.isin(np.arange(len(TIME)), [30_000, 70_000, 120_000]) * 2.0**-15
    assert_on_beeps(peaks(np.c_[ticks, scene()], model))


@every_model
@pytest.mark.parametrize(
    "sound",
    [np.c_[noise(0.1, 1), scene() / 10], np.c_[BEEPS, -BEEPS] + noise(0.01, 1)],
    ids=["in a quiet channel", "in opposite phase"],
)
def test_an_event_that_the_sum_would_hide_is_found(model, sound):
    assert_on_beeps(peaks(sound, model))


def test_events_in_two_of_four_channels_are_found_beside_a_louder_one():
    sound = noise(0.01, 4) * [5, 1, 1, 1]
    sound[:, 2] += BEEPS * (TIME < 5)
    sound[:, 1] += BEEPS * (TIME > 5) / 5
    assert_on_beeps(peaks(sound, None))


def with_gap(sound, model, gap, pieces=5):
    stream = earmark.Stream(RATE, model=model, gaps=[gap])
    sound = np.where((np.arange(len(sound)) < gap.start) | (np.arange(len(sound)) >= gap.stop), sound, 0)
    return xr.concat([*map(stream.push, np.array_split(sound, pieces)), stream.finish()], "time")


@every_model
@pytest.mark.parametrize("seconds", [0.02, 1.517])
def test_a_gap_is_no_event_and_shifts_none(model, seconds):
    result = with_gap(scene(), model, Gap(4 * RATE, round((4 + seconds) * RATE), "same"))
    assert len(result["time"]) == len(earmark.salience(scene(), RATE, model)["time"])
    assert_on_beeps(earmark.events(result)["peak_s"])


@pytest.mark.parametrize("model", WITH_MEMORY[:3])
@pytest.mark.parametrize("after", [1, 10, 0.1])
def test_nor_is_a_hum_that_crosses_a_gap_or_another_scene_after_it(model, after):
    sound = (TONE / 4 + noise(0.01, 1)[:, 0]) * np.where(TIME > 4.5, after, 1)
    assert earmark.events(with_gap(sound, model, Gap(4 * RATE, 5 * RATE + 8))).empty


def test_the_sizes_of_the_blocks_do_not_matter_at_a_gap():
    gap = Gap(3 * RATE + 50, 3 * RATE + 999)
    xr.testing.assert_allclose(
        *(with_gap(scene(), "loudness", gap, pieces) for pieces in (1, 700)), atol=1e-3
    )


@every_model
def test_a_films_sound_may_start_late(tmp_path, model):
    path = encode(tmp_path / "a.mp4", scene(), RATE, "aac", video_lead_s=2)
    assert_on_beeps(peaks(path, model, None), (5, 8))


@pytest.mark.parametrize("bits", [8, 16, 24, 32, 64])
def test_default_integers_and_lists_hold_samples_of_any_depth(bits):
    samples = np.rint(scene() * 2.0 ** (bits - 1)).astype(np.int64)
    for sound in (samples, samples.tolist(), samples.view(np.uint64) + np.uint64(2 ** (bits - 1))):
        assert_on_beeps(peaks(sound, None))


def test_lists_give_what_16_bit_samples_give():
    samples = np.rint(scene((0.2,), 1) * 2**15).astype(np.int16)
    xr.testing.assert_allclose(*(earmark.cochleagram(each, RATE) for each in (samples, samples.tolist())))
    xr.testing.assert_allclose(*(earmark.attend(each, RATE, 2000) for each in (samples, samples.tolist())))


def test_dc_removal_is_a_one_pole_high_pass_filter():
    samples = np.rint(noise(3, 1)[:, 0] + 100)
    conditioner = Conditioner(RATE, RATE)
    result = np.concatenate([conditioner.push(block) for block in np.array_split(samples, 77)])
    expected = lfilter([1, -1], [1, -np.exp(-2 * np.pi * 5 / RATE)], samples - samples[0])
    np.testing.assert_allclose(result, expected, atol=1e-5)


def calls(rate, hz, level=0.1):
    time = np.arange(4 * rate) / rate
    shape = np.sin(np.pi * np.minimum(time % 0.5 / 0.03, 1)) ** 2
    return np.random.default_rng(0).normal(0, 0.003, len(time)) + level * shape * np.sin(
        2 * np.pi * hz * time
    )


@pytest.mark.parametrize(("rate", "hz", "model"), [(384_000, 45_000, None), (48_000, 19_000, "paper")])
def test_action_above_the_models_range_is_pointed_out(rate, hz, model):
    with pytest.warns(EarmarkWarning, match="hears only up to") as caught:
        earmark.salience(calls(rate, hz), rate, model)
    low, high = map(int, re.search(r"`band=\((\d+), (\d+)\)`", str(caught[0].message)).groups())
    assert low < hz < high


@pytest.mark.parametrize(
    "sound", [calls(192_000, 3000), calls(192_000, 0) * (1 + 30 * (calls(192_000, 50) > 0.05))]
)
def test_audible_calls_and_clicks_get_no_such_note(sound):
    with warnings.catch_warnings(action="error"):
        earmark.salience(sound, 192_000)


@pytest.mark.filterwarnings("ignore:.*sound is missing")
def test_the_length_of_a_files_blocks_does_not_matter(tmp_path, monkeypatch):
    path = encode(tmp_path / "a.mka", scene((3, 20, 50), 60), RATE, "flac", lose=[(23, 25)])
    usual = earmark.salience(path)["salience"]
    monkeypatch.setattr("earmark.audio.pieces.BLOCK_SAMPLES", 5000)
    np.testing.assert_allclose(earmark.salience(path)["salience"], usual, atol=1e-3)


def test_a_bad_sample_in_a_file_is_told_with_its_time(tmp_path):
    sound = scene((), 60)
    sound[40 * RATE] = np.nan
    with pytest.raises(EarmarkError, match=r"a\.wav: .*NaN.*at 40\.00 s"):
        earmark.salience(save(tmp_path / "a.wav", sound, subtype="FLOAT"))


@pytest.mark.parametrize("model", MODELS)
def test_no_band_lies_above_what_the_recording_can_hold(model):
    sound = np.random.default_rng(0).normal(0, 0.01, 5 * 8000)
    sound[28_000:30_000] *= 20
    assert 3000 < earmark.salience(sound, 8000, model=model)["high_hz"].max() <= 4000


def test_cochleagram_and_attend_take_a_path(tmp_path):
    samples = np.rint(np.c_[scene((0.2,), 1), scene((0.6,), 1)] * 2**15).astype(np.int16)
    path = save(tmp_path / "a.wav", samples)
    xr.testing.assert_allclose(earmark.cochleagram(path), earmark.cochleagram(samples, RATE))
    xr.testing.assert_allclose(earmark.attend(path, sound=True), earmark.attend(samples, RATE, sound=True))
    with pytest.raises(EarmarkError, match="states its own sample rate"):
        earmark.attend(path, 440)
