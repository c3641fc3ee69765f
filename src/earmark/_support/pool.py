"""Work on many recordings: a process a core, a progress bar, and one bad file stops no other."""

import gc
import multiprocessing
import os
import pickle
import secrets
import signal
import sys
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent import futures
from contextlib import closing, suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

from earmark._support import files, interrupts, stdout
from earmark._support.progress import progress_bar
from earmark.errors import DamageWarning, EarmarkError, EarmarkWarning


class Input(Protocol):
    """A file to work on, such as a `Recording`."""

    @property
    def path(self) -> str: ...
    @property
    def name(self) -> str: ...


R = TypeVar("R", bound=Input)
T = TypeVar("T")
Work = Callable[[R, Callable[[float], None]], T]
Outcomes = Generator[tuple[R, Any], None, None]
Advance = Callable[[R, float], None]

_WATCH_S = 0.2
_START_S = {"fork": 0.2, "loky": 1.0}  # about what a worker takes to start, by each method
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS")
_USUAL_S, _USUAL_BYTES = 0.4, 8_000_000  # the pace that is assumed until the work shows its own
# A worker gets the work once, since it may know of every recording. It loads it within its first task.
_pickled_work = b""


def run_batch(
    work: Work[R, T], recordings: Sequence[R], jobs: int | None = None, folders: Iterable[Path] = ()
) -> dict[R, T]:
    """Return the results of `as_finished`, in the order of `recordings`."""
    results = dict(as_finished(work, recordings, jobs, folders))
    return {each: results[each] for each in recordings if each in results}


def as_finished(
    work: Work[R, T], recordings: Sequence[R], jobs: int | None = None, folders: Iterable[Path] = ()
) -> Generator[tuple[R, T], None, None]:
    """Yield each recording with `work(recording, report)` as soon as it is done.

    `work` tells `report` what fraction it has done. Up to `jobs` run at once, by default one a core, so
    `work` and its result must pickle. Its warnings are given in this process. A recording that fails is left
    out, with a `DamageWarning` that says why. `folders` are those in which `work` writes: the unfinished
    files of a worker that was stopped are removed from them.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise EarmarkError(f"jobs must be a whole number, 1 or more, not {jobs!r}")
    sizes = {each: _size(each.path) for each in recordings}
    with (
        progress_bar(sizes) as advance,
        closing(_outcomes(work, sizes, jobs, set(folders), advance)) as outcomes,
    ):
        for recording, outcome in outcomes:
            advance(recording, 1)
            if isinstance(outcome, DamageWarning):
                warnings.warn(outcome, stacklevel=2)
            else:
                yield recording, outcome


def _outcomes(
    work: Work[R, T], sizes: dict[R, int], jobs: int | None, folders: set[Path], advance: Advance[R]
) -> Outcomes[R]:
    """Work in this process, until the pace so far shows that what is left is worth starting workers for."""
    # A path such as /dev/fd/63, which a shell gives for a pipe, means nothing to another process.
    piped = any(each.path.startswith(("/dev/fd/", "/dev/stdin")) for each in sizes)
    within_a_pool = multiprocessing.current_process().name != "MainProcess"  # which has the other cores
    if piped or within_a_pool or len(sizes) < 2:
        jobs = 1
    waiting, began, done, total = deque(sizes), time.monotonic(), 0, sum(sizes.values())
    while waiting:
        left_s = (total - done) * (_USUAL_S + time.monotonic() - began) / (_USUAL_BYTES + done)
        if (workers := min(jobs or _workers_for(left_s), len(waiting))) > 1:
            # The largest go first, so that no core is left with a long one at the end.
            largest_first = sorted(waiting, key=lambda each: -sizes[each])
            yield from _in_parallel(partial(_in_workers, work, folders, advance), largest_first, workers)
            return
        recording = waiting.popleft()
        yield recording, _attempt(work, recording, partial(advance, recording))
        done += sizes[recording]
        if waiting:
            gc.collect(0)  # commands and workers seldom collect, and garbage may hold large arrays


def _workers_for(work_s: float) -> int:
    if (worthwhile := int(work_s / _START_S[_start_method()])) < 2:
        return 1
    from joblib import cpu_count

    return min(cpu_count(), worthwhile)


def _start_method() -> str:
    """A forked worker has the libraries loaded, but that is safe only on Linux, and beside no other thread.

    loky starts a new Python, for which a script needs no main guard.
    """
    return "fork" if sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1 else "loky"


def _size(path: str) -> int:
    try:
        return Path(path).stat().st_size
    except OSError:
        return 0


def _attempt(work: Work[R, T], recording: R, advance: Callable[[float], None]) -> T | DamageWarning:
    """Whatever goes wrong is the result, so that the other recordings go on."""

    def report(fraction: float) -> None:
        interrupts.check()
        advance(fraction)

    interrupts.check()
    try:
        return work(recording, report)
    except (BrokenPipeError, KeyboardInterrupt, EarmarkWarning):  # the user has made that warning an error
        raise
    except Exception as error:
        if interrupts.asked():
            raise interrupts.Interrupt from None
        if isinstance(error, EarmarkError | OSError):
            return DamageWarning(files.explained(error))
        if isinstance(error, MemoryError):
            return DamageWarning(f"{recording.name}: there is not enough memory for it")
        return DamageWarning(f"{recording.name}: unexpected error\n{traceback.format_exc().rstrip()}")


def _in_parallel(in_workers: Callable[..., Outcomes[R]], waiting: list[R], workers: int) -> Outcomes[R]:
    """One worker's death ends them all. Those recordings that were under way get a second try at the end."""
    again: list[R] = []
    while waiting:
        finished = set()
        with suppress(futures.BrokenExecutor), closing(in_workers(waiting, workers)) as outcomes:
            for recording, outcome in outcomes:
                finished.add(recording)
                yield recording, outcome
        waiting = [each for each in waiting if each not in finished]
        again, waiting = again + waiting[:workers], waiting[workers:]
    # Most workers die for want of memory, so the second try has the machine to itself.
    for recording in again:
        try:
            yield from in_workers([recording], 1)
        except futures.BrokenExecutor:
            yield recording, DamageWarning(f"{recording.name}: not done, because its worker died twice")


