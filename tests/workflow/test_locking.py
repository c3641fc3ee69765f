"""A controller is killed while its job runs elsewhere. A background process stands in for a cluster."""

import subprocess
import sys
import time

import pytest

from earmark._support.resources import PROJECT

pytestmark = pytest.mark.slow
SNAKEFILE = f"""
import sys
sys.path.insert(0, {str(PROJECT / "workflow" / "lib")!r})
from locking import lock_folder
lock_folder(workflow)

rule write:
    output: "result"
    params: config["word"]
    shell:
        "echo start {{params}} >> history; until [ -e go ]; do sleep 0.1; done; "
        "echo {{params}} > result; echo end {{params}} >> history"
"""
# The job's environment is emptied, as some schedulers do.
SUBMIT = "sh -c 'env -u EARMARK_RUN sh \"$0\" >> jobs.log 2>&1 & echo $!'"
ON_A_CLUSTER = ("--executor", "cluster-generic", "--cluster-generic-submit-cmd", SUBMIT, "--jobs", "1")


def test_a_resumed_run_waits_for_the_job_and_does_not_trust_its_output(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    history = tmp_path / "history"

    def start(word, *options):
        command = [sys.executable, "-m", "snakemake", "--profile", PROJECT / "workflow/profiles/local"]
        command += [*options, "--cores", "1", "--config", f"word={word}"]
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)

    with start("old", *ON_A_CLUSTER) as first:
        try:
            while not history.exists():
                assert first.poll() is None, first.stderr.read()
                time.sleep(0.05)
            beside = start("other")
            printed = beside.communicate()[1]
            assert beside.returncode and "another run is using this folder" in printed
            assert "Building DAG" not in printed  # so no executor was set up either
            first.kill()
            first.wait()
            resumed = start("new")
            assert any("Waiting for what is left of an earlier run" in line for line in resumed.stderr)
        finally:
            first.kill()
            (tmp_path / "go").touch()
    resumed.communicate()
    assert resumed.returncode == 0
    assert history.read_text().splitlines() == ["start old", "end old", "start new", "end new"]
    assert (tmp_path / "result").read_text() == "new\n"
