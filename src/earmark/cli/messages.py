"""What commands say: results on standard output or in a file, and all else on standard error."""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from earmark._support import interrupts
from earmark._support.files import blaming
from earmark._support.outputs import write_text
from earmark.errors import DamageWarning, EarmarkWarning

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# The library's messages name an argument as in Python, such as `band=(20, 50)` or `labels=`.
_ARGUMENT = re.compile(r"`(band|format|labels|tier)s?=\(?([\d, ]*)\)?`")
# What the running command has warned of, by its text.
remarks: dict[str, EarmarkWarning] = {}


def deliver(text: str, path: Path | None) -> None:
    """Write a result to `path`, or else to standard output."""
    if path:
        write_text(path, text)
        return
    try:
        with blaming("standard output"):
            if sys.stdout.isatty():
                print(printable(text), end="", flush=True)
            else:
                _write_all(text.encode())
    except OSError:
        # Python would try the rest again at exit, and print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not interrupts.asked():  # Ctrl-C also ends the pipe's reader, and the files are still to be saved
            raise


def _write_all(content: bytes) -> None:
    """An unbuffered stream takes what fits on the disk, and tells of an error only when given the rest."""
    rest = memoryview(content)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def say(message: str) -> None:
    message = _ARGUMENT.sub(lambda match: f"--{match[1]} {match[2].replace(',', '')}".rstrip(), message)
    print(printable(message), file=sys.stderr)


def remark(warning: EarmarkWarning) -> None:
    """Show a warning, once. A stream that Ctrl-C has cut short is not damaged."""
    if str(warning) not in remarks and not (isinstance(warning, DamageWarning) and interrupts.asked()):
        remarks[str(warning)] = warning
        say(f"earmark: {warning}")


@contextmanager
def warnings_as_remarks() -> Iterator[None]:
    """Within this context, each of Earmark's warnings is a `remark`."""
    show = warnings.showwarning

    def route(message: Any, *details: Any) -> None:
        if isinstance(message, EarmarkWarning):
            remark(message)
        else:
            show(message, *details)

    remarks.clear()
    with warnings.catch_warnings(action="always", category=EarmarkWarning):
        warnings.showwarning = route  # type: ignore[assignment]
        yield


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would otherwise obey."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)
