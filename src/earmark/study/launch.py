"""Starting the study's workflow in a folder: one run at a time, and after a killed run, safely again."""

import hashlib
import json
import os
import re
import runpy
import subprocess
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from earmark._support.caches import user_folder, writable
from earmark._support.files import staged
from earmark._support.jobs import NOTE, PROFILES, jobs_noted, profile_folder, uses_cluster, wait_for_old_jobs
from earmark._support.locks import run_lock
from earmark._support.resources import PROJECT
from earmark.errors import EarmarkError

# With these options Snakemake runs no job, so it may look on beside a run.
_LOOKING = re.compile(
    r"-[pkFR]*n[pkFR]*|-[hlSD]|--(dry-?run|lint|list.*|(detailed-)?summary|report|dag|(rule|file)graph)(=.*)?"
)
_EXECUTOR = re.compile(r"-e.*|--(executor|workflow-profile)(=.*)?")


def launch(folder: Path, configfiles: Sequence[Path], profile: str | None, options: Sequence[str]) -> int:
    """Run Snakemake with its `options` in `folder`, and return its exit status."""
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if not writable(user_folder("cache") / "snakemake"):
        # In the study's own folder, since a cluster's nodes must all see it.
        os.environ["XDG_CACHE_HOME"] = str(folder / ".snakemake" / "cache")
    arguments = [
        *("--snakefile", str(PROJECT / "Snakefile")),
        *("--workflow-profile", str(PROFILES / "local")),
        *(["--configfile", str(_list_of(configfiles, folder))] if configfiles else []),
        *("--cores", "all"),
        *("--directory", str(folder)),
        *options,
    ]
    on_cluster = any(map(_EXECUTOR.fullmatch, options)) or "SNAKEMAKE_PROFILE" in os.environ
    if profile and uses_cluster(profile):
        # The local profile's quiet would hide why a job on a cluster failed.
        arguments += ["--profile", profile_folder(profile), "--quiet", "host"]
        on_cluster = True
    if any(map(_LOOKING.fullmatch, options)):
        return _snakemake(arguments)
    with run_lock(folder / ".snakemake"):
        _recover(folder, arguments)
        with jobs_noted(folder, on_cluster=on_cluster, arguments=arguments):
            status = _snakemake(arguments)
    # An option's value is no target. This comes last, and also when there was nothing to do.
    targets = {each for before, each in pairwise(["", *options]) if "-" not in (before[:1], each[:1])}
    said = folder / "results" / "agreement.txt"
    if not status and targets <= {"all"} and said.is_file() and (text := said.read_text("utf-8")):
        print(f"\n{text}The report is {os.path.relpath(said.with_name('report.html'))}.")
    return status


def _list_of(configfiles: Sequence[Path], folder: Path) -> Path:
    """A config that names the files. Snakemake's own reading would drop a section that is written twice."""
    text = json.dumps({"configfiles": [str(file.resolve()) for file in configfiles]})
    path = folder / ".snakemake" / f"config-{hashlib.sha256(text.encode()).hexdigest()[:12]}.json"
    with staged(path) as scratch:
        scratch.write_text(text)
    return path


def _recover(folder: Path, arguments: list[str]) -> None:
    """If the last run was cut short, wait for its jobs and clear up after it."""
    unlocking = "--unlock" in arguments
    note = wait_for_old_jobs(folder, None if unlocking else "run this command once with --unlock")
    if not note:
        return
    if note["on_cluster"]:
        from earmark.study.folder import discard_unrecorded

        # A job on a cluster marks its own outputs complete, but only the controller records what made them.
        rows = (line.split("\t") for line in _ask("--summary", note["arguments"], arguments).splitlines())
        outputs = [(row[0], row[3] != "-") for row in rows if row[0].startswith("results/")]
        discard_unrecorded(folder / "results", [(name.partition("/")[2], log) for name, log in outputs])
    _ask("--unlock", arguments)
    (folder / NOTE).unlink()


def _ask(option: str, *attempts: list[str]) -> str:
    """Return what Snakemake prints for `option`, with the first arguments that it still accepts."""
    for arguments in attempts:
        command = [sys.executable, "-m", "snakemake", option]
        command += [each for each in arguments if each != "--unlock"]
        answer = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if not answer.returncode:
            return answer.stdout
    raise EarmarkError(answer.stderr.strip().removeprefix("Error: "))


def _snakemake(arguments: list[str]) -> int:
    """As `python -m snakemake`, but in this process, so that signals reach it and the lock ends with it."""
    own_arguments, sys.argv = sys.argv, ["snakemake", *arguments]
    try:
        runpy.run_module("snakemake", run_name="__main__")
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
            return 1
        return stop.code or 0
    finally:
        sys.argv = own_arguments
    return 0
