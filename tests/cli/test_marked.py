"""`evaluate` and `fit` on the review page's marks."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from sounds import BEEP_S, RATE, save, scene

from earmark.audio.identity import sound_id

HEADER = "file,start_s,end_s,low_hz,high_hz,time,verdict,tag,heard,changed,marks_version\n"


def table(text):
    return pd.read_csv(io.StringIO(text), index_col=0)


def marks(path, verdicts, hz=2000):
    rows = [f"card/a.wav,{at},{at + BEEP_S},{hz},{hz},,{said},,yes,1,1\n" for at, said in verdicts.items()]
    path.write_text(HEADER + "".join(rows))


def beeps(levels):
    samples = scene((), 4 + max(levels))
    time = np.arange(round(BEEP_S * RATE)) / RATE
    for at, level in levels.items():
        samples[at * RATE :][: len(time)] += level * np.sin(2 * np.pi * 2000 * time) * np.hanning(len(time))
    return samples


def test_only_reviewed_events_are_scored(earmark, tmp_path):
    save(tmp_path / "card/a.wav", scene([3, 6, 9, 12, 15], 20))
    (tmp_path / "card/unreviewed.wav").write_text("never read")
    marks(tmp_path / "marks.csv", {3: "kept", 6: "kept", 9: "rejected", 12: "", 18: "kept"})
    status, out, _ = earmark("evaluate", "card", "-l", "marks.csv", "-m", "adaptive")
    scores = table(out).loc["adaptive"]
    assert (status, scores["labels"], scores["events"]) == (0, 3, 3)
    assert scores[["precision", "recall"]].tolist() == pytest.approx([2 / 3, 2 / 3], abs=1e-4)
    assert np.isnan(scores["false_alarms_per_hour"])


@pytest.mark.parametrize("model", ["adaptive", "loudness"])
@pytest.mark.parametrize("rejected", [{}, {8: "rejected"}])
def test_a_fit_keeps_unreviewed_events_that_are_like_the_kept(earmark, tmp_path, model, rejected):
    loud = dict.fromkeys([4, 12, 20, 28, 36], 0.5)
    save(tmp_path / "card/a.wav", beeps(loud | (dict.fromkeys([8, 24], 0.04) if rejected else {})))
    marks(tmp_path / "marks.csv", {4: "kept", 12: "kept"} | rejected)  # a first beep, and a familiar one
    assert earmark("fit", "card", "-l", "marks.csv", "-m", model, "-o", "w.json").status == 0
    assert json.loads((tmp_path / "w.json").read_text())["threshold"] > 0
    found = table(earmark("detect", "card", "--weights", "w.json").out)
    assert found["peak_s"].round().tolist() == list(loud)


@pytest.mark.parametrize(
    ("verdict", "hz", "message"),
    [("rejected", 2000, "keep no event"), ("", 2000, "none of these marks"), ("kept", 45_000, "audible")],
)
def test_marks_that_teach_nothing_are_refused(earmark, tmp_path, verdict, hz, message):
    save(tmp_path / "card/a.wav")
    marks(tmp_path / "marks.csv", {3: verdict}, hz)
    status, _, err = earmark("fit", "card", "-l", "marks.csv", "-o", "w.json")
    assert (status, message in err, (tmp_path / "w.json").exists()) == (1, True, False)


def test_marks_on_bats_count_within_the_band_that_is_heard(earmark, tmp_path):
    save(tmp_path / "card/a.wav", scene([3, 6]), 16 * RATE)  # 16 times as fast, so the beeps are ultrasound
    rows = [f"card/a.wav,{at / 16},{(at + BEEP_S) / 16},32000,32000,,kept,,yes,1,1\n" for at in (3, 6)]
    (tmp_path / "marks.csv").write_text(
        HEADER + "".join(rows) + "card/a.wav,0.3,0.31,900,900,,kept,,yes,1,1\n"
    )
    options = ["card", "-l", "marks.csv", "-m", "adaptive", "--band", 20_000, 120_000]
    status, out, err = earmark("evaluate", *options)
    assert (status, "left out 1 label(s) outside 20000 to 120000 Hz" in err) == (0, True)
    assert table(out).loc["adaptive", ["labels", "recall"]].tolist() == [2, 1]
    assert earmark("fit", *options, "-o", "w.json").status == 0


def test_rejected_rows_stay_rejected_when_a_spreadsheet_drops_columns(earmark, tmp_path):
    save(tmp_path / "a.wav")
    (tmp_path / "a.csv").write_text("File;Start_s;End_s;Verdict\na.wav;3;3,3;Kept\na.wav;6;6,3;Rejected\n")
    scores = table(earmark("evaluate", "a.wav", "-m", "adaptive").out).loc["adaptive"]
    assert scores[["labels", "precision"]].tolist() == [1, 0.5]


def test_marks_are_scored_on_their_own_sound_whatever_its_name(earmark, tmp_path):
    save(tmp_path / "card/a.wav", scene([3, 6], seed=1))
    path = save(tmp_path / "card/renamed.wav", scene([3, 6]))
    (tmp_path / "marks.csv").write_text(
        f"file,start_s,end_s,verdict,sound_id\ncard/a.wav,3,3.3,kept,{sound_id(path)}"
    )
    assert table(earmark("evaluate", "card", "-l", "marks.csv", "-m", "adaptive").out)["labels"].item() == 1
    status, _, err = earmark("evaluate", "card/a.wav", "-l", "marks.csv")
    assert (status, "made on other sounds" in err) == (1, True)
