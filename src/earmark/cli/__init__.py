"""The `earmark` command.

`earmark NAME` is the function NAME of the module NAME in this package. Those modules import the library
inside that function, so that `--help` loads none of it.
"""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Annotated

import typer

from earmark._support import interrupts, stdout
from earmark._support.files import explained
from earmark.cli.messages import remarks, say, warnings_as_remarks
from earmark.errors import DamageWarning, EarmarkError

INTERRUPTED = 128 + signal.SIGINT


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: 0 on success, 1 on bad input, 2 on bad usage, 130 on Ctrl-C."""
    # Commands spread their own work over the cores; idle BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading numba and pandas makes many objects and no garbage. Searching them, then and again at exit,
    # would take a quarter of a short run.
    gc.set_threshold(1_000_000)
    atexit.register(_leave)
    status: int | str | None = 0
    try:
        interrupts.install()
        with warnings_as_remarks(), stdout.reserved():
            application(sys.argv[1:] if arguments is None else arguments)(arguments, prog_name="earmark")
    except SystemExit as stop:
        status = stop.code
    except (EarmarkError, OSError) as error:
        say(f"earmark: {explained(error)}")
        status = INTERRUPTED if interrupts.asked() else 1
    except BaseException:
        if not interrupts.asked():
            raise
        status = INTERRUPTED
    finally:
        interrupts.ignore()
    damaged = any(isinstance(warning, DamageWarning) for warning in remarks.values())
    sys.exit(status or int(damaged))


def _leave() -> None:
    """Skip the last search for garbage, and with it compiled libraries' reports of what it would free."""
    gc.freeze()
    with suppress(OSError):
        sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)  # Python's own errors still show
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def application(arguments: list[str]) -> typer.Typer:
    """The command that `arguments` name, or else all of them."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_earmark)
    modules = [module.name for module in iter_modules(__path__)]
    commands = _commands(name for name in arguments[:1] if name in modules) or _commands(modules)
    for name, module in commands.items():
        app.command(context_settings=getattr(module, "CONTEXT", None))(getattr(module, name))
    return app


def _commands(names: Iterable[str]) -> dict[str, ModuleType]:
    modules = {name: import_module(f"{__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, name)}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"earmark {version('earmark')}")
        raise typer.Exit


def _earmark(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """What in this sound grabs a listener's attention, and when?"""
