"""Files laid out as BirdNET, Kaleidoscope, Raven and Praat write them."""

from pathlib import Path

import pandas as pd
import pytest
from praatio import textgrid
from sounds import save, scene

from earmark import EarmarkError, evaluate, read_labels, write_labels
from earmark.audio.recordings import find_recordings
from earmark.events.event_list import EventList
from earmark.events.picker import Event
from earmark.labels.formats import WRITERS
from earmark.labels.pairing import pair_labels

RAVEN = "Selection\tView\tBegin Time (s)\tEnd Time (s)\tBegin File\tFile Offset (s)"
BIRDNET_TABLE = "Selection\tBegin Time (s)\tEnd Time (s)\tCommon Name\tBegin Path\tFile Offset (s)\n"
BIRDNET = {
    "selection.table.txt": f"{BIRDNET_TABLE}1\t3.0\t6.0\tWren\t/card/a.wav\t3.0\n",
    "results.csv": "Start (s),End (s),Common name,Confidence,File\n3.0,6.0,Wren,0.8,/card/a.wav\n",
    "results.r.csv": "filepath,start,end,common_name,confidence\n/card/a.wav,3.0,6.0,Wren,0.8\n",
    "results.kaleidoscope.csv": "INDIR,FOLDER,IN FILE,OFFSET,DURATION,TOP1MATCH\n/,card,a.wav,3.0,3.0,Wren\n",
    "results.txt": "3.0\t6.0\tTroglodytes troglodytes, Wren\t0.8000\n",
}


@pytest.fixture
def paired(tmp_path, monkeypatch):
    """The spans of recordings that last 9 s, given the text of some files."""
    monkeypatch.chdir(tmp_path)

    def run(files, given=None, recordings=("a.wav", "b.wav")):
        for name in recordings:
            save(tmp_path / name, scene((), 9))
        for name, text in files.items():
            Path(name).write_text(text)
        labels = pair_labels(find_recordings(recordings), given and Path(given))
        return [each.table[["start_s", "end_s"]].to_numpy().tolist() for each in labels.values()]

    return run


@pytest.mark.parametrize("given", [None, "."])
@pytest.mark.parametrize("kinds", [*([each] for each in BIRDNET), list(BIRDNET)])
def test_birdnets_results_are_paired(paired, kinds, given):
    files = {f"a.BirdNET.{kind}": BIRDNET[kind] for kind in kinds}
    files["b.BirdNET.selection.table.txt"] = f"{BIRDNET_TABLE}1\t0\t3\tnocall\t/card/b.wav\t0\n"
    assert paired(files, given) == [[[3, 6]], []]


def test_a_persons_labels_come_before_birdnets_and_its_own_must_agree(paired):
    files = {"a.BirdNET.results.csv": BIRDNET["results.csv"], "a.BirdNET.results.txt": "", "b.txt": ""}
    with pytest.raises(EarmarkError, match="its labels could be"):
        paired(files)
    assert paired({"a.csv": "start,end\n1,2\n"}) == [[[1, 2]], []]


@pytest.mark.parametrize("given", [None, ".", "BirdNET_SelectionTable.txt"])
def test_birdnets_combined_table(paired, given):
    rows = "1\t0\t3\tnocall\tC:\\card\\a.wav\t0\n2\t12\t15\tWren\tC:\\card\\b.wav\t3\n"
    assert paired({"BirdNET_SelectionTable.txt": BIRDNET_TABLE + rows}, given) == [[], [[3, 6]]]


@pytest.mark.parametrize("time", ["05:15:03", "00:00:01"])
def test_kaleidoscopes_offset_is_the_start_and_its_folders_tell_namesakes_apart(paired, time):
    rows = [
        f"x,r.wav,3,0.25,{time},PIPPIP,",
        f"y,r.wav,5,1,{time},Noise,PIPPIP",
        f"y,r.wav,0,9,{time},Noise,",
    ]
    text = "\n".join(
        ["INDIR,FOLDER,IN FILE,OFFSET,DURATION,TIME,AUTO ID*,MANUAL ID", *(f"D:,{row}" for row in rows)]
    )
    with pytest.warns(UserWarning, match="identified as noise"):
        assert paired({"id.csv": text}, "id.csv", ["x/r.wav", "y/r.wav"]) == [[[3, 3.25]], [[5, 6]]]


def test_an_offset_without_a_start_has_two_readings(paired):
    with pytest.raises(EarmarkError, match="an offset could be either"):
        paired({"a.csv": "offset,duration\n3,1\n", "b.csv": ""})


@pytest.mark.parametrize(
    ("text", "second"),
    [
        (f"{RAVEN}\tEnd File\n1\tW\t108\t110.5\ta.wav\t8\tb.wav\n", [[0, 1.5]]),
        (
            f"{RAVEN}\tEnd Path\n1\tW\t8\t10.5\ta.wav\t8\tD:\\x\\b.wav\n2\tW\t12\t13\tb.wav\t3\t\n",
            [[0, 1.5], [3, 4]],
        ),
        (
            f"{RAVEN}\n1\tW\t8\t10.5\ta.wav\t8\n1\tS\t8\t10.5\ta.wav\t8\n2\tW\t12\t13\tb.wav\t3\n",
            [[0, 1.5], [3, 4]],
        ),
    ],
)
def test_a_raven_selection_over_two_files_labels_both(paired, text, second):
    first, found = paired({"all.txt": text}, "all.txt")
    assert (first, sorted(found)) == ([[8, 9]], second)


