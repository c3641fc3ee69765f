import runpy
import tracemalloc

import numpy as np
import pytest
from scipy import signal

import earmark
from earmark._support.resources import PROJECT
from earmark.config import load_config
from earmark.errors import EarmarkError
from earmark.models.base import Frames
from earmark.models.kayser.model import KayserModel

PLAIN = runpy.run_path(str(PROJECT / "benchmarks" / "plain_kayser.py"))
RATE = 16000
TIME = np.arange(3 * RATE) / RATE
RELEASED_CODE = {"spectrogram.window_s": 0.05, "spectrogram.hop_s": 22 / RATE, "normalisation.exponent": 2}
OTHER_SHAPES = {
    "spectrogram.high_hz": 5000,
    "filters.scales": 5,
    "filters.surround_steps": [2],
    "step_s": 0.002,
}


def build(changes=None):
    return KayserModel(load_config({"kayser": changes or {}}).kayser, {})


def hear(samples, cuts=(), changes=None):
    model = build(changes)
    pushed = [model.push(block) for block in np.split(samples.astype(np.float32), cuts)]
    return Frames.joined([*pushed, model.finish()])


def noise(seed=0, length=3 * RATE):
    return np.random.default_rng(seed).standard_normal(length)


def tone(start, length, amplitude=1.0, hz=2000):
    ramps = np.clip(np.minimum(TIME - start, start + length - TIME) / 0.005, 0, 1)
    return amplitude * ramps * np.sin(2 * np.pi * hz * TIME)


def mean_curve(scene):
    return np.mean([hear(scene(noise(seed))).salience for seed in range(6)], axis=0)


def test_a_transform_that_is_no_power_of_two_is_refused():
    with pytest.raises(EarmarkError, match="fft_size must be a power of 2"):
        build({"spectrogram.fft_size": 1000})


@pytest.mark.parametrize(
    "changes",
    [
        {},
        RELEASED_CODE,
        OTHER_SHAPES,
        {"spectrogram.fft_size": 2048},
        {"spectrogram.fft_size": 256, "spectrogram.window_s": 0.016, "filters.reach_hz": 2000},
    ],
)
def test_agrees_with_the_maps_written_plainly(changes):
    sound = noise() * (1 + 3 * (TIME > 2)) + tone(0.5, 0.3, 30) + tone(1.4, 0.05, 2, 4000)
    plain = PLAIN["salience"](sound, load_config({"kayser": changes}).kayser)
    ours = hear(sound, changes=changes).salience
    lead = np.flatnonzero(ours)[0]
    np.testing.assert_allclose(ours[lead : lead + len(plain)], plain, atol=2e-3)


def test_shares_are_the_features_at_the_summit():
    sound = noise() + tone(1.5, 0.05, 4)
    maps = PLAIN["feature_maps"](sound, load_config().kayser)
    parts = maps.reshape(3, -1)[:, maps.sum(axis=0).argmax()]
    frames = hear(sound)
    np.testing.assert_allclose(frames.share[frames.salience.argmax()], parts / parts.sum(), atol=1e-3)


@pytest.mark.parametrize("hz", [700, 2000, 6100])
def test_a_pip_is_an_event_at_its_time_and_frequency(hz):
    frames = hear(noise() + tone(1.49, 0.02, 6, hz))
    peak = frames.salience.argmax()
    low, high = frames.band_hz[peak]
    assert frames.salience[peak] > build().threshold
    assert abs(peak - 150) <= 1
    assert hz - 200 < low < hz < high < hz + 200


def test_a_gap_in_time_is_marked_at_its_edges():
    curve = mean_curve(lambda sound: sound * (abs(TIME - 1.5) > 0.025))
    assert 145 <= curve.argmax() <= 155
    assert curve.max() > 1.3 * curve[20:100].mean()


def test_a_gap_in_the_spectrum_stands_out():
    notch = signal.butter(6, [1800, 2200], "bandstop", fs=RATE, output="sos")
    curve = mean_curve(
        lambda sound: np.where(abs(TIME - 1.5) < 0.15, signal.sosfiltfilt(notch, sound), sound)
    )
    assert curve[140:160].mean() > 1.2 * curve[20:100].mean()


