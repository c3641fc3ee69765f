"""Each part of the model, by something that the model cannot do without it."""

import numpy as np
import pytest
import soxr

import earmark
from earmark.models.adaptive.evidence import SURPRISE
from earmark.models.runner import run
from earmark.models.spec import ModelSpec
from earmark.study.validation.probes import RATE, coloured, mixed, note

PINK = coloured(np.random.default_rng(0), 12)
HISS = coloured(np.random.default_rng(1), 0.3, "white")
A, B, C, D = (note(hz, 0.1) for hz in (500, 700, 1000, 1400))
NO_UNIT = 1e6  # in so large a unit, no two sounds differ


def peak(sound, at_s, changes):
    config = {f"adaptive.{key}": value for key, value in changes.items()}
    return float(
        earmark.salience(sound, RATE, config=config)["salience"]
        .sel(time=slice(at_s - 0.05, at_s + 0.25))
        .max()
    )


def row(*sounds, every_s=0.3, early_s=0):
    """Return sounds in a row, and the onset of the last."""
    onsets = 0.5 + every_s * np.arange(len(sounds))
    onsets[-1] -= early_s
    return mixed(0.01 * PINK, *zip(onsets, sounds, strict=True)), onsets[-1]


def in_noise(*placed):
    return mixed(PINK, *placed), placed[-1][0]


def chorus(gain):
    """Return tones of any pitch without a pause, and the onset of the last, which has this gain."""
    pitches = np.random.default_rng(2).uniform(500, 4000, 60)
    return row(*(note(hz, 0.15) for hz in pitches), gain * note(2000, 0.15), every_s=0.15)


JUMBLE = [note(500 * 1.2**step, 0.1) for step in np.random.default_rng(3).integers(12, size=30)]
GAP = np.r_[PINK[: 6 * RATE], 0 * HISS, PINK[: 2 * RATE]], 6
LOUD_NOW_AND_THEN = [(second, 3 * C) for second in range(1, 8)]
# A setting, the value that takes its part out, and two scenes of which the part makes the first score higher.
PARTS = [
    ("deviance.near", 0, row(*[A] * 20, A / 3), row(*[A] * 21)),
    ("memory.context", 0, row(*[A, B] * 12, B), row(*[A, B] * 12, A)),
    ("memory.depth", 0, row(*[A, C, B, D, C, A] * 5, A, C, A), row(*[A, C, B, D, C, A] * 5, A, C, B)),
    ("memory.level_db", NO_UNIT, row(*[A] * 20, A / 3), row(*[A] * 21)),
    ("memory.centre", NO_UNIT, row(*[A] * 20, 1.3 * note(500, 0.04)), row(*[A] * 21)),
    ("memory.interval", NO_UNIT, row(*[note(500, 0.05)] * 21, early_s=0.17), row(*[note(500, 0.05)] * 21)),
    ("memory.spectrum", NO_UNIT, row(*[C] * 20, note(1040, 0.1)), row(*[C] * 21)),
    ("memory.shape", NO_UNIT, row(*[C] * 20, note(3000, 0.1)), row(*[C] * 20, note(1250, 0.1))),
    ("habituation.strength", 0, in_noise((2, A), (11, C)), in_noise((2, C), (11, C))),
    ("deviance.far", 0, row(*[C] * 20, note(3000, 0.1)), row(*[C] * 20, note(1250, 0.1))),
    ("deviance.irregular", 0, row(*JUMBLE, D, D, D, A), row(*JUMBLE, A, A, A, A)),
    ("novelty.heard", 0, in_noise((6, note(1000, 0.3) / 4)), (PINK, 6)),
    ("novelty.contrast", 0, in_noise((6, 9 * note(1000, 0.3))), in_noise((6, note(1000, 0.3)))),
    ("novelty.level", 0, in_noise((6, 30 * PINK[: len(HISS)])), in_noise((6, 5 * PINK[: len(HISS)]))),
    ("novelty.busy_level", 0, chorus(3), chorus(1)),
    ("gap", 0, GAP, (PINK, 6)),
    ("presence", 0, in_noise(*LOUD_NOW_AND_THEN), (PINK, 7)),
    ("build_up_s", 0, in_noise((10, 3 * C)), in_noise((1, 3 * C))),
    ("rise.level", 0, in_noise((6, 3 * PINK[: len(HISS)])), (PINK, 6)),
    ("opening.most_db", 1000, in_noise(*[(at, 30 * C) for at in (2.3, 1.5, 0.7)]), (PINK, 0.7)),
]


@pytest.mark.parametrize(("key", "off", "higher", "lower"), PARTS, ids=[each[0] for each in PARTS])
def test_a_part_tells_two_scenes_apart_better_than_the_rest_does(key, off, higher, lower):
    whole, without = (peak(*higher, changes) - peak(*lower, changes) for changes in ({}, {key: off}))
    assert whole > max(without, 0) + 0.1


def test_the_surprise_at_like_sounds_follows_the_manuals_equations():
    spec, count = ModelSpec.of("adaptive", None), 12
    own, forgetting = spec.settings.memory, np.exp(-0.3 / spec.settings.habituation.memory_s)
    sound = mixed(0 * PINK, *((0.5 + 0.3 * index, C) for index in range(count)))
    found = run(spec.build, sound, RATE).evidence[53 + 30 * np.arange(count), SURPRISE]
    expected = []
    for t in range(count):
        i = np.arange(t)
        context = (1 - own.depth**i) / (1 - own.depth)  # every K is 1
        weights = forgetting ** (t - i) * (1 + own.context * context**2) / (1 + (t - i - 1) / own.sounds) ** 2
        expected.append(-np.log((own.unheard + weights.sum()) / (1 + weights.sum())))
    np.testing.assert_allclose(found, expected, atol=0.005)


def test_the_response_grows_with_level():
    peaks = [peak(*in_noise((6, 10 ** (level / 20) * note(1000, 0.3))), {}) for level in range(-18, 61, 6)]
    assert (np.diff(peaks) > 2).all()


@pytest.mark.parametrize("rate", [16_000, 22_050, 48_000, 96_000])
def test_the_same_sound_at_another_rate_gives_nearly_the_same_curve(rate):
    narrow = soxr.resample(mixed(PINK, (3, A), (5, HISS), (8, 4 * D)), RATE, 12_000)
    ours, theirs = (
        earmark.salience(soxr.resample(narrow, 12_000, each), each)["salience"] for each in (RATE, rate)
    )
    assert np.corrcoef(ours, theirs)[0, 1] > 0.99
    assert float(theirs.max()) == pytest.approx(float(ours.max()), rel=0.03)
