"""Real processes hold the leases. One that is `elsewhere` is seen only through the folder."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from earmark._support import leases
from earmark._support.leases import RUN_VARIABLE, job_lease, run_lease
from earmark.errors import EarmarkError

HOLDER = """
import os, pathlib, sys
from earmark._support import leases
role, folder, where = sys.argv[1:]
leases.RENEWAL_S = 0.02
if where == "elsewhere":
    leases._machine = lambda: where
with leases.run_lease(pathlib.Path(folder)) if role == "run" else leases.job_lease():
    print(os.environ[leases.RUN_VARIABLE], flush=True)
    sys.stdin.read()
"""
anywhere = pytest.mark.parametrize("where", ["here", "elsewhere"])


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a holder, which lasts until its input is closed. Its `run` is empty if it was refused."""
    monkeypatch.setattr(leases, "EXPIRY_S", 1.5)
    started = []

    def start(role, where, run=""):
        process = subprocess.Popen(
            [sys.executable, "-c", HOLDER, role, tmp_path, where],
            env=os.environ | {RUN_VARIABLE: run},
            text=True,
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
        )
        started.append(process)
        process.run = process.stdout.readline().strip()
        return process

    yield start
    for process in started:
        with process:
            process.kill()


def kill(process):
    process.kill()
    process.wait()


@anywhere
def test_a_second_run_is_refused(start, tmp_path, where):
    first = start("run", where)
    refusal = rf"another run is using this folder \(process {first.pid} on "
    with pytest.raises(EarmarkError, match=refusal), run_lease(tmp_path):
        pass
    assert start("job", where, first.run).run  # the first run is none the worse for it


@anywhere
def test_a_killed_run_and_its_killed_job_leave_the_folder_free(start, tmp_path, where):
    first = start("run", where)
    kill(start("job", where, first.run))
    kill(first)
    with run_lease(tmp_path):
        assert len(list(tmp_path.iterdir())) == 1
    assert not list(tmp_path.iterdir()) and RUN_VARIABLE not in os.environ


def test_a_run_killed_on_this_machine_need_not_expire(start, tmp_path, capsys):
    kill(start("run", "here"))
    with run_lease(tmp_path):
        assert "Waiting" not in capsys.readouterr().err


def test_the_other_machines_clock_does_not_matter(tmp_path, monkeypatch):
    monkeypatch.setattr(leases, "EXPIRY_S", 0.5)
    lease = tmp_path / "run-1-1-elsewhere-login2"
    lease.touch()
    os.utime(lease, (time.time() + 3600,) * 2)
    with run_lease(tmp_path):
        assert not lease.exists()


@anywhere
def test_a_run_waits_for_a_killed_runs_job_and_voids_its_queue(start, tmp_path, where, capsys):
    first = start("run", "here")
    writing = start("job", where, first.run)
    kill(first)
    ending = threading.Timer(leases.EXPIRY_S + 1, writing.stdin.close)
    ending.start()
    with run_lease(tmp_path):
        assert writing.stdin.closed
        queued = start("job", where, first.run)
        assert queued.wait() and "the run that started this job is over" in queued.stderr.read()
        with job_lease():
            assert len(list(tmp_path.iterdir())) == 2
    assert writing.wait() == 0
    assert f"process {writing.pid} on" in capsys.readouterr().err


def test_a_suspended_run_keeps_its_lease_on_this_machine(start, tmp_path):
    start("run", "here").send_signal(signal.SIGSTOP)
    with pytest.raises(EarmarkError, match="another run"), run_lease(tmp_path):
        pass


def test_a_run_that_was_taken_for_dead_stops_when_it_wakes(start, tmp_path):
    first = start("run", "elsewhere")
    first.send_signal(signal.SIGSTOP)
    os.waitpid(first.pid, os.WUNTRACED)
    with run_lease(tmp_path):
        first.send_signal(signal.SIGCONT)
        assert first.wait() == 1 and "lost its lease" in first.stderr.read()
