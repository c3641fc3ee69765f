"""`earmark study` around a workflow of one rule, so that only the starting and stopping are tested."""

import shutil
import signal
import subprocess
import sys
import time

import pytest

from earmark._support.resources import PROJECT
from earmark.study import launch

HOOKS = (PROJECT / "workflow/rules/common.smk").read_text().partition("onstart:")[2].partition("wildcard_")[0]
SNAKEFILE = f"""
from types import SimpleNamespace
from earmark.study import folder as results_folder
STUDY = SimpleNamespace(before_jobs=[])
onstart:{HOOKS}
rule write:
    output: "results/word"
    log: "results/write.log"
    params: config["word"]
    shell:
        "echo start {{params}} >> history; until [ -e go ]; do sleep 0.1; done; "
        "echo {{params}} | tee {{log}} > {{output}}; echo end {{params}} >> history"
"""
SUBMIT = "sh -c 'sh \"$0\" >> jobs.log 2>&1 & echo $!'"
ON_A_CLUSTER = ("--executor", "cluster-generic", "--cluster-generic-submit-cmd", SUBMIT, "--jobs", "1")


@pytest.fixture
def start(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    started = []

    def start(word, *options, until_at_work=False):
        command = [sys.executable, "-m", "earmark", "study", ".", "--snakefile", "Snakefile", *options]
        command += ["--config", f"word={word}"]
        started.append(process := subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        while until_at_work and not (tmp_path / "history").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        return process

    yield start
    (tmp_path / "go").touch()
    for process in started:
        process.kill()
        process.wait()


def ending(process):
    printed = process.communicate(timeout=300)[1]
    return process.returncode, printed


@pytest.mark.slow
def test_a_second_run_is_refused_and_a_killed_one_resumes_after_its_job(start, tmp_path):
    first = start("old", until_at_work=True)
    status, printed = ending(start("other"))
    assert status == 1 and "another run is using this folder" in printed
    assert ending(start("other", "-np"))[0] == 0
    first.kill()
    first.wait()
    resumed = start("new")
    assert any("Waiting for what is left of an earlier run" in line for line in resumed.stderr)
    (tmp_path / "go").touch()
    assert ending(resumed)[0] == 0
    assert (tmp_path / "history").read_text().splitlines() == ["start old", "end old", "start new", "end new"]
    assert (tmp_path / "results/word").read_text() == "new\n" and not list(tmp_path.glob("*.bak"))


@pytest.mark.slow
@pytest.mark.skipif(bool(shutil.which("squeue")), reason="Slurm would be asked")
def test_on_another_scheduler_it_says_how_to_unlock_and_does_not_trust_the_old_job(start, tmp_path):
    first = start("old", *ON_A_CLUSTER, until_at_work=True)
    first.kill()
    first.wait()
    status, printed = ending(start("new"))
    assert status == 1 and "--unlock" in printed
    (tmp_path / "go").touch()
    assert ending(start("new", "--unlock"))[0] == ending(start("new"))[0] == 0
    assert (tmp_path / "results/word").read_text() == "new\n"


@pytest.mark.slow
def test_ctrl_c_gives_130(start, tmp_path):
    run = start("old", until_at_work=True)
    run.send_signal(signal.SIGINT)
    (tmp_path / "go").touch()
    status, printed = ending(run)
    assert status == 130 and "Traceback" not in printed


@pytest.mark.slow
def test_a_users_file_or_edit_is_kept(start, tmp_path):
    (tmp_path / "go").touch()
    (tmp_path / "results").mkdir()
    for number, text in ((1, "my own"), (2, "my edit")):
        (tmp_path / "results/word").write_text(text)
        assert f"results.{number}.bak" in ending(start(text, "--force"))[1]
        assert (tmp_path / f"results.{number}.bak/word").read_text() == text
    assert ".bak" not in ending(start("again"))[1]


def test_options_reach_snakemake_with_either_spelling_of_a_config_file(earmark, tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(launch, "_snakemake", lambda arguments: commands.append(arguments) or 3)
    (tmp_path / "mine.yaml").touch()
    for folder, option in (("a", "--configfile"), ("b", "--config")):
        assert earmark("study", folder, option, "mine.yaml", "-np", "target", "--cores", 3).status == 3
        command = commands.pop()
        assert (
            str(tmp_path / "mine.yaml") in (tmp_path / command[command.index("--configfile") + 1]).read_text()
        )
        assert command[-6:] == ["--directory", str(tmp_path / folder), "-np", "target", "--cores", "3"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-n", "run"], "folder first"),
        (["run", "--configfile", "gone.yaml"], "No such file"),
    ],
)
def test_refusals(earmark, arguments, message):
    status, _, err = earmark("study", *arguments)
    assert (status, message in err) == (1, True)
