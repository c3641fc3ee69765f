"""Writing files whole or not at all."""

import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SCRATCH = ".earmark-"
# In a worker, this is part of every scratch folder's name, so that its parent can tell what it left behind.
scratch_tag = ""


@contextmanager
def staged(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path of the same name, which becomes `path` only if the block succeeds.

    A failure to write, as on a full disk, is an OSError that names `path`.
    """
    with blaming(path):
        path = Path(path)
        if path.is_char_device() or path.is_fifo():  # such as /dev/null, which must not be replaced
            yield path
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path.parent) as folder:
            scratch = folder / path.name
            yield scratch
            with suppress(OSError):  # there is no earlier one, or its disk has no permissions
                shutil.copymode(path, scratch)
            if scratch.is_dir() and path.is_dir():
                _replace_folder(scratch, path)
            else:
                scratch.replace(path)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a new hidden folder within `parent`, and remove it afterwards.

    Unlike one from `tempfile`, which is private, it passes on the permissions of `parent` on Windows too.
    """
    folder = parent / f"{_SCRATCH}{scratch_tag}{secrets.token_hex(6)}"
    try:
        folder.mkdir()
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_scratch(parents: Iterable[Path], tag: str) -> None:
    """Remove the scratch folders that killed processes with this `scratch_tag` have left in `parents`."""
    for parent in parents:
        for folder in parent.glob(f"{_SCRATCH}{tag}*"):
            shutil.rmtree(folder, ignore_errors=True)


def _replace_folder(new: Path, path: Path) -> None:
    """No rename replaces a folder, so the old one steps aside, and returns if the new one does not come."""
    old = new.with_name("old" if new.name != "old" else "older")
    try:
        path.replace(old)
        new.replace(path)
    finally:
        if not path.exists():
            old.replace(path)


@contextmanager
def blaming(path: str | Path) -> Iterator[None]:
    """Give `path` as the file of any OSError that names none, or only a scratch file."""
    try:
        yield
    except OSError as error:
        if error.strerror and (error.filename is None or _SCRATCH in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def explained(error: Exception) -> str:
    """An error's message. That of an OSError is its file and its cause, without the number."""
    if isinstance(error, OSError) and error.strerror:
        name = error.filename2 or error.filename
        return f"{name}: {error.strerror}" if name else error.strerror
    return str(error)
