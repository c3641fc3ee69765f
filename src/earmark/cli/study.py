"""`earmark study`: the whole workflow, in a folder of the user's choice."""

from pathlib import Path
from typing import Annotated

import typer

from earmark._support import interrupts
from earmark.errors import EarmarkError

CONTEXT = {"allow_extra_args": True, "ignore_unknown_options": True}


def study(
    context: typer.Context,
    folder: Annotated[
        str, typer.Argument(metavar="DIR", help="Where to work. The results go to DIR/results.")
    ],
    configfile: Annotated[
        list[Path] | None,
        typer.Option(
            "--configfile", metavar="FILE", help="YAML changes to the defaults; repeat it for several."
        ),
    ] = None,
    profile: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Run on a cluster: slurm, or a Snakemake profile of your own."),
    ] = None,
) -> None:
    """Run the whole study in a folder.

    Whatever else follows DIR goes to Snakemake: targets, --dry-run, --cores 4, --config KEY=VALUE and so on.
    """

    from earmark._support.yaml_files import read_yaml
    from earmark.study.launch import launch

    if folder.startswith("-"):
        raise EarmarkError(f"give the folder first: earmark study DIR {folder} ...")
    files, passed_on = list(configfile or []), list(context.args)
    # Snakemake's --config takes KEY=VALUE. Given a file, it means what it does to the other commands.
    if "--config" in passed_on[:-1] and "=" not in passed_on[(at := passed_on.index("--config")) + 1]:
        files.append(Path(passed_on[at + 1]))
        del passed_on[at : at + 2]
    for file in files:
        read_yaml(file)
    status = launch(Path(folder), files, profile, passed_on)
    interrupts.check()
    raise typer.Exit(status)
