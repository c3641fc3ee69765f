import math

import numpy as np
import pytest

from earmark import salience
from earmark.audio.band import Band, Passband, Transposer
from earmark.errors import EarmarkError


@pytest.mark.parametrize(
    ("band", "rate", "speed"),
    [
        ((1000, 8000), 44_100, 1),
        ((0, 8000), 44_100, 1),
        ((100, 500), 44_100, 1),
        ((2000, 100_000), 22_050, 1),
        ((15_000, 24_000), 48_000, 1 / 2),
        ((15_000, 120_000), 384_000, 1 / 8),
        ((15_000, math.inf), 500_000, 1 / 16),
        ((10, 100), 250, 16),
        ((15, 30), 96_000, 16),
        ((0, math.inf), 2000, 8),
        ((1, 5), 250, 64),
    ],
)
def test_the_speed_brings_the_top_within_hearing(band, rate, speed):
    heard = Band(*band).at(rate, 15_500)
    assert heard == (band[0], min(band[1], rate / 2), speed)
    assert 300 < heard.high_hz * heard.speed <= 16_000


@pytest.mark.parametrize(
    "edges", [(-1, 100), (200, 100), (100, 100), (math.nan, 100), (0, math.nan), (0, 1e-9)]
)
def test_impossible_bands(edges):
    with pytest.raises(EarmarkError, match="LOW HIGH"):
        Band(*edges)


def test_a_band_that_the_recording_does_not_hold():
    with pytest.raises(EarmarkError, match="ends at 22050 Hz"):
        Band(30_000, 60_000).at(44_100, 15_500)
    with pytest.raises(EarmarkError, match="from 250 to"):
        salience(np.zeros(2000), 200)


def test_a_tone_within_the_band_is_transposed_and_those_outside_it_vanish():
    rate, time = 256_000, np.arange(64_000) / 256_000
    tones = [np.sin(2 * np.pi * hz * time) for hz in (40_000, 8_000, 110_000)]
    sound = np.column_stack([tones[0], tones[1] + tones[2]]).astype(np.float32)
    transposer = Transposer(Passband(20_000, 80_000, 1 / 8), rate, 2, 32_000)
    parts = [transposer.push(block) for block in np.array_split(sound, 7)]
    heard = np.concatenate([*parts, transposer.push(sound[:0], last=True)])
    assert len(heard) == 2 * 32_000
    middle = heard[16_000:48_000]
    assert np.abs(np.fft.rfft(middle[:, 0])).argmax() == 5000
    assert middle[:, 0].std() == pytest.approx(0.5**0.5, rel=0.12)
    assert middle[:, 1].std() < 1e-5
