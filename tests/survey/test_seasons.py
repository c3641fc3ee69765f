"""Several cards, sites and marks files in one survey's folder."""

import os
import shutil
import subprocess
import sys
import time
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from field import record
from sounds import RATE, save

import earmark
from earmark._support.resources import PACKAGE
from earmark.audio.decode import read_audio
from earmark.audio.identity import sound_id
from earmark.labels.marks import marks_text, merge_marks, read_marks
from earmark.survey import method

NAME, KINDS = "20190522_050000.wav", ["rising", "bark", "falling"]


@pytest.fixture(autouse=True)
def card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return record(Path("card", NAME), KINDS)


def survey(folder="card", **options):
    """Return the events in order of time. Their `attrs` hold the warnings too."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        events = earmark.survey(folder, "out", jobs=1, **options).sort_values(["file", "start_s"])
    events.attrs["said"] = " ".join(str(each.message) for each in caught)
    return events


def by_hand(path, events, **columns):
    events[["file", "start_s", "end_s"]].assign(**columns).to_csv(path, index=False)


def download(path, **changes):
    """As from the page."""
    Path(path).write_text(marks_text(merge_marks(read_marks("out/all_marks.csv").assign(**changes))))


def edit(path, **cells):
    pd.read_csv(path, dtype=str).assign(**cells).to_csv(path, index=False)


def stored(*columns):
    return read_marks("out/all_marks.csv")[list(columns)].to_numpy().tolist()


def test_python_returns_the_table_that_it_writes():
    events = earmark.survey(Path("card"), "out")
    texts = dict.fromkeys(["verdict", "tag", "suggested"], "")
    written = pd.read_csv("out/events.csv", dtype=dict.fromkeys(texts, str)).fillna(texts)
    pd.testing.assert_frame_equal(events, written, check_dtype=False)
    with pytest.raises(earmark.EarmarkError, match="0 or more, or all"):
        earmark.survey("card", "out", playable=-1)
    with pytest.raises(earmark.EarmarkError, match="from 1 to 1,000"):
        earmark.survey("card", "out", reel=0)


@pytest.mark.parametrize("second", ["card", "other site"])
def test_a_namesake_gets_neither_marks_nor_clips_and_the_first_card_keeps_all(card, second):
    by_hand("out/marks.csv", survey()[:1], verdict="kept", tag="wren")
    survey(clips="kept")
    first = Path("card").rename("ejected") / NAME
    other = record(Path(second, NAME), KINDS, seed=1)
    os.utime(other, ns=(0, first.stat().st_mtime_ns))
    events = survey(second, clips="kept")
    assert (events.attrs["clips"], events.attrs["said"], events["sound_id"].nunique()) == (0, "", 2)
    is_first = events["sound_id"] == sound_id(first)
    assert events[is_first]["tag"].tolist() == ["wren", "", ""]
    assert events[~is_first][["verdict", "tag"]].eq("").all(axis=None)
    assert stored("file") == [[f"card/{NAME}"]]
    by_hand("second.csv", events[~is_first][:1], verdict="kept")
    survey(second, marks="second.csv", clips="kept")
    assert len(list(Path("kept").iterdir())) == 2

    first.rename("ejected/renamed.wav")
    again = survey("ejected")
    assert (again.attrs["analysed"], again.attrs["kept"], len(again)) == (0, 2, 6)
    assert ["ejected/renamed.wav", "wren"] in stored("file", "tag")


def test_files_that_differ_only_in_the_middle_keep_their_own_events():
    for site, kinds in [("a", ["bark", "rising"]), ("b", ["rising", "bark"])]:
        samples = read_audio(record(Path(site, NAME), kinds))[0]
        os.utime(save(Path(site, NAME), np.pad(samples[:, 0], RATE)), (0, 0))
    assert survey(["a", "b"]).equals(again := survey(["a", "b"]))
    assert (again.query("4 < peak_s < 4.5")["low_hz"] < 1000).tolist() == [True, False]


def test_a_copy_counts_once_but_another_clock_or_silence_is_no_copy(card):
    shutil.copytree("card", "card/twice")
    shutil.copy(card, "card/0 best.wav")
    shutil.copy(card, "card/20190523_050000.wav")
    for name in "ab":
        save(Path(f"card/{name}.wav"), np.zeros(5 * RATE))
    events = survey()
    assert events["file"].unique().tolist() == [f"card/{NAME}", "card/20190523_050000.wav"]
    assert [events.attrs[name] for name in ("recordings", "analysed", "untimed")] == [4, 4, 2]
    assert f"a copy: 2 files: card/0 best.wav, card/twice/{NAME}" in events.attrs["said"]
    by_hand("out/marks.csv", events[:1].assign(file=f"card/twice/{NAME}"), verdict="", tag="wren")
    survey()
    Path("card").rename("moved")
    events = survey("moved")
    assert stored("file", "tag") == [[f"moved/{NAME}", "wren"]]


def test_an_edit_to_what_a_model_imports_is_noticed():
    Path("mine.py").write_text(
        "from gain import GAIN\ndef level(samples, rate):\n    return GAIN * abs(samples)"
    )
    command = [
        sys.executable,
        "-B",
        "-m",
        "earmark",
        "survey",
        "card",
        "-o",
        "out",
        "-m",
        "mine.py:level",
        "-t",
        "9",
    ]
    for gain, said in [(1, "0 events"), (1000, "1 analysed")]:
        Path("gain.py").write_text(f"GAIN = {gain}")
        assert said in subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_an_edit_to_earmark_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(method, "PACKAGE", shutil.copytree(PACKAGE / "events", tmp_path / "a/events").parent)
    assert [survey().attrs["analysed"] for _ in range(2)] == [1, 0]
    monkeypatch.setattr(method, "PACKAGE", shutil.copytree(PACKAGE / "events", tmp_path / "b/events").parent)
    (tmp_path / "b/events/description.py").write_text("")
    assert survey().attrs["analysed"] == 1


def test_whatever_was_typed_last_wins_and_only_once():
    by_hand("out/marks.csv", survey()[:1], verdict="kept", tag="wren")
    survey()
    download("out/marks (1).csv", tag="robin", changed=int(time.time()) + 5)
    survey()
    for path, cells, expected in [
        ("out/all_marks.csv", {"verdict": "rejected"}, ["rejected", "robin"]),
        ("out/marks (1).csv", {"tag": "tit"}, ["kept", "tit"]),
        ("out/marks (1).csv", {"tag": "robin"}, ["kept", "robin"]),
        ("out/marks.csv", {"verdict": "", "tag": ""}, ["", ""]),
        ("out/marks.csv", {"verdict": "kept", "tag": "wren"}, ["kept", "wren"]),
    ]:
        edit(path, **cells)
        for _ in range(2):
            survey()
            assert stored("verdict", "tag") == [expected]
    by_hand("no tags.csv", survey(), verdict=["rejected", "", ""])
    survey(marks="no tags.csv")
    assert stored("verdict", "tag") == [["rejected", "wren"]]


def test_an_old_download_or_an_old_typed_file_undoes_nothing():
    events = survey()[:1]
    by_hand("out/marks.csv", events, verdict="kept")
    survey()
    download("stale.csv", verdict="rejected", changed=1_700_000_000)
    by_hand("typed.csv", events, verdict="rejected")
    os.utime("typed.csv", (0, 1_700_000_000))
    survey(marks=["stale.csv", "typed.csv"])
    assert stored("verdict") == [["kept"]]


def test_a_users_own_columns_survive():
    by_hand("out/marks.csv", survey()[:2], verdict=["kept", ""], Notes=["=faint", "a\nb"], gain="-3.5")
    survey()
    download("out/marks (1).csv", verdict="rejected", Notes="", changed=int(time.time()) + 5)
    survey()
    assert stored("Notes", "gain") == [["=faint", "-3.5"], ["a\nb", "-3.5"]]
    assert ",-3.5" in Path("out/all_marks.csv").read_text()
    edit("out/all_marks.csv", Notes=["loud", ""])
    survey()
    assert stored("verdict", "Notes") == [["rejected", "loud"], ["rejected", ""]]


def test_clips_that_are_no_longer_kept_go_unless_they_were_changed():
    events = survey(clips="kept")
    first, second, _ = sorted(Path("kept").iterdir())
    second.write_bytes(b"edited")
    by_hand("out/marks.csv", events[:1], verdict="kept")
    assert "has been changed" in survey(clips="kept").attrs["said"]
    assert sorted(Path("kept").iterdir()) == [first, second]
    assert f"1 earlier clip(s), such as {second.name}" in survey(clips="kept").attrs["said"]
    with pytest.raises(earmark.EarmarkError, match="none of the kept events"):
        survey(clips="kept", skip=5)


def test_nothing_is_cut_if_all_verdicts_are_on_other_recordings():
    by_hand("marks.csv", survey()[:1].assign(file="elsewhere/a.wav"), verdict="kept")
    with pytest.raises(earmark.EarmarkError, match="on other recordings"):
        survey(marks="marks.csv", clips="kept")


def test_what_is_typed_into_the_table_counts_once():
    by_hand("out/marks.csv", survey()[:1], verdict="kept", tag="wren")
    survey()
    table = pd.read_csv("out/events.csv", dtype=str).sort_values("start_s")
    table.assign(tag=["", "dog", ""]).to_csv("out/events.csv", index=False, sep=";")
    for _ in range(2):
        assert survey()[["verdict", "tag"]].to_numpy().tolist() == [["kept", ""], ["", "dog"], ["", ""]]
    shutil.copy("out/events.csv", "copy.csv")
    survey(marks="copy.csv")
    assert read_marks("out/all_marks.csv").shape == (2, 11)


def test_recordings_among_the_outputs_are_surveyed_and_outputs_are_not():
    record(Path("card/out/mine/a.wav"), ["bark"])
    record(Path("card/kept/b.wav"), ["boom"])
    for options in [{"clips": "card/kept", "reel": 2}, {"clips": "card/kept"}, {}]:
        files = earmark.survey("card", "card/out", jobs=1, **options)["file"]
        assert set(files) == {f"card/{NAME}", "card/out/mine/a.wav", "card/kept/b.wav"}


def test_a_changed_page_is_backed_up_even_after_a_move():
    survey(reel=1)
    Path("out/index.html").write_text("mine")
    Path("out").rename("moved")
    with pytest.warns(earmark.EarmarkWarning, match="index.html held something else"):
        earmark.survey("card", "moved", reel=2)
    assert [path.read_text() for path in Path("moved").glob("*.bak")] == ["mine"]


@pytest.mark.parametrize(("seed", "same"), [(0, 1), (1, 0)])
def test_a_survey_of_release_0_2_opens_whole_and_its_marks_know_their_recording(seed, same):
    shutil.rmtree("card")
    with zipfile.ZipFile(Path(__file__).with_name("survey_format_1.zip")) as old:
        old.extractall()
    folder = record(Path("moved" if same else "card", NAME), KINDS, seed).parent
    for _ in range(2):
        events = survey(folder)
        assert (events.attrs["kept"], events.attrs["recordings"]) == (1, 2 - same)
        assert events.query("verdict == 'kept'")["sound_id"].item().startswith("v1-") != same
        assert stored("start_s", "verdict", "tag", "changed") == [[6.01, "kept", "dog", 1798892206]]
