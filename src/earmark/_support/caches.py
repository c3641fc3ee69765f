"""A place for numba's and matplotlib's caches where the package and the home folder are read-only."""

import atexit
import os
import shutil
import stat
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from earmark._support.resources import PACKAGE

_PREFIX = "earmark-cache-"


def provide_caches() -> None:
    """Send each library that has nowhere to write to a temporary folder of this user's alone."""
    if os.name != "posix":
        return
    if not (writable(PACKAGE / "__pycache__") or writable(user_folder("cache") / "numba")):
        _redirect("NUMBA_CACHE_DIR")
    if not all(writable(user_folder(kind) / "matplotlib") for kind in ("cache", "config")):
        _redirect("MPLCONFIGDIR")


def user_folder(kind: str) -> Path:
    """The user's "cache" or "config" folder, by the XDG convention."""
    home = os.path.expanduser("~")  # noqa: PTH111 (pathlib's raises for a user without a home)
    return Path(os.environ.get(f"XDG_{kind.upper()}_HOME") or Path("/", home, f".{kind}"))


def writable(folder: Path) -> bool:
    """Whether files can be made in a folder, after making it if need be."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.access(each, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def _redirect(variable: str) -> None:
    chosen = os.environ.get(variable)
    # A job may inherit our folder's name on another machine, where it could be anyone's.
    if not chosen or _PREFIX in chosen or not writable(Path(chosen)):
        with suppress(OSError):  # with no temporary folder either, the library says what it lacks
            os.environ[variable] = str(_private_folder() / variable.lower())


@cache
def _private_folder() -> Path:
    """numba runs what it finds in its cache, so a folder that another user could fill is never used."""
    folder = Path(tempfile.gettempdir(), f"{_PREFIX}{os.getuid()}")
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        if status.st_uid == os.getuid() and status.st_mode & ~stat.S_ISGID == stat.S_IFDIR | 0o700:
            return folder
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
