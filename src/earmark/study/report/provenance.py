"""What made the results: versions, commit and machine."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from earmark._support.resources import PACKAGE, PROJECT
from earmark._support.sources import content, imported, libraries, versions
from earmark.registry import file_of

# What other jobs use, and the report's own may never load.
_ELSEWHERE = ("earmark", "snakemake", "numba", "scipy", "xarray", "zarr", "sklearn", "av", "soxr")


def provenance() -> dict[str, str]:
    return {
        "Built": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "Commit": _commit(),
        "Machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        "Python": platform.python_version(),
    }


def version_table(sources: Mapping[str, str]) -> pd.DataFrame:
    """Return `imported_by, name, version`: what the user's models import, then all that this job has loaded.

    Call it once the models have run. The version of a file of the user's is a digest of its content.
    """
    found = {}
    for model, source in sources.items():
        own = sorted(file for file in imported(file_of(source)) if not file.is_relative_to(PACKAGE))
        found[model] = libraries(file_of(source)) | {str(file): content(file) for file in own}
    found["the study"] = versions([*_ELSEWHERE, *sys.modules])
    rows = [(user, *item) for user, items in found.items() for item in items.items()]
    return pd.DataFrame(rows, columns=["imported_by", "name", "version"])


def run_times(folder: Path) -> pd.DataFrame:
    """Return each job's seconds and peak memory from its benchmark file, slowest first."""
    files = {file.stem: pd.read_csv(file, sep="\t", na_values="-") for file in folder.glob("*.tsv")}
    rows = [(job, *table.loc[0, ["s", "max_rss"]]) for job, table in files.items() if len(table)]
    return pd.DataFrame(rows, columns=["job", "seconds", "memory_mb"]).sort_values("seconds", ascending=False)


def _commit() -> str:
    if not ((PROJECT / ".git").exists() and shutil.which("git")):
        return "none: not run from a checkout"
    command = ["git", "-C", str(PROJECT), "describe", "--always", "--abbrev=12", "--dirty= with changes"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