def test_a_selection_reaches_the_next_recording_from_the_table_of_the_first(paired):
    files = {
        "a.selections.txt": f"{RAVEN}\tEnd File\n1\tW\t8\t10.5\ta.wav\t8\tb.wav\n",
        "b.csv": "start,end\n3,4\n",
    }
    assert paired(files) == [[[8, 9]], [[0, 1.5], [3, 4]]]


def test_the_part_of_a_selection_in_a_file_that_nothing_names_is_not_lost_in_silence(paired):
    paired({"all.txt": f"{RAVEN}\n1\tW\t8\t10.5\ta.wav\t8\n"}, "all.txt")
    with pytest.warns(UserWarning, match=r"row 2: left out the part of 1 label.* beyond the end of a\.wav"):
        evaluate(["a.wav", "b.wav"], "all.txt", model="loudness")


def test_joined_raven_tables_are_no_sequence(paired):
    text = f"{RAVEN}\n1\tW\t1\t5\ta.wav\t1\n2\tW\t7\t8\ta.wav\t7\n1\tW\t4\t5\tb.wav\t1\n"
    assert paired({"all.txt": text}, "all.txt") == [[[1, 5], [7, 8]], [[1, 2]]]


def test_one_raven_table_of_several_recordings(paired, tmp_path):
    events = [Event(1, 2, 1.5, 4, 100, 300, "pitch"), Event(8, 9, 8.5, 4, 100, 300, "pitch")]
    text = WRITERS["raven"].text([EventList("a.wav", events, 9), EventList("b.wav", events, 9)])
    assert paired({"all.txt": text}, "all.txt") == [[[1, 2], [8, 9]]] * 2
    last = pd.read_csv("all.txt", sep="\t").iloc[-1]
    columns = ["Selection", "Begin Time (s)", "Begin Path", "File Offset (s)"]
    assert last[columns].tolist() == [4, 17, str(tmp_path / "b.wav"), 8]


def test_a_raven_table_still_pairs_in_a_copy_of_its_folder(paired, tmp_path):
    save(tmp_path / "first/a.wav")
    write_labels(
        pd.DataFrame({"start_s": [1], "end_s": [2]}), "copy/a.selections.txt", recording="first/a.wav"
    )
    assert paired({}, None, ["copy/a.wav"]) == [[[1, 2]]]


@pytest.mark.parametrize(
    ("tier", "end_s", "count"),
    [("species", 3, 2), ("species", 9, 2), ("calls", 9, 2), ("phones", 9, 1), ("Ann", 3, 1)],
)
def test_sp_is_a_pause_only_to_an_aligner(tmp_path, tier, end_s, count):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier(tier, [(0, 1, "sp"), (1, 3, "x")], 0, end_s))
    grid.save(str(tmp_path / "a.TextGrid"), "long_textgrid", includeBlankSpaces=True)
    assert len(read_labels(tmp_path / "a.TextGrid")) == count


@pytest.mark.parametrize(
    "text",
    [
        "label,start,duration\na,1,1\nb,5,2\nTotal:,,3\n",
        "label,start,end\na,1,2\nb,5,7\nGrand Total,6,9\nAverage,3,4.5\n",
        "start;end;note\n1;2;\n5;7;\nSumme;;\n;;Checked on Monday\n",
        "file,start,end\na.wav,1,2\na.wav,5,7\nTotal,,\n",
        "1.0\t2.0\ta\n5.0\t7.0\tb\nTotal\t2\n",
        "1.0\t2.0\ta\n5.0\t7.0\tb\n6.0\t9.0\tTOTAL\n",
    ],
)
def test_totals_are_no_labels(paired, text):
    assert paired({"a.csv": text, "b.csv": ""}) == [[[1, 2], [5, 7]], []]


@pytest.mark.parametrize("ending", [each.ending for each in WRITERS.values() if each.ending])
def test_any_labels_convert_to_any_format(tmp_path, ending):
    labels = pd.DataFrame({"start_s": [5, 1, 1.5], "end_s": [6, 2, 3], "feature": ['a "b"\tc', "=1", None]})
    [path] = write_labels(labels, tmp_path / f"a{ending}")
    assert sorted(read_labels(path).to_numpy()[:, :2].tolist()) == [[1, 2], [1.5, 3], [5, 6]]
    assert read_labels(*write_labels(labels[:0], tmp_path / f"none{ending}")).empty


def test_each_recording_of_a_table_gets_its_own_file(tmp_path):
    labels = pd.DataFrame({"start_s": [1, 3, 5], "end_s": [2, 4, 6], "file": ["a.wav", "b.wav", "a.wav"]})
    paths = write_labels(labels, tmp_path / "labels.txt")
    starts = {path.name: read_labels(path)["start_s"].tolist() for path in paths}
    assert starts == {"a_labels.txt": [1, 5], "b_labels.txt": [3]}
