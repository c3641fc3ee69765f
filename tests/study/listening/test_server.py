import io
import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import soundfile

from earmark.config import load_config
from earmark.errors import EarmarkError
from earmark.study.experiments.registry import BUILTIN
from earmark.study.experiments.synthesis import synthesise
from earmark.study.listening.answers import load_answers
from earmark.study.listening.keeping import copy_named, kept_copy
from earmark.study.listening.played import Played
from earmark.study.listening.server import application
from earmark.study.listening.store import AnswerStore, stored_answers


@pytest.fixture
def played(folder):
    return Played.load(folder / "speech")


@pytest.fixture
def app(played, config):
    return application(AnswerStore(played), config.listening.session, "127.0.0.1")


def enrol(client, listener):
    return client.post("/sessions", json={"listener": listener, "browser": "0" * 32}).json


def answer(client, state, response="yes", **options):
    given = {"step": state["step"], "response": response, "response_ms": 300, "level_db": -12}
    return client.post(f"/sessions/{state['token']}/answers", json=given, **options)


def sound(client, state):
    return client.get(f"/sessions/{state['token']}/sounds/{state['step']}/1")


def test_ten_listeners_at_once_each_answer_the_sound_that_they_heard(app, played, config):
    stimuli = synthesise(config.stimuli, "speech")
    trial_of = {samples.tobytes(): trial for trial, _, samples in stimuli.sounds()}

    def take_part(number):
        client, rng, given = app.test_client(), np.random.default_rng(number), []
        state = enrol(client, f"L{number}")
        for _ in range(12):
            heard = soundfile.read(io.BytesIO(sound(client, state).data), dtype="int16")[0].tobytes()
            given.append((trial_of.get(heard), str(rng.choice(["yes", "no"]))))
            state = answer(client, state, given[-1][1]).json
        return given

    with ThreadPoolExecutor(10) as pool:
        sessions = list(pool.map(take_part, range(10)))
    stored = stored_answers(played).set_index("listener")
    for number, given in enumerate(sessions):
        assert [trial for trial, _ in given[:2]] == [None, None]  # training is from other sounds
        assert list(stored.loc[f"L{number}", ["trial", "response"]].itertuples(index=False)) == given[2:]
    assert len({tuple(trial for trial, _ in given) for given in sessions}) == 10


def test_each_trial_comes_once_and_nothing_sent_tells_them_apart(app, played):
    client = app.test_client()
    state, seen = enrol(client, "a"), set()
    for _ in range(2):
        state = answer(client, state).json
        assert state["feedback"]["correct"] == ("differed in" in state["feedback"]["text"])
    while not state["ending"]:
        audio = sound(client, state)
        state = answer(client, state).json
        seen.add((str(audio.headers), audio.data[:44], str(state | {"step": 0, "clips": 0, "ending": 0})))
    assert len(seen) == 1
    assert state["feedback"] is None
    assert sorted(stored_answers(played)["trial"]) == list(played.table["trial"])
    assert answer(client, state).status_code == 400


def test_a_repeated_answer_changes_nothing(app, played):
    client = app.test_client()
    state = answer(client, answer(client, enrol(client, "a")).json).json
    assert [answer(client, state, response).json["step"] for response in ("no", "no")] == [3, 3]
    assert "another window" in answer(client, state, "yes").json["error"]
    assert answer(client, state | {"step": 4}).status_code == 400
    assert answer(client, state | {"step": 3}, "clip1").status_code == 400
    assert list(stored_answers(played)["response"]) == ["no"]


def test_an_id_is_only_text(app, folder):
    client = app.test_client()
    before = set(folder.parent.rglob("*"))
    for name in ["../../x", "<b>x</b>", "=1+1", "x'); --", "名前"]:
        assert enrol(client, name)["listener"] == name
    assert set(folder.parent.rglob("*")) == before
    assert enrol(client, " Zoë ")["token"] == enrol(client, "ZOE\u0308")["token"]
    for name in [" ", "a" * 65, "a\0b"]:
        assert "printable characters" in enrol(client, name)["error"]


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"headers": {"Origin": "http://other.example"}}, 403),
        ({"headers": {"Origin": "http://localhost:9"}}, 403),
        ({"headers": {"Origin": "null"}}, 403),
        ({"base_url": "http://other.example", "headers": {"Origin": "http://other.example"}}, 403),
        ({"content_type": "text/plain"}, 415),
    ],
)
def test_other_sites_are_refused(app, options, status):
    client = app.test_client()
    assert answer(client, enrol(client, "a"), **options).status_code == status
    assert enrol(client, "a")["step"] == 0


