"""Options that several commands share, and the check that guards their inputs."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from earmark.errors import EarmarkError
from earmark.models.registry import MODELS

ModelOption = Annotated[str, typer.Option("--model", "-m", metavar="NAME", help=f"{', '.join(MODELS)}.")]
ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="YAML changes to the defaults, such as a sweep's winner."),
]
WeightsOption = Annotated[
    Path | None, typer.Option("--weights", metavar="FILE", help="Weights written by `earmark fit`.")
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Files at once.", show_default="one a core"),
]


def guard_outputs(outputs: Iterable[str | Path | None], inputs: Iterable[str | Path | None]) -> None:
    """Refuse outputs that would replace an input, under any of its names, or each other. None is skipped."""
    read = {_identity(path) for path in inputs if path is not None}
    written = set()
    for path in (path for path in outputs if path is not None):
        identity = _identity(path)
        if identity in read:
            raise EarmarkError(f"{path}: this is an input, so it will not be overwritten")
        if identity in written:
            raise EarmarkError(f"{path}: two outputs would have this name")
        written.add(identity)


def _identity(path: str | Path) -> object:
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
