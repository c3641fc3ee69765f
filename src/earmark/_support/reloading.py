"""Importing a user's modules, so that a session runs neither their earlier code nor another model's."""

import importlib.util
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from pkgutil import iter_modules

from earmark._support.resources import PACKAGE
from earmark._support.sources import LIBRARIES, content, imported

_INSTALLED = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), str(PACKAGE))
# The digest that each file had when it was last asked about.
_digests: dict[Path, str] = {}
# The folders that models have added to the end of Python's path.
_added: list[str] = []


def unload_if_edited(start: Path) -> bool:
    """If a file or any of the user's that it imports has changed, unload them all and return True."""
    if LIBRARIES & set(start.parts):
        return False
    importlib.invalidate_caches()
    digests = {file.resolve(): content(file) for file in imported(start, with_earmark=False)}
    edited = any(_is_edited(file, digest) for file, digest in digests.items())
    _digests.update(digests)
    # Other models go too, since they may hold values that they took from the edited file.
    for file in _digests if edited else ():
        for name in _module_names(file):
            del sys.modules[name]
        with suppress(OSError):  # bytecode would miss an edit made within the same second
            Path(importlib.util.cache_from_source(str(file))).unlink()
    return edited


def look_beside(file: Path) -> None:
    """Let a model import the modules beside it, and not their namesakes beside an earlier model.

    They come after the libraries, so that they hide none.
    """
    here = str(file.parent)
    neighbours = {module.name for module in iter_modules([here])}
    others = [folder for folder in _added if folder != here]
    for name, place in _module_places().items():
        top = name.partition(".")[0]
        stems = (Path(folder, top) for folder in others if top in neighbours)
        if any(place == stem.with_suffix(".py") or place.is_relative_to(stem) for stem in stems):
            del sys.modules[name]
    rest = [folder for folder in sys.path if folder not in _added]
    _added[:] = others if here in rest else [here, *others]
    sys.path[:] = [*rest, *_added]


def _is_edited(file: Path, digest: str) -> bool:
    if file in _digests:
        return _digests[file] != digest
    import psutil

    # The user may have imported it, at any time since the session began.
    return bool(_module_names(file)) and file.stat().st_mtime > psutil.Process().create_time()


def _module_names(file: Path) -> list[str]:
    return [name for name, place in _module_places().items() if place.resolve() == file]


def _module_places() -> dict[str, Path]:
    """The file of each loaded module that is not a library's, or the script itself."""
    files = {
        name: getattr(module, "__dict__", {}).get("__file__") for name, module in sys.modules.copy().items()
    }
    return {
        name: Path(file)
        for name, file in files.items()
        if isinstance(file, str) and name != "__main__" and not file.startswith(_INSTALLED)
    }