def test_a_store_from_a_newer_version_is_left_alone(played):
    database = sqlite3.connect(played.folder / "answers.sqlite")
    database.execute("PRAGMA user_version = 4")
    database.close()
    for use in (AnswerStore, stored_answers):
        with pytest.raises(EarmarkError, match="format 4 needs a newer Earmark"):
            use(played)


def test_a_play_counts_once_however_often_it_is_sent(app, played):
    client = app.test_client()
    state = answer(client, answer(client, enrol(client, "a")).json).json
    for step, play, status in [(2, 7, 200), (2, 7, 200), (2, 8, 200), (1, 9, 409), (3, 9, 400)]:
        sent = client.post(f"/sessions/{state['token']}/plays", json={"step": step, "play": play})
        assert sent.status_code == status
    answer(client, state)
    assert list(stored_answers(played)["plays"]) == [2]


def test_a_folder_of_format_1_reads_whole_and_is_carried_on(tmp_path, config):
    shutil.unpack_archive(Path(__file__).with_name("answers_format_1.zip"), tmp_path)
    played = kept_copy(tmp_path, BUILTIN["music2"], config)
    written = (played.folder / "answers.sqlite").read_bytes()
    before = stored_answers(played)
    assert before[["listener", "response", "level_db", "order"]].to_numpy().tolist() == [
        ["Ann", "clip2", -10, 1],
        ["Ann", "equal", -20, 2],
        ["Ann", "clip1", -30, 3],
    ]
    assert before["plays"].isna().all()
    assert (played.folder / "answers.sqlite").read_bytes() == written

    client = application(AnswerStore(played), config.listening.session, "127.0.0.1").test_client()
    state = enrol(client, "ann")
    assert [state[name] for name in ("step", "clips", "level_db")] == [5, [2, 2], -30]
    assert state["stages"] == [["headphones", 0], ["practice", 2], ["trial", 12]]
    assert answer(client, enrol(client, "Bo"), "equal").json["feedback"]["text"]
    while not state["ending"]:
        assert client.get(f"/sessions/{state['token']}/sounds/{state['step']}/2").status_code == 200
        state = answer(client, state, "equal").json
    after = stored_answers(played)
    assert after[:3].equals(before)
    assert sorted(after["trial"]) == list(played.table["trial"])


def test_a_late_answer_does_not_bring_back_its_volume(app):
    client = app.test_client()
    state = enrol(client, "a")
    client.post(f"/sessions/{state['token']}/level", json={"level_db": -28})
    assert answer(client, state).json["level_db"] == -28


def test_a_folder_of_format_2_matches_its_stimuli_and_outlives_them(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("answers_format_2.zip"), tmp_path)
    config, said = load_config({"experiments": {"tones": tmp_path / "tones/trials.csv"}}), []

    def resumed(config=config):
        said.clear()
        played = copy_named("Tones", tmp_path / "answers", config, said.append)
        rows = load_answers([played.folder], tmp_path / "answers", config).rows
        assert rows[["listener", "trial", "response", "level_db", "plays"]].to_numpy().tolist() == [
            ["Ann", "tones-002", "yes", -10, 1],
            ["Ann", "tones-004", "no", -20, 1],
            ["Ann", "tones-001", "yes", -30, 1],
        ]
        client = application(AnswerStore(played), config.listening.session, "127.0.0.1").test_client()
        state = enrol(client, "ann")
        assert (state["step"], state["level_db"], sound(client, state).status_code) == (3, -30, 200)
        return " ".join(said)

    assert resumed() == ""
    shutil.copy(tmp_path / "tones/0.wav", tmp_path / "tones/1.wav")
    assert "stimuli differ" in resumed()
    (tmp_path / "tones/0.wav").unlink()
    assert "originals cannot be read" in resumed()
    shutil.rmtree(tmp_path / "tones")
    assert "originals cannot be read" in resumed(load_config({"experiments": config.experiments}))
    assert resumed(load_config()) == ""


def test_the_copy_is_on_disk_before_it_gets_its_name(tmp_path, config, monkeypatch):
    synced = {}
    monkeypatch.setattr(os, "fsync", lambda file: synced.update({os.fstat(file).st_ino: copy.exists()}))
    copy = tmp_path / "speech"
    kept_copy(tmp_path, BUILTIN["speech"], config)
    assert {synced[path.stat().st_ino] for path in [copy, *copy.rglob("*")]} == {False}
    assert synced[tmp_path.stat().st_ino]
