"""`earmark export`."""

from pathlib import Path
from typing import Annotated

import typer

from earmark.cli.experiments import ExperimentArgument, FolderOption, study_config
from earmark.cli.messages import say
from earmark.cli.options import ConfigOption


def export(
    experiment: ExperimentArgument,
    destination: Annotated[
        Path, typer.Argument(metavar="DESTINATION", help="A new folder, or an unchanged export.")
    ],
    folder: FolderOption = None,
    config: ConfigOption = None,
) -> None:
    """Write an experiment's stimuli for PsychoPy or jsPsych."""
    from earmark.study.listening.export import check_destination, write_export
    from earmark.study.listening.keeping import copy_named

    settings = study_config(config)
    folder = folder or settings.listening.folder
    check_destination(destination, folder)
    played = copy_named(experiment, folder, settings, say)
    write_export(played, destination)
    say(f"Wrote {len(played.table)} trials to {destination}. Keep {played.folder}: the analysis runs on it.")
