"""What commands say beside their results. All of it goes to standard error."""

import re
import sys

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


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
