import pandas as pd
import pytest
import xarray as xr
from sounds import RATE, scene

from earmark import EarmarkError, events, salience
from earmark._support.stores import load_store, save_store

SOUND = scene([3, 3.7, 6, 8.4])


@pytest.mark.parametrize("rate", [0.5, 10, 64, 100, 1000])
def test_the_curves_rate_does_not_change_the_events(rate):
    own, resampled = salience(SOUND, RATE), salience(SOUND, RATE, curve_rate=rate)
    for options in ({}, {"top": 7}, {"threshold": 0.3, "min_gap_s": 0.02, "min_length_s": 0.02}):
        assert len(events(own, **options)) >= 3
        pd.testing.assert_frame_equal(events(resampled, **options), events(own, **options))
    stretch = {"time": slice(2, 7.9999)}
    pd.testing.assert_frame_equal(events(resampled.sel(stretch)), events(own.sel(stretch)))


def test_a_changed_or_saved_result_is_refused_rather_than_misread(tmp_path):
    result = salience(SOUND, RATE, curve_rate=64)
    save_store(result, tmp_path / "r.zarr")
    saved = load_store(tmp_path / "r.zarr")
    xr.testing.assert_allclose(saved, result)
    shifted = result.assign_coords(time=result["time"] + 1)
    for other in (saved, shifted, result.assign(salience=2 * result["salience"])):
        with pytest.raises(EarmarkError, match="without curve_rate"):
            events(other)
