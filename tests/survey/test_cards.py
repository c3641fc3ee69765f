"""Cards one after another: what stays, what is counted, and which sounds the folder holds."""

import shutil
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from field import mixed, record, sweep
from sounds import RATE, save

import earmark
from earmark.events.clips import write_clip
from earmark.review.clips import clips_in, load_clip
from earmark.survey.recordings import site_of

MAY, JUNE = "20190522_055955.wav", "20190622_050000.wav"


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def survey(folder, **options):
    with warnings.catch_warnings(action="ignore"):
        return earmark.survey(folder, "out", jobs=1, **options).sort_values(["time", "start_s"])


def mark(events, name="marks.csv", **said):
    events[["file", "start_s", "end_s", "sound_id"]].assign(**said).to_csv(Path("out", name), index=False)


def clips():
    return [load_clip(Path("out/clips"), name) for name in sorted(clips_in(Path("out/clips")))]


def holds(samples, rate, hz):
    spectrum = np.abs(np.fft.rfft(samples))
    at = round(hz * len(samples) / rate)
    return spectrum[at - 5 : at + 6].max() > 20 * np.median(spectrum[at - 200 : at + 200]) + 1


def faint_pitch(samples, rate):
    return [np.log(np.abs(np.fft.rfft(samples, rate)).argmax()) / 1000, 0]


def three_numbers(samples, rate):
    return [len(samples) / rate, samples.std(), 1]


@pytest.mark.parametrize("options", [{}, {"skip": 1}, {"descriptor": three_numbers}])
def test_may_outlives_its_card_and_its_tags_are_suggested_for_june(options):
    record(Path("card", MAY), ["rising", "bark", "falling"])
    may = survey("card")
    mark(may[1:2], verdict="kept", tag="dog")
    shutil.rmtree("card")
    record(Path("card", JUNE), ["falling", "rising", "bark"], seed=1)
    for _ in range(2):
        both = survey("card", **options)
        columns = ["file", "start_s", "end_s", "score", "time", "sound_id"]
        assert both[:3][columns].to_numpy().tolist() == may[columns].to_numpy().tolist()
        assert both["tag"].tolist() == ["", "dog", "", "", "", ""]
        assert both["suggested"].tolist() == [""] * 5 + ["" if "descriptor" in options else "dog"]
        assert (both.attrs["earlier"], both.attrs["outdated"]) == (1, bool(options))
        assert len(clips()) == len(np.load("out/descriptors.npy")) == 6
    assert len(survey("card", forget=True, **options)) == len(clips()) == 3


def test_a_descriptor_of_another_scale_is_not_misjudged_beside_an_earlier_cards():
    record(Path("may", MAY), ["boom"])
    record(Path("june", JUNE), ["bark", "rising", "boom", "bark", "rising", "boom"], seed=1)
    survey("may")
    options = {"descriptor": faint_pitch}
    mark(survey("june", **options)[1:2], verdict="", tag="dog")
    assert survey([])["suggested"].tolist() == ["", "", "", "", "dog", "", ""]


def test_one_sound_with_two_clocks_is_two_recordings_across_runs():
    record(Path("first", MAY), ["bark"])
    survey("first")
    Path("first").rename("second")
    Path("second", MAY).rename(Path("second", JUNE))
    mark(survey("second")[:1], verdict="kept")
    assert survey("second")["verdict"].tolist() == ["kept", ""]


def test_a_copy_stays_at_its_site_and_no_card_is_needed_only_for_a_rerun():
    with pytest.raises(earmark.EarmarkError, match="give a folder of recordings"):
        survey([])
    record(Path("north", MAY), ["bark"])
    survey("north")
    assert survey(shutil.copytree("north", "best"))["site"].tolist() == ["north"]
    with pytest.raises(earmark.EarmarkError, match="give a folder of recordings"):
        survey([], forget=True)


def test_a_file_that_has_grown_counts_once():
    samples, _ = soundfile.read(record(Path("card", MAY), ["bark", "rising", "falling"]), dtype="int16")
    for seconds, count in [(8, 2), (14, 3)]:
        soundfile.write(Path("card", MAY), samples[: seconds * RATE], RATE)
        assert len(survey("card")) == count


def test_a_store_of_release_0_2_keeps_its_events_and_clips_without_its_card():
    with zipfile.ZipFile(Path(__file__).with_name("survey_format_1_with_clips.zip")) as old:
        old.extractall()
    may = pd.read_csv("out/events.csv").sort_values("start_s")
    record(Path("june", JUNE), ["rising"])
    for _ in range(2):
        both = survey("june", reel=5)
        columns = ["file", "start_s", "end_s", "peak_s", "score", "low_hz", "feature", "time", "level_db"]
        assert both[:-1][columns].to_numpy().tolist() == may[columns].to_numpy().tolist()
        assert len(clips()) == len(Path("out/reel.txt").read_text().splitlines()) == len(may) + 1
    for name in clips_in(Path("out/clips")):
        clip = load_clip(Path("out/clips"), name)
        assert clip.start_s == pytest.approx(int(name.split("-")[1]) / 1e4 - 0.5)
    record(Path("back/20190501_050000.wav"), ["bark", "falling"], 5)
    again = survey("back")
    assert (again.attrs["recordings"], again.attrs["outdated"], len(clips())) == (2, 0, 3)


