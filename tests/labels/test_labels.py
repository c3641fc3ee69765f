import numpy as np
import pandas as pd
import pytest
from praatio import textgrid

from earmark import read_labels
from earmark.errors import EarmarkError
from earmark.labels.reading import read_label_file

SPANS = [[1.5, 2.25], [1200.0, 1201.5]]
RAVEN = "Selection\tView\tBegin Time (s)\tEnd Time (s)"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "1.500000\t2.250000\tchouette hulotte é\n1200.000000\t1201.500000\t\n",
        '1,500000\t2,250000\t"dog\r\n\\\t100,0\t900,0\r\n\r\n1200,000000\t1201,500000\ta, b; c\r\n',
        "Dawn survey\n\n1,5\t2,25\n1\xa0200\t1\xa0201,5\tcat\n",
        "label,start,end\na,1.5,2.25\ntotal,1200,1201.5\n",
        "label,start,end\na,1.5,2.25\nb,1200,1201.5\nTotal,1201.5,1203.75\n",
        "#,Start,End\n1,1.5,2.25\n2,1200,1201.5\n",
        "#\tStart\tEnd\n1\t1.5\t2.25\n2\t1200\t1201.5\n",
        "# Start End\n1 1.5 2.25\n2 1200 1201.5\n",
        '"onset" "duration" "label"\n"1" 1.5 0.75 "big dog"\n"2" 1200 1.5 NA\n',
        "onset\tduration\n1\t1.5\t0.75\n2\t1200\t1.5\n",
        '"";"start";"end"\n"1";1,5;2,25\n"2";1200;1201,5\n"3";NA;NA\n',
        "Start time,06:00\nGain,3\n\nstart,end\n1.5,2.25\n1200,1201.5\n",
        "1.5\t2.25\tstart\n1200\t1201.5\ttime\n",
        "1.500000\t2.250000\t0.5\n1200.000000\t1201.500000\t7\n",
        "# Site 3, day 2\n1.5 2.25 total\n1200 1201.5 total\n",
        "1.5\t2.25\t3\n1200\t1201.5\t1\n",
        "start\tend\tlabel\n1.5\t2.25\ta\n\\\t100\t900\n1200\t1201.5\tb\n",
        "TIME,VALUE,DURATION,LEVEL,LABEL\n1.5,440,0.75,0.8,a\n1200,880,1.5,0.8,b\n",
        "Begin Time - ss.msec\tEnd Time - ss.msec\tTier\n1.5\t2.25\ta\n1200\t1201.5\tb\n",
        f'{RAVEN}\tNote\n1\tWaveform 1\t1.5\t2.25\t"\n2\tWaveform 1\t1200\t1201.5\t"\n',
        'note\tcall\tstart\tend\n"\t"\t1.5\t2.25\n"two\nlines"\t"a\tb"\t1200\t1201.5\n',
        'start,end,note\n1.5,2.25,"two\nlines, or 3"\n1200,1201.5,\n',
        "start_ms,end_ms\n1500,2250\n1200000,1201500.0\n",
        "Onset;Duration (ms)\n1,5;750\n1200;1500\n",
        "Begin Time - msec\tEnd Time - msec\n1500\t2250\n1200000\t1201500\n",
        "Begin Time - msec,Begin Time - ss.msec,Duration - msec\n1500,1.5,750\n1200000,1200,1500\n",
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
        ("\t2\ta\n3\t4\tb\n", "line 1: expected a start and an end"),
        ("nan\t2\ta\n3\t4\tb\n", "line 1: expected a start and an end"),
        ("start,end\n1,2\nsoon,4\n", "row 3: 'soon' is not a time"),
        ("start,end\n,2\n", "row 2: this label has no start"),
        ('start,end,note\n1,2,"\n3,4,"\n5,6,\n', "row 2: a quotation mark"),
        ("TIME,VALUE,LABEL\n3,440,a\n", "VALUE could be either"),
        ("a,b,start,end\nx.wav,y.wav,1,2\nx.wav,z.wav,3,4\n", "a or b could name the recordings"),
        ("start,end\n1,\n", "row 2: this label has no end"),
        ("start;end\n950;1,200\n", "row 2: 1,200 has two readings"),
        ("onset_ms,duration\n1500,750\n", "the starts are in milliseconds"),
        ("start_ms;end_ms\n1,500;2,250\n", "row 2: 1,500 has two readings"),
        ("start_ms;end_ms\n900;2.250\n", "row 2: 2.250 has two readings"),
        ("start_sample,end_sample\n1500,2250\n", "no column named start_s"),
        ("start,end\n1,1e999\n", "row 2: '1e999' is not a time"),
    ],
)
def test_faults_are_placed(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(EarmarkError, match=message):
        read_labels(tmp_path / "a.csv")


def spans(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    return read_labels(tmp_path / "a.txt").to_numpy().tolist()


@pytest.mark.parametrize("delimiter", ", \t;")
def test_numpy_comments_its_header(tmp_path, delimiter):
    header = f"Made by hand\nonset{delimiter}duration"
    np.savetxt(
        tmp_path / "a.txt", [[1.5, 0.75], [1200, 1.5]], delimiter=delimiter, header=header, footer="end"
    )
    assert read_labels(tmp_path / "a.txt").to_numpy().tolist() == SPANS


def test_a_workbook_without_a_header(tmp_path):
    pd.DataFrame(SPANS).to_excel(tmp_path / "a.xlsx", header=False, index=False)
    assert read_labels(tmp_path / "a.xlsx").to_numpy().tolist() == SPANS


@pytest.mark.parametrize(
    "text",
    [
        "3.0\tbeep\n10.0\tbig beep\n",
        "3\n10\n",
        "3.000000000,New Point\n10.000000000,\n",
        "3\tbeep\n10\t10\tbeep\n",
        "TIME,LABEL\n3,a\n10,b\n",
        ",onset\n0,3\n1,10\n",
        "onset\tduration\n3\tn/a\n10\t0\n",
    ],
)
def test_instants(tmp_path, text):
    assert spans(tmp_path, text) == [[3, 3], [10, 10]]


@pytest.mark.parametrize(
    "text",
    [
        "3.0,1000,0.25,0.8,beep\n10.0,2200,0.25,0.8,beep\n",
        "3.0\t1000\t0.25\tbeep\n",
        "3.0\t1000\tbeep\n10.0\t2200\tbeep\n",
        "3\t0.25\t1\n10\t0.25\t1\n",
        "0,30\n10,30\n",
        "1,2\n5,7\n",
        "0.5 2.0 dog\n",
        "0.5;1\n2;3\n2.5;4\n",
        "1,3.0,3.25\n2,10.0,10.25\n",
        "1\t3\t4\n",
        "1\t1.5\ta\n2\t6\tb\n3\t9\tc\n",
        "3,4,a.wav\n6,7,b.wav\n",
        "beep,3,3.25\n",
        "3,beep,0.25\n",
        "3\t3.2x\tbeep\n",
        "# onset duration\n1,2\n",
        "Anfang;Dauer\n1;2\n",
        "ms\n3000\n",
        "Anfang\n3\n",
        "Some notes about the morning.\n",
    ],
)
def test_a_table_with_two_readings_is_asked_for_a_header(tmp_path, text):
    with pytest.raises(EarmarkError, match=r"a header names the start \(start_s, start, begin, onset"):
        spans(tmp_path, text)


def test_a_column_that_may_name_recordings_is_not_passed_over_in_silence(tmp_path):
    def read(header):
        (tmp_path / "a.csv").write_text(f"{header},start,end\nnorth,1,2\nsouth,3,4\n")
        return read_label_file(tmp_path / "a.csv", (), {"north": tmp_path / "north.wav"}).to_numpy().tolist()

    assert read("source") == [[1, 2, "north"], [3, 4, "south"]]
    with pytest.warns(UserWarning, match="if column site names recordings"):
        assert read("site") == [[1, 2], [3, 4]]


@pytest.mark.parametrize("header", ["Origin", "Audiofilename"])
def test_one_odd_cell_does_not_hide_the_column_of_files(tmp_path, header):
    text = f"{header},start,end\na.wav,1,2\nb.wav,3,4\nChecked on Monday,,\n"
    assert spans(tmp_path, text)[:2] == [[1, 2, "a.wav"], [3, 4, "b.wav"]]


@pytest.mark.parametrize(
    ("text", "last"),
    [("1,2\n10,10.5\n", [10, 10.5]), ("0 1\n1 2\n2 9\n", [2, 9]), ("1\t2\n5\t7\n", [5, 7])],
)
def test_two_bare_columns_are_not_taken_in_silence(tmp_path, text, last):
    with pytest.warns(UserWarning, match="taken as start and end"):
        assert spans(tmp_path, text)[-1] == last


def test_bids_onsets_may_be_negative_or_unknown(tmp_path, recwarn):
    text = "onset\tduration\n-4\t1\n-1\t3\nn/a\t2\n0\t0\n"
    assert spans(tmp_path, text) == [[0, 2], [0, 0]]
    assert [str(note.message).split(", ")[-1] for note in recwarn] == [
        "row 4: left out 1 label(s) whose start is not known",
        "row 2: left out 1 label(s) before the recording starts",
    ]


def grid(tmp_path, form="long_textgrid", **tiers):
    whole = textgrid.Textgrid()
    for name, entries in tiers.items():
        kind = textgrid.PointTier if len(entries[0]) == 2 else textgrid.IntervalTier
        whole.addTier(kind(name, entries, -2, 20))
    whole.save(str(tmp_path / "a.TextGrid"), form, includeBlankSpaces=True)
    return tmp_path / "a.TextGrid"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
def test_a_textgrid_gives_its_points_and_named_intervals(tmp_path, form, encoding):
    calls = [(-1, 2, 'é "1"\nitem [2]!'), (2, 3, "silent"), (5, 6, "b")]
    path = grid(tmp_path, form, calls=calls, clicks=[(1e-5, ""), (9, "x")])
    path.write_bytes(path.read_text("utf-8").strip().replace("\n", "\r\n").encode(encoding))
    assert read_labels(path).to_numpy().tolist() == [[0, 2], [5, 6], [1e-5, 1e-5], [9, 9]]


def test_nested_tiers_need_a_choice(tmp_path):
    path = grid(tmp_path, words=[(1, 3, "to")], phones=[(1, 2, "t"), (2, 3, "u")])
    with pytest.raises(EarmarkError, match="`tiers=` among words, phones"):
        read_labels(path)
    assert read_labels(path, tiers=["Words"]).to_numpy().tolist() == [[1, 3]]
    with pytest.raises(EarmarkError, match="its tiers are words, phones"):
        read_labels(path, tiers=["notes"])


def test_a_textgrid_cut_off_anywhere_is_refused(tmp_path):
    path = grid(tmp_path, a=[(1, 3, "x")], b=[(5, "y")])
    lines = path.read_text().strip().splitlines(keepends=True)
    for kept in range(1, len(lines)):
        path.write_text("".join(lines[:kept]))
        with pytest.raises(EarmarkError, match="not a whole TextGrid"):
            read_labels(path)
