"""Analysing a survey's recordings as Snakemake jobs, wherever a profile sends them."""

import json
import math
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from earmark._support.jobs import NOTE, jobs_noted, profile_folder, uses_cluster, wait_for_old_jobs
from earmark._support.resources import PROJECT
from earmark.audio.recordings import Recording
from earmark.errors import EarmarkError

BYTES_A_JOB = 2 * 10**9  # about six hours of mono WAV
FEWEST_JOBS, MOST_JOBS = 4, 1000


def wait_for_jobs(folder: Path) -> None:
    """Wait for any jobs that a killed survey has left at work in `folder`."""
    if wait_for_old_jobs(folder, f"delete {folder / NOTE}"):
        (folder / NOTE).unlink()


def run_jobs(arguments: Sequence[str], pending: Sequence[Recording], folder: Path, profile: str) -> None:
    """Run `earmark survey` with `arguments` in parts, which together store all that is `pending`.

    `folder` is made anew for Snakemake's own files and the jobs' logs.
    """
    size = sum(Path(each.path).stat().st_size for each in pending if Path(each.path).is_file())
    parts = min(max(math.ceil(size / BYTES_A_JOB), FEWEST_JOBS), MOST_JOBS, len(pending))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    command = (
        f"cd {shlex.quote(str(Path.cwd()))} && {shlex.join([sys.executable, '-m', 'earmark', 'survey'])}"
    )
    # Snakemake would take braces in a path for wildcards, so the command is a script and not a setting.
    script = f'{command} --jobs 1 --part "$1" {parts} {shlex.join(arguments)}\n'
    (folder / "part.sh").write_text(script, errors="surrogateescape")
    minutes = 30 + math.ceil(60 * size / parts / BYTES_A_JOB)
    (folder / "config.json").write_text(json.dumps({"parts": parts, "minutes": minutes}))
    snakemake = [
        *(sys.executable, "-m", "snakemake"),
        *("--snakefile", str(PROJECT / "workflow" / "survey" / "Snakefile")),
        *("--directory", str(folder.resolve())),
        *("--profile", profile_folder(profile)),
        *("--cores", "all"),
    ]
    with jobs_noted(folder, on_cluster=uses_cluster(profile)):
        status = subprocess.run(snakemake, stdout=sys.stderr, check=False).returncode
    if status:
        raise EarmarkError(
            f"Snakemake failed; the jobs' logs are in {folder}, and a rerun keeps what they finished"
        )


def command_arguments(
    paths: list[str], band: tuple[float, float] | None, options: Mapping[str, Any]
) -> list[str]:
    """The command's arguments for the same survey."""
    for name in ("model", "config", "descriptor"):
        if not isinstance(options[name], str | PathLike | None):
            raise EarmarkError(f"a job on a cluster needs the {name} as a name or a file")
    arguments = [f"--{name}={value}" for name, value in options.items() if value is not None]
    return [*arguments, *(["--band", *map(str, band)] if band else []), "--", *paths]
