"""`earmark listen`."""

from typing import Annotated

import typer

from earmark.cli.experiments import ExperimentArgument, FolderOption, study_config
from earmark.cli.messages import say
from earmark.cli.options import ConfigOption


def listen(
    experiment: ExperimentArgument,
    folder: FolderOption = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines on the network take part.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8000,
    config: ConfigOption = None,
) -> None:
    """Run a listening experiment in the browser."""
    from earmark.study.listening.keeping import copy_named
    from earmark.study.listening.server import application
    from earmark.study.listening.serving import address_of, open_port, web_server

    settings = study_config(config)
    with open_port(host, port) as listening:
        played = copy_named(experiment, folder or settings.listening.folder, settings, say)
        server = web_server(application(played, settings.listening.session, host), listening)
        say(f"{len(played.table)} trials. Answers are kept in {played.folder.resolve()}. Stop with Ctrl-C.")
        print(f"Open {address_of(host, listening)}", flush=True)
        server.run()
