import io
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy.stats import norm

from earmark.cli import main
from earmark.config import load_config
from earmark.errors import EarmarkError
from earmark.study.experiments.registry import BUILTIN, experiments
from earmark.study.experiments.synthesis import synthesise
from earmark.study.listening.answers import load_answers, study_answers
from earmark.study.listening.keeping import kept_copy
from earmark.study.listening.panel import Panel
from earmark.study.listening.played import Played
from earmark.study.listening.store import AnswerStore
from earmark.study.results import read_result

HEADER = "listener,experiment,trial,response\n"
CLEAN = HEADER + "Ann,speech,speech-002,yes\nAnn,speech,speech-070,no\nAnn,music-2,music2-001,clip1\n"


@pytest.fixture
def load(tmp_path, folder, config):
    def load(text, config=config):
        (tmp_path / "answers.csv").write_text(text, encoding="utf-8")
        return load_answers([tmp_path / "answers.csv"], folder, config)

    return load


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffPilot\n\n" + CLEAN.replace(",", ";").replace("\n", "\n;;;\n"),
        CLEAN.upper().replace("ANN", "Ann"),
        CLEAN.replace("yes", "Y").replace(",no", ",n").replace("clip1", "Clip 1"),
        CLEAN.replace("yes", "1").replace(",no", ",0").replace("clip1", "1").replace("music2", "music-2"),
        CLEAN.replace("yes", "TRUE").replace(",no", ",False").replace("listener", "participant"),
        CLEAN.replace("speech-002", r"audio\speech-002.wav"),
        CLEAN + "ANN,speech,speech-002,\nAnn,speech,training-01,y\nAnn,,,space\n",
    ],
)
def test_spellings_read_alike(load, text):
    assert load(text).rows.iloc[:, :4].to_numpy().tolist() == [
        ["Ann", "speech", "speech-002", "yes"],
        ["Ann", "speech", "speech-070", "no"],
        ["Ann", "music2", "music2-001", "clip1"],
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Ann,speech,speech-071,yes", "row 5: unknown trial 'speech-071'"),
        ("Ann,speech,3,yes", "row 5: unknown trial '3'"),
        ("Ann,speech,,yes", "row 5: unknown trial ''"),
        ("Ann,speech,music2-002,yes", "row 5: unknown trial"),
        ("Ann,birds,speech-003,no", "row 5: unknown experiment 'birds'"),
        ("Ann,speech,speech-003,2", "row 5: response '2' is not one of no, yes"),
        (",speech,speech-003,no", "row 5: a listener's ID"),
    ],
)
def test_a_bad_row_is_named(load, row, message):
    with pytest.raises(EarmarkError, match=message):
        load(CLEAN + row)


@pytest.mark.parametrize(("numbers", "known"), [([3, 1, 2], True), ([1, 2, 3], False)])
def test_sorted_rows_say_nothing_of_the_order_of_playing(load, numbers, known):
    rows = load(HEADER + "".join(f"a,speech,speech-00{number},y\n" for number in numbers)).rows
    np.testing.assert_array_equal(rows["order"], [1, 2, 3] if known else [np.nan] * 3)


def test_a_copy_counts_once_and_another_session_as_repeats(tmp_path, folder, config):
    sessions = {"a": CLEAN, "copy": CLEAN, "b": HEADER + "ann,speech,speech-002,no"}
    for name, text in sessions.items():
        (tmp_path / f"{name}.csv").write_text(text)
    notes = []
    found = load_answers([tmp_path / f"{name}.csv" for name in sessions], folder, config, notes.append)
    assert len(found.rows) == 4 and "'ann' answers trials of speech in several files" in notes[0]
    assert Panel.of(BUILTIN["speech"], found.trials["speech"], found.choices()).hit_rate["Ann"] == 0.5


