"""Ctrl-C, and the other signals that ask a command to stop.

An exception raised by a signal can land anywhere. Compiled code turns it into a SystemError, and a callback
swallows it. So the request is also remembered, and whoever catches an error asks whether one was made.
"""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# Signals this close are one request: a key pressed twice, or `timeout`, which sends each signal twice.
REPEAT_S = 2.0

_asked_at: float | None = None
_held = False


class Interrupt(KeyboardInterrupt, Exception):
    """Also an Exception, which is all that PyAV lets out of a read that waits on a pipe."""


def install() -> None:
    """Handle the signals in this process, from a clean slate."""
    global _asked_at, _held
    _asked_at, _held = None, False
    sys.unraisablehook = _unraisable
    _route(_handle)


def ignore() -> None:
    """For a process that is on its way out, where an exception would only print a traceback."""
    _route(lambda *_: None)


def asked() -> bool:
    return _asked_at is not None


def check() -> None:
    """Raise `Interrupt` if a stop was asked for, unless it is being held back."""
    if asked() and not _held:
        raise Interrupt


@contextmanager
def held() -> Iterator[None]:
    """Within this context, a first request to stop is only remembered. A second one stops at once."""
    global _held
    _held = True
    try:
        yield
    finally:
        _held = False


@contextmanager
def left_to_parent() -> Iterator[None]:
    """Processes that start in this context ignore Ctrl-C and a closing terminal. This one must stop them."""
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGHUP") if hasattr(signal, name)]
    may_change = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in numbers if may_change}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _route(handler: Callable[..., None]) -> None:
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGTERM, handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        signal.signal(signal.SIGHUP, handler)


def _handle(*_: object) -> None:
    global _asked_at, _held
    now = time.monotonic()
    if _asked_at is not None:
        if now - _asked_at < REPEAT_S:
            return
        _held = False
    _asked_at = now
    check()


def _unraisable(report: Any) -> None:
    if not asked():
        sys.__unraisablehook__(report)
