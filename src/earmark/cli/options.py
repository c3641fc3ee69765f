"""Options that several commands share, and the check that guards their inputs."""

import os
import stat
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated

import typer

from earmark._support.caches import writable
from earmark.errors import EarmarkError
from earmark.registry import DEFAULT_MODEL, MODELS

Paths = Iterable[str | Path | None]

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="NAME",
        help=f"{', '.join(MODELS)}, or your own FILE.py:FUNCTION.",
        show_default=DEFAULT_MODEL,
    ),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="YAML changes to the defaults, such as a sweep's winner."),
]
WeightsOption = Annotated[
    Path | None, typer.Option("--weights", metavar="FILE", help="Weights written by `earmark fit`.")
]
ThresholdOption = Annotated[
    float | None,
    typer.Option(
        "--threshold",
        "-t",
        metavar="SCORE",
        help="Salience over this is an event.",
        show_default="the model's",
    ),
]
MinGapOption = Annotated[
    float | None,
    typer.Option(
        "--min-gap", metavar="SECONDS", help="Closer events are joined.", show_default="the model's"
    ),
]
MinLengthOption = Annotated[
    float, typer.Option("--min-length", metavar="SECONDS", help="Shorter events are dropped.")
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Cores to use.", show_default="all"),
]


def require_suffix(path: Path | None, *suffixes: str) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise EarmarkError(f"{path}: the name must end in {' or '.join(suffixes)}")


class Guard:
    """Refuses outputs that cannot be written, or that would replace an input, by any name, or each other."""

    def __init__(self, inputs: Paths) -> None:
        self._inputs = [path for path in inputs if path is not None]
        self._read = {_identity(path) for path in self._inputs} - {None}

    def __call__(self, outputs: Paths) -> None:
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
            self._require_writable(path)

    @cached_property
    def _input_folders(self) -> set[Path]:
        return {folder for path in self._inputs for folder in Path(os.path.realpath(path)).parents}

    def _require_writable(self, path: Path) -> None:
        if path.is_dir() and path.suffix.lower() == ".zarr":  # a store is replaced whole
            is_store = (path / "zarr.json").exists() or not any(path.iterdir())
            if not is_store or path.resolve() in self._input_folders:
                raise EarmarkError(f"{path}: this folder holds other files, so it will not be replaced")
        elif path.is_dir():
            raise EarmarkError(f"{path}: this is a folder; give a file's name")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (path.is_fifo() or writable(folder)):
            raise EarmarkError(
                f"{path}: cannot be written, since {folder} is not a folder that you may write to"
            )


def guard_outputs(outputs: Paths, inputs: Paths) -> None:
    Guard(inputs)(outputs)


def _identity(path: str | Path) -> object:
    """What all names of one file share. A device, such as /dev/null, has none: any number may use it."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return None if stat.S_ISCHR(status.st_mode) else (status.st_dev, status.st_ino)
