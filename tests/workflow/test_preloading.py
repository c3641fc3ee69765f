"""A workflow's scripts run in forks of one process, and must behave as if they had run by themselves."""

import os
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest

from earmark._support.resources import PROJECT

CONTROLLER = """
import os, sys
from types import SimpleNamespace as Is
from preloading import serve_jobs

serve_jobs(Is(local_exec=sys.argv[1] == "local", deployment_settings=Is(deployment_method=set())))
print(os.environ.get("EARMARK_PRELOADED", ""), flush=True)
input()
"""
ENVIRONMENT = os.environ | {"PYTHONPATH": str(PROJECT / "workflow" / "lib")}
HANDING_OVER = """
import os, signal, sys, time, preloading
signal.signal(signal.SIGINT, signal.default_int_handler)  # a run in the background ignores Ctrl-C
preloading.hand_over()
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


def controller(executor, **variables):
    command = [sys.executable, "-c", CONTROLLER, executor]
    process = subprocess.Popen(command, env=ENVIRONMENT | variables, **PIPES)
    return process, process.stdout.readline().strip()


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def test_scripts_run_preloaded_and_end_with_their_job_and_their_controller(tmp_path):
    def start(name, text):
        (tmp_path / name).write_text(f"{HANDING_OVER}\n{text}")
        environment = ENVIRONMENT | {"EARMARK_PRELOADED": address, "WORD": "heard"}
        return subprocess.Popen([sys.executable, tmp_path / name], cwd=tmp_path, env=environment)

    process, address = controller("local")
    assert not start(
        "good.py", "open('out', 'w').write(os.environ['WORD'] + str('zarr' in sys.modules))"
    ).wait()
    assert (tmp_path / "out").read_text() == "heardTrue"
    assert start("raises.py", "1 / 0").wait() == start("dies.py", "os.kill(os.getpid(), 9)").wait() == 1

    waiting = start("slow.py", "os.mkdir(f'pid-{os.getpid()}'); time.sleep(600)")
    until(lambda: any(tmp_path.glob("pid-*")))
    worker = int(next(tmp_path.glob("pid-*")).name.removeprefix("pid-"))
    waiting.send_signal(signal.SIGINT)
    assert waiting.wait() == 130
    until(lambda: not psutil.pid_exists(worker))

    process.kill()
    until(lambda: not os.path.lexists(address))


def test_jobs_on_a_cluster_are_not_sent_to_the_controllers_machine():
    process, address = controller("slurm")
    process.communicate("\n")
    assert (address, process.returncode) == ("", 0)


def test_jobs_run_by_themselves_where_the_temporary_folder_can_hold_no_socket(tmp_path):
    (folder := tmp_path / ("deep" * 30)).mkdir()
    process, address = controller("local", TMPDIR=str(folder))
    process.communicate("\n")
    assert (address, process.returncode, list(folder.iterdir())) == ("", 0, [])


def test_a_broken_library_stops_only_the_jobs_that_import_it(tmp_path):
    (tmp_path / "zarr.py").write_text("1 / 0")
    path = {"PYTHONPATH": os.pathsep.join([ENVIRONMENT["PYTHONPATH"], str(tmp_path)])}
    process, address = controller("local", **path)
    for library, status in (("numpy", 0), ("zarr", 1)):
        (tmp_path / "job.py").write_text(f"{HANDING_OVER}\nimport {library}")
        job = subprocess.run(
            [sys.executable, tmp_path / "job.py"], env=ENVIRONMENT | {"EARMARK_PRELOADED": address}
        )
        assert job.returncode == status
    process.communicate("\n")


def test_a_benchmark_counts_the_memory_of_the_fork_that_did_the_work(tmp_path):
    (tmp_path / "work.py").write_text(
        "import os, time, preloading\npreloading.hand_over()\nheld = b'x' * 400_000_000\ntime.sleep(3)\n"
        "open('done', 'w').write(str('zarr' in sys.modules))"
    )
    (tmp_path / "Snakefile").write_text(
        "from preloading import serve_jobs\nonstart:\n    serve_jobs(workflow)\n"
        "rule work:\n    output: 'done'\n    benchmark: 'work.tsv'\n    script: 'work.py'\n"
    )
    subprocess.run([sys.executable, "-m", "snakemake", "-c1"], cwd=tmp_path, env=ENVIRONMENT, check=True)
    assert (tmp_path / "done").read_text() == "True"
    assert pd.read_csv(tmp_path / "work.tsv", sep="\t")["max_rss"].item() > 400
