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
    sounds_only: Annotated[
        bool, typer.Option("--sounds-only", help="Leave out the task, to build it yourself.")
    ] = False,
    folder: FolderOption = None,
    config: ConfigOption = None,
) -> None:
    """Write an experiment's stimuli and task for PsychoPy or jsPsych."""
    from earmark.study.listening.export import check_destination, write_export
    from earmark.study.listening.keeping import copy_named
    from earmark.study.listening.procedure import Procedure
    from earmark.study.listening.setting_up import task_in_force

    settings = study_config(config)
    folder = folder or settings.listening.folder
    check_destination(destination, folder)
    played = copy_named(experiment, folder, settings, say)
    procedure = Procedure(played, task_in_force(played, settings))
    write_export(procedure, destination, with_task=not sounds_only)
    task = "no task" if sounds_only else f"the task, {procedure.meaning},"
    say(f"Wrote {len(played.table)} trials and {task} to {destination}.")
    say(f"Keep {played.folder}: the analysis runs on it.")
