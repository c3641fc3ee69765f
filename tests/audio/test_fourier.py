import numpy as np
import pytest

from earmark.audio.fourier import BandPowers

RNG = np.random.default_rng(0)
SIGNAL = RNG.standard_normal(9000, np.float32)


@pytest.mark.parametrize("size", [16, 24, 48, 64, 512, 768, 1024, 2048, 4096])
@pytest.mark.parametrize("windows", [1, 16, 37])
def test_every_bin_and_any_bands_are_those_of_numpys_transform(size, windows):
    taper, starts = RNG.random(size), RNG.integers(0, len(SIGNAL) - size + 1, windows)
    bins = size // 2 + 1
    weights = np.vstack([np.eye(bins), RNG.random((5, bins)) * (RNG.random((5, bins)) < 0.3), np.zeros(bins)])
    expected = abs(np.fft.rfft(taper * SIGNAL[starts[:, None] + np.arange(size)])) ** 2 @ weights.T
    found = BandPowers(taper, weights)(SIGNAL, starts)
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-6 * size)


@pytest.mark.parametrize(("samples", "size"), [(1, 16), (128, 256), (592, 1024), (1100, 2048)])
def test_a_short_window_is_padded(samples, size):
    taper, starts = RNG.random(samples), len(SIGNAL) - samples - np.arange(40)
    expected = abs(np.fft.rfft(taper * SIGNAL[starts[:, None] + np.arange(samples)], size)) ** 2
    found = BandPowers(taper, np.eye(size // 2 + 1))(SIGNAL, starts)
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-6 * size)


def test_a_window_gives_the_same_bits_beside_any_others():
    powers, starts = BandPowers(np.hanning(256), np.eye(129)), np.arange(0, 8000, 300)
    signal = SIGNAL * np.geomspace(1e-6, 1e6, len(SIGNAL), dtype=np.float32)
    alone = np.concatenate([powers(signal, start) for start in starts[:, None]])
    np.testing.assert_array_equal(powers(signal, starts), alone)


def test_a_tone_leaks_no_more_than_rounding():
    tone = np.sin(2 * np.pi * 100 * np.arange(4096) / 4096).astype(np.float32)
    [power] = BandPowers(np.ones(4096), np.eye(2049))(tone, np.array([0]))
    assert np.delete(power, 100).max() < 1e-13 * power[100]


@pytest.mark.parametrize("start", [-1, len(SIGNAL) - 63])
def test_a_window_outside_the_signal_is_refused(start):
    with pytest.raises(ValueError, match="outside"):
        BandPowers(np.ones(64), np.eye(33))(SIGNAL, np.array([0, start]))


@pytest.mark.parametrize("size", [80, 100])
def test_other_sizes_are_refused(size):
    with pytest.raises(ValueError, match="no transform"):
        BandPowers(np.ones(16), np.eye(size // 2 + 1))
