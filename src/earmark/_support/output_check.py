"""Refusing outputs before the work begins."""

import os
import stat
from collections.abc import Container, Iterable
from pathlib import Path

from earmark._support.caches import writable
from earmark.errors import EarmarkError

Paths = Iterable[str | Path | None]


class OutputCheck:
    """Refuses outputs that cannot be written, or that would replace an input, by any name, or each other."""

    def __init__(self, inputs: Paths) -> None:
        paths = ("/dev/stdin" if path == "-" else path for path in inputs if path is not None)
        self._read = set(map(_identity, paths)) - {None}

    def __call__(self, outputs: Paths, folders: Container[Path] = ()) -> None:
        """`folders` are those of the `outputs` that are not files."""
        written = set()
        for path in (Path(path) for path in outputs if path is not None):
            identity = _identity(path)
            if identity is None:
                continue
            if identity in self._read:
                raise EarmarkError(f"{path}: this is an input, so it will not be overwritten")
            if identity in written:
                raise EarmarkError(f"{path}: two outputs would have this name")
            written.add(identity)
            if path.is_dir() and path not in folders:
                raise EarmarkError(f"{path}: this is a folder; give a file's name")
            _require_writable(path)


def require_suffix(path: str | os.PathLike[str] | None, *suffixes: str) -> None:
    if path is not None and Path(path).suffix.lower() not in suffixes:
        raise EarmarkError(f"{path}: the name must end in {' or '.join(suffixes)}")


def _require_writable(path: Path) -> None:
    folder = next((parent for parent in Path(os.path.realpath(path)).parents if parent.exists()), None)
    if folder is None:
        raise EarmarkError(f"{path}: there is no such drive")
    if not (path.is_fifo() or writable(folder)):
        raise EarmarkError(f"{path}: cannot be written, since {folder} is not a folder that you may write to")


def _identity(path: str | Path) -> object:
    """What all names of one file share. A device, such as /dev/null, has none: any number may use it."""
    name = os.path.normcase(os.path.realpath(path))
    try:
        status = Path(path).stat()
    except OSError:
        return name
    if stat.S_ISCHR(status.st_mode):
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else name  # some network drives number no file
