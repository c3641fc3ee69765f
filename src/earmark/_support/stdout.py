"""Keeping a command's standard output for its results, whatever a user's model prints."""

import atexit
import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from contextvars import ContextVar
from functools import cache

_reserved = ContextVar("reserved", default=False)


@contextmanager
def reserved() -> Iterator[None]:
    """The span of a command. Outside it, a model prints where it likes."""
    token = _reserved.set(True)
    try:
        yield
    finally:
        _reserved.reset(token)
        # C++ and Fortran may hold back what they print until the exit. Registered last, this runs first.
        atexit.register(divert)


def divert() -> None:
    """From now on, whatever this process prints goes to standard error."""
    _flush()
    with suppress(OSError):
        os.dup2(2, 1)


@contextmanager
def diverted() -> Iterator[None]:
    """In a command, what is printed within this context goes to standard error."""
    with ExitStack() as stack:
        if _reserved.get():
            with suppress(OSError):  # it is closed
                stack.callback(os.close, kept := os.dup(1))
                stack.callback(os.dup2, kept, 1)
            divert()
            stack.callback(_flush)
            stack.enter_context(redirect_stdout(sys.stderr))
        yield


def _flush() -> None:
    if sys.stdout:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
    _c_library().fflush(None)


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
