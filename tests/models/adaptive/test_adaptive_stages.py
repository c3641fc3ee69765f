from copy import deepcopy

import numpy as np
import pytest
from scipy.stats import wasserstein_distance

import earmark
from earmark.models.adaptive import background as rows
from earmark.models.adaptive.change import _moved
from earmark.models.adaptive.habituation import Habituation
from earmark.models.adaptive.network import product
from earmark.models.adaptive.opening import lead_in
from earmark.models.adaptive.spectra import EDGES_HZ, RATE, Analyser
from earmark.models.adaptive.views import COLUMNS, INSTANT, TONE
from earmark.study.validation.probes import coloured, note

SETTINGS = earmark.load_config().adaptive.background


def test_white_noise_gives_each_band_its_share_of_the_power():
    spectra = Analyser().push(np.random.default_rng(0).standard_normal(40 * RATE, np.float32))
    for powers, edges in ((spectra.sharp, EDGES_HZ), (spectra.quick.mean(axis=1), EDGES_HZ[::2])):
        centres = (edges[:-1] + edges[1:]) / 2
        expected = np.diff(edges) / (RATE / 2) / (1 + (200 / centres) ** 2)
        np.testing.assert_allclose(powers.mean(axis=0), expected, rtol=0.15)


@pytest.mark.parametrize("hz", [55, 440, 14_000])
def test_a_tone_falls_in_its_band(hz):
    band = Analyser().push(note(hz, 1)).sharp.mean(axis=0).argmax()
    assert EDGES_HZ[band] <= hz <= EDGES_HZ[band + 1]


@pytest.mark.parametrize(
    ("step", "stretches"), [(203, range(23, 3, -1)), (3, range(7, 3, -1)), (25, [1, 0, 7])]
)
def test_the_statistics_are_those_of_the_lagged_past_or_of_what_follows_the_opening(step, stretches):
    spectra = Analyser().push(coloured(np.random.default_rng(0), 9))
    pieces = []
    known = rows.Background(SETTINGS, lead_in(spectra)).push(
        spectra, lambda piece: pieces.append(deepcopy(piece[1:]))
    )
    comparisons, loudness = map(np.concatenate, zip(*pieces, strict=True))
    levels = 10 * np.log10(spectra.quick.reshape(-1, 4, 32, 3).sum(axis=3).mean(axis=1))
    past = np.array([levels[8 * each :][:8] for each in stretches])
    weights = np.repeat(1 - np.arange(len(past)) / 28, 8)
    mean = np.average(np.vstack(past), axis=0, weights=weights)
    expected = {
        rows.NOW: levels[step],
        rows.MEAN: mean,
        rows.SPREAD: np.sqrt(1 + np.average((np.vstack(past) - mean) ** 2, axis=0, weights=weights)),
        rows.PEAK: past.max(axis=(0, 1)),
        rows.THIRD_PEAK: np.maximum(np.sort(past.max(axis=1), axis=0)[-3], mean),
        rows.TROUGH: past.min(axis=(0, 1)),
        rows.JUST_BEFORE: levels[step - 2],
    }
    assert known[step] == len(past)
    tones = comparisons[step, : rows.NOW + 1, COLUMNS[TONE]]
    for row in set(range(rows.NOW + 1)) - {rows.SPREAD}:
        np.testing.assert_allclose(loudness[step, row], 10 ** (tones[row] / 40), rtol=1e-5)
    for row, values in expected.items():
        np.testing.assert_allclose(comparisons[step, row, COLUMNS[INSTANT]], values, atol=1e-3)


def test_each_earlier_hearing_counts_once_and_fades_with_time():
    patterns, noticed = np.zeros((1000, 4), np.float32), np.zeros(1000, bool)
    for first, band in ((0, 0), (250, 0), (500, 1), (750, 0)):
        patterns[first : first + 5, band] = noticed[first : first + 5] = 1
    hearings = Habituation(memory_s=20, width=4).push(patterns, noticed)
    expected = [0, np.exp(-10 / 20), 0, np.exp(-30 / 20) + np.exp(-20 / 20)]
    np.testing.assert_allclose(hearings[[4, 250, 500, 750]], expected, rtol=1e-4)


def test_the_distance_moved_is_the_earth_movers():
    now, before = np.random.default_rng(0).lognormal(0, 2, (2, 192)).astype(np.float32)
    new = min(np.maximum(now - before, 0).sum(), before.sum()) / max(now.sum(), before.sum())
    expected = wasserstein_distance(range(192), range(192), now, before) * np.sqrt(new)
    assert _moved(now**0.25, before**0.25) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("inner", [1, 4, 7, 30])
def test_the_product_is_numpys(inner):
    left, right = (np.random.default_rng(0).random(shape, np.float32) for shape in ((5, inner), (inner, 9)))
    np.testing.assert_allclose(product(left, right), left @ right, rtol=1e-5)
