"""The classic paradigms."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import earmark
from earmark.study.experiments.bank import Bank
from earmark.study.validation.probes import RATE, coloured, mixed, note

THRESHOLD = earmark.load_config().adaptive.threshold
PINK = coloured(np.random.default_rng(3), 11)


def peaks(sounds, every_s, noise=0.03, window_s=0.3):
    """Return the highest salience after each of a row of sounds, over pink noise."""
    onsets = 0.5 + every_s * np.arange(len(sounds))
    bed = noise * np.resize(PINK, round((onsets[-1] + min(every_s, 3)) * RATE))
    curve = earmark.salience(mixed(bed, *zip(onsets, sounds, strict=True)), RATE)["salience"].to_numpy()
    frames = round(100 * min(every_s, window_s)) - 1
    return np.array([curve[round(100 * onset) - 1 :][:frames].max() for onset in onsets])


def deviants(count, share, seed=0):
    """Return which of `count` sounds are deviants: none of the first eight, and never two in a row."""
    number = round(share * count)
    places = 8 + np.sort(np.random.default_rng(seed).choice(count - 8 - number, number, replace=False))
    return np.isin(np.arange(count), places + np.arange(number))


def oddball(standard, deviant, every_s, odd, **options):
    values = peaks([deviant if each else standard for each in odd], every_s, **options)
    return values[odd], values[~odd]


@pytest.mark.parametrize(
    ("every_s", "hz", "lasts_s", "noise"),
    [(0.3, 440, 0.05, 0), (0.4, 1000, 0.18, 0.003), (0.5, 1000, 0.1, 0.01), (2, 2500, 0.15, 0.5)],
)
def test_rare_tones_are_events_and_common_ones_are_not(every_s, hz, lasts_s, noise):
    rare, common = oddball(
        note(hz, lasts_s), note(1.2 * hz, lasts_s), every_s, deviants(75, 0.12), noise=noise
    )
    assert np.mean(rare > THRESHOLD) >= 0.8
    assert np.mean(common > THRESHOLD) <= 0.05
    assert common.min() > 0.1 * THRESHOLD


def test_the_response_grows_smoothly_as_deviants_get_rarer():
    pair = note(800, 0.06), note(960, 0.06)
    medians = [np.median(oddball(*pair, 0.3, deviants(150, share))[0]) for share in (0.3, 0.2, 0.1, 0.04)]
    assert (np.diff(np.log(medians)) > 0.1).all()
    assert (np.diff(np.log(medians)) < 0.9).all()


def test_the_response_grows_smoothly_as_deviants_get_larger():
    odd = deviants(60, 0.1)
    ratios = (1.02, 1.05, 1.1, 1.25, 2)
    medians = [np.median(oddball(note(800, 0.06), note(800 * each, 0.06), 0.3, odd)[0]) for each in ratios]
    steps = np.diff(medians) / np.ptp(medians)
    assert 0.05 < steps.min() <= steps.max() < 0.5


@pytest.mark.parametrize(
    ("standard", "deviant"),
    [
        (note(600, 0.1, 3), note(600, 0.05, 3)),
        (note(1500, 0.25), note(1500, 0.1)),
        (note(900, 0.07), note(900, 0.07) / 2.5),
    ],
)
def test_shorter_and_softer_tones_stand_clear(standard, deviant):
    odd = deviants(70, 0.1)
    assert roc_auc_score(odd, peaks([deviant if each else standard for each in odd], 0.45)) >= 0.9


def test_a_repeat_in_an_alternation_stands_clear():
    odd, pair = deviants(80, 0.1), (note(500, 0.08), note(700, 0.08))
    assert roc_auc_score(odd, peaks([pair[each] for each in np.cumsum(~odd) % 2], 0.4)) >= 0.9


def test_an_omission_is_noticed_at_a_fast_rate_only():
    tone, odd = note(1200, 0.05), deviants(120, 0.025, seed=1)
    assert np.median(oddball(tone, 0 * tone, 0.125, odd)[0]) > THRESHOLD
    assert oddball(tone, 0 * tone, 0.6, odd[:60])[0].max() < 0.2 * THRESHOLD


def test_tone_pips_that_turn_random_are_an_event():
    rng, pool = np.random.default_rng(0), np.geomspace(222, 2000, 20)
    pitches = np.r_[np.tile(rng.permutation(pool)[:10], 8), rng.choice(pool, 30)]
    found = earmark.events(earmark.salience(np.concatenate([note(hz, 0.05) for hz in pitches]), RATE))
    assert 3.9 < found["start_s"].min() < 4.3


@pytest.mark.parametrize("every_s", [10, 60])
def test_a_recurring_call_fades_and_a_new_one_does_not(every_s):
    thrush, wren = (Bank(None).recordings("birds", name, RATE)[1].samples for name in ("thrush", "wren"))
    calls = [each / each.std() for each in (*[thrush] * 5, wren)]
    # The first place is left empty, since it lies in the opening.
    values = peaks([0 * thrush, *calls], every_s, noise=2, window_s=2)[1:]
    [alone] = peaks([0 * wren, calls[-1]], 10, noise=2, window_s=2)[1:]
    assert values[0] > values[1] > values[4]
    assert values[4] < 0.7 * values[0]
    assert values[5] > 0.85 * alone
