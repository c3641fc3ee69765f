import numpy as np
import pytest
from scipy import signal

from earmark.hearing.gammatone import GammatoneBank, channel_of, erb_spaced

RATE = 8000
CENTRES = erb_spaced(50, 2500, 128)


def test_channels_are_evenly_spaced_in_erb_rate():
    assert CENTRES[[0, -1]] == pytest.approx([50, 2500])
    assert np.ptp(np.diff(21.4 * np.log10(1 + 0.00437 * CENTRES))) < 1e-9
    assert channel_of(np.array([155, 620, 1000]), CENTRES).round().tolist() == [18, 62, 83]


@pytest.mark.parametrize("channel", [40, 62, 83, 127])
def test_filters_match_scipy(channel):
    # SciPy's eighth-order direct form is itself inaccurate in the lowest channels.
    noise = np.random.default_rng(0).normal(size=4000)
    expected = signal.lfilter(*signal.gammatone(CENTRES[channel], "iir", fs=RATE), noise)
    ours = GammatoneBank(CENTRES, RATE).push(noise)[:, channel]
    assert np.abs(ours - expected).max() < 1e-3 * np.abs(expected).max()


@pytest.mark.parametrize("channel", [0, 10, 127])
def test_gain_is_one_at_the_centre(channel):
    tone = np.sin(2 * np.pi * CENTRES[channel] * np.arange(2 * RATE) / RATE)
    steady = GammatoneBank(CENTRES, RATE).push(tone)[RATE:, channel]
    assert np.sqrt(2 * np.mean(steady**2)) == pytest.approx(1, abs=5e-3)


def test_blocks_join_exactly():
    noise = np.random.default_rng(1).normal(size=1000)
    bank = GammatoneBank(CENTRES, RATE)
    pieces = [bank.push(block) for block in np.split(noise, [1, 1, 333])]
    assert np.array_equal(np.concatenate(pieces), GammatoneBank(CENTRES, RATE).push(noise))


def test_ringing_never_becomes_subnormal():
    tail = GammatoneBank(CENTRES, RATE).push(np.r_[1.0, np.zeros(2 * RATE)])[-100:]
    assert np.finfo(np.float32).tiny < np.abs(tail).min() <= np.abs(tail).max() < 1e-18


def test_synthesis_restores_sound_within_the_bank():
    time = np.arange(RATE) / RATE
    sound = np.hanning(RATE) * sum(np.sin(2 * np.pi * hz * time) for hz in (150, 440, 1900))
    bank = GammatoneBank(CENTRES, RATE)
    restored = bank.synthesise(bank.push(sound))[bank.ring_samples :]
    assert np.linalg.norm(restored - sound) < 0.02 * np.linalg.norm(sound)