@pytest.mark.parametrize("ejected", [False, True])
def test_a_rejected_sound_leaves_the_clips_and_the_reel(ejected):
    voice, bird = sweep(600, 600, 0.3), sweep(5000, 5000, 0.2)
    save(Path("may", MAY), mixed([(3, voice, 20), (3.6, bird, 20)], 7))
    events = survey("may", reel=5, clips="cut")
    assert [holds(clip.samples, clip.rate, 600) for clip in clips()] == [True, True]
    mark(events[:1], verdict="rejected")
    if ejected:
        shutil.rmtree("may")
    for _ in range(2):
        survey([] if ejected else "may", clips="cut")
        (clip,) = clips()
        for samples, rate in [(clip.samples, clip.rate), soundfile.read("out/reel.wav")]:
            assert (holds(samples, rate, 600), holds(samples, rate, 5000)) == (False, True)
        assert len(list(Path("cut").iterdir())) == 1
    assert not list(Path("out").glob("*.bak"))

    mark(events[:1], verdict="kept")
    save(Path("may", MAY), mixed([(3, voice, 20), (3.6, bird, 20)], 7))
    survey("may")
    assert [holds(clip.samples, clip.rate, 600) for clip in clips()] == [True, True]


def test_clips_are_bounded_and_each_is_a_whole_song():
    notes = [
        (3 * song + 0.3 * note, sweep(3000, 4000, 0.15), 20) for song in range(1, 7) for note in range(5)
    ]
    save(Path("card", MAY), mixed(notes, 22))
    assert survey("card", playable=2)["song"].value_counts().tolist() == [5] * 6
    assert [len(clip.samples) / clip.rate for clip in clips()] == pytest.approx([2.35] * 2, abs=0.05)
    for playable, count in [("all", 6), (0, 0)]:
        survey("card", playable=playable)
        assert len(clips()) == count


def test_counts_and_raven_tables_by_site():
    record(Path("season/north/2019-05-22", MAY), ["bark", "bark", "rising", "falling"])
    record(Path("season/south/Data", JUNE), ["rising"], seed=1)
    record(Path("season/south/undated.wav"), [], seed=2)
    events = survey("season")
    mark(events.iloc[[0, 3]], verdict=["", "rejected"], tag=["dog", ""])
    events = survey("season")
    group = f"group {events['group'].iloc[2]}"
    counts = pd.read_csv("out/counts.csv", dtype=str, keep_default_na=False)
    heard = counts.query("events != '0'")[["site", "date", "hour", "kind", "source", "events", "minutes"]]
    assert sorted(heard.to_numpy().tolist()) == [
        ["north", "2019-05-22", "5", "dog", "tag", "1", "0.0833"],
        ["north", "2019-05-22", "6", "dog", "suggested", "1", "0.2"],
        ["north", "2019-05-22", "6", group, "group", "1", "0.2"],
        ["south", "2019-06-22", "5", group, "group", "1", "0.1333"],
    ]
    assert counts.query("source == 'tag'")["minutes"].astype(float).sum() == pytest.approx(0.5, abs=0.001)
    table = Path("out/raven/north.selections.txt")
    assert pd.read_csv(table, sep="\t")["Annotation"].tolist() == ["dog", "dog?", group]
    assert earmark.read_labels(table)["start_s"].tolist() == events["start_s"][:3].tolist()
    survey("season/north", forget=True)
    assert list(Path("out/raven").iterdir()) == [table]


@pytest.mark.parametrize(
    ("given", "folder", "site"),
    [
        ("card", "card", "card"),
        ("may", "may/north", "north"),
        ("north/June 2019", "north/June 2019", "north"),
        ("season", "season/north/2019/05/22", "north"),
        ("season", "season/22-05-2019/marsh/mic 2/Data", "marsh/mic 2"),
        ("season", "season/12/20190522", "12"),
        ("season", "season/north/NO NAME/Data", "north"),
    ],
)
def test_a_site_is_the_folders_that_are_not_dates(tmp_path, given, folder, site):
    assert site_of(tmp_path / folder / "a.wav", {tmp_path / given}) == site


@pytest.mark.parametrize("card", ["NO NAME", "NO NAME1/Data", "Untitled 1", "3A1F-09BC"])
@pytest.mark.parametrize(
    ("name", "comment", "site"),
    [
        ("S4A03895_20190522_051500.wav", "", "S4A03895"),
        ("4321.230607123000.wav", "", "4321"),
        ("20190522_051500.wav", "Recorded by AudioMoth 24F319055FDF2F5B at", "AudioMoth 24F319055FDF2F5B"),
        ("20190522_051500.wav", "", "unknown"),
    ],
)
def test_an_unnamed_card_is_known_by_its_recorder(tmp_path, card, name, comment, site):
    write_clip(tmp_path / card / name, [], 8000, 1, "s16", comment=comment)
    assert site_of(tmp_path / card / name, {tmp_path}) == site
