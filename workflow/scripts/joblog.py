"""Importing this sends all that a job prints to its log, after what the job is. Scripts import it first."""

import atexit
import os
import platform
import sys
import time
from contextlib import ExitStack
from types import TracebackType

from preloading import hand_over

hand_over()

from earmark._support.leases import job_lease  # noqa: E402
from earmark.errors import EarmarkError  # noqa: E402 (a script that is handed over need not import these)

snakemake = sys.modules["__main__"].snakemake
_console = os.fdopen(os.dup(2), "w")
_started = time.monotonic()


def tell(text: str) -> None:
    """Say something on the console as well."""
    print(text)
    print(text, file=_console, flush=True)


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, EarmarkError):
        tell(f"Error: {error}")
    else:
        sys.__excepthook__(kind, error, trace)
        tell(
            f"Error in rule {snakemake.rule}: {kind.__name__}: {error}\nThe details are in {snakemake.log[0]}"
        )


# A script outlives a Snakemake that is killed, so it has a lease of its own.
_held = ExitStack()
atexit.register(_held.close)
try:
    _held.enter_context(job_lease())
except EarmarkError as error:
    sys.exit(f"Error: {error}")
_log = os.open(snakemake.log[0], os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o666)
for _stream in (sys.stdout, sys.stderr):
    os.dup2(_log, _stream.fileno())
    _stream.reconfigure(line_buffering=True)
sys.excepthook = _report
atexit.register(lambda: print(f"ended after {time.monotonic() - _started:.1f} s"))
print(f"rule {snakemake.rule} on {platform.node()}, {time.strftime('%Y-%m-%d %H:%M:%S')}")
print("reads:", *snakemake.input[:20], "..." * (len(snakemake.input) > 20))
print("writes:", *snakemake.output)
print("params:", dict(snakemake.params.items()))
