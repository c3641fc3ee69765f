"""Finding models: Earmark's folders, packages' entry points, and `FILE.py:NAME`. Each loads on demand."""

import importlib.util
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from traceback import extract_tb
from typing import Any

from earmark._support import stdout
from earmark._support.reloading import look_beside, unload_if_edited
from earmark._support.resources import PACKAGE
from earmark._support.sources import module_files
from earmark.errors import EarmarkError

DEFAULT_MODEL = "adaptive"
ENTRY_POINTS = "earmark.models"
_FOLDERS = sorted(file.parent.name for file in PACKAGE.glob("models/*/model.py"))
MODELS = tuple(sorted(_FOLDERS, key=lambda name: name != DEFAULT_MODEL))


def own_source(name: str, part: str = "model") -> str:
    """Where a model of ours has a class: `PaperModel` in paper/model.py, `PaperSettings` in settings.py."""
    return f"earmark.models.{name}.{part}:{name.title()}{part.title()}"


@cache
def installed() -> dict[str, str]:
    """The source of every model that is known by name: Earmark's own, then other packages'."""
    from importlib.metadata import entry_points  # slow, and seldom needed

    own = {name: own_source(name) for name in MODELS}
    points = sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name)
    return own | {point.name: point.value for point in points if point.name not in own}


def source_file(source: str) -> Path | None:
    """The file of a source like `mine.py:f`; None for one like `package.module:f`."""
    place = source.rpartition(":")[0]
    return Path(place).expanduser() if place.lower().endswith(".py") else None


def file_of(source: str) -> Path:
    """The file that holds a module, `MODULE:NAME` or `FILE.py:NAME`."""
    if file := source_file(source):
        return file.resolve()
    module = source.partition(":")[0]
    if module.startswith("earmark."):  # `find_spec` would import its packages
        return module_files(module, PACKAGE.parent)[-1]
    spec: Any = importlib.util.find_spec(module)
    return Path(spec.origin)


@cache
def loaded(source: str, role: str = "model") -> Callable[..., Any]:
    """Import the function or class that `source` names."""
    file, name = source_file(source), source.rpartition(":")[2]
    if file and not file.is_file():
        raise EarmarkError(f"{file}: no such file")
    with users_code(source, role):
        found = getattr(_module(file.resolve()), name, None) if file else resolve_name(source)
    if not callable(found):
        raise EarmarkError(f"{source}: there is no function or class named {name!r}")
    return found


def refresh(source: str) -> None:
    """Let `loaded` give what `source` names now, although this session may have run an earlier version."""
    if source.startswith("earmark.") and not source_file(source):
        return
    loaded.cache_clear()  # a relative path may lead elsewhere now
    with suppress(EarmarkError), users_code(source):  # if it cannot be found, `loaded` says why
        if unload_if_edited(file_of(source)):
            _module.cache_clear()


@contextmanager
def users_code(name: str, role: str = "model") -> Iterator[None]:
    """Turn a fault in a model's code into a message with the line that failed.

    In a command, what the code prints goes to standard error.
    """
    try:
        with stdout.diverted():
            yield
    except (EarmarkError, KeyboardInterrupt):
        raise
    except (Exception, SystemExit) as error:
        ours = (str(PACKAGE), sys.base_prefix, "<")
        lines = [line for line in extract_tb(error.__traceback__) if not line.filename.startswith(ours)]
        where = f" ({Path(lines[0].filename).name}, line {lines[0].lineno})" if lines else ""
        raise EarmarkError(f"{role} {name}: {type(error).__name__}: {error}{where}") from error


@cache
def _module(file: Path) -> Any:
    look_beside(file)
    name = file.stem if file.stem not in sys.modules and not _elsewhere(file) else f"_{secrets.token_hex(4)}"
    spec: Any = importlib.util.spec_from_file_location(name, file)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if name != file.stem:  # a worker cannot import it by this name, and needs the class of its settings
        import cloudpickle

        cloudpickle.register_pickle_by_value(module)
    # Not the loader's own exec, whose bytecode would miss an edit made within the same second.
    exec(compile(file.read_bytes(), file, "exec"), module.__dict__)
    return module


def _elsewhere(file: Path) -> bool:
    """Whether the file's name is that of another module."""
    found = file.stem.isidentifier() and importlib.util.find_spec(file.stem)
    return not found or found.origin != str(file)
