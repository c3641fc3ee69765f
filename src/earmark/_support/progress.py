"""A progress bar, for long work on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import TypeVar

K = TypeVar("K")
QUIET_S = 1.5


@contextmanager
def progress_bar(sizes: Mapping[K, int]) -> Iterator[Callable[[K, float], None]]:
    """Yield a function that takes one of the parts in `sizes`, and the fraction of it that is done."""
    done: dict[K, float] = dict.fromkeys(sizes, 0.0)
    wanted = any(sizes.values()) and sys.stderr and sys.stderr.isatty()
    began, completed = time.monotonic(), 0.0

    def advance(part: K, fraction: float) -> None:
        nonlocal completed
        step = max(fraction * sizes[part] - done[part], 0)
        done[part], completed = done[part] + step, completed + step
        if wanted and time.monotonic() > began + QUIET_S:
            shown()(completed=completed)

    @cache
    def shown() -> Callable[..., None]:
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
        bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        return partial(stack.enter_context(bar).update, bar.add_task("Listening", total=sum(sizes.values())))

    with ExitStack() as stack:
        yield advance
