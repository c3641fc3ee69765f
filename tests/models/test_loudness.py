import numpy as np
import pandas as pd
import pytest
from sounds import RATE, scene

import earmark

TONE = 0.5 * np.sin(2 * np.pi * 1000 * np.arange(RATE // 2) / RATE)


def after_silence(*seconds):
    return np.concatenate([part for each in seconds for part in (np.zeros(round(each * RATE)), TONE)])


@pytest.mark.parametrize("gain", [1, 1e-4])
@pytest.mark.parametrize("silences", [[0.5], [2], [60], [2, 3, 10]])
def test_each_tone_after_digital_silence_is_an_event(silences, gain):
    sound = gain * np.pad(after_silence(*silences), (0, RATE))
    events = earmark.events(earmark.salience(sound, RATE, "loudness"))
    np.testing.assert_allclose(events["start_s"], np.cumsum(np.add(silences, 0.5)) - 0.5, atol=0.11)


def test_a_codecs_few_zeros_before_noise_are_no_event():
    assert earmark.events(earmark.salience(np.pad(scene(()), (RATE // 20, 0)), RATE, "loudness")).empty


def test_the_curve_is_the_level_over_its_weighted_mean():
    sound = after_silence(1, 2)
    rms = np.sqrt(np.convolve(np.square(sound).reshape(-1, 160).sum(axis=1), np.ones(20), "valid"))
    mean = pd.Series(rms).ewm(alpha=1 - np.exp(-0.01 / 4)).mean()
    expected = 20 * np.log10((rms / mean).fillna(1).clip(lower=1))
    curve = earmark.salience(sound, RATE, "loudness")["salience"]
    np.testing.assert_allclose(curve[10:][: len(expected)], expected, atol=0.05)
