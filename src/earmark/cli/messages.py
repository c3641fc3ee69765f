"""What commands say: results on standard output or in a file, and all else on standard error."""

import os
import re
import sys
from pathlib import Path

from earmark._support import interrupts
from earmark._support.files import blaming, staged
from earmark.errors import DamageWarning, EarmarkWarning

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# What the running command has warned of, by its text.
remarks: dict[str, EarmarkWarning] = {}


def deliver(text: str, path: Path | None) -> None:
    """Write a result to `path`, or else to standard output."""
    if path:
        with staged(path) as scratch:
            scratch.write_bytes(text.encode())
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
    print(printable(message), file=sys.stderr)


def remark(warning: EarmarkWarning) -> None:
    """Show a warning, once. A stream that Ctrl-C has cut short is not damaged."""
    if str(warning) not in remarks and not (isinstance(warning, DamageWarning) and interrupts.asked()):
        remarks[str(warning)] = warning
        say(f"earmark: {warning}")


def complain(error: Exception) -> None:
    if isinstance(error, OSError) and error.strerror:
        name = error.filename2 or error.filename
        say(f"earmark: {name}: {error.strerror}" if name else f"earmark: {error.strerror}")
    else:
        say(f"earmark: {error}")


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would otherwise obey."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)
