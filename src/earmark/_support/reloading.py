"""Importing a user's modules, so that a session runs neither their earlier code nor another model's."""

import importlib.util
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from pkgutil import iter_modules

from earmark._support.resources import PACKAGE
from earmark._support.sources import LIBRARIES, content, imported

_PYTHON_AND_EARMARK = (sysconfig.get_path("stdlib"), str(PACKAGE))
# The digest that each file had when it was last asked about.
_digests: dict[Path, str] = {}


def unload_if_edited(start: Path) -> bool:
    """If a file or any of the user's that it imports has changed, unload them all and return True."""
    if _is_installed(str(start)):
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
    libraries_end = 1 + max(at for at, folder in enumerate(sys.path) if _is_installed(folder))
    others = [folder for folder in sys.path[libraries_end:] if folder != here]
    for name, place in _module_places().items():
        top = name.partition(".")[0]
        stems = (Path(folder, top) for folder in others if top in neighbours)
        if any(place == stem.with_suffix(".py") or place.is_relative_to(stem) for stem in stems):
            del sys.modules[name]
    sys.path[libraries_end:] = [here, *others]


def _is_installed(path: str) -> bool:
    return path.startswith(_PYTHON_AND_EARMARK) or any(name in path for name in LIBRARIES)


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
        if isinstance(file, str) and name != "__main__" and not _is_installed(file)
    }
