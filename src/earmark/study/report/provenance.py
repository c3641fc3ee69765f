"""What made the results: versions, commit and machine."""

import os
import platform
import shutil
import subprocess
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from earmark._support.resources import PROJECT

_PACKAGES = [
    "earmark",
    "snakemake",
    "numpy",
    "scipy",
    "numba",
    "pandas",
    "xarray",
    "zarr",
    "scikit-learn",
    "av",
    "soxr",
]


def provenance() -> dict[str, str]:
    return {
        "Built": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "Commit": _commit(),
        "Machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        "Python": platform.python_version(),
        "Packages": ", ".join(f"{name} {version(name)}" for name in _PACKAGES),
    }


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