def _in_workers(
    work: Work[R, T], folders: set[Path], advance: Advance[R], recordings: list[R], workers: int
) -> Outcomes[R]:
    import cloudpickle
    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor

    interrupts.check()
    tag, threads = secrets.token_hex(4), max(cpu_count() // workers, 1)
    start = partial(_start_worker, os.getpid(), tag, folders, cloudpickle.dumps(work), threads)
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    waiting = iter(recordings)
    with interrupts.left_to_parent():
        context = multiprocessing.get_context(_start_method())
        pool = ProcessPoolExecutor(workers, context=context, initializer=start)
        begun = {pool.submit(_in_worker, each): each for each in islice(waiting, 2 * workers)}
    try:
        while begun:
            advance(recordings[0], 0)  # so that the bar shows before the first is done
            for future in futures.wait(begun, _WATCH_S, futures.FIRST_COMPLETED).done:
                outcome, caught = future.result()
                for details in caught:
                    warnings.warn_explicit(*details)
                yield begun[future], outcome
                begun |= {pool.submit(_in_worker, each): each for each in islice(waiting, 1)}
                del begun[future]
    finally:
        pool.shutdown(kill_workers=bool(begun))
        files.remove_scratch(folders if begun else (), tag)


def _in_worker(recording: Input) -> tuple[Any, list[Any]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", EarmarkWarning)
        outcome = _attempt(_work(), recording, lambda fraction: None)
    gc.collect(0)
    gc.freeze()  # what is left is the libraries', which loky and the exit would search again
    return outcome, [(str(each.message), each.category, each.filename, each.lineno) for each in caught]


@cache
def _work() -> Work[Any, Any]:
    return pickle.loads(_pickled_work)


def _start_worker(parent: int, tag: str, folders: set[Path], pickled_work: bytes, threads: int) -> None:
    global _pickled_work
    _pickled_work = pickled_work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # which Windows does not pass on
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ.update({name: os.environ.get(name, str(threads)) for name in _THREADS})
    stdout.divert()  # results go back to the parent, so all that is printed here is a model's own
    files.scratch_tag = tag
    gc.set_threshold(1_000_000)  # loading the libraries makes many objects, and no garbage
    gc.freeze()  # or a search would copy all that a forked worker shares
    threading.Thread(target=_end_with, args=(parent, tag, folders), daemon=True).start()


def _end_with(parent: int, tag: str, folders: set[Path]) -> None:
    """A pool's workers would outlive a parent that is killed."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_S)
    files.remove_scratch(folders, tag)
    os._exit(1)
