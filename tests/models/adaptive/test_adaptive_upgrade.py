"""`fitted_version_1.json` is what version 0.1.0's `earmark fit` wrote for the high beeps of scenes 0 to 3."""

import json
from pathlib import Path

import numpy as np
import pytest

import earmark
from earmark.models.weights import Weights
from earmark.study.validation.probes import RATE, coloured, mixed, note

FITTED = Path(__file__).with_name("fitted_version_1.json")
HIGH_S, LOW_S = 2 + 8 * np.arange(6), 6 + 8 * np.arange(6)


def scene(seed):
    high, low = note(4000 + 200 * seed, 0.3) / 2, note(400 + 20 * seed, 0.3)
    beeps = [*((onset, high) for onset in HIGH_S), *((onset, low) for onset in LOW_S)]
    return mixed(coloured(np.random.default_rng(seed), 48), *beeps) / 20


def test_the_preferences_are_kept_and_repeats_do_not_fade_under_the_threshold():
    assert Weights.load(FITTED).format_version == 1
    unfitted, fitted = (
        earmark.events(earmark.salience(scene(4), RATE, weights=each)) for each in (None, FITTED)
    )
    assert np.isclose(unfitted["start_s"], LOW_S[0], atol=0.03).any()
    np.testing.assert_allclose(fitted["start_s"], HIGH_S + 0.02, atol=0.03)


def test_a_low_threshold_does_not_start_to_list_familiar_sounds(tmp_path):
    """Version 0.1.0 scored these beeps under 1 from the third on."""
    low = tmp_path / "low.json"
    low.write_text(json.dumps(json.loads(FITTED.read_text()) | {"threshold": 1, "arrays": {}}))
    sound = mixed(
        coloured(np.random.default_rng(0), 12), *((3 + count / 2, note(1500, 0.1)) for count in range(18))
    )
    assert earmark.events(earmark.salience(sound, RATE, weights=low))["start_s"].max() < 4
    assert earmark.events(earmark.salience(sound, RATE), threshold=1)["start_s"].max() > 6


def test_the_second_releases_preferences_are_kept():
    """Version 0.2.0 fitted these weights to the same labels, and found just the high beeps in this scene."""
    weights = FITTED.with_name("fitted_version_2.json")
    assert Weights.load(weights).format_version == 2
    found = earmark.events(earmark.salience(scene(4), RATE, weights=weights))
    np.testing.assert_allclose(found["peak_s"], HIGH_S + 0.15, atol=0.15)


def test_arrays_of_another_model_are_refused(tmp_path):
    wrong = tmp_path / "wrong.json"
    wrong.write_text(json.dumps(json.loads(FITTED.read_text()) | {"arrays": {"taste": [1, 1]}}))
    with pytest.raises(earmark.EarmarkError, match="do not fit"):
        earmark.salience(scene(0), RATE, weights=wrong)
