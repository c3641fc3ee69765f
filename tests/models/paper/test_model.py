import numpy as np
import pytest
from sounds import RATE, assert_on_beeps, scene

import earmark
from earmark.models.paper.deviance import SpikeTrains
from earmark.models.spec import ModelSpec
from earmark.models.weights import Weights
from earmark.study.experiments.synthesis import synthesise
from earmark.study.stages.features import trial_features
from earmark.study.stages.scores import score_trials
from earmark.study.stages.spikes import trial_spikes
from earmark.study.stages.weight_fit import WeightFit, fitted_arrays

CONFIG = earmark.load_config({"stimuli.speech": {"repetitions": 1, "controls": 4}})


def curve(samples, model="paper", rate=RATE):
    return earmark.salience(samples, rate, model=model)["salience"].to_numpy()


@pytest.fixture(scope="module")
def stimuli():
    return synthesise(CONFIG.stimuli, "speech")


def spikes_of(stimuli, spec):
    [features] = trial_features(stimuli, [spec.settings.features])
    return trial_spikes([features], SpikeTrains(spec.code.deviance, spec.settings))


@pytest.mark.parametrize("model", ["paper", "loudness"])
@pytest.mark.parametrize("gain", [1e-4, 0.03, 300])
def test_the_gain_does_not_matter(model, gain):
    np.testing.assert_allclose(curve(gain * scene(), model), curve(scene(), model), atol=2e-3)


def test_leading_silence_moves_the_curve_and_nothing_else():
    plain, late = curve(scene(), "paper"), curve(np.pad(scene(), (round(3.37 * RATE), 0)), "paper")
    assert not late[:337].any()
    assert late.argmax() == plain.argmax() + 337
    np.testing.assert_allclose(late[337:], plain, atol=0.05 * plain.max())


@pytest.mark.parametrize("model", ["paper", "loudness"])
def test_a_channel_that_starts_late_is_heard_in_step(model):
    late = np.where(np.arange(len(scene())) < 1.5 * RATE, 0, scene((6.0,), seed=1))
    found = earmark.events(earmark.salience(np.c_[scene((3.0,)), late], RATE, model))
    assert_on_beeps(found["peak_s"][found["peak_s"] > 2.5])


def test_loudness_is_the_rise_in_decibels():
    time = np.arange(21 * RATE) / RATE
    found = curve(np.sin(2 * np.pi * 500 * time) * np.where(abs(time - 20) < 0.1, 2, 1), "loudness")
    assert found.max() == pytest.approx(6, abs=0.3)
    assert found.argmax() == pytest.approx(2000, abs=1)


@pytest.mark.parametrize("model", ["paper", "drex", "nearest"])
def test_the_study_scores_trials_as_the_library_does(stimuli, model):
    spec = ModelSpec.of(model, CONFIG)
    calibration = WeightFit(spikes_of(stimuli, spec), spec.settings.interaction)
    fits = calibration.fits(2)
    staged = calibration.scores(fits, "speech").query("weights == 'pooled' and fit == 'all'")
    whole = score_trials(stimuli, spec, {("pooled", "all"): Weights(model, fitted_arrays(fits, "pooled"))})
    assert whole["score"].nunique() > 30
    np.testing.assert_allclose(staged[["score", "peak_s"]], whole[["score", "peak_s"]], atol=1e-4)


def test_a_folds_weights_never_see_its_trials(stimuli):
    spikes = spikes_of(stimuli, ModelSpec.of("paper", CONFIG))
    spoiled = spikes.copy(deep=True)
    spoiled["spikes"][1::2] *= 3  # every second test trial, and every second control
    before, after = (
        WeightFit(each, CONFIG.paper.interaction).fits(2).groupby("fit")["value"]
        for each in (spikes, spoiled)
    )
    assert before.get_group("without_fold_1").equals(after.get_group("without_fold_1"))
    assert not before.get_group("without_fold_2").equals(after.get_group("without_fold_2"))
