import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from earmark import load_config
from earmark.hearing.cochlea import RATE, Cochlea
from earmark.hearing.envelope import Envelope
from earmark.hearing.features import FeatureExtractor, feature_of_channels
from earmark.hearing.pitch import Pitch
from earmark.hearing.timbre import bandwidth
from earmark.hearing.windows import Windows
from earmark.study.experiments.synthesis import synthesise

SETTINGS = load_config().paper.features
TIME = np.arange(RATE) / RATE


def harmonics(f0, numbers):
    return sum(np.sin(2 * np.pi * f0 * number * TIME) for number in numbers).astype(np.float32)


def pitch_of(sound):
    return Pitch(SETTINGS.pitch, SETTINGS.cochlea).push(Cochlea(SETTINGS.cochlea).push(sound))[100:]


def test_there_are_167_features_every_200_ms():
    assert FeatureExtractor(SETTINGS).push(harmonics(200, [1, 2])).shape == (5, 167)
    assert np.bincount(feature_of_channels(SETTINGS)).tolist() == [1, 1, 64, 64, 13, 24]


def test_the_envelope_is_scipys_hilbert_envelope_filtered():
    sound = harmonics(300, [1, 3, 7]) * (1 + 0.8 * np.sin(2 * np.pi * 9 * TIME)).astype(np.float32)
    expected = signal.sosfilt(signal.butter(6, 60, fs=RATE, output="sos"), np.abs(signal.hilbert(sound)))
    np.testing.assert_allclose(
        Envelope(SETTINGS.envelope).push(sound)[108:], expected[8::16][100:-8], atol=0.03
    )


@pytest.mark.parametrize("f0", [120, 200, 349, 600])
@pytest.mark.parametrize("numbers", [range(1, 9), range(2, 9), range(3, 9)])
def test_pitch_is_the_fundamental_even_if_it_is_missing(f0, numbers):
    low, high = SETTINGS.pitch.range_hz
    assert low * (high / low) ** np.median(pitch_of(harmonics(f0, numbers))) == pytest.approx(f0, rel=0.03)


def test_the_range_of_pitch_holds_the_birds():
    tokens = synthesise(load_config({"stimuli.nature.repetitions": 1}).stimuli, "nature").tokens
    low, high = SETTINGS.pitch.range_hz
    found_hz = []
    for shift in ("+0", "+3"):
        calls = [call for name, call in tokens.items() if name.endswith(shift)]
        pitch = np.concatenate([pitch_of(soxr.resample(call, 44_100, RATE)) for call in calls])
        found_hz.append(low * (high / low) ** np.median(pitch[pitch > 0]))
    assert found_hz[0] == pytest.approx(4900, rel=0.1)
    assert found_hz[1] > 5800  # and too high: the cochlea's last channels attract it


def test_a_bins_pitch_is_the_mean_of_its_estimates_and_holds_if_they_are_few():
    frames = np.zeros((5, 200), np.float32)
    frames[1, :60], frames[1, 60:120], frames[2, :10], frames[4] = 0.2, 0.4, 0.9, 0.7
    pitch = Pitch(SETTINGS.pitch, SETTINGS.cochlea)
    found = np.concatenate([pitch.binned(part) for part in np.split(frames, [2, 2, 3])])
    np.testing.assert_allclose(found, [0, 0.3, 0.3, 0.3, 0.7], rtol=1e-5)


def test_a_poor_match_is_not_retained():
    noise = np.random.default_rng(0).standard_normal(RATE).astype(np.float32)
    assert (pitch_of(noise) > 0).mean() < 0.05
    assert (pitch_of(harmonics(250, range(1, 9))) > 0).mean() > 0.9


@pytest.mark.parametrize(("cycles_per_octave", "scale"), [(1, 4), (2, 6), (8, 10)])
def test_a_spectral_ripple_excites_its_own_scale(cycles_per_octave, scale):
    ripple = np.sin(2 * np.pi * cycles_per_octave * np.arange(128) / 24)[None].astype(np.float32)
    assert bandwidth(ripple, SETTINGS.bandwidth, SETTINGS.cochlea).argmax() == scale


@pytest.mark.parametrize("channels", [100, 128, 143])
def test_bandwidth_is_the_rms_of_each_slice_after_a_one_sided_gabor_filter(channels):
    settings, cochlea = SETTINGS.bandwidth, SETTINGS.cochlea.model_copy(update={"channels": channels})
    slices = np.random.default_rng(0).standard_normal((3, channels), np.float32)
    densities = np.fft.fftfreq(4096, 1 / 24)
    scales = np.geomspace(*settings.cycles_per_octave, settings.scales)[:, None, None]
    gains = np.exp(-0.5 * ((densities / scales - 1) / settings.relative_width) ** 2) * (densities >= 0)
    filtered = np.fft.ifft(np.fft.fft(slices, 4096) * gains)
    expected = np.sqrt(2 * (abs(filtered) ** 2).sum(axis=2) / channels).T
    np.testing.assert_allclose(bandwidth(slices, settings, cochlea), expected, rtol=0.05)


@pytest.mark.parametrize("hz", [10, 40])
def test_amplitude_modulation_excites_its_own_rate(hz):
    sound = harmonics(3000, [1]) * (1 + np.sin(2 * np.pi * hz * TIME)).astype(np.float32)
    assert 5 * (1 + FeatureExtractor(SETTINGS).push(sound)[-1, -24:].argmax()) == hz


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 9), st.integers(1, 9), st.integers(1, 12), st.lists(st.integers(0, 40), max_size=6))
def test_windows_do_not_depend_on_the_blocks(length, hop, first_end, cuts):
    values, windows = np.arange(1, 41), Windows(length, hop, first_end)
    found = np.concatenate([windows.push(block) for block in np.split(values, sorted(cuts))])
    expected = [
        [max(value, 0) for value in range(end - length + 1, end + 1)] for end in range(first_end, 41, hop)
    ]
    assert found.tolist() == expected
