"""A survey's output folder: one run at a time, and nothing of a person's is lost in it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from earmark._support.files import remove_scratch
from earmark._support.locks import run_lock
from earmark.errors import EarmarkError, naming
from earmark.survey.cluster import wait_for_jobs

TABLE, PAGE, REEL, REEL_LABELS = "events.csv", "index.html", "reel.wav", "reel.txt"
COUNTS, DESCRIPTORS, RAVEN = "counts.csv", "descriptors.npy", "raven"
ALL_MARKS, STORE, CLIPS = "all_marks.csv", "store", "clips"


def require_own(out: Path, paths: Iterable[str]) -> None:
    """Refuse an output folder that is being surveyed, or where other files have a survey's names."""
    if out.exists() and not out.is_dir():
        raise EarmarkError(f"{out}: this is a file, and a survey needs a folder")
    if any(Path(path).resolve() == out.resolve() for path in paths):
        raise EarmarkError(
            f"{out}: this is the folder to survey; give another with -o, such as {out / 'survey'}"
        )
    if not (out / STORE / "format.json").exists():
        for name in (PAGE, REEL):
            if (out / name).exists():
                raise EarmarkError(f"{out / name}: no survey wrote this, so it will not be overwritten")


@contextmanager
def held(out: Path) -> Iterator[None]:
    """Keep other runs out, and clear up after a killed one."""
    with ExitStack() as stack:
        with naming(out):
            stack.enter_context(run_lock(out / STORE))
        wait_for_jobs(out / STORE / "jobs")
        remove_scratch([out, out / STORE, *(out / STORE).glob("*/"), out / CLIPS, out / RAVEN], tag="")
        yield
