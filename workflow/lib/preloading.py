"""Running a workflow's scripts in forks of one process that has already imported what they need.

Most jobs would spend longer on their imports than on their work. Snakemake still starts every script; the
script passes itself here, and waits.
"""

import atexit
import gc
import importlib
import json
import os
import runpy
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

_ADDRESS = "EARMARK_PRELOADED"
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_SUCCESS = b"."
_MODULES = [
    "earmark.api",
    "earmark.study.experiments.stimuli",
    "earmark.study.salience.metrics",
    "earmark.study.stages.scores",
    "earmark.study.stages.weight_fit",
    "matplotlib.pyplot",
    "scipy.signal",
    "snakemake.script",
    "zarr",
]


def serve_jobs(workflow: Any) -> None:
    """Start the process, which ends with Snakemake's, unless jobs run on other hosts or Pythons."""
    elsewhere = not workflow.local_exec or workflow.deployment_settings.deployment_method
    if elsewhere or sys.platform != "linux":  # only Linux forks safely
        return
    folder = Path(tempfile.mkdtemp(prefix="earmark-"))
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(str(folder / "jobs"))
        except OSError:  # the name is too long for a socket, or the file system has none
            folder.rmdir()
            return
        listener.listen()
        server = subprocess.Popen(
            [sys.executable, __file__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | _ONE_THREAD,
        )
    os.environ[_ADDRESS] = str(folder / "jobs")
    _count_forks_as_children(folder)
    # Waited for, as it waits for its forks, so that whoever times the workflow is told of their work.
    atexit.register(server.communicate)


def _count_forks_as_children(folder: Path) -> None:
    """A job's benchmark adds up its script and the script's children. The fork that does the work is one."""
    import psutil

    own_children = psutil.Process.children

    def children(process: psutil.Process, recursive: bool = False) -> list[psutil.Process]:
        found = own_children(process, recursive)
        for script in [process, *found] if recursive else [process]:
            with suppress(OSError, psutil.NoSuchProcess):
                fork = psutil.Process(int((folder / str(script.pid)).readlink().name))
                found += [fork, *own_children(fork, True)] if recursive else [fork]
        return found

    psutil.Process.children = children


def hand_over() -> None:
    """If that process serves this script's workflow, have it run the script, and exit as that run does."""
    if _ADDRESS not in os.environ:
        return
    with socket.socket(socket.AF_UNIX) as server, suppress(KeyboardInterrupt):
        server.connect(os.environ.pop(_ADDRESS))
        facts = [sys.argv[0], os.getpid(), str(Path.cwd()), dict(os.environ)]
        server.sendall(json.dumps(facts).encode() + b"\n")
        os._exit(0 if server.makefile("rb").read() == _SUCCESS else 1)
    os._exit(128 + signal.SIGINT)


def _preload() -> None:
    gc.disable()
    with suppress(Exception):  # the job that needs what is broken will say so, in its own log
        import numba

        from earmark._support.memory import keep_freed_memory
        from earmark.config import load_config

        for module in _MODULES:
            importlib.import_module(module)
        load_config()
        numba.njit(lambda: 0)()  # loads the compiler
        keep_freed_memory()
    gc.enable()
    gc.freeze()  # or each fork would search, and so copy, all that was imported


def _fork_for_each_job(listener: socket.socket) -> socket.socket:
    """Return only in a fork, with the connection to its job."""
    signal.signal(signal.SIGCHLD, lambda *_: _reap())
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        job = listener.accept()[0]
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            listener.close()
            return job
        job.close()
    shutil.rmtree(Path(listener.getsockname()).parent)
    os._exit(0)


def _reap() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _leave() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)  # the job is told of success by its connection


def _run(job: socket.socket) -> None:
    script, pid, folder, environment = json.loads(job.makefile("rb").readline())
    link = Path(job.getsockname()).with_name(str(pid))
    link.unlink(missing_ok=True)
    link.symlink_to(str(os.getpid()))
    # When Snakemake stops the waiting script, this run stops too.
    threading.Thread(target=lambda: job.recv(1) or os._exit(1), daemon=True).start()
    # Registered first, so run last. Taking the interpreter apart would copy all the memory that it shares.
    atexit.register(_leave)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    runpy.run_path(script, run_name="__main__")
    link.unlink()
    job.sendall(_SUCCESS)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _preload()
    _run(_fork_for_each_job(socket.socket(fileno=int(sys.argv[1]))))
