import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from sounds import RATE, save, scene

import earmark
from earmark._support.stores import save_store
from earmark.models.paper.deviance import SpikeTrains
from earmark.models.runner import run
from earmark.models.spec import ModelSpec
from earmark.study.stages.features import trial_features
from earmark.study.stages.spikes import trial_spikes

SOUND = scene((3.0,), 4.0).astype(np.float32)  # a beep of 2 kHz


def test_features_say_when_and_at_what_frequency():
    found = earmark.features(np.pad(SOUND, (RATE, 0)), RATE)
    assert found.sizes == {"time": 25, "channel": 167}
    np.testing.assert_allclose(found["time"], 0.1 + 0.2 * np.arange(25))
    assert not found.sel(time=slice(0, 1)).any()
    assert found.sel(channel="envelope").idxmax() == pytest.approx(4.1)
    high = found.sel(feature="spectrum_high", time=4.1)
    assert high["frequency"][high.argmax("channel")] == pytest.approx(2000, rel=0.03)
    assert found["rate"].dropna("channel").to_numpy().tolist() == list(range(5, 125, 5))
    np.testing.assert_allclose(found["scale"].dropna("channel"), 2 ** np.arange(-2, 4.1, 0.5))


@pytest.mark.parametrize("model", ["paper", "drex"])
def test_spikes_are_those_that_the_model_hears(model):
    late = np.pad(SOUND, (RATE // 2, 0))
    found = earmark.spikes(late, RATE, model)
    np.testing.assert_allclose(
        found, run(ModelSpec.of(model, None).build, late, RATE).evidence[:, :6], atol=1e-3
    )
    assert 3.45 < found.sel(feature="spectrum_high").idxmax() < 3.8


def test_a_spike_of_the_spectrum_has_its_frequency():
    found = earmark.spikes(SOUND, RATE)
    high = found.sel(feature="spectrum_high")
    assert high["frequency"][high.argmax("time")] == pytest.approx(2000, rel=0.03)
    assert (found["frequency"].notnull() == (found > 0) & found["feature"].str.startswith("spectrum")).all()


@pytest.mark.parametrize(("stage", "pooled"), [(earmark.features, np.mean), (earmark.spikes, np.max)])
def test_a_files_channels_are_heard_apart_so_that_they_cannot_cancel(stage, pooled, tmp_path):
    path = save(tmp_path / "a.wav", np.c_[SOUND, -SOUND], subtype="FLOAT")
    np.testing.assert_allclose(
        stage(path), pooled([stage(SOUND, RATE), stage(-SOUND, RATE)], axis=0), atol=1e-3
    )


@pytest.mark.parametrize("stage", [earmark.features, earmark.spikes])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((SOUND,), "sample rate"),
        (("a.wav", RATE), "its own sample rate"),
        (("missing.wav",), "missing.wav"),
        ((SOUND[:100], RATE), "too short"),
        ((SOUND[:0], RATE), "too short"),
        ((SOUND * np.nan, RATE), "NaN"),
    ],
)
def test_bad_input_is_explained(stage, arguments, message):
    with pytest.raises(earmark.EarmarkError, match=message):
        stage(*arguments)


def test_a_model_without_spikes_says_so():
    with pytest.raises(earmark.EarmarkError, match="no spike trains"):
        earmark.spikes(SOUND, RATE, "loudness")


@pytest.mark.parametrize("other", [SOUND, np.c_[np.pad(SOUND, (RATE, 0)), scene((2.0,), 5.0)]])
def test_the_studys_stores_hold_the_same_and_open_without_a_warning(other, tmp_path):
    sounds = {"a": SOUND, "b": other}
    facts = {"trial": list(sounds), "experiment": "mine", "is_test": True, "onset_s": 3.0, "offset_s": 3.3}
    table = pd.DataFrame(facts | {"duration_s": [len(each) / RATE for each in sounds.values()]})
    spec = ModelSpec.of("paper", None)
    [features] = trial_features(
        SimpleNamespace(table=table, rate=RATE, sound=sounds.get), [spec.settings.features]
    )
    stores = {
        "features": features,
        "spikes": trial_spikes([features], SpikeTrains(spec.code.deviance, spec.settings)),
    }
    with warnings.catch_warnings(action="error"):
        for name, store in stores.items():
            save_store(store, tmp_path / name)
            (tmp_path / name / ".snakemake_timestamp").touch()
            stores[name] = xr.open_zarr(tmp_path / name)[name].load()

    def assert_stored(stored, expected):
        stored = stored.isel(time=slice(expected.sizes["time"]), track=0, missing_dims="ignore")
        xr.testing.assert_allclose(
            stored.drop_vars(set(stored.coords) - set(expected.coords)), expected, atol=1e-4
        )
        assert stored["time"].attrs == {"units": "s"}

    assert_stored(stores["features"].sel(trial="a"), earmark.features(SOUND, RATE))
    for trial, sound in sounds.items():
        assert_stored(stores["spikes"].sel(trial=trial), earmark.spikes(sound, RATE))
