"""What `listen`, `export` and `answers` share: their options and their config."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earmark._support.resources import PROJECT

if TYPE_CHECKING:
    from earmark.config import Config

ExperimentArgument = Annotated[
    str,
    typer.Argument(
        metavar="EXPERIMENT",
        help="One of Earmark's, such as music, or a name under `experiments` in the config.",
    ),
]
FolderOption = Annotated[
    Path | None,
    typer.Option(
        "--answers",
        metavar="FOLDER",
        help="Where answers and the sounds played are kept.",
        show_default="answers",
    ),
]


def study_config(changes: Path | None) -> "Config":
    """The config that `make` uses, so that listeners hear the study's own stimuli."""
    from earmark.config import load_config

    return load_config(PROJECT / "config" / "config.yaml", changes)
