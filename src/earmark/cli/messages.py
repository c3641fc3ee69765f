"""What commands say: results on standard output or in a file, and all else on standard error."""

import re
import sys
from pathlib import Path

from earmark.files import staged

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def deliver(text: str, path: Path | None) -> None:
    """Write a result to `path`, or else to standard output."""
    if path:
        with staged(path) as scratch:
            scratch.write_bytes(text.encode())
    elif sys.stdout.isatty():
        print(printable(text), end="", flush=True)
    else:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def complain(error: Exception) -> None:
    if isinstance(error, OSError) and error.strerror:
        name = error.filename2 or error.filename
        say(f"earmark: {name}: {error.strerror}" if name else f"earmark: {error.strerror}")
    else:
        say(f"earmark: {error}")


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would otherwise obey."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)
