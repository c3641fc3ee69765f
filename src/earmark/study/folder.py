"""A study's results/ folder: which files the study wrote, so that no job replaces a file of the user's."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from earmark._support.files import staged

Listing = dict[str, list[int]]  # each file's size and time of change in ns, by its path within results/
_RECORD = ".written.json"
_RECORDING_NS = 10 * 10**9  # after a job's log has ended, Snakemake still touches its outputs


def back_up_others(results: Path) -> None:
    """Before any job starts, keep in results.N.bak/ each file that the study did not leave as it is."""
    now, (before, finished) = _listing(results), _recorded(results)
    others = [name for name, facts in now.items() if facts != before.get(name) and name != "README.md"]
    if not finished:  # a killed run recorded nothing, so its files are known by their time
        ended = max((changed for name, (_, changed) in now.items() if name.endswith(".log")), default=0)
        others = [name for name in others if now[name][1] > ended + _RECORDING_NS]
    if others:
        backups = (results.with_name(f"{results.name}.{number}.bak") for number in count(1))
        backup = next(each for each in backups if not os.path.lexists(each))
        for name in others:
            _link_or_copy(results / name, backup / name)
        some = ", ".join(others[:3]) + f" and {len(others) - 3:,} more" * (len(others) > 3)
        print(f"The study did not leave these as they are, so {backup} keeps them: {some}", file=sys.stderr)
    record(results, finished=False)


def record(results: Path, *, finished: bool = True) -> None:
    with staged(results / _RECORD) as scratch:
        scratch.write_text(json.dumps({"files": _listing(results), "finished": finished}))


def discard_unrecorded(results: Path, outputs: Iterable[tuple[str, bool]]) -> None:
    """Delete what a killed run's jobs wrote, unless Snakemake has recorded the config and code behind it.

    `outputs` are paths within `results`, each with whether Snakemake has a record of it. The record of an
    output that was there before the run may be that of the earlier version, so it does not count.
    """
    now, (before, _) = _listing(results), _recorded(results)
    changed = _with_folders(name for name, facts in now.items() if facts != before.get(name))
    earlier = _with_folders(before)
    for name, has_record in outputs:
        if name not in changed or (has_record and name not in earlier):
            continue
        if (results / name).is_dir():
            shutil.rmtree(results / name)
        else:
            (results / name).unlink(missing_ok=True)


def _with_folders(names: Iterable[str]) -> set[str]:
    return {path.as_posix() for name in names for path in (Path(name), *Path(name).parents)}


def _listing(results: Path) -> Listing:
    files = {path: path.stat() for path in results.rglob("[!.]*") if path.is_file()}
    return {
        path.relative_to(results).as_posix(): [stat.st_size, stat.st_mtime_ns]
        for path, stat in sorted(files.items())
    }


def _recorded(results: Path) -> tuple[Listing, bool]:
    """A lost record costs one needless backup, and never a file."""
    try:
        found = json.loads((results / _RECORD).read_bytes())
    except (OSError, ValueError):
        return {}, True
    return found["files"], found["finished"]


def _link_or_copy(path: Path, backup: Path) -> None:
    """Snakemake deletes an output before its job, so a second name keeps the file and takes no space."""
    backup.parent.mkdir(parents=True, exist_ok=True)
    try:
        backup.hardlink_to(path.resolve())
    except OSError:
        shutil.copy2(path, backup)
