"""One run at a time in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

from earmark.errors import EarmarkError


@contextmanager
def run_lock(folder: Path) -> Iterator[None]:
    """Refuse to start beside another run that locks `folder`. A lock ends with its process, killed or not."""
    folder.mkdir(parents=True, exist_ok=True)
    lock: BaseFileLock = FileLock(folder / "run.lock", fallback_to_soft=False)
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise
        except (OSError, NotImplementedError):  # the file system has no locks, so a file names the process
            lock = SoftFileLock(folder / "run.pid")
            lock.acquire(timeout=0.5)  # time to replace the file of a process that is gone
    except Timeout:
        raise EarmarkError(
            f"another run is using this folder; if you are sure that none is, delete {lock.lock_file}"
        ) from None
    try:
        yield
    finally:
        lock.release()
