"""Forgetting a user's modules once they are edited, so that a notebook never runs their earlier code."""

import importlib.util
import sys
from contextlib import suppress
from pathlib import Path

from earmark._support.sources import LIBRARIES, content, imported

# The digest that each file had when it was last asked about.
_digests: dict[Path, str] = {}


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


def _is_edited(file: Path, digest: str) -> bool:
    if file in _digests:
        return _digests[file] != digest
    import psutil

    # The user may have imported it, at any time since the session began.
    return bool(_module_names(file)) and file.stat().st_mtime > psutil.Process().create_time()


def _module_names(file: Path) -> list[str]:
    names = []
    for name, module in sys.modules.copy().items():
        place = str(getattr(module, "__dict__", {}).get("__file__"))
        if name != "__main__" and place.endswith(file.name) and Path(place).resolve() == file:
            names.append(name)
    return names
