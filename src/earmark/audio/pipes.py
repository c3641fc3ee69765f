"""Piped sound: Ctrl-C ends it as if its source had closed, so that what was heard is still saved."""

import os
import select
import shutil
import signal
import stat
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from earmark._support import interrupts
from earmark._support.files import staged
from earmark.audio.decode import STDIN

MOST_PIPE_BYTES = 1 << 20


@contextmanager
def readable(path: str, *, again: bool = False) -> Iterator[str | Path]:
    """Yield the path from which to read a recording.

    A pipe passes only once, so it is first kept in a temporary file if it will be read `again`.
    """
    with ExitStack() as stack:
        piped = _is_pipe(path)
        # Windows cannot wait on a pipe and for a signal at once, and signals belong to the main thread.
        if piped and os.name == "posix" and threading.current_thread() is threading.main_thread():
            path = stack.enter_context(_relayed(path))
        if again and (piped or path == STDIN):
            kept = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="earmark-")), "stream")
            pipe = sys.stdin.buffer if path == STDIN else stack.enter_context(Path(path).open("rb"))
            with staged(kept) as scratch, scratch.open("wb") as file:
                shutil.copyfileobj(pipe, file)
            yield kept
        else:
            yield path


def _is_pipe(path: str) -> bool:
    try:
        mode = (os.fstat(sys.stdin.fileno()) if path == STDIN else Path(path).stat()).st_mode
    except OSError:
        return False  # the reader will say why
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


@contextmanager
def _relayed(path: str) -> Iterator[str]:
    """Yield the path of a pipe that carries the same bytes, and that closes on Ctrl-C."""
    source = os.dup(sys.stdin.fileno()) if path == STDIN else os.open(path, os.O_RDONLY)
    outlet, inlet = os.pipe()
    # Python's handler of a signal waits for the main thread, which may be asleep on the outlet for good.
    # The number that is written here comes at once, whichever thread the signal reaches.
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    earlier = signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
    try:
        with interrupts.held():  # before the first byte is taken, or a stop would lose it
            threading.Thread(target=_relay, args=(source, inlet, signals), daemon=True).start()
            yield f"/dev/fd/{outlet}"
    finally:
        signal.set_wakeup_fd(earlier)
        os.close(wakeup)
        os.close(outlet)


def _relay(source: int, inlet: int, signals: int) -> None:
    stops = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    with (
        suppress(BrokenPipeError),
        os.fdopen(source, "rb", 0) as pipe,
        os.fdopen(signals, "rb", 0) as numbers,
        os.fdopen(inlet, "wb") as relayed,
    ):
        last = interrupts.asked()
        while True:
            ready = select.select([pipe, numbers], [], [], 0 if last else None)[0]
            if pipe in ready and not relayed.write(pipe.read(MOST_PIPE_BYTES)):
                return
            relayed.flush()
            if last:
                return
            if numbers in ready:  # one more read takes all that had arrived by then
                last = not (arrived := numbers.read(256)) or not stops.isdisjoint(arrived)
