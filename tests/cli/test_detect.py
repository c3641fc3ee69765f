import io
import os

import numpy as np
import pandas as pd
import pytest
import soundfile
import xarray as xr
from PIL import Image
from sounds import RATE, assert_on_beeps, save, scene

from earmark import events, plot, salience


def table(text):
    return pd.read_csv(io.StringIO(text))


def test_piped_events_are_the_librarys(earmark, tmp_path):
    path = save(tmp_path / "a.wav")
    status, out, err = earmark("detect", "a.wav", "--top", 4, "--min-gap", 0.5)
    assert (status, err) == (0, "")
    expected = events(salience(path), top=4, min_gap_s=0.5)
    assert list(table(out)) == ["file", *expected]
    assert len(expected) == 4
    np.testing.assert_allclose(table(out).iloc[:, 1:5], expected.iloc[:, :4], atol=1e-4)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_file_stops_no_other(earmark, tmp_path, jobs):
    save(tmp_path / "in/утро 1.flac")
    save(tmp_path / "in/z.wav", scene([4]))
    save(tmp_path / "in/nan.wav", np.r_[scene(), np.nan], subtype="FLOAT")
    save(tmp_path / "in/short.wav", scene((), 0.05))
    (tmp_path / "in/empty.mp3").touch()
    status, _, err = earmark(
        "detect", "in", "gone.wav", "-o", "events.csv", "--curve", "out/c.csv", "-j", jobs
    )
    assert status == 1
    causes = [
        "gone.wav: No such file",
        "in/empty.mp3: the file is empty",
        "in/nan.wav: the samples include NaN",
        "in/short.wav: too short",
    ]
    for line, cause in zip(sorted(err.splitlines()), causes, strict=True):
        assert line.startswith(f"earmark: {cause}")
    found = pd.read_csv("events.csv")
    assert found["file"].tolist() == ["in/z.wav", "in/утро 1.flac", "in/утро 1.flac"]
    assert_on_beeps(found["peak_s"], [4, 3, 6])
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"z_c.csv", "утро 1_c.csv"}


def test_a_name_that_is_not_unicode_is_written(earmark, tmp_path):
    save(tmp_path / os.fsdecode(b"caf\xe9.wav"), format="WAV")
    status, out, _ = earmark("detect", ".", "--clips", "clips")
    assert (status, table(out)["file"][0]) == (0, r"caf\xe9.wav")


@pytest.mark.parametrize(
    ("name", "start"),
    [("e.txt", "2."), ("e.selections.txt", "Selection\t"), ("e.TextGrid", "File type"), ("E.TSV", "onset\t")],
)
def test_the_ending_picks_the_format(earmark, tmp_path, name, start):
    save(tmp_path / "a.wav", scene([2.5]))
    assert earmark("detect", "a.wav", "-o", name) == (0, "", "")
    assert (tmp_path / name).read_text().startswith(start)


def test_curves_are_the_librarys(earmark, tmp_path):
    expected = salience(save(tmp_path / "a.wav", scene(seconds=70)), curve_rate=1000)
    for name in ("c.csv", "c.zarr", "c.zarr"):
        assert earmark("detect", "a.wav", "--curve", name, "--curve-rate", 1000).status == 0
    stored = xr.open_zarr("c.zarr", consolidated=False, chunks=None)
    xr.testing.assert_allclose(stored, expected[["salience", "share"]])
    assert (stored.attrs["format_version"], stored.attrs["step_s"]) == (1, 0.001)
    columns = np.column_stack([expected["time"], expected["salience"], expected["share"]])
    np.testing.assert_allclose(pd.read_csv("c.csv"), columns, atol=1e-4)


@pytest.mark.parametrize(("subtype", "margin_s"), [("PCM_16", 0), ("PCM_24", 0.25), ("FLOAT", 10)])
def test_clips_are_the_original_samples(earmark, tmp_path, subtype, margin_s):
    samples = np.c_[scene([3, 8, 16.2], 24), scene((), 24, seed=1)]
    original, _ = soundfile.read(save(tmp_path / "a.wav", samples, subtype=subtype))
    found = table(earmark("detect", "a.wav", "--clips", "clips", "--clip-margin", margin_s).out)
    assert len(found) == 3
    for event, path in zip(found.itertuples(), sorted((tmp_path / "clips").iterdir()), strict=True):
        start, stop = max(round((event.start_s - margin_s) * RATE), 0), round((event.end_s + margin_s) * RATE)
        np.testing.assert_array_equal(soundfile.read(path)[0], original[start:stop])
        assert soundfile.info(path).subtype == subtype


