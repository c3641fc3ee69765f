"""Numbered tasks in worker processes. A worker's death costs one task, and the parent's ends the workers."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from earmark._support import files, interrupts

GRACE_S = 5.0
# Forked workers start with the library already loaded. Only Linux forks safely.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")

Tell = Callable[[Any], None]
Task = Callable[[int, Tell], Any]


class Died(NamedTuple):
    """The result of a task whose worker died. A negative `status` is the signal that killed it."""

    status: int


def in_workers(
    task: Task, indices: Iterable[int], count: int, hear: Callable[[int, Any], None]
) -> Generator[tuple[int, Any], None, None]:
    """Yield each index with the result of `task(index, tell)`, or with `Died`, as they finish.

    At most `count` run at once. What a task passes to `tell` reaches `hear(index, news)` in this process.
    """
    waiting = deque(indices)
    workers: dict[Any, _Worker] = {}
    try:
        while waiting or workers:
            while waiting and len(workers) < count:
                with interrupts.held():
                    worker = _Worker(task)
                    workers[worker.pipe] = worker
                worker.begin(waiting.popleft())
            interrupts.check()
            for pipe in wait(list(workers)):
                worker = workers[pipe]
                index, (kind, content) = worker.index, worker.receive()
                interrupts.check()
                if kind == "news":
                    hear(index, content)
                elif kind != "scratch":
                    if kind == "result" and waiting:
                        worker.begin(waiting.popleft())
                    else:
                        workers.pop(pipe).end()
                    yield index, content
    finally:
        for worker in workers.values():
            worker.process.terminate()
        for worker in workers.values():
            worker.end()


class _Worker:
    def __init__(self, task: Task) -> None:
        self.pipe, theirs = _CONTEXT.Pipe()
        self.process = _CONTEXT.Process(target=_serve, args=(task, theirs))
        self.process.start()
        theirs.close()
        self.index = -1
        self._scratch: list[str] = []

    def begin(self, index: int) -> None:
        self.index, self._scratch = index, []
        self._send(index)

    def receive(self) -> tuple[str, Any]:
        try:
            kind, content = self.pipe.recv()
        except (EOFError, OSError):
            self.process.join()
            return "died", Died(self.process.exitcode)
        if kind == "scratch":
            self._scratch.append(content)
        return kind, content

    def end(self) -> None:
        self._send(None)
        self.process.join(GRACE_S)
        self.process.kill()
        self.process.join()
        self.pipe.close()
        for folder in self._scratch:
            shutil.rmtree(folder, ignore_errors=True)

    def _send(self, index: int | None) -> None:
        with suppress(OSError):  # it has died, as `receive` will find
            self.pipe.send(index)


def _serve(task: Task, pipe: Any) -> None:
    try:
        interrupts.install()
        threading.Thread(target=_stop_with_parent, daemon=True).start()
        files.scratch_watchers.append(lambda folder: pipe.send(("scratch", folder)))
        for index in iter(pipe.recv, None):
            pipe.send(("result", task(index, lambda news: pipe.send(("news", news)))))
    except BaseException as error:
        if not (interrupts.asked() or isinstance(error, EOFError | ConnectionError)):
            raise
    finally:
        interrupts.ignore()


def _stop_with_parent() -> None:
    _CONTEXT.parent_process().join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_S)
    os._exit(1)
