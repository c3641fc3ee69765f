import math
import shutil
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from earmark._support.outputs import digest
from earmark.events.curve_files import curve_writer
from earmark.events.curves import CurveResampler

TIME = np.arange(2000) / 100


def resampled(curve, rate, end_s=20.0):
    resampler = CurveResampler(0.01, rate, 2)
    share = np.tile([0.25, 0.75], (len(curve), 1))
    pieces = [resampler.push(curve[:777], share[:777]), resampler.push(curve[777:], share[777:], end_s)]
    return map(np.concatenate, zip(*pieces, strict=True))


@pytest.mark.parametrize("rate", [10, 64, 250, 59.94])
def test_a_slow_wave_is_neither_delayed_nor_scaled(rate):
    curve, share = resampled(2 + np.sin(2 * np.pi * TIME), rate)
    time = np.arange(len(curve)) / rate
    inner = (time > 3) & (time < 17)
    np.testing.assert_allclose(curve[inner], 2 + np.sin(2 * np.pi * time[inner]), atol=0.02)
    np.testing.assert_allclose(share[inner, 0], 0.25, atol=1e-4)


def test_what_is_too_fast_does_not_alias():
    curve, _ = resampled(2 + np.sin(2 * np.pi * 40 * TIME), 64)
    np.testing.assert_allclose(curve[100:-100], 2, atol=0.002)


@pytest.mark.parametrize("rate", [0.1, 1, 64, 1000])
@pytest.mark.parametrize("end_s", [19.991, 20.0])
def test_it_covers_the_sound_and_is_never_negative(rate, end_s):
    curve, _ = resampled((TIME == 10) * 1.0, rate, end_s)
    assert len(curve) == math.ceil(end_s * rate)
    assert curve.min() >= 0
    assert curve.argmax() / rate == 10


def test_curves_of_format_1_open_and_are_written_alike(tmp_path):
    """The archive holds what release 0.1.0 saved of a beep at 3 s, with --curve-rate 4."""
    shutil.unpack_archive(Path(__file__).with_name("curves_format_1.zip"), tmp_path)
    old = xr.open_zarr(tmp_path / "v1.zarr", consolidated=False, chunks=None).load()
    assert (old.attrs["format_version"], old.sizes["time"]) == (1, 20)
    assert old["salience"].sel(time=3) == pytest.approx(52.9695, abs=1e-4)
    attrs = {name: value for name, value in old.attrs.items() if name != "format_version"}
    for name in ("new.zarr", "new.csv"):
        with curve_writer(tmp_path / name, old["feature"].to_numpy().tolist(), attrs) as write:
            write(old["salience"].to_numpy(), old["share"].to_numpy())
    xr.testing.assert_identical(xr.open_zarr(tmp_path / "new.zarr", consolidated=False, chunks=None), old)
    assert (tmp_path / "new.csv").read_text() == (tmp_path / "v1.csv").read_text()


def test_a_curve_of_an_earlier_release_is_backed_up_whole(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("curves_format_1.zip"), tmp_path)
    (store := tmp_path / "v1.zarr").joinpath("notes.txt").write_text("mine")
    before = digest(store)
    with (
        pytest.warns(UserWarning, match=r"kept as v1\.zarr\.1\.bak"),
        curve_writer(store, ["pitch"], {"step_s": 1}) as write,
    ):
        write(np.ones(3), np.ones((3, 1)))
    assert digest(tmp_path / "v1.zarr.1.bak") == before
    assert xr.open_zarr(store, consolidated=False, chunks=None).sizes["time"] == 3
