"""An export is the experiment that `listen` would run, or is refused."""

import json
import shutil
import subprocess

import pandas as pd
import pytest
import soundfile

from earmark.cli import main

JSPSYCH = [
    "jspsych@8.3.0",
    "@jspsych/plugin-audio-keyboard-response@2.2.0",
    "@jspsych/plugin-html-keyboard-response@2.2.0",
]
WINDOWS = "file,start_s,end_s,onset_s,offset_s\n1.wav,0,0.1,,\n1.wav,0.1,0.3,0.15,0.2\n"
GERMAN = {"instructions": "<b>Hören Sie zu", "question": "Störend?", "words": {"continue": "Weiter"}}


@pytest.fixture
def export(own, folder, tmp_path, capsys):
    """Return the exit status and the messages. The export is in tmp_path/out."""

    def run(task, table=None, *options):
        config = ["--config", str(own(task, table))] if task is not None else []
        with pytest.raises(SystemExit) as stopped:
            main(["export", "tones", str(tmp_path / "out"), "--answers", str(folder), *config, *options])
        return stopped.value.code, capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("task", "lost"),
    [
        ({"task": "press"}, "the task press"),
        ({"task": "attend"}, "the task attend"),
        ({"task": "which"}, "the task which on single sounds"),
        ({"share": 0.5, "practice": 2}, "`practice`, `share`"),
        ({"address": "https://lab.example", "consent": "May we?"}, "`address`, `consent`"),
    ],
)
def test_what_an_export_cannot_hold_is_refused(export, tmp_path, task, lost):
    status, said = export(task)
    assert status == 1 and f"cannot hold {lost}." in said and not (tmp_path / "out").exists()
    assert export(task, None, "--sounds-only")[0] == 0
    written = {path.name for path in (tmp_path / "out").glob("[!.]*")}
    assert written == {"audio", "conditions.csv", "conditions.js", "training.csv"}


def test_the_task_that_was_last_served_is_exported(serve, export, tmp_path):
    serve({"task": "rating", "points": 3, "repeats": 2, **GERMAN})
    assert "rating with 3 points" in export(None)[1]
    task = json.loads((tmp_path / "out/task.json").read_text("utf-8"))
    assert (task["question"], task["repeats"], len(task["options"])) == ("Störend?", 2, 3)


def test_a_question_about_a_window_gets_only_that(export, tmp_path):
    assert export({"task": "rating"}, WINDOWS)[0] == 0
    table = pd.read_csv(tmp_path / "out/conditions.csv")
    lengths = [soundfile.info(tmp_path / "out" / file).duration for file in table["sound_file"]]
    assert lengths == pytest.approx(table["duration_s"]) == [0.1, 0.2]
    assert table["onset_s"][1] == pytest.approx(0.05)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return tmp_path_factory.mktemp("jspsych") / "node_modules"


@pytest.fixture
def run_page(page, installed, earmark, tmp_path):
    """Press some keys in the export's page, and return the trials that it played."""
    if not shutil.which("npm"):
        pytest.skip("needs npm")

    def run(question, keys):
        out, heard = tmp_path / "out", []
        if not installed.exists():
            options = ["--prefix", installed.parent, "--ignore-scripts", "--no-audit", "--prefer-offline"]
            subprocess.run(["npm", "install", *options, *JSPSYCH], check=True)
        (out / "node_modules").symlink_to(installed)
        with (out / "conditions.js").open("a") as script:
            script.write("conditions.splice(2); training.splice(1);")
        page.on("dialog", lambda dialog: dialog.accept("p1"))
        page.goto((out / "index.html").as_uri())
        with page.expect_download() as download:
            for key in keys:
                if key == "Space":
                    page.get_by_text("[Space]").wait_for()
                else:
                    page.get_by_text(question).wait_for()
                    heard.append(page.evaluate("jsPsych.evaluateTimelineVariable('trial')"))
                page.keyboard.press(key)
        download.value.save_as(tmp_path / "data.csv")
        (tmp_path / "log.json").write_text(page.evaluate("jsPsych.data.get().json()"))
        return [trial for trial in heard if not trial.startswith("training")]

    return run


def read_back(earmark, file, column):
    assert earmark("answers", file, "-o", file.with_suffix(".read.csv"))[0] == 0
    return list(pd.read_csv(file.with_suffix(".read.csv"))[["trial", column]].itertuples(index=False))


# In Firefox, Playwright reports no download for the file that jsPsych saves.
in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


@pytest.mark.slow
@in_chromium
@pytest.mark.parametrize(
    ("name", "keys", "meanings"),
    [("Own", "Space y n", ["yes", "no"]), ("music-2", "Space 1 Space Space 2 e", ["clip2", "equal"])],
)
def test_an_export_runs_in_real_jspsych_whose_own_log_reads_alike(
    run_page, earmark, tmp_path, name, keys, meanings
):
    assert earmark("export", name, tmp_path / "out")[0] == 0
    given = list(zip(run_page("salient event?", keys.split()), meanings, strict=True))
    for file in ("data.csv", "log.json"):
        assert read_back(earmark, tmp_path / file, "response") == given


@pytest.mark.slow
@in_chromium
@pytest.mark.parametrize(
    ("task", "keys", "values"),
    [
        ({"task": "rating", "points": 10}, "1011", [1, 10, 1, 1]),
        ({"labels": ["Ja", "Nein"]}, "1221", [1, 0, 0, 1]),
    ],
)
def test_the_page_asks_the_experimenters_task(run_page, export, earmark, tmp_path, task, keys, values):
    assert export(task | GERMAN | {"repeats": 2})[0] == 0
    given = list(zip(run_page("Störend?", ["Space", *keys]), values, strict=True))
    assert read_back(earmark, tmp_path / "data.csv", "value") == given
