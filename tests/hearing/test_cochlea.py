import numpy as np
import pytest
from scipy import signal

import earmark
from earmark.hearing.cochlea import RATE, Cochlea, centre_frequencies, filter_sections

SETTINGS = earmark.load_config().paper.features.cochlea
NOISE = np.random.default_rng(0).standard_normal(4000).astype(np.float32)


def tone(hz, rate=RATE):
    return np.sin(2 * np.pi * hz * np.arange(rate // 2) / rate)


def quality(frequencies, response, down_db):
    level = 20 * np.log10(np.abs(response) / np.abs(response).max())
    return frequencies[level.argmax()] / np.ptp(frequencies[level > -down_db])


@pytest.mark.parametrize("channel", [5, 40, 80])
def test_the_tuning_is_chis(channel):
    frequencies = centre_frequencies(SETTINGS)[channel] * 2 ** np.linspace(-1.5, 1, 5000)
    own, upper = (
        signal.sosfreqz(each, frequencies, fs=RATE)[1]
        for each in filter_sections(SETTINGS)[channel : channel + 2]
    )
    peak_hz = frequencies[np.abs(own).argmax()]
    skirts_db = np.interp([peak_hz / 2, peak_hz * 2**0.25], frequencies, 20 * np.log10(np.abs(own)))
    assert [quality(frequencies, own, down) for down in (3, 10)] == pytest.approx([8.1, 2.9], rel=0.1)
    assert [quality(frequencies, own - upper, down) for down in (3, 10)] == pytest.approx([21, 8.2], rel=0.1)
    assert skirts_db == pytest.approx([-16, -21], abs=1.5)


@pytest.mark.parametrize("saturation", [None, 1.0])
def test_the_kernel_is_the_plain_chain_of_stages(saturation):
    slope = np.diff(NOISE, prepend=0)
    hair = np.array([signal.sosfilt(each, slope) for each in filter_sections(SETTINGS)])
    if saturation:
        running_rms = np.sqrt(np.cumsum(slope**2) / np.arange(1, len(slope) + 1))[15::16].repeat(16)
        hair = 2 * running_rms * (1 / (1 + np.exp(-2 * hair / running_rms)) - 0.5)
    membrane = signal.lfilter([1], [1, -np.exp(-1 / 8)], hair)
    leak = np.exp(-1 / 128)
    expected = signal.lfilter([1 - leak], [1, -leak], np.maximum(membrane[:-1] - membrane[1:], 0))[
        :, 15::16
    ].T
    heard = Cochlea(SETTINGS.model_copy(update={"saturation": saturation})).push(NOISE)
    np.testing.assert_allclose(heard, expected, atol=(0.05 if saturation else 1e-3) * expected.max())


@pytest.mark.parametrize(("hz", "rate"), [(220, 8000), (1000, 16_000), (3000, 44_100), (6500, 96_000)])
def test_a_tone_peaks_at_its_frequency(hz, rate):
    picture = earmark.cochleagram(tone(hz, rate), rate)
    assert picture.shape == (500, 128)
    assert float(picture.mean("time").idxmax("frequency")) == pytest.approx(hz, rel=0.03)


def test_channels_in_opposite_phase_do_not_cancel():
    mono = earmark.cochleagram(tone(500), RATE).mean("time")
    stereo = earmark.cochleagram(np.c_[tone(500), -tone(500)], RATE).mean("time")
    np.testing.assert_allclose(stereo, mono, atol=0.01 * float(mono.max()))


def test_silence_decays_to_exact_zeros():
    assert not Cochlea(SETTINGS).push(np.pad(NOISE, (0, 2 * RATE)))[-1].any()
