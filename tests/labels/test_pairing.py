from pathlib import Path

import pytest

from earmark.audio.recordings import Recording
from earmark.errors import EarmarkError
from earmark.labels.pairing import pair_labels


def recording(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return Recording(str(path), path.stem, alone=False)


@pytest.mark.parametrize(
    "name", ["A.TXT", "a.wav.csv", "a_labels.txt", "a.Table.1.selections.txt", "a_events.tsv"]
)
def test_labels_are_found_beside_a_recording(tmp_path, name):
    for each in (name, "a2.txt", "a_2.txt"):
        (tmp_path / each).write_text("1\t2\n")
    paired = pair_labels([recording(tmp_path / "a.wav")], None)
    assert [each.source.name for each in paired.values()] == [name]


def test_one_table_serves_many_recordings(tmp_path):
    recordings = [recording(tmp_path / name) for name in ("x/1.wav", "y/1.wav", "2.wav", "3.wav")]
    (tmp_path / "all.csv").write_text("file,start,end\nD:\\y\\1.WAV,1,2\n2,3,4\nz/1.wav,5,6\n")
    with pytest.warns(UserWarning, match=r"1 other file\(s\), such as z/1\.wav"):
        paired = pair_labels(recordings[1:], tmp_path / "all.csv")
    assert [each.table["start_s"].tolist() for each in paired.values()] == [[1], [3], []]

    (tmp_path / "all.csv").write_text("file,start,end\n1.wav,1,2\n")
    with pytest.raises(EarmarkError, match=r"row 2: 1\.wav could be"):
        pair_labels(recordings, tmp_path / "all.csv")


@pytest.fixture
def starts(tmp_path, monkeypatch):
    """Pair recordings with label files. A file given as a number holds one label, which starts then."""
    monkeypatch.chdir(tmp_path)

    def run(recordings, files, given=None):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text if isinstance(text, str) else f"{text}\t{text + 1}\n")
        paired = pair_labels([recording(Path(name)) for name in recordings], given and Path(given))
        return [each.table["start_s"].tolist() for each in paired.values()]

    return run


@pytest.mark.parametrize(
    "text",
    [
        "Audiofilename,Starttime,Endtime,Q\na.wav,3,4,POS\na.wav,5,6,NEG\nb.wav,7,8,UNK\nc.wav,1,2,POS\n",
        "filename\tonset\toffset\tevent_label\na.wav\t3\t4\tx\nb.wav\t\t\t\n",
        "file,start,end\na.wav,3,4\nb.wav,NA,NA\n",
        "clip_id,start,end\na,3,4\nc,1,2\n",
        "site,start,end\na,3,4\nb,,\n",
        "file,start,end\na.flac,3,4\n",
        "audio/a.wav\t3\t4\tbeep\naudio/b.wav\n",
        "b.wav\na.wav\tstreet\t3\t4\tcar\tmixture\n",
        "a.wav,3,4,beep\nc.wav,1,2,beep\n",
        "a.wav 3 4 beep\n",
    ],
)
def test_rows_go_to_their_own_recording(starts, text):
    assert starts(["a.wav", "b.wav"], {"all.csv": text}, "all.csv") == [[3], []]
    assert starts(["a.wav"], {}, "all.csv") == [[3]]


def test_a_stimulus_or_a_label_is_not_a_recording(starts):
    text = "onset,duration,stim_file,label\n1,1,tone.wav,dog\n3,1,dog.wav,cat\n"
    assert starts(["dog.wav"], {"dog.csv": text, "cat.wav": ""}) == [[1, 3]]


def test_labels_beside_a_recording_may_have_its_old_name_but_not_a_neighbours(starts):
    assert starts(["a.wav"], {"a.csv": "file,start,end\nb.wav,1,2\n"}) == [[1]]
    with pytest.raises(EarmarkError, match="names none of these"):
        starts(["a.wav"], {"b.wav": ""})


@pytest.mark.parametrize(
    ("recordings", "files"),
    [
        (["f/x/r.wav", "f/y/r.wav"], ["lab/x/r.txt", "lab/y/r.txt"]),
        (["f/r.wav", "f/y/r.wav"], ["lab/r.txt", "lab/Y/r.txt"]),
        (["f/a/x/r.wav", "f/b/x/r.wav"], ["lab/a/x/r.txt", "lab/b/x/r.txt"]),
        (["f/x/wav/r.wav", "f/y/wav/r.wav"], ["lab/x/txt/r.txt", "lab/y/txt/r.txt"]),
    ],
)
def test_namesakes_get_their_own_labels_and_never_each_others(starts, recordings, files):
    assert starts(recordings, {files[0]: 1, files[1]: 5}, "lab") == [[1], [5]]
    Path(files[1]).unlink()
    with pytest.raises(EarmarkError, match=recordings[1]):
        starts(recordings, {}, "lab")


@pytest.mark.parametrize("given", ["lab", "all.csv"])
@pytest.mark.parametrize(("x", "y"), [("x", "y"), ("x/day", "y/day"), ("x/day1", "y/day2")])
def test_a_namesake_outside_the_batch_keeps_its_labels(starts, given, x, y):
    files = {f"f/{x}/r.wav": "", f"lab/{x}/r.txt": 1, "all.csv": f"file,start,end\n{x}/r.wav,1,2\n"}
    with pytest.raises(EarmarkError, match=r"no label file|names none"):
        starts([f"f/{y}/r.wav"], files, given)
    assert starts([f"f/{x}/r.wav"], {}, given) == [[1]]


@pytest.mark.parametrize("given", [None, "."])
def test_bids_events_pair_by_their_entities(starts, given):
    names = [
        "sub-01/beh/sub-01_task-x_audio",
        "sub-01/beh/sub-01_task-x_run-2_audio",
        "sub-02/sub-02_task-x_audio",
    ]
    files = {
        "dataset_description.json": "{}",
        "sub-01/beh/sub-01_task-x_events.tsv": 1,
        "sub-01/beh/sub-01_task-x_run-2_events.tsv": 3,
        "task-x_events.tsv": 5,
    }
    assert starts([f"{name}.wav" for name in names], files, given) == [[1], [3], [5]]
    with pytest.raises(EarmarkError, match="no label file"):
        starts(["sub-01/beh/sub-01_task-y_audio.wav"], {}, given)
