import json
import os
import warnings
from pathlib import Path

import pytest

from earmark.audio.recordings import Recording
from earmark.events.event_list import EventList
from earmark.events.picker import Event
from earmark.labels.pairing import pair_labels
from earmark.labels.writing import format_of, label_outputs, write_events

FOUND = EventList("a.wav", [Event(1, 2, 1.5, 4, 100, 300, "pitch")], 9)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.selections.txt", "a.TextGrid", "a_events.tsv"])
def test_every_replaced_version_is_kept_and_none_is_read_as_labels(tmp_path, name, recwarn):
    warnings.simplefilter("always")
    (tmp_path / "a.wav").touch()
    recording, path = Recording(str(tmp_path / "a.wav"), "a", alone=True), tmp_path / name
    for correction in ("3\t4\tfirst\n", "5\t6\tsecond\n", None, "3\t4\tfirst\n"):
        if correction:
            path.write_text(correction)
        write_events({recording: FOUND}, path, format_of(path))
    assert {each.name: each.read_text() for each in tmp_path.glob("*.bak")} == {
        f"{name}.1.bak": "3\t4\tfirst\n",
        f"{name}.2.bak": "5\t6\tsecond\n",
    }
    assert [str(each.message).split()[-1] for each in recwarn] == [
        f"{name}.{number}.bak" for number in (1, 2, 1)
    ]
    for folder in (None, tmp_path):
        assert pair_labels([recording], folder)[recording].table["start_s"].tolist() == [1]


def test_labels_stay_if_their_backup_cannot_be_made(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.txt").write_text("mine")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_events({Recording("a.wav", "a", alone=True): FOUND}, tmp_path / "a.txt", "audacity")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"a.txt": "mine"}


def test_the_bids_sidecar_describes_every_column_and_replaces_nothing(tmp_path):
    (tmp_path / "a_events.json").write_text("{}")
    with pytest.warns(UserWarning, match="kept as"):
        write_events({Recording("a.wav", "a", alone=False): FOUND}, tmp_path / "events.tsv", "bids")
    header = (tmp_path / "a_events.tsv").read_text().splitlines()[0].split("\t")
    assert list(json.loads((tmp_path / "a_events.json").read_text())) == header
    assert (tmp_path / "a_events.json.1.bak").read_text() == "{}"


@pytest.mark.parametrize(
    ("stems", "output", "names"),
    [
        (["sub-01_task-x_audio", "north"], "events.tsv", ["sub-01_task-x", "north"]),
        (["sub-01_task-x_run-2", "task-y_stim"], "events.tsv", ["sub-01_task-x_run-2", "task-y"]),
        (["sub-01_task-x_audio"], "my_model.tsv", ["sub-01_task-x_desc-mymodel"]),
        (["sub-01_task-x_audio"], "desc-top_events.tsv", ["sub-01_task-x_desc-top"]),
        (["task-x_audio", "task-x_video"], "events.tsv", ["task-x_desc-audio", "task-x_desc-video"]),
    ],
)
def test_bids_names_in_a_batch(stems, output, names):
    batch = [Recording(f"{stem}.wav", stem, alone=False) for stem in stems]
    expected = [Path(f"{name}_events.{ending}") for name in names for ending in ("tsv", "json")]
    assert label_outputs(batch, Path(output), "bids") == expected


@pytest.mark.parametrize(
    "names",
    [
        {"beh/sub-1_task-x_recording-mic_audio": "sub-1_task-x"},
        {"beh/sub-1_task-x_rec-a_run-1_split-01_audio": "sub-1_task-x_run-1"},
        {"func/sub-1_task-x_rec-a_run-1_echo-1_stim": "sub-1_task-x_rec-a_run-1"},
        {f"sub-1_task-x_run-1_split-{at}_audio": f"sub-1_task-x_acq-split{at}_run-1" for at in (1, 2)},
    ],
)
def test_bids_names_have_only_the_entities_of_events_and_pair_again(tmp_path, names):
    batch = [Recording(str(tmp_path / f"{name}.wav"), Path(name).name, alone=False) for name in names]
    for each in batch:
        Path(each.path).parent.mkdir(exist_ok=True)
        Path(each.path).touch()
    paths = write_events(dict.fromkeys(batch, FOUND), tmp_path / "out/events.tsv", "bids")
    assert [path.name for path in paths] == [f"{name}_events.tsv" for name in names.values()]
    assert [each.source for each in pair_labels(batch, tmp_path / "out").values()] == paths
