"""A progress bar, for long work on a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TypeVar

K = TypeVar("K")
QUIET_S = 1.5


@contextmanager
def progress_bar(sizes: Mapping[K, int]) -> Iterator[Callable[[K, float], None]]:
    """Yield a function that takes one of the parts in `sizes`, and the fraction of it that is done."""
    done: dict[K, float] = dict.fromkeys(sizes, 0.0)
    ended = threading.Event()

    def advance(part: K, fraction: float) -> None:
        done[part] = max(done[part], fraction * sizes[part])

    def show() -> None:
        if ended.wait(QUIET_S):
            return
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("Listening", total=sum(sizes.values()))
            while not ended.wait(0.2):
                bar.update(task, completed=sum(done.values()))

    with ExitStack() as stack:
        if any(sizes.values()) and sys.stderr and sys.stderr.isatty():
            thread = threading.Thread(target=show, daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(ended.set)
        yield advance
