"""Jobs outlive a run that is killed. The next run waits for them, so that two never write one file.

A run leaves a note in the folder where its jobs work, and removes it when they have all ended.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from earmark._support import interrupts
from earmark._support.files import staged
from earmark._support.resources import PROJECT
from earmark.errors import EarmarkError

PROFILES = PROJECT / "workflow" / "profiles"
NOTE = Path(".snakemake", "unfinished.json")
_RUN_VARIABLE = "EARMARK_RUN"  # which every process of a run inherits
_POLL_S = {False: 0.5, True: 5}  # on this machine, and on a cluster


def profile_folder(profile: str) -> str:
    """A folder, one of Earmark's own profiles by name, or else a name that Snakemake looks up."""
    folders = (Path(profile), PROFILES / profile)
    return next((str(folder.resolve()) for folder in folders if folder.is_dir()), profile)


def uses_cluster(profile: str) -> bool:
    """Whether a profile may send jobs to other machines. Only Earmark's `local` is known not to."""
    return profile_folder(profile) != str((PROFILES / "local").resolve())


@contextmanager
def jobs_noted(folder: Path, *, on_cluster: bool, **facts: Any) -> Iterator[None]:
    """Start jobs within this context. `facts` are for the run that follows, if this one is killed."""
    run = os.environ[_RUN_VARIABLE] = secrets.token_hex(8)
    with staged(folder / NOTE) as scratch:
        scratch.write_text(json.dumps({"run": run, "on_cluster": on_cluster, **facts}))
    try:
        yield
    finally:
        del os.environ[_RUN_VARIABLE]
        if not interrupts.asked():  # a job that is told to stop may take its time
            (folder / NOTE).unlink(missing_ok=True)


def wait_for_old_jobs(folder: Path, how_to_unlock: str | None) -> dict[str, Any] | None:
    """Return the note of a run that was cut short, once its jobs have ended. The caller holds the lock.

    Only Slurm can be asked about its jobs. After a run on another scheduler, raise an error that ends with
    `how_to_unlock`, unless that is None because the user is unlocking.
    """
    if not (folder / NOTE).exists():
        return None
    note = json.loads((folder / NOTE).read_bytes())
    on_slurm = bool(note["on_cluster"] and shutil.which("squeue"))
    if note["on_cluster"] and not on_slurm and how_to_unlock:
        raise EarmarkError(
            "an earlier run in this folder was cut short, and its jobs may still be on the cluster. "
            f"When they have ended, or you have cancelled them, {how_to_unlock}"
        )
    told = False
    while left := _processes(note["run"]) or (_slurm_jobs(folder) if on_slurm else []):
        if not told:
            some = ", ".join(left[:3]) + ", …" * (len(left) > 3)
            print(f"Waiting for what is left of an earlier run to end ({some}).", file=sys.stderr, flush=True)
            told = True
        time.sleep(_POLL_S[on_slurm])
    return note


def _processes(run: str) -> list[str]:
    found = psutil.process_iter(["environ"])
    return [f"process {each.pid}" for each in found if (each.info["environ"] or {}).get(_RUN_VARIABLE) == run]


def _slurm_jobs(folder: Path) -> list[str]:
    """The user's queued and running jobs that work in `folder`, apart from the one that is asking."""
    command = ["squeue", "--me", "--all", "--noheader", "--format=%A %Z"]
    answer = subprocess.run(command, capture_output=True, check=False)
    if answer.returncode:
        raise EarmarkError(f"squeue cannot list an earlier run's jobs: {os.fsdecode(answer.stderr).strip()}")
    jobs = (line.split(" ", 1) for line in os.fsdecode(answer.stdout).splitlines())
    return [
        f"Slurm job {number}"
        for number, place in jobs
        if os.path.realpath(place) == os.path.realpath(folder) and number != os.environ.get("SLURM_JOB_ID")
    ]
