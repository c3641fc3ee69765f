"""One run at a time in a folder that several machines share, even if its file system has no locks.

A run, and each job that it starts, holds a lease: an empty file that names the process, which touches it
every few seconds. The lease of a killed process expires, so nobody ever has to unlock a folder.
"""

import hashlib
import os
import platform
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil

from earmark.errors import EarmarkError

# The environment variable that tells a job of its run's lease.
RUN_VARIABLE = "EARMARK_RUN"
RENEWAL_S, EXPIRY_S = 2.0, 30.0
_POLL_S = 0.25
_NAME = re.compile(r"(?P<role>run|job)-(?P<pid>\d+)-(?P<started>\d+)-(?P<machine>\w+)-(?P<host>.*)")


@contextmanager
def run_lease(folder: Path) -> Iterator[None]:
    """Refuse to start beside another run, and wait until no job of an earlier one can write any more."""
    folder.mkdir(parents=True, exist_ok=True)
    with _lease(folder.resolve(), "run") as own:
        others = [each for each in _leases(folder, "run") if each.name != own.name]
        if rival := next(_living(others), None):
            raise EarmarkError(f"another run is using this folder ({_holder(rival)})")
        # The earlier run's lease is gone now, so a job that is not yet listed here will not start.
        for _ in _living(_leases(folder, "job")):
            pass
        os.environ[RUN_VARIABLE] = str(own)
        try:
            yield
        finally:
            del os.environ[RUN_VARIABLE]


@contextmanager
def job_lease() -> Iterator[None]:
    """Keep later runs waiting for this job, or refuse to start if it was queued by a run that is over."""
    if RUN_VARIABLE not in os.environ:
        yield
        return
    run = Path(os.environ[RUN_VARIABLE])
    with _lease(run.parent, "job"):
        if _renewed_at(run) is None:
            raise EarmarkError("the run that started this job is over, so the job does nothing")
        yield


@contextmanager
def _lease(folder: Path, role: str) -> Iterator[Path]:
    host = re.sub(r"[^\w.-]", "", platform.node())
    path = folder / f"{role}-{os.getpid()}-{_started(psutil.Process())}-{_machine()}-{host}"
    path.touch(exist_ok=False)
    released = threading.Event()
    renewing = threading.Thread(target=_renew, args=(path, released), daemon=True)
    renewing.start()
    try:
        yield path
    finally:
        released.set()
        renewing.join()
        path.unlink(missing_ok=True)


def _renew(lease: Path, released: threading.Event) -> None:
    while not released.wait(RENEWAL_S):
        try:
            os.utime(lease)
        except FileNotFoundError:
            # This process was suspended, say, and taken for dead. Even tidying up could harm its successor.
            with suppress(OSError):
                print(f"Error: {lease.parent}: this process has lost its lease, and stops", file=sys.stderr)
            os._exit(1)
        except OSError:
            pass  # the file server may be back in time


def _living(leases: list[Path]) -> Iterator[Path]:
    """Yield leases whose holders show signs of life, again and again, until all are released or expired."""
    # Times are only compared for change, since two machines' clocks may differ. Polls are counted and not
    # timed, so that a file server's pause expires nothing.
    watched = {lease: (_renewed_at(lease), 0) for lease in leases}
    polls = 0
    while watched:
        for lease, (before, last_alive) in list(watched.items()):
            renewed, running = _renewed_at(lease), _running(lease)
            if renewed is not None and (running or (running is None and renewed != before)):
                watched[lease] = renewed, polls
                yield lease
            elif renewed is None or running is False or (polls - last_alive) * _POLL_S >= EXPIRY_S:
                lease.unlink(missing_ok=True)
                del watched[lease]
        if watched:
            if not polls:
                holders = "; ".join(map(_holder, list(watched)[:3])) + "; …" * (len(watched) > 3)
                print(f"Waiting for what is left of an earlier run to end ({holders}).", file=sys.stderr)
            time.sleep(_POLL_S)
            polls += 1


def _leases(folder: Path, role: str) -> list[Path]:
    return [path for path in folder.glob(f"{role}-*") if _NAME.fullmatch(path.name)]


def _renewed_at(lease: Path) -> int | None:
    try:
        with lease.open("rb") as file:  # NFS answers a bare `stat` from its cache
            return os.fstat(file.fileno()).st_mtime_ns
    except FileNotFoundError:
        return None


def _running(lease: Path) -> bool | None:
    """Whether the holder lives, or None if that cannot be seen from here."""
    holder = _facts(lease)
    if holder["machine"] != _machine():
        return None
    try:
        process = psutil.Process(int(holder["pid"]))
        if process.status() == psutil.STATUS_ZOMBIE:
            return False
        # Another start time is a reused number, or else the clock has been set since.
        return _started(process) == int(holder["started"]) or None
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return None


def _facts(lease: Path) -> dict[str, str]:
    match = _NAME.fullmatch(lease.name)
    assert match
    return match.groupdict()


def _holder(lease: Path) -> str:
    return "process {pid} on {host}".format_map(_facts(lease))


def _started(process: psutil.Process) -> int:
    return round(100 * process.create_time())


@cache
def _machine() -> str:
    """A name shared by processes that can see each other. Containers and users may not, on one host."""
    parts = [platform.node()]
    if sys.platform == "linux":
        with suppress(OSError):
            parts += [str(os.getuid()), str(Path("/proc/self/ns/pid").readlink())]
            parts += [Path("/proc/sys/kernel/random/boot_id").read_text()]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
