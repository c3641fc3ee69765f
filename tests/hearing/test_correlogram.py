import numpy as np
import pytest

from earmark.hearing.correlogram import (
    Framing,
    correlogram,
    fundamental_period,
    harmonicity,
    periodicity,
    write_firing_rates,
)

FRAMING = Framing(hop=8, window=200, lags=160)


def random_rates(framing, ears=1, frames=60):
    shape = ears, 5, framing.history + frames * framing.hop
    return np.sqrt(np.random.default_rng(0).normal(size=shape).clip(0)).astype(np.float32)


def definition(rates, framing):
    """A(i, τ) = Σ r(i, t - k) r(i, t - k - τ), at the last sample t of each frame."""
    ends = np.arange(framing.history + framing.hop - 1, rates.shape[-1], framing.hop)
    now = ends[:, None] - np.arange(framing.window)
    past = now[:, :, None] - np.arange(framing.lags)
    return np.einsum("ectk,ectkl->tcl", rates[..., now].astype(float), rates[..., past])


def test_firing_rate_is_the_root_of_the_positive_half():
    bands = np.random.default_rng(0).normal(size=(75, 6)).astype(np.float32)
    rates = np.full((6, 80), -1, np.float32)
    write_firing_rates(bands, rates, 5)
    assert (rates[:, :5] == -1).all()
    np.testing.assert_allclose(rates[:, 5:], np.sqrt(bands.clip(0)).T, rtol=1e-6)


@pytest.mark.parametrize(("framing", "ears"), [(FRAMING, 1), (FRAMING, 2), (Framing(3, 12, 21), 1)])
def test_correlogram_and_its_reductions_match_the_definition(framing, ears):
    rates = random_rates(framing, ears)
    expected = definition(rates, framing)
    np.testing.assert_allclose(correlogram(rates, framing), expected, rtol=1e-5, atol=1e-5)
    energy, similarity, summary = periodicity(rates, framing)
    np.testing.assert_allclose(energy, expected[..., 0] / framing.window, rtol=1e-5, atol=1e-6)
    np.testing.assert_allclose(summary, expected.sum(axis=1), rtol=1e-5)
    neighbours = np.array([np.corrcoef(frame).diagonal(1) for frame in expected])
    np.testing.assert_allclose(similarity, neighbours[:, [0, 1, 2, 3, 3]], atol=1e-3)


def test_rounding_after_a_loud_sound_is_far_below_it():
    rates = random_rates(FRAMING, frames=80)
    rates[..., :400] *= 1e4
    expected = definition(rates, FRAMING)
    np.testing.assert_allclose(correlogram(rates, FRAMING), expected, atol=1e-5 * expected.max())


def test_period_is_the_first_tall_peak_and_silence_has_none():
    lags = np.arange(160)
    growing = (2 + np.cos(2 * np.pi * lags / 51.6)) * (1 + lags / 1e4)
    period = fundamental_period(np.array([growing, np.zeros(160)], np.float32), 16, 0.8)
    assert period[0] == pytest.approx(51.6, abs=0.05)
    assert np.isnan(period[1])


def test_harmonicity_interpolates_the_correlogram():
    rates = random_rates(FRAMING, ears=2, frames=3)
    wanted = np.ones((3, 5), bool)
    wanted[:, 0] = False
    ratio = harmonicity(rates, FRAMING, np.array([40.3, 158.0, np.nan]), wanted)
    whole = definition(rates, FRAMING)
    parabolas = np.polyfit([39, 40, 41], whole[0, 1:, 39:42].T, 2)
    np.testing.assert_allclose(ratio[0, 1:], np.polyval(parabolas, 40.3) / whole[0, 1:, 0], rtol=1e-4)
    np.testing.assert_allclose(ratio[1, 1:], whole[1, 1:, 158] / whole[1, 1:, 0], rtol=1e-4)
    assert not ratio[2].any() and not ratio[:, 0].any()
