import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from field import NOISE, mixed, record, sweep
from scipy.signal import lfilter
from sounds import RATE, save

from earmark._support.resources import PROJECT
from earmark.survey.inventory import Search

DAWN, NOON, UNDATED = "S4A1_20190522_050000.wav", "S4A1_20190522_120000.wav", "undated.wav"
SITE = {
    DAWN: ["rising", "wind", "rising", "falling", "rising", "rising", "falling", "rising"],
    NOON: ["rising", "falling", "bark", "rising", "wind", "falling", "rising"],
    UNDATED: ["falling", "rising", "boom", "rising", "falling", "falling"],
}


@pytest.fixture
def card(tmp_path):
    for seed, (name, kinds) in enumerate(SITE.items()):
        record(tmp_path / "card" / name, kinds, seed)
    return tmp_path / "card"


@pytest.fixture
def survey(earmark):
    def run(*options, folder="card", out="out", status=0):
        outcome = earmark("survey", folder, "-o", out, "-j", 1, *options)
        assert outcome.status == status, outcome.err
        run.err = outcome.err
        path = Path(out, "events.csv")
        return pd.read_csv(path, keep_default_na=False) if path.exists() else None

    return run


def kinds(events):
    return pd.Series(
        [SITE[Path(each.file).name][int((each.peak_s - 2.5) // 3)] for each in events.itertuples()]
    )


def write_marks(path, events, **columns):
    marks = events[["file", "start_s", "end_s"]].assign(**{"verdict": "", "marks_version": 1} | columns)
    marks.to_csv(path, index=False)


def test_rare_sounds_come_first_and_wind_last(card, survey, earmark):
    events = survey()
    columns = earmark("detect", card / DAWN).out.splitlines()[0].split(",")
    assert list(events)[: len(columns) + 4] == [*columns, "time", "level_db", "group", "rank"]
    assert events["rank"].tolist() == list(range(1, len(events) + 1))
    kind = kinds(events)
    assert set(kind[:2]) == {"bark", "boom"}
    assert set(kind[kind.eq("wind").idxmax() :]) == {"wind"}
    assert events.groupby(kind)["group"].nunique().drop("wind").eq(1).all()
    assert kind.groupby(events["group"]).nunique().eq(1).all()
    assert kind.value_counts()[["rising", "falling"]].ge(6).all()

    bark = events[kind == "bark"].iloc[0]
    assert pd.Timestamp(bark["time"]) == pd.Timestamp("2019-05-22 12:00") + pd.Timedelta(
        seconds=bark["start_s"]
    )
    middle = soundfile.read(card / NOON)[0][round(9.12 * RATE) : round(9.18 * RATE)]
    assert bark["level_db"] == pytest.approx(20 * np.log10(middle.std()), abs=1)
    assert events["time"].eq("").equals(events["file"].str.endswith(UNDATED))
    assert Path("out/index.html").is_file()


def test_gain_and_an_empty_channel_change_nothing(card, survey, tmp_path):
    for name in SITE:
        samples = soundfile.read(card / name)[0] / 8
        save(tmp_path / "quiet" / name, np.column_stack([0 * samples, samples]), subtype="FLOAT")
    loud, quiet = survey(), survey(folder="quiet", out="other")
    assert quiet[["peak_s", "group"]].equals(loud[["peak_s", "group"]])
    np.testing.assert_allclose(loud["level_db"] - quiet["level_db"], 18.06, atol=0.11)


def test_a_rerun_analyses_only_what_changed(card, survey):
    first = survey()
    assert survey().equals(first)
    assert "0 analysed, 3 unchanged" in survey.err
    record(card / NOON, ["bark"])
    record(card / "more/new.wav", ["boom"])
    (card / UNDATED).unlink()
    assert len(survey()) == len(first) + 2
    assert "2 analysed, 1 unchanged, 2 from earlier runs" in survey.err
    again = survey("--forget")
    assert again.equals(survey(out="fresh"))
    assert len(list(Path("out/clips").iterdir())) == again["song"].nunique()
    assert not list(Path("out").glob("*.bak"))
    card.rename("moved")
    survey(folder="moved")
    assert "0 analysed" in survey.err
    survey("--threshold", 30, folder="moved")
    assert "3 analysed" in survey.err


def test_a_damaged_entry_or_lost_clips_are_made_again(card, survey):
    first = survey()
    entry = next(Path("out/store/sounds").glob("*.npz"))
    entry.write_bytes(entry.read_bytes()[:500])
    assert survey().equals(first)
    assert "1 analysed" in survey.err
    shutil.rmtree("out/clips")
    assert survey().equals(first)
    assert len(list(Path("out/clips").iterdir())) == first["song"].nunique()


@pytest.mark.slow
def test_it_resumes_after_a_kill(card, survey):
    script = """
import os
from earmark.cli import main
from earmark.survey.store import SurveyStore
entry = SurveyStore.entry
def dying(self, recording, report):
    return os.kill(os.getpid(), 9) if "undated" in recording.path else entry(self, recording, report)
SurveyStore.entry = dying
main(["survey", "card", "-o", "out", "-j", "1"])
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    resumed = survey()
    assert "1 analysed, 2 unchanged" in survey.err
    assert resumed.equals(survey(out="fresh"))


def test_unreadable_files_are_named_every_time(card, survey):
    (card / "broken.wav").write_bytes(b"no sound")
    for _ in range(2):
        assert survey(status=1)["file"].nunique() == 3
        assert "Could not read 1 file: card/broken.wav" in survey.err
    assert "card/broken.wav" in Path("out/index.html").read_text("utf-8")


def test_marks_sink_and_name_kinds_and_outlive_reruns(card, survey):
    events = survey()
    kind = kinds(events)
    write_marks("out/marks.csv", events[kind == "rising"][:1], verdict="rejected")
    write_marks("mine.csv", events[kind == "falling"][:1], tag="=wren")
    write_marks("out/marks (1).csv", events[kind == "boom"], verdict="kept", tag="bittern")
    marked = survey("--marks", "mine.csv")
    assert "Read 3 marks: 1 kept and 1 rejected" in survey.err
    assert set(kinds(marked)[-8:]) == {"rising"}
    falling = marked[kinds(marked) == "falling"]
    assert falling["tag"].tolist().count("'=wren") == 1
    assert (falling["tag"] + falling["suggested"]).eq("'=wren").all()
    assert marked["suggested"].ne("").sum() == len(falling) - 1

    for path in ("out/marks.csv", "out/marks (1).csv"):
        Path(path).unlink()
    (card / UNDATED).rename("away.wav")
    survey("--skip", 1, folder=card)
    Path("away.wav").rename(card / UNDATED)
    assert survey("--clips", "kept").equals(marked)
    assert [path.name.split("_")[0] for path in Path("kept").iterdir()] == ["undated"]


def test_marks_are_read_without_the_card(card, survey, earmark):
    write_marks("marks.csv", survey()[:1], verdict="kept")
    shutil.rmtree(card)
    outcome = earmark("survey", "-o", "out", "--marks", "marks.csv")
    assert (outcome.status, "1 kept" in outcome.err, "3 from earlier runs" in outcome.err) == (0, True, True)


def test_an_edited_table_is_kept(card, survey):
    survey()
    Path("out/events.csv").write_text("my notes")
    survey()
    assert Path("out/events.csv.1.bak").read_text() == "my notes"


def test_the_reel_holds_the_first_events_under_their_labels(card, survey):
    events = survey("--reel", 4, "--clips", "card/clips")
    samples, rate = soundfile.read("out/reel.wav")
    labels = pd.read_csv("out/reel.txt", sep="\t", names=["start", "end", "text"])
    assert labels["text"].str.split().str[0].tolist() == ["#1", "#2", "#3", "#4"]
    bands = {"bark": (380, 470), "boom": (150, 170), "rising": (2900, 5200), "falling": (2900, 5200)}
    for label, kind in zip(labels.itertuples(), kinds(events), strict=False):
        sound = samples[round(label.start * rate) : round(label.end * rate)]
        assert bands[kind][0] < np.abs(np.fft.rfft(sound, rate)).argmax() < bands[kind][1]
    assert len(list(Path("card/clips").glob("S4A1_20190522_120000_0[89].*s_20190522_12000[89].wav"))) == 1
    assert survey("--clips", "card/clips").equals(events)


@pytest.mark.parametrize(
    ("rate", "seconds", "onset", "call", "slack_s"),
    [
        (384_000, 0.2, 0.13, (60_000, 45_000, 0.008), 0.01),
        (48_000, 8, 5, (20_000, 19_000, 0.1), 0.1),
        (8_000, 120, 80, (22, 20, 2), 2),
        (250, 120, 80, (24, 18, 2), 2),
    ],
)
def test_all_that_a_recording_holds_is_covered(survey, tmp_path, rate, seconds, onset, call, slack_s):
    save(tmp_path / "card/a.wav", mixed([(onset, sweep(*call, rate), 15)], seconds, rate), rate)
    events = survey("--clips", "clips")
    event = events.loc[events["score"].idxmax()]
    assert onset - slack_s < event["peak_s"] < onset + call[2] + slack_s
    assert call[1] / 2 < event["low_hz"] <= call[0]
    assert call[1] <= event["high_hz"] < 2 * call[0]
    assert event["rank"] == 1
    samples, clip_rate = soundfile.read(
        max(Path("clips").iterdir(), key=lambda path: soundfile.read(path)[0].max())
    )
    assert 200 < np.abs(np.fft.rfft(samples)).argmax() * clip_rate / len(samples) < 5000


@pytest.mark.parametrize("top_hz", [16_000, 19_000])
def test_the_flickering_top_of_a_lossy_file_is_no_ultrasound_but_a_call_there_is(survey, tmp_path, top_hz):
    rate = 44_100
    hiss = np.fft.rfft(np.random.default_rng(0).normal(0, NOISE, 20 * rate))
    below = np.fft.rfftfreq(20 * rate, 1 / rate) < top_hz
    filled = np.repeat(np.random.default_rng(1).random(20 * 50) < 0.1, rate // 50)
    sound = np.fft.irfft(hiss * below) + filled * np.fft.irfft(hiss * ~below)
    call = sweep(21_000, 20_000, 0.05, rate)
    sound[12 * rate :][: len(call)] += 10 * NOISE * call / call.std()
    save(tmp_path / "card/a.wav", sound, rate)
    events = survey()
    assert events.loc[events["low_hz"] >= 15_000, "peak_s"].tolist() == [pytest.approx(12.03, abs=0.05)]


def test_faint_whales_in_deep_noise_are_all_found_and_are_not_wind(survey, tmp_path):
    rate, onsets = 250, np.arange(60, 600, 20)
    swell = lfilter([1], [1, -0.9], np.random.default_rng(1).normal(0, NOISE, 620 * rate))
    calls = mixed([(at, sweep(25, 17, 1, rate), 14) for at in onsets], 620, rate)
    save(tmp_path / "card/a.wav", calls + swell, rate)
    events = survey()
    assert sorted(events["peak_s"]) == pytest.approx(onsets + 0.5, abs=0.5)
    assert events["group"].value_counts().max() > 0.9 * len(onsets)


def test_band_and_skip_leave_out_the_rest(survey, tmp_path):
    sounds = [
        (3, sweep(1000, 1000, 1), 30),
        (9, sweep(1000, 1000, 0.3), 20),
        (12, sweep(5000, 5000, 0.3), 30),
    ]
    save(tmp_path / "card/a.wav", mixed(sounds, 15), RATE)
    assert survey("--band", 500, 2000, "--skip", 5)["peak_s"].tolist() == [pytest.approx(9.15, abs=0.25)]


def test_silence_gives_an_empty_survey(survey, tmp_path):
    save(tmp_path / "card/a.wav", np.zeros(5 * RATE))
    assert survey("--reel", 3).empty
    assert Path("out/index.html").is_file()


def test_an_output_folder_within_the_card_is_not_surveyed(card, survey):
    assert survey("--reel", 2, out="card/out").equals(survey(out="card/out"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "card"], "the folder to survey"),
        (["-o", f"card/{DAWN}"], "needs a folder"),
        (["-o", "site"], "no survey wrote this"),
        (["-o", "newer"], "a newer Earmark"),
        (["--clips", "card"], "give another for the clips"),
        (["--band", 900, 100], "LOW HIGH"),
        (["--band", 20_000, 40_000], "ends at 8000 Hz"),
        (["--skip", -1], "0 s or more"),
        (["--skip", 1000], "after the skip"),
        (["--marks", "absent.csv"], "absent.csv"),
        (["absent"], "no such file"),
    ],
)
def test_bad_input(card, survey, options, message):
    Path("site/clips").mkdir(parents=True)
    Path("site/index.html").write_text("mine")
    Path("newer/store").mkdir(parents=True)
    Path("newer/store/format.json").write_text(json.dumps({"format_version": 3}))
    assert survey(*options, status=1) is None
    assert message in survey.err
    assert Path("site/index.html").read_text() == "mine"


@pytest.mark.slow
def test_a_snakemake_profile_gives_the_same_result(card, survey, monkeypatch):
    card.rename("my {card}'s")
    options = {"folder": "my {card}'s", "status": 1}
    Path(options["folder"], "broken.wav").write_bytes(b"no sound")
    local = survey("--band", 100, 7000, "--skip", 0.5, **options)
    search, analysed = Search.__call__, []
    monkeypatch.setattr(Search, "__call__", lambda *job: analysed.append(job) or search(*job))
    assert survey("--band", 100, 7000, "--skip", 0.5, "--profile", "local", out="jobs", **options).equals(
        local
    )
    assert len(analysed) == 1  # the broken one


@pytest.mark.slow
def test_the_examples_in_the_docs(card, survey, tmp_path, monkeypatch):
    save(
        tmp_path / "bats/a.wav",
        mixed([(0.3, sweep(60_000, 45_000, 0.008, 256_000), 15)], 0.5, 256_000),
        256_000,
    )
    save(tmp_path / "whales.wav", mixed([(90, sweep(42, 38, 2, 250), 15)], 120, 250), 250)
    write_marks("marks.csv", survey(out="first")[:2], verdict="kept")
    blocks = re.findall(r"^```sh\n(.*?)^```", (PROJECT / "docs/survey.md").read_text("utf-8"), re.M | re.S)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    subprocess.run(["bash", "-euo", "pipefail", "-c", "\n".join(blocks)], check=True)
    assert len(Path("out/reel.txt").read_text().splitlines()) == 10
    assert [len(list(Path(name).iterdir())) for name in ("kept", "bat-clips", "whale-clips")] == [2, 1, 1]