def test_the_studys_own_folder_is_used_or_else_mentioned(tmp_path, folder, config):
    store, notes = AnswerStore(Played.load(folder / "music2")), []
    for response in ["equal", "equal", "clip2"]:
        store.record(store.enrol("Bo"), response, 250, -6)
    config = load_config(config, {"listening.folder": folder})
    assert list(study_answers(config).rows["listener"]) == ["Bo"]
    (tmp_path / "a.csv").write_text(CLEAN)
    named = study_answers(load_config(config, {"listening.answers": tmp_path / "a.csv"}), notes.append)
    assert set(named.rows["listener"]) == {"Ann"} and "music2 are left out" in notes[0]


def test_changed_stimuli_leave_the_kept_sounds_and_trials_alone(load, folder, config):
    changed = load_config(config, {"stimuli.seed.published": 5, "stimuli.speech.controls": 4})
    played = kept_copy(folder, BUILTIN["speech"], changed)
    original = synthesise(config.stimuli, "speech")
    np.testing.assert_array_equal(played.sound("speech-070", 1), original.sound("speech-070"))
    np.testing.assert_allclose(load(CLEAN, changed).trials["speech"]["onset_s"], original.table["onset_s"])


def test_answers_to_other_sounds_are_refused(load):
    with pytest.raises(EarmarkError, match="row 2: these answers are to the sounds 'set-0'"):
        load("stimuli," + HEADER + "set-0,a,speech,speech-001,y")


def test_answers_are_never_kept_under_results(tmp_path, monkeypatch, config):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(EarmarkError, match="outside results/"):
        kept_copy(tmp_path / "results" / "a", BUILTIN["speech"], config)


def test_an_export_comes_back_as_rates_and_dprime(earmark, tmp_path, config):
    assert earmark("export", "speech", tmp_path / "out")[0] == 0
    conditions = pd.read_csv(tmp_path / "out" / "conditions.csv")
    np.testing.assert_array_equal(
        soundfile.read(tmp_path / "out" / conditions["sound_file"][4], dtype="int16")[0],
        synthesise(config.stimuli, "speech").sound(conditions["trial"][4]),
    )
    script = (tmp_path / "out" / "conditions.js").read_text()
    assert json.loads(script.split(";")[0].removeprefix("const conditions ="))[4]["trial"] == "speech-005"

    responses = conditions["correct_response"].copy()
    responses[:16], responses[68:] = "no", "yes"
    whole = conditions.assign(listener="Ann", response=responses)
    pd.concat(
        [whole, whole.head(5).assign(listener="Bo"), whole.assign(listener="Cy", response="")]
    ).to_excel(tmp_path / "data.xlsx")
    status, printed, notes = earmark("answers", tmp_path / "data.xlsx")
    ann = pd.read_csv(io.StringIO(printed)).iloc[0]
    count = 2 / (1 / 64 + 1 / 6)

    def z(rate):
        return norm.ppf((count * rate + 0.5) / (count + 1))

    assert status == 0
    assert list(ann[["hit_rate", "false_alarm_rate", "dprime"]]) == pytest.approx(
        [3 / 4, 1 / 3, z(3 / 4) - z(1 / 3)], abs=1e-4
    )
    assert notes.splitlines() == [
        "Incomplete: 'Bo' answered 5 of 70 speech trials.",
        "Incomplete: 'Cy' answered 0 of 70 speech trials.",
    ]


def test_the_store_is_written_as_a_file_that_reads_back(earmark, tmp_path, folder, config):
    store = AnswerStore(Played.load(folder / "music2"))
    for response in ["equal", "equal", "clip2", "equal", "clip1"]:
        store.record(store.enrol("=A1"), response, 250, -6)
    assert earmark("answers", folder, "-o", tmp_path / "all.csv")[0] == 0
    assert "\n'=A1," in (tmp_path / "all.csv").read_text()
    stored, read = (load_answers([path], folder, config).rows for path in (folder, tmp_path / "all.csv"))
    assert list(read["response"]) == ["clip2", "equal", "clip1"]
    pd.testing.assert_frame_equal(read, stored[read.columns])


