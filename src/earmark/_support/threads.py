"""How many threads the work on one recording takes."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

# The cores that one recording may use.
CORES = ContextVar("cores", default=1)

# Items on their way beyond one for each thread, so that no thread waits for the caller.
_SPARE = 2

_lock = threading.Lock()
_usual: list[tuple[Any, int]] = []
_users = 0


@cache
def _libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On a model's small products, more threads only spin. The last thread to leave lifts the limit."""
    global _users
    with _lock:
        if not _users:
            # Not through threadpoolctl's `limit`, which takes longer than a live stream's block.
            _usual[:] = [(each, count) for each in _libraries() if (count := each.get_num_threads()) != 1]
            for library, _ in _usual:
                library.set_num_threads(1)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            for library, count in () if _users else _usual:
                library.set_num_threads(count)


def pipelined(
    items: Iterable[Any], stages: Sequence[Callable[[Any], Any]], threads: int
) -> Generator[Any, None, None]:
    """Yield each item after all `stages`. Each stage sees the items one at a time, and in order.

    A thread takes its item through every stage, so the item stays in that core's cache.
    """
    if threads == 1:
        for item in items:
            for stage in stages:
                item = stage(item)
            yield item
        return
    source, end = iter(items), object()
    steps = [lambda _: next(source, end), *stages]

    def carry(turns: list[threading.Event], passed: list[threading.Event]) -> Any:
        item = None
        try:
            for step, turn, done in zip(steps, turns, passed, strict=True):
                turn.wait()
                item = end if item is end else step(item)
                done.set()
        finally:
            for turn, done in zip(turns, passed, strict=True):
                turn.wait()
                done.set()
        return item

    threads = min(threads, len(steps))
    pool = ThreadPoolExecutor(threads)
    turns = [threading.Event() for _ in steps]
    for turn in turns:
        turn.set()
    coming: deque[Future[Any]] = deque()
    try:
        while True:
            while len(coming) < threads + _SPARE:
                passed = [threading.Event() for _ in steps]
                coming.append(pool.submit(carry, turns, passed))
                turns = passed
            if (item := coming.popleft().result()) is end:
                return
            yield item
    finally:
        pool.shutdown(cancel_futures=True)
