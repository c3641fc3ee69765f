import csv
import io

import pytest
from praatio import textgrid

from earmark import read_labels
from earmark.events.event_list import EventList, clock
from earmark.events.picker import Event
from earmark.labels.formats import WRITERS

FOUND = EventList(
    "=a, b.wav",
    [Event(0, 0.5, 0.2, 4, 100.4, 300, "pitch"), Event(3700.25, 3701, 3700.5, 9, 0, 80, "gap")],
    4000,
)
NONE = EventList("quiet.wav", [], 12.5)


def rows(text):
    return list(csv.reader(io.StringIO(text), delimiter="\t"))


def test_csv_keeps_a_file_name_as_text():
    assert WRITERS["csv"].text([FOUND, NONE]).splitlines()[:2] == [
        "file,start_s,end_s,peak_s,score,low_hz,high_hz,feature",
        '"\'=a, b.wav",0.0,0.5,0.2,4.0,100,300,pitch',
    ]


def test_audacity_has_start_end_and_text_and_no_header():
    assert rows(WRITERS["audacity"].text([FOUND])) == [
        ["0.000000", "0.500000", "#2 pitch 4.000"],
        ["3700.250000", "3701.000000", "#1 gap 9.000"],
    ]


def test_raven_begins_with_its_seven_default_columns():
    header, _, second = rows(WRITERS["raven"].text([FOUND]))
    assert dict(zip(header[:7], second, strict=False)) == {
        "Selection": "2",
        "View": "Spectrogram 1",
        "Channel": "1",
        "Begin Time (s)": "3700.25",
        "End Time (s)": "3701.0",
        "Low Freq (Hz)": "0.0",
        "High Freq (Hz)": "80.0",
    }


def test_bids_begins_with_onset_and_duration():
    table = rows(WRITERS["bids"].text([FOUND]))
    assert [row[:2] for row in table] == [["onset", "duration"], ["0.0", "0.5"], ["3700.25", "0.75"]]
    assert all(cell for row in table for cell in row)


@pytest.mark.parametrize(
    ("found", "intervals"),
    [
        (
            FOUND,
            [
                (0, 0.5, "#2 pitch 4.000"),
                (0.5, 3700.25, ""),
                (3700.25, 3701, "#1 gap 9.000"),
                (3701, 4000, ""),
            ],
        ),
        (NONE, [(0, 12.5, "")]),
    ],
)
def test_praatio_reads_the_textgrid(tmp_path, found, intervals):
    (tmp_path / "a.TextGrid").write_text(WRITERS["textgrid"].text([found]))
    grid = textgrid.openTextgrid(
        str(tmp_path / "a.TextGrid"), includeEmptyIntervals=True, reportingMode="error"
    )
    assert [tuple(entry) for entry in grid.getTier("salience").entries] == intervals


@pytest.mark.parametrize("kind", [name for name, writer in WRITERS.items() if writer.ending])
@pytest.mark.parametrize("found", [FOUND, NONE])
def test_events_come_back_as_labels(tmp_path, kind, found):
    (tmp_path / "a.txt").write_text(WRITERS[kind].text([found]))
    assert read_labels(tmp_path / "a.txt")[["start_s", "end_s"]].to_numpy().tolist() == [
        list(event[:2]) for event in found.events
    ]


def test_the_clock_carries():
    assert [clock(59.999), clock(3599.996), clock(61, 0)] == ["1:00.00", "1:00:00.00", "1:01"]