def test_nothing_is_overwritten(earmark, tmp_path, folder):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "a.csv").write_text(CLEAN)
    for command in (
        ["export", "speech", tmp_path / "mine"],
        ["answers", folder, "-o", tmp_path / "mine" / "a.csv"],
    ):
        status, _, message = earmark(*command)
        assert (status, "already exists" in message) == (1, True)
    assert (tmp_path / "mine" / "a.csv").read_text() == CLEAN


def test_only_an_unchanged_output_is_replaced(earmark, tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    table, export = tmp_path / "all.csv", tmp_path / "out"
    commands = {
        table: ["answers", tmp_path / "a.csv", "-o", table],
        export / "conditions.csv": ["export", "Own", export],
    }
    for file, command in commands.items():
        assert [earmark(*command)[0] for _ in range(2)] == [0, 0]
        assert earmark("answers", table, "-o", table)[0] == 1
        file.write_text("mine")
        assert (earmark(*command)[0], file.read_text()) == (1, "mine")


def test_a_users_experiment_is_kept_exactly_and_its_export_comes_back(earmark, tmp_path, folder, config):
    assert earmark("export", "OWN", tmp_path / "out")[0] == 0
    own, played = experiments(config)["Own"].trials(config), Played.load(folder / "Own")
    conditions = read_result(tmp_path / "out" / "conditions.csv")
    for trial, file in conditions[["trial", "sound_file"]].to_numpy():
        exported, rate = soundfile.read(tmp_path / "out" / file, dtype="float32", always_2d=True)
        np.testing.assert_array_equal(exported, own.sound(trial))
    assert rate == played.rate == 192_000
    assert list(conditions.columns[-3:]) == ["SNR_dB", "factor_subject", "factor_order"]
    assert list(played.table["subject"][:4]) == ["None", "None", "=dog", "=dog"]

    conditions.assign(subject="Ann", response=conditions["correct_response"]).to_csv(tmp_path / "a.csv")
    # The kept copy is enough, so the config need not name the experiment any more.
    found = load_answers([tmp_path / "a.csv"], folder, load_config({"builtin_experiments": False}))
    assert (list(found.rows["response"]), set(found.rows["listener"])) == (["yes"] * 4 + ["no"] * 2, {"Ann"})


def test_a_users_own_file_names_are_not_taken_for_the_exports(load):
    files = ["wav/own-006.wav", r"C:\lab\own-005.wav", "audio/Own-003.wav", "own-004"]
    rows = load("listener,trial,response\n" + "".join(f"a,{file},y\n" for file in files)).rows
    assert list(rows["trial"]) == ["Own-001", "Own-002", "Own-003", "Own-004"]


def test_a_switched_off_experiment_is_not_exported(tmp_path, capsys):
    (tmp_path / "off.yaml").write_text(f"builtin_experiments: false\nlistening: {{folder: {tmp_path}/kept}}")
    with pytest.raises(SystemExit):
        main(["export", "music", str(tmp_path / "out"), "--config", str(tmp_path / "off.yaml")])
    assert "unknown experiment 'music'" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_exporting_speech_reserves_little_address_space(tmp_path, config_file):
    script = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))\n"
    command = [
        sys.executable,
        "-c",
        f"{script}from earmark.cli import main; main()",
        "export",
        "speech",
        "out",
    ]
    run = subprocess.run(
        [*command, "--config", config_file], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert int(re.search(r"VmPeak:\s*(\d+) kB", run.stderr)[1]) < 2_000_000


def test_a_level_is_one_however_its_accents_are_saved(tmp_path, config):
    table = shutil.copytree(config.experiments["Own"].parent, tmp_path / "own") / "trials.csv"
    table.write_text(table.read_text().replace("None", "caf\u00e9").replace("=dog", "CAFE\u0301"), "utf-8")
    own = load_config({"experiments": {"Own": table}})
    assert list(experiments(own)["Own"].trials(own).table["subject"][:4]) == ["caf\u00e9"] * 4
