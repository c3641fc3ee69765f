import numpy as np
import pandas as pd
import pytest
from field import mixed, record, sweep

from earmark.errors import EarmarkError
from earmark.study.validation import rare_sounds, surveys
from earmark.study.validation.real import RATE


def test_events_pair_with_labels_one_to_one():
    labels = pd.DataFrame(
        [("a", 1, 2, "x"), ("a", 3, 4, "y"), ("b", 1, 2, "z")], columns=["file", "start_s", "end_s", "kind"]
    )
    spans = [(1, 1.5, 1.2), (1.5, 2, 1.7), (3, 3.1, 3.05), (5, 6, 5.5)]
    events = pd.DataFrame(spans, columns=["start_s", "end_s", "peak_s"]).assign(file="a")
    pairs, kinds = surveys.matched(labels, events)
    assert (pairs, kinds.tolist()) == (1, ["x", "x", "y", ""])


def test_search_looks_only_in_other_files():
    # Each x meets one other sound before the other x; y is in one file only.
    kinds, files = np.array(["x", "y", "", "x"]), np.array(["a", "a", "b", "b"])
    assert surveys.search(kinds, files, np.array([[0.0], [1], [2], [3]])) == 0.5


def test_a_clear_site_scores_full_marks(tmp_path):
    calls, rows = ["rising", "falling"] * 4, ["file,start_s,end_s,kind"]
    for seed, name in enumerate(["a.wav", "deeper/b.wav"]):
        record(tmp_path / "site" / name, calls, seed)
        rows += [f"{name},{3 + 3 * at},{3.2 + 3 * at},{kind}" for at, kind in enumerate(calls)]
    (tmp_path / "site/labels.csv").write_text("\n".join(rows))
    (row,) = surveys.benchmark(tmp_path).to_dict("records")
    assert (row["set"], row["labels"], row["groups"]) == ("site", 16, 2)
    for name in ("f1", "found", "met", "search", "ami", "suggestion_precision", "suggestion_recall"):
        assert row[name] == pytest.approx(1), name


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (None, "found no labels.csv"),
        ("a.wav,2,1,x", "row 2"),
        ("b.wav,1,2,x", "b.wav"),
        ("a.wav,1,2,Unknown", "no label has a kind"),
    ],
)
def test_faulty_labels(tmp_path, row, message):
    (tmp_path / "a.wav").touch()
    if row:
        (tmp_path / "labels.csv").write_text(f"file,start_s,end_s,kind\n{row}\n")
    with pytest.raises(EarmarkError, match=message):
        surveys.benchmark(tmp_path)


def test_hidden_barks_come_before_common_calls_and_louder_wind():
    calls = [(at, sweep(3000, 5000, 0.2, RATE), 15) for at in np.arange(1, 104, 1.3)]
    barks = [sweep(hz, 0.9 * hz, 0.4, RATE, harmonics=4) for hz in np.geomspace(400, 1500, 8)]
    found, gusts = rare_sounds.trial([mixed(calls, 105, RATE)], barks, seed=0)
    assert found >= 7 and gusts <= 1
