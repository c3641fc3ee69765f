"""Importing this sends all that a job prints to its log, after what the job is. Scripts import it first."""

import atexit
import gc
import os
import platform
import sys
import time
from types import TracebackType

from earmark._support.memory import keep_freed_memory
from earmark.errors import EarmarkError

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


# Loading the libraries makes many objects and no garbage. Searching them would slow every job.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
keep_freed_memory()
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