@pytest.mark.parametrize("samples", [scene(), np.zeros(3 * RATE)], ids=["beeps", "silence"])
def test_a_plot_of_any_name(earmark, tmp_path, samples):
    save(tmp_path / "$\\frac 鳥$.wav", samples)
    status, _, err = earmark("detect", "$\\frac 鳥$.wav", "--plot", "p.png")
    assert (status, err) == (0, "")
    assert Image.open("p.png").width > 2000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.wav", "-o", "a.wav", "-f", "csv"], "a recording's name"),
        (["sound.csv", "-o", "sound.csv"], "is an input"),
        (["a.wav", "--curve", "link.csv"], "is an input"),
        (["kept.zarr/a.wav", "--curve", "kept.zarr"], "holds other files"),
        (["a.wav", "--curve", "eeg.zarr", "-o", "e.csv"], "holds other files"),
        (["a.wav", "-o", "e.csv", "--curve", "./e.csv"], "two outputs"),
        (["a.wav", "-o", "a.wav/e.csv"], "cannot be written"),
        (["a.wav", "-o", "e.xlsx"], "end the name in"),
        (["a.wav", "--plot", "p.doc"], "must end in"),
        (["a.wav", "sound.csv", "-f", "raven"], "holds one recording"),
        (["a.wav", "--curve", "c.csv", "--curve-rate", "0"], "rate must be"),
        (["a.wav", "--model", "best"], "choose from adaptive"),
        (["a.wav", "--config", "gone.yaml"], "gone.yaml: No such file"),
        (["a.wav", "--weights", "sound.csv"], "not an Earmark weights file"),
    ],
)
def test_refusals_change_nothing(earmark, tmp_path, arguments, message):
    for name in ("a.wav", "sound.csv", "kept.zarr/a.wav", "eeg.zarr/zarr.json"):
        save(tmp_path / name, format="WAV")
    (tmp_path / "link.csv").symlink_to("a.wav")
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    status, out, err = earmark("detect", *arguments)
    assert (status, out) == (1, "")
    assert message in err
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize("jobs", [1, 2])
def test_someones_file_in_the_way_of_any_output_is_kept_and_named(earmark, tmp_path, jobs):
    for name in "ab":
        save(tmp_path / f"in/{name}.wav", scene([3], 4))
    command = ["detect", "in", "-j", jobs, "--clips", "out"]
    for option, name in {"-o": "e.txt", "--curve": "c.csv", "--plot": "p.png", "--html": "p.html"}.items():
        command += [option, f"out/{name}"]
    assert earmark(*command) == earmark(*command) == (0, "", "")
    written = list(tmp_path.glob("out/*"))
    for path in written:
        path.write_text(f"my {path.name}")
    status, _, err = earmark(*command)
    assert (status, len(written)) == (0, 10)
    for path in written:
        assert (tmp_path / f"out/{path.name}.1.bak").read_text() == f"my {path.name}"
        assert f"kept as {path.name}.1.bak" in err


def test_only_a_recordings_own_unchanged_clips_go_when_their_events_do(earmark, tmp_path):
    save(tmp_path / "north/a.wav", scene([3, 8, 16], 20))
    save(tmp_path / "south/a.wav", scene([5]))
    for site in ("north", "south"):
        earmark("detect", f"{site}/a.wav", "--clips", "clips")
    (tmp_path / "clips/a_01.000s.wav").write_text("mine")
    [edited], [southern] = (list(tmp_path.glob(f"clips/a_{start}*")) for start in ("1[56]", "[45]"))
    edited.write_text("trimmed")
    status, _, err = earmark("detect", "north/a.wav", "--clips", "clips", "--threshold", 1000)
    assert status == 0 and f"{edited.name} is out of date" in err
    assert {path.name for path in tmp_path.glob("clips/*")} == {"a_01.000s.wav", edited.name, southern.name}


@pytest.mark.parametrize(("clips", "files"), [("in/raw", 1), ("in", 2), (".", 2)])
def test_only_our_own_clips_are_skipped_without_a_word(earmark, tmp_path, clips, files):
    save(tmp_path / "in/a.wav")
    save(tmp_path / "in/raw/b.wav")
    first, second = (earmark("detect", "in", "--clips", clips, "-j", 1) for _ in range(2))
    assert first == second
    assert table(first.out)["file"].nunique() == files
    assert ("b.wav is left out" in first.err) == (files == 1)


def test_a_survey_gives_a_call_the_same_times_and_its_whole_band(earmark, tmp_path):
    save(tmp_path / "in/a.wav")
    found = table(earmark("detect", "in", "--every-sound").out)  # salience marks only a sound's start
    assert earmark("survey", "in", "-o", "out").status == 0
    surveyed = pd.read_csv("out/events.csv").nlargest(2, "score").sort_values("start_s")
    edges = ["start_s", "end_s"]
    np.testing.assert_allclose(surveyed[edges], found[edges], atol=0.03)  # detect's window and its smoothing
    assert (surveyed["low_hz"].to_numpy() <= found["low_hz"]).all()
    assert (surveyed["high_hz"].to_numpy() >= found["high_hz"]).all()


def test_python_plots_the_events_that_it_finds(tmp_path):
    path = save(tmp_path / "a.wav")
    _, curve = plot(path, top=3).axes
    np.testing.assert_allclose(
        curve.lines[-1].get_xydata(), events(salience(path), top=3)[["peak_s", "score"]]
    )
