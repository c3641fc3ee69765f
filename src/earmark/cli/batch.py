"""Work on many recordings: a process a core, a progress bar, and one bad file stops no other."""

import gc
import os
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from earmark._support import interrupts
from earmark._support.threads import CORES
from earmark.cli.kernels import compiling_on, load_quickly, on_compiling
from earmark.cli.messages import complain, remark
from earmark.errors import EarmarkError, EarmarkWarning

if TYPE_CHECKING:
    from earmark.audio.recordings import Recording

T = TypeVar("T")
REFRESH_S = 0.2
QUIET_S = 1.0
COMPILING = "compiling the model, which takes some seconds; later runs start at once"

Work = Callable[["Recording", Callable[[float], None]], T]
News = float | EarmarkWarning  # the fraction done, or a remark


def run_batch(work: Work[T], recordings: "Sequence[Recording]", jobs: int | None) -> "dict[Recording, T]":
    """Return the results of `as_finished`, in the order of `recordings`."""
    results = dict(as_finished(work, recordings, jobs))
    return {each: results[each] for each in recordings if each in results}


def as_finished(
    work: Work[T], recordings: "Sequence[Recording]", jobs: int | None
) -> "Generator[tuple[Recording, T], None, None]":
    """Yield each recording with `work(recording, report)` as soon as it is done, and complain of failures.

    `work` tells `report` what fraction it has done. Up to `jobs` run at once, by default one a core, so
    `work` and its result must pickle. Each `EarmarkWarning` that it gives is shown once.
    """
    sizes = [_size(each.path) for each in recordings]
    cores = jobs or _cores()
    workers = max(min(cores, len(recordings)), 1)
    task = _Task(work, recordings, cores // workers)
    with _progress(sizes) as advance:

        def hear(index: int, news: News) -> None:
            if isinstance(news, EarmarkWarning):
                remark(news)
            else:
                advance(index, news)

        outcomes = _in_parallel(task, sizes, workers, hear) if workers > 1 else _in_turn(task, hear)
        with closing(outcomes):
            for index, outcome in outcomes:
                advance(index, 1)
                if isinstance(outcome, Exception):
                    complain(outcome)
                else:
                    yield recordings[index], outcome


@dataclass(frozen=True)
class _Task(Generic[T]):
    """The work on one recording. Whatever goes wrong is its result, so that the others go on."""

    work: Work[T]
    recordings: "Sequence[Recording]"
    cores: int  # for each recording

    def __call__(self, index: int, tell: Callable[[News], None]) -> T | Exception:
        recording = self.recordings[index]
        due = time.monotonic() + REFRESH_S

        def report(fraction: float) -> None:
            nonlocal due
            interrupts.check()
            if time.monotonic() >= due:
                due = time.monotonic() + REFRESH_S
                tell(fraction)

        interrupts.check()
        load_quickly()
        before = CORES.set(self.cores)
        try:
            with _remarks_to(tell), compiling_on(self.cores):
                return self.work(recording, report)
        except (BrokenPipeError, KeyboardInterrupt):
            raise
        except (EarmarkError, OSError) as error:
            return error
        except Exception as error:
            if interrupts.asked():
                raise interrupts.Interrupt from None
            if isinstance(error, MemoryError):
                return EarmarkError(f"{recording.name}: there is not enough memory for it")
            return EarmarkError(f"{recording.name}: unexpected error\n{traceback.format_exc().rstrip()}")
        finally:
            CORES.reset(before)
            if len(self.recordings) > 1:
                gc.collect(0)  # a command seldom collects, and one recording's garbage may hold large arrays


def _in_turn(task: _Task[T], hear: Callable[[int, News], None]) -> Generator[tuple[int, Any], None, None]:
    for index in range(len(task.recordings)):
        yield index, task(index, partial(hear, index))


def _in_parallel(
    task: _Task[T], sizes: list[int], workers: int, hear: Callable[[int, News], None]
) -> Generator[tuple[int, Any], None, None]:
    from earmark.cli.workers import Died, in_workers

    # The largest go first, so that no core is left with a long one at the end.
    order = sorted(range(len(sizes)), key=lambda index: -sizes[index])
    again = []
    with closing(in_workers(task, order, workers, hear)) as outcomes:
        for index, outcome in outcomes:
            if isinstance(outcome, Died):
                again.append(index)
            else:
                yield index, outcome
    # Most workers die for want of memory, so the second try has the machine to itself.
    with closing(in_workers(task, again, 1, hear)) as outcomes:
        for index, outcome in outcomes:
            if isinstance(outcome, Died):
                cause = signal.strsignal(-outcome.status) if outcome.status < 0 else outcome.status
                name = task.recordings[index].name
                outcome = EarmarkError(f"{name}: not done, because its worker died twice ({cause})")
            yield index, outcome


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _size(path: str) -> int:
    try:
        return Path(path).stat().st_size
    except OSError:
        return 0


@contextmanager
def _remarks_to(tell: Callable[[News], None]) -> Iterator[None]:
    """Pass on Earmark's warnings, and add one if its kernels are not in numba's cache."""
    show = warnings.showwarning

    def pass_on(message: Any, *details: Any) -> None:
        if isinstance(message, EarmarkWarning):
            tell(message)
        else:
            show(message, *details)

    with (
        on_compiling(lambda: tell(EarmarkWarning(COMPILING))),
        warnings.catch_warnings(action="always", category=EarmarkWarning),
    ):
        warnings.showwarning = pass_on  # type: ignore[assignment]
        yield


@contextmanager
def _progress(sizes: list[int]) -> Iterator[Callable[[int, float], None]]:
    """Yield a function that takes how far a recording is. On a terminal, long work gets a bar."""
    if not sum(sizes) or not sys.stderr.isatty():
        yield lambda index, fraction: None
        return
    done = [0.0] * len(sizes)
    due = time.monotonic() + QUIET_S
    bar = None

    def advance(index: int, fraction: float) -> None:
        nonlocal due, bar
        done[index] = max(done[index], fraction * sizes[index])
        if time.monotonic() >= due:
            due = time.monotonic() + REFRESH_S
            bar = bar or _bar(sum(sizes))
            bar.start()
            bar.update(bar.task_ids[0], completed=sum(done), refresh=True)

    try:
        yield advance
    finally:
        if bar:
            bar.stop()


def _bar(total: int) -> Any:
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
    bar.add_task("Listening", total=total)
    return bar
