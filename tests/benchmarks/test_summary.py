import re
import shutil

import pandas as pd
import pytest
from plan import LENGTHS_S, ROWS, lengths_of, name_of, subjects_of
from summary import publish, tables

from earmark._support.resources import PROJECT

PAGE = PROJECT / "docs" / "performance.md"


def timed(row, *times_s):
    """Give a row's subjects these times in turn, or else one second each."""
    facts = [
        {"row": row, "subject": name_of(subject), "cores": subject.cores, "sound_s": length, "peak_mb": 100}
        for entry in ROWS[row]
        for subject in subjects_of(entry)
        for length in lengths_of(entry, subject, LENGTHS_S)
    ]
    times_s = times_s or [1 + each["sound_s"] for each in facts]
    return [each | {"wall_s": time, "cpu_s": time} for each, time in zip(facts, times_s, strict=True)]


def test_a_shortened_peer_is_compared_by_speed(tmp_path):
    text = publish(timed("cochleagram", 0.002, 0.1, 3.6, 0.04, 3), [], LENGTHS_S, tmp_path)
    ratios = pd.read_csv(tmp_path / "ratios.csv")
    assert list(ratios["ratio"]) == pytest.approx([20, 30, 50])
    assert list(ratios["cut"]) == [False, False, True]
    assert "| 35 | 20.0 | 30.0 | 50.0 |" in text


@pytest.mark.parametrize(
    ("row", "times_s", "cells"),
    [
        ("folder", (3, 4.6, 1, 0.6), "| 2.00 | 4.00 | 2.00 | 1.8 | yes |"),
        ("librosa", (1, 1.5, 1, 1), "| 1.00 | 1.50 | 1.50 | 2 | no |"),
        ("start", (0.9, 0.5), "| 1.80 | 2 | yes |"),
        ("start", (1.5, 0.5), "| 3.00 | 2 | no |"),
        ("sweep", (151,), "| 151 | 151 | 100 | 150 | no |"),
    ],
)
def test_each_kind_of_row_is_held_to_its_target(tmp_path, row, times_s, cells):
    assert cells in publish(timed(row, *times_s), [], LENGTHS_S, tmp_path)


def test_a_run_of_some_rows_changes_only_their_figures(tmp_path):
    page = shutil.copy(PAGE, tmp_path / "page.md")

    def run(timings, checks):
        publish(timings, checks, LENGTHS_S, tmp_path, page, tmp_path / "recorded")
        return page.read_text("utf-8").splitlines()

    checks = [{"row": row, "check": f"Of {row}", "value": 1} for row in ("kalman", "start")]
    before = run([timing for row in ROWS for timing in timed(row)], checks)
    after = run(timed("start", 0.9, 0.5), [checks[1] | {"value": 2}])
    changed = [new for old, new in zip(before, after, strict=True) if old != new]
    assert [line.split(" | ")[-2:] for line in changed] == [["2", "yes |"], ["| Of start", "2 |"]]
    assert all(title in "\n".join(after) for title in (ROWS["kayser"][0].ours.title, ROWS["survey"][0].title))


def test_the_page_shows_what_is_recorded():
    recorded = (
        pd.read_csv(PROJECT / "benchmarks" / "recorded" / f"{name}.csv") for name in ("timings", "checks")
    )
    marked = re.findall(
        r"<!-- make bench: (\w+) -->(.*?)<!-- /make bench", PAGE.read_text("utf-8"), re.DOTALL
    )
    assert {name: text.strip() for name, text in marked} == tables(*recorded, LENGTHS_S)
