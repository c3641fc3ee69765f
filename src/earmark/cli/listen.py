"""`earmark listen`."""

from shlex import quote
from typing import TYPE_CHECKING, Annotated

import typer

from earmark.cli.experiments import ExperimentArgument, FolderOption, study_config
from earmark.cli.messages import deliver, say
from earmark.cli.options import ConfigOption
from earmark.errors import EarmarkError

if TYPE_CHECKING:
    from earmark.study.listening.played import Played


def listen(
    experiment: ExperimentArgument,
    folder: FolderOption = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines on the network take part.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8000,
    trust_ids: Annotated[
        bool,
        typer.Option("--trust-ids", help="On a network that you trust: an ID alone carries on anywhere."),
    ] = False,
    link: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only print this listener's own link. Repeatable.")
    ] = None,
    owner: Annotated[
        tuple[str, int] | None,
        typer.Option(metavar="ID START", help="Only confirm which start is the ID's owner's; 0 is none."),
    ] = None,
    status: Annotated[
        bool, typer.Option("--status", help="Only print how far each listener has come.")
    ] = False,
    config: ConfigOption = None,
) -> None:
    """Run a listening experiment in the browser."""
    from earmark._support.tables import csv_text
    from earmark.study.listening.access import own_link
    from earmark.study.listening.keeping import copy_named
    from earmark.study.listening.server import application
    from earmark.study.listening.serving import address_of, open_port, web_server
    from earmark.study.listening.setting_up import open_store, task_in_force
    from earmark.study.listening.store import AnswerStore, stored_listeners

    settings = study_config(config)
    folder = folder or settings.listening.folder
    if status or link or owner:  # a server may be running, and its task must not change under it
        played = copy_named(experiment, folder, settings, say)
        if owner:
            AnswerStore(played).confirm(*owner)
        if link:
            task, key = task_in_force(played, settings), AnswerStore(played).link_key
            links = (own_link(task.id_parameter, each, key(each)) for each in link)
            deliver("".join(f"{task.address or address_of(host, port)}{each}\n" for each in links), None)
        if status:
            deliver(csv_text(stored_listeners(played)), None)
        say(_progress(played))
        return
    with open_port(host, port) as listening:
        played = copy_named(experiment, folder, settings, say)
        store = open_store(played, settings, say)
        task, address = store.procedure.settings, address_of(host, listening.getsockname()[1])
        if trust_ids and task.address:
            raise EarmarkError(f"--trust-ids: this experiment is online, at {task.address}")
        app = application(
            store,
            settings.listening.session,
            host,
            trusts_ids=trust_ids,
            on_finish=lambda: say(_progress(played)),
        )
        server = web_server(app, listening)
        say(f"The task is {store.procedure.meaning}. {_progress(played)} Stop with Ctrl-C.")
        if config and folder == settings.listening.folder:
            say(f"Then, to find which model explains them: earmark study . --configfile {quote(str(config))}")
        if task.address:
            say(f"Online, through your proxy: {task.address}?{task.id_parameter}=ID")
        print(f"Open {address}", flush=True)
        server.run()


def _progress(played: "Played") -> str:
    from earmark.study.listening.sessions import FINISHED
    from earmark.study.listening.store import stored_listeners

    counts = stored_listeners(played)["status"].value_counts()
    finished = counts.get(FINISHED, 0)
    others = "".join(f", {count} {status}" for status, count in counts.items() if status != FINISHED)
    listeners = "1 listener has" if finished == 1 else f"{finished} listeners have"
    return f"{listeners} finished{others}. Answers are kept in {played.folder.resolve()}."
