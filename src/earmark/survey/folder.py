"""A survey's output folder: one run at a time, and nothing of a person's is lost in it."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd

from earmark._support.locks import run_lock
from earmark.errors import EarmarkError, naming
from earmark.labels.marks import merge_marks, read_marks, with_files, write_marks
from earmark.survey.cluster import wait_for_jobs

TABLE, PAGE, REEL, REEL_LABELS = "events.csv", "index.html", "reel.wav", "reel.txt"
ALL_MARKS = "all_marks.csv"


def require_own(out: Path, paths: Iterable[str]) -> None:
    """Refuse an output folder that is being surveyed, or where other files have a survey's names."""
    if out.exists() and not out.is_dir():
        raise EarmarkError(f"{out}: this is a file, and a survey needs a folder")
    if any(Path(path).resolve() == out.resolve() for path in paths):
        raise EarmarkError(
            f"{out}: this is the folder to survey; give another with -o, such as {out / 'survey'}"
        )
    if not (out / "store" / "format.json").exists():
        for name in (PAGE, REEL):
            if (out / name).exists() and not (out / "clips").is_dir():
                raise EarmarkError(f"{out / name}: no survey wrote this, so it will not be overwritten")


@contextmanager
def held(out: Path) -> Iterator[None]:
    """Keep other runs out, and clear up after a killed one."""
    with ExitStack() as stack:
        with naming(out):
            stack.enter_context(run_lock(out / "store"))
        wait_for_jobs(out / "store" / "jobs")
        for folder in (out, out / "store", out / "clips"):
            for scratch in folder.glob(".earmark-*"):
                shutil.rmtree(scratch, ignore_errors=True)
        yield


def gathered_marks(out: Path, given: Sequence[Path], files: Iterable[str]) -> pd.DataFrame:
    """Return the marks of earlier runs, of each marks*.csv in `out` and of `given`, and save them as one."""
    saved = [
        path
        for path in out.iterdir()
        if path.name.lower().startswith("marks") and path.suffix.lower() == ".csv"
    ]
    paths = [*out.glob(ALL_MARKS), *sorted(saved, key=lambda path: path.stat().st_mtime), *given]
    files = list(files)
    marks = merge_marks(*(with_files(read_marks(path), files) for path in paths))
    if len(marks):
        write_marks(marks, out / ALL_MARKS)
    return marks
