"""The rule for every output: Earmark replaces only what it wrote and nobody has changed.

The digest of each output is recorded as it is written. Anything else that is in an output's way is backed up.
A lost record therefore costs one needless backup, and never a file.
"""

import hashlib
import json
import os
import shutil
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from platformdirs import user_cache_path

from earmark._support.files import staged
from earmark.errors import EarmarkError, EarmarkWarning

FolderTest = Callable[[Path], bool]


@contextmanager
def output(
    path: str | Path, records: Path | None = None, *, is_like: FolderTest | None = None
) -> Iterator[Path]:
    """Yield a scratch path, which becomes the file or folder `path` only if the block succeeds.

    Someone else's file is kept as NAME.1.bak, NAME.2.bak and so on, with a warning. So is a folder that
    `is_like` this output, but any other is refused. `records` is a folder for the digests, for outputs that
    may move with it to another computer.
    """
    path = Path(path)
    require_replaceable(path, records, is_like)
    with staged(path) as scratch:
        yield scratch
        if scratch == path:  # a device or a pipe
            return
        require_replaceable(path, records, is_like)
        written = digest(scratch)
        in_the_way = _holds_anything(path) and not is_own(path, records)
        backup = _backed_up(path.resolve()) if in_the_way and digest(path) != written else None
        record = _record(path, records)  # now, since /dev/stdout will not lead to the new file
    _remember(record, written)
    if backup:
        warnings.warn(f"{path} held something else, which is kept as {backup.name}", EarmarkWarning, 3)


def write_text(path: str | Path, text: str, records: Path | None = None) -> None:
    """Write an `output` as UTF-8."""
    with output(path, records) as scratch:
        scratch.write_bytes(text.encode(errors="backslashreplace"))


@contextmanager
def superseding(folder: Path, source: str, paths: Collection[Path]) -> Iterator[None]:
    """For a block that writes the files `paths` in `folder`, which are all that the file `source` now gives.

    If it succeeds, those that `source` gave before and no longer does are removed, unless they were changed.
    """
    record = _source_record(folder, source)
    names, earlier = {path.name for path in paths}, outputs_of(folder, source)
    _remember(record, json.dumps([*names | earlier]))  # in case the block is stopped half-way
    yield
    for path in (folder / name for name in sorted(earlier - names)):
        if is_own(path):
            _record(path, None).unlink()
            path.unlink()
        elif path.exists():
            warnings.warn(f"{path} is out of date, but has been changed, so it is kept", EarmarkWarning, 3)
    _remember(record, json.dumps([*names]))


def outputs_of(folder: Path, source: str) -> set[str]:
    """The names of the files in `folder` that `source` gave when it was last `superseding`."""
    try:
        return set(json.loads(_source_record(folder, source).read_bytes()))
    except (OSError, ValueError):
        return set()


def _source_record(folder: Path, source: str) -> Path:
    return _record(folder / hashlib.sha256(os.fsencode(os.path.realpath(source))).hexdigest(), None)


def is_own(path: Path, records: Path | None = None) -> bool:
    """Whether Earmark wrote this file or folder, and nobody has changed it since."""
    try:
        return _record(path, records).read_bytes() == digest(path).encode()
    except OSError:
        return False


def require_replaceable(path: Path, records: Path | None = None, is_like: FolderTest | None = None) -> None:
    """Refuse a folder that is not an output of Earmark's. It may be too large to back up."""
    if path.is_dir() and _holds_anything(path) and not ((is_like and is_like(path)) or is_own(path, records)):
        raise EarmarkError(
            f"{path}: this folder holds other files, so it will not be replaced; give another name"
        )


def _holds_anything(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.is_file() and path.stat().st_size > 0


def digest(path: Path) -> str:
    """The SHA-256 of a file, or of the names and contents of all that a folder holds."""
    if path.is_dir():
        held = [(each.name, digest(each)) for each in sorted(path.iterdir())]
        return hashlib.sha256(ascii(held).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _record(path: Path, records: Path | None) -> Path:
    if records:
        return records / f"{path.name}.sha256"
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    return user_cache_path("earmark", appauthor=False) / "written" / name


def _remember(record: Path, text: str) -> None:
    with suppress(OSError):
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_bytes(text.encode())


def _backed_up(path: Path) -> Path:
    for number in count(1):
        backup = path.with_name(f"{path.name}.{number}.bak")
        if not os.path.lexists(backup):
            with staged(backup) as scratch:
                if path.is_dir():
                    shutil.copytree(path, scratch, symlinks=True, copy_function=_copy)
                else:
                    _copy(path, scratch)
            break
        if not backup.is_symlink() and digest(backup) == digest(path):
            break
    return backup


def _copy(source: str | Path, target: str | Path) -> None:
    """The copy is never more public than its source, and is on the disk before that is replaced."""
    with Path(source).open("rb") as old, Path(target).open("wb") as new:
        with suppress(OSError):  # a disk without permissions
            shutil.copymode(source, target)
        shutil.copyfileobj(old, new)
        new.flush()
        os.fsync(new.fileno())
