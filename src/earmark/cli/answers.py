"""`earmark answers`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from earmark.cli.experiments import FolderOption, study_config
from earmark.cli.messages import say
from earmark.cli.options import ConfigOption
from earmark.errors import EarmarkError


def answers(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="An answers folder, PsychoPy's or jsPsych's results, or listener, trial, response.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Also write every answer to this CSV."),
    ] = None,
    folder: FolderOption = None,
    config: ConfigOption = None,
) -> None:
    """Check listeners' answers, and print how many each gave, with their rates and d′."""
    from earmark._support.tables import csv_text
    from earmark.study.listening.answers import check_output, load_answers
    from earmark.study.listening.summary import incomplete, summary

    if output is not None:
        check_output(output, paths)
    settings = study_config(config)
    found = load_answers(paths, folder or settings.listening.folder, settings, say)
    if found.rows.empty:
        raise EarmarkError(f"{', '.join(map(str, paths))}: no answers yet")
    table = summary(found)
    if output is not None:
        found.save(output)
    if sys.stdout.isatty():
        print(table.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
    else:
        print(csv_text(table.round(4)), end="")
    for sentence in incomplete(table):
        say(sentence)
