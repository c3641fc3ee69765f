import numpy as np
import pytest

from earmark.audio.fourier import BandPowers, transform_length
from earmark.audio.spectrogram import Spectrogram, ear_edges, hann

EDGES_HZ = ear_edges(40, 15_500, 96, knee_hz=250)


@pytest.mark.parametrize("seed", range(24))
def test_any_window_hop_channels_and_blocks_give_numpys_frames(seed):
    random = np.random.default_rng(seed)
    window, hop, start = round(10 * 1.3**seed), random.uniform(20, 900), random.uniform(-500, 500)
    sound = random.normal(size=(20_000, random.integers(1, 5))).astype(np.float32)
    length = transform_length(window)
    weights = random.random((5, length // 2 + 1))
    spectrogram = Spectrogram(BandPowers(hann(window), weights), hop, start)
    blocks = np.split(sound, np.sort([0, 1, 1, *random.integers(0, len(sound), 30)]))
    found = np.concatenate(
        [spectrogram.push(np.array(each, order=random.choice([*"CF"]))) for each in blocks]
    )

    starts = [max(round(start + frame * hop), 0) for frame in range(2000)]
    windows = np.array([sound[at : at + window].T for at in starts if at + window <= len(sound)])
    np.testing.assert_allclose(found, abs(np.fft.rfft(windows * hann(window), length)) ** 2 @ weights.T, 1e-4)


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 44_100, 48_000, 96_000])
def test_a_tone_has_its_mean_square_band_and_time_at_any_rate(rate):
    time = np.arange(rate) / rate
    tone = np.sin(2 * np.pi * 2000 * time) * np.exp(-(((time - 0.5) / 0.1) ** 2))
    powers = Spectrogram.of(rate, EDGES_HZ, window_s=0.046, hop_s=0.01).push(tone[:, None])[:, 0]
    frame, band = np.unravel_index(powers.argmax(), powers.shape)
    assert (frame, band) == (50, np.searchsorted(EDGES_HZ, 2000) - 1)
    assert powers[frame].sum() == pytest.approx(0.5, rel=0.03)
    assert not powers[:, EDGES_HZ[:-1] >= rate / 2].any()
