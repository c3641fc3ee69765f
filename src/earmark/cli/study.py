"""`earmark study`: the whole workflow, in a folder of the user's choice."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from earmark._support.caches import user_folder, writable
from earmark._support.resources import PROJECT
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

    if folder.startswith("-"):
        raise EarmarkError(f"give the folder first: earmark study DIR {folder} ...")
    files, passed_on = list(configfile or []), list(context.args)
    # Snakemake's --config takes KEY=VALUE. Given a file, it means what it does to the other commands.
    if "--config" in passed_on[:-1] and "=" not in passed_on[(at := passed_on.index("--config")) + 1]:
        files.append(Path(passed_on[at + 1]))
        del passed_on[at : at + 2]
    for file in files:
        read_yaml(file)
    configfiles = [str(file.resolve()) for file in files]
    if profile:
        from earmark._support.jobs import profile_folder

        # The local profile's quiet would hide why a job on a cluster failed.
        passed_on += ["--profile", profile_folder(profile), "--quiet", "host"]
    Path(folder).mkdir(parents=True, exist_ok=True)
    if not writable(user_folder("cache") / "snakemake"):
        # In the study's own folder, since a cluster's nodes must all see it.
        os.environ["XDG_CACHE_HOME"] = str(Path(folder, ".snakemake", "cache").resolve())
    command = [
        *(sys.executable, "-m", "snakemake"),
        *("--snakefile", str(PROJECT / "Snakefile")),
        *("--workflow-profile", str(PROJECT / "workflow" / "profiles" / "local")),
        *(["--configfile", *configfiles] if configfiles else []),
        *("--cores", "all"),
        *("--directory", str(Path(folder).resolve())),
        *passed_on,
    ]
    os.execv(sys.executable, command)
