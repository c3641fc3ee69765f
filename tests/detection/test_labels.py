import pandas as pd
import pytest

from earmark.audio.recordings import Recording
from earmark.detection.labels import read_labels
from earmark.detection.pairing import pair_labels
from earmark.errors import EarmarkError

SPANS = [[1.5, 2.25], [1200.0, 1201.5]]
RAVEN = "Selection\tView\tBegin Time (s)\tEnd Time (s)"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "1.500000\t2.250000\tchouette hulotte é\n1200.000000\t1201.500000\t\n",
        '1,500000\t2,250000\t"dog\r\n\\\t100,0\t900,0\r\n\r\n1200,000000\t1201,500000\ta, b; c\r\n',
        "Dawn survey\n\n1,5\t2,25\n1\xa0200\t1\xa0201,5\tcat\n",
        "1.5,2.25,dog\n1200,1201.5,cat\n",
        "1.5 2.25 big dog\n1200 1201.5\n",
        "Dawn survey\n\nLabel;START;End\ndog;1,5;2,25\n;;\ncat;1.200,0;1201,5\n",
        'start_s,end_s\n1.5,2.25\n"1,200","1,201.5"\n',
        "Start time,End time\n0:01.5,0:02.25\n00:20:00,00:20:01.500\n",
        "onset\tduration\ttrial_type\n1.5\t0.75\tn/a\n1200\t1.5\tcat\n",
        f"{RAVEN}\n1\tWaveform 1\t1.5\t2.25\n1\tSpectrogram 1\t1.5\t2.25\n2\tWaveform 1\t1200\t1201.5\n",
        f"{RAVEN}\tFile Offset (s)\n1\tWaveform 1\t601.5\t602.25\t1.5\n2\tWaveform 1\t1800\t1801.5\t1200\n",
    ],
)
def test_labels_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_labels(tmp_path / "a.txt").to_numpy().tolist() == SPANS


def test_a_workbook(tmp_path):
    pd.DataFrame(SPANS, columns=["Begin (s)", "End (s)"]).to_excel(tmp_path / "a.xlsx")
    assert read_labels(tmp_path / "a.xlsx").to_numpy().tolist() == SPANS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\t2\ta\n5\t4\tb\n", "line 2: this label ends before it starts"),
        ("1\t2\ta\nsoon\t4\tb\n", "line 2: expected a start and an end"),
        ("nan\t2\ta\n3\t4\tb\n", "line 1: expected a start and an end"),
        ("start,end\n1,2\n-3,4\n", "row 3: '-3' is not a time"),
        ("start,end\n1,\n", "row 2: this label has no end"),
        ("start;end\n950;1,200\n", "row 2: 1,200 has two readings"),
        ("start_ms,end_ms\n1500,2250\n", "no column named start_s"),
        ("start_s,end_ms\n1.5,2250\n", "no column named end_s"),
    ],
)
def test_faults_are_placed(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(EarmarkError, match=message):
        read_labels(tmp_path / "a.csv")


def recording(path):
    path.parent.mkdir(exist_ok=True)
    path.touch()
    return Recording(str(path), path.stem, alone=False)


@pytest.mark.parametrize(
    "name", ["A.TXT", "a.wav.csv", "a_labels.txt", "a.Table.1.selections.txt", "a_events.tsv"]
)
def test_labels_are_found_beside_a_recording(tmp_path, name):
    for each in (name, "a2.txt", "a_2.txt"):
        (tmp_path / each).write_text("1\t2\n")
    paired, _ = pair_labels([recording(tmp_path / "a.wav")], None)
    assert [each.source.name for each in paired.values()] == [name]


def test_one_table_serves_many_recordings(tmp_path):
    recordings = [recording(tmp_path / name) for name in ("x/1.wav", "y/1.wav", "2.wav", "3.wav")]
    (tmp_path / "all.csv").write_text("file,start,end\nD:\\y\\1.WAV,1,2\n2,3,4\nz/1.wav,5,6\n")
    paired, strays = pair_labels(recordings[1:], tmp_path / "all.csv")
    assert [each.table["start_s"].tolist() for each in paired.values()] == [[1], [3], []]
    assert strays == ["z/1.wav"]

    (tmp_path / "all.csv").write_text("file,start,end\n1.wav,1,2\n")
    with pytest.raises(EarmarkError, match=r"row 2: 1\.wav could be"):
        pair_labels(recordings, tmp_path / "all.csv")
