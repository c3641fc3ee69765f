"""What `listen`, `export` and `answers` share: their options, their config and the kept sounds."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earmark._support.resources import PROJECT
from earmark.cli.messages import say

if TYPE_CHECKING:
    from earmark.config import Config
    from earmark.study.listening.played import Played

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


def played_copy(name: str, folder: Path | None, config: "Config") -> "Played":
    from earmark.study.experiments.registry import experiments
    from earmark.study.listening.catalogue import experiment_named
    from earmark.study.listening.keeping import kept_copy

    known, folder = experiments(config), folder or config.listening.folder
    experiment = known[experiment_named(name, known)]
    if not (folder / experiment.name).exists():
        say(f"Making the stimuli in {folder / experiment.name} ...")
    played = kept_copy(folder, experiment, config)
    if played.design != experiment.design(config):
        say(
            f"The config's stimuli differ from those kept in {played.folder}. Using the kept ones, "
            "so that all listeners hear the same; for the new ones, name another folder with --answers."
        )
    return played
