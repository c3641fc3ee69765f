"""Piped sound: Ctrl-C ends it as if its source had closed, so that what was heard is still saved."""

import os
import select
import shutil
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

POLL_S = 0.1
MOST_PIPE_BYTES = 1 << 20


@contextmanager
def readable(path: str, *, again: bool = False) -> Iterator[str | Path]:
    """Yield the path from which to read a recording.

    A pipe passes only once, so it is first kept in a temporary file if it will be read `again`.
    """
    with ExitStack() as stack:
        piped = _is_pipe(path)
        if piped and os.name == "posix":  # Windows cannot wait on a pipe and for a signal at once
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
    try:
        with interrupts.held():
            threading.Thread(target=_relay, args=(source, inlet), daemon=True).start()
            yield f"/dev/fd/{outlet}"
    finally:
        os.close(outlet)


def _relay(source: int, inlet: int) -> None:
    with suppress(BrokenPipeError), os.fdopen(source, "rb", 0) as pipe, os.fdopen(inlet, "wb") as relayed:
        last = False
        while not last:
            last = interrupts.asked()  # one more read takes all that had arrived by then
            if select.select([pipe], [], [], 0 if last else POLL_S)[0]:
                if not relayed.write(pipe.read(MOST_PIPE_BYTES)):
                    return
                relayed.flush()