def test_a_long_tone_gathers_more_salience_than_a_short_one():
    plain = mean_curve(lambda sound: sound)
    short, long = (
        (mean_curve(lambda sound, length=length: sound + tone(1, length)) - plain)[98:152].clip(0).sum()
        for length in (0.03, 0.5)
    )
    assert long > 2 * short > 0


def test_a_modulated_tone_beats_a_steady_one_of_the_same_power():
    envelope = (1 + np.sin(2 * np.pi * 10 * TIME)) / np.sqrt(1.5)
    steady = mean_curve(lambda sound: sound + tone(0.5, 2))
    modulated = mean_curve(lambda sound: sound + envelope * tone(0.5, 2))
    assert modulated[100:200].max() > 1.15 * steady[100:200].max()


def test_a_tone_is_masked_by_one_just_before_it():
    near, far = (
        mean_curve(lambda sound, start=start: sound + tone(start, 0.05, 3) + tone(1.5, 0.05, 3))[
            148:157
        ].max()
        for start in (1.4, 0.5)
    )
    assert near < 0.95 * far


@pytest.mark.parametrize("seed", range(4))
def test_block_sizes_do_not_matter(seed):
    sound = noise(seed) * (TIME > 0.3) + tone(1, 0.2)
    cuts = np.sort(np.random.default_rng(seed).integers(0, len(sound), 5**seed))
    for split, whole in zip(hear(sound, cuts), hear(sound), strict=True):
        np.testing.assert_array_equal(split, whole)


@pytest.mark.parametrize("gain", [1e-6, -0.01, 3e4])
def test_gain_does_not_matter(gain):
    sound = noise() * (abs(TIME - 1) < 0.7) + tone(2, 0.5)
    np.testing.assert_allclose(hear(gain * sound).salience, hear(sound).salience, atol=0.01)


def test_frames_come_within_the_stated_delay():
    model, frames = build(), 0
    for index, block in enumerate(noise().astype(np.float32).reshape(-1, 40), 1):
        frames += len(model.push(block).salience)
        assert frames * model.step_s > index * 40 / RATE - model.delay_s
    assert model.delay_s < 0.5


@pytest.mark.parametrize("length", [0, 1, 160, 591, 592, 750, 3000, 7001, 16000])
def test_any_length_gives_its_frames(length):
    curve = hear(noise(length=length)).salience
    assert len(curve) == -(-length // 160)
    assert np.isfinite(curve).all()


def test_the_ends_are_no_more_salient_than_the_middle():
    curves = np.array([hear(noise(seed, 2 * RATE)).salience for seed in range(30)])
    start, middle, end = (curves[:, first : first + 25].max(axis=1).mean() for first in (0, 90, 175))
    assert max(start, end) < 1.08 * middle


def test_digital_silence_is_not_salient_and_spoils_nothing():
    assert not hear(np.zeros(RATE)).salience.any()
    sound, silence = noise() + tone(1.5, 0.05, 4), np.zeros(3 * RATE)
    curve = hear(np.concatenate([silence, sound, silence, sound])).salience.reshape(4, -1)
    assert not curve[::2, 60:270].any()
    for after_silence in curve[1::2]:
        np.testing.assert_allclose(after_silence[90:250], hear(sound).salience[90:250], atol=0.01)


@pytest.mark.parametrize("rate", [8000, 44100])
def test_steady_noise_has_no_events(rate):
    assert earmark.events(earmark.salience(noise(length=60 * rate), rate, "kayser")).empty


def test_memory_does_not_grow():
    model, second = build(), noise(length=RATE).astype(np.float32)
    model.push(second)
    tracemalloc.start()
    for _ in range(30):
        model.push(second)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 100_000


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"spectrogram.window_s": 0.1}, "window_s"),
        ({"filters.surround_steps": [4]}, "surround_steps"),
        ({"filters.inhibition_strength": 1 / 1.3}, "cancels"),
        ({"filters.scales": 3, "filters.taper_cells": 40}, "taper_cells"),
    ],
)
def test_impossible_settings_are_named(changes, named):
    with pytest.raises(EarmarkError, match=named):
        build(changes)
