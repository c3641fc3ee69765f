"""Work on many recordings: a process a core, a progress bar, and one bad file stops no other."""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from earmark.cli.messages import complain
from earmark.errors import EarmarkError

if TYPE_CHECKING:
    from earmark.audio.recordings import Recording

T = TypeVar("T")
REFRESH_S = 0.2
QUIET_S = 1.0

# Forked workers start with the library already loaded. Only Linux forks safely.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_worker: "_Batch[Any]"


def run_batch(
    work: "Callable[[Recording, Callable[[float], None]], T]",
    recordings: "Sequence[Recording]",
    jobs: int | None,
) -> "dict[Recording, T]":
    """Return `work(recording, report)` of each that succeeds, in order, and complain of the rest."""
    batch = _Batch(work, recordings)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(jobs or cores or 1, len(recordings))
    results = {}
    with _progress(batch) as tick:
        indices = range(len(recordings))
        outcomes = (
            _in_parallel(batch, workers, tick) if workers > 1 else ((i, batch.run(i, tick)) for i in indices)
        )
        with closing(outcomes):
            for index, outcome in outcomes:
                if isinstance(outcome, Exception):
                    complain(outcome)
                else:
                    results[index] = outcome
    return {recordings[index]: results[index] for index in sorted(results)}


class _Batch(Generic[T]):
    """What the processes share."""

    def __init__(self, work: Callable[..., T], recordings: "Sequence[Recording]") -> None:
        self.work = work
        self.recordings = recordings
        self.sizes = [
            Path(each.path).stat().st_size if Path(each.path).is_file() else 0 for each in recordings
        ]
        self.done = _CONTEXT.RawArray("d", len(recordings))
        self.cancelled = _CONTEXT.RawValue("b", False)

    def run(self, index: int, tick: Callable[[], None] = lambda: None) -> T | Exception:
        def report(fraction: float) -> None:
            if self.cancelled.value:
                raise KeyboardInterrupt
            self.done[index] = max(self.done[index], fraction)
            tick()

        try:
            return self.work(self.recordings[index], report)
        except BrokenPipeError:
            raise
        except (EarmarkError, OSError) as error:
            return error
        finally:
            self.done[index] = 1


def _in_parallel(
    batch: _Batch[T], workers: int, tick: Callable[[], None]
) -> Generator[tuple[int, T | Exception], None, None]:
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    with ProcessPoolExecutor(workers, _CONTEXT, _start_worker, (batch,)) as pool:
        try:
            # The largest go first, so that no core is left with a long one at the end.
            order = sorted(range(len(batch.sizes)), key=lambda index: -batch.sizes[index])
            pending = {pool.submit(_run_in_worker, index): index for index in order}
            for future in pending:
                future.add_done_callback(finished.put)
            while pending:
                with suppress(Empty):
                    future = finished.get(timeout=REFRESH_S)
                    index = pending.pop(future)
                    if isinstance(future.exception(), BrokenExecutor):
                        name = batch.recordings[index].name
                        yield index, EarmarkError(f"{name}: not done, because a worker died; try --jobs 1")
                    else:
                        yield index, future.result()
                tick()
        finally:
            batch.cancelled.value = True
            pool.shutdown(cancel_futures=True)


def _start_worker(batch: _Batch[Any]) -> None:
    global _worker
    _worker = batch
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it, and cancels the batch


def _run_in_worker(index: int) -> Any:
    return _worker.run(index)


@contextmanager
def _progress(batch: _Batch[Any]) -> Iterator[Callable[[], None]]:
    """Yield a function to call often. On a terminal, it shows a bar once the work proves long."""
    total = sum(batch.sizes)
    if not total or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
    task = bar.add_task("Listening", total=total)
    due = time.monotonic() + QUIET_S

    def tick() -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + REFRESH_S
            bar.start()
            bar.update(task, completed=sum(map(float.__mul__, batch.done, batch.sizes)), refresh=True)

    try:
        yield tick
    finally:
        if bar.live.is_started:
            bar.stop()
