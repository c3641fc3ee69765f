"""From the config's `listening.tasks` to the store that serves them."""

from pathlib import Path

from earmark.config import Config
from earmark.errors import EarmarkError, Say, naming
from earmark.study.experiments.registry import BUILTIN, STUDIES
from earmark.study.listening.catalogue import experiment_named
from earmark.study.listening.database import FILE
from earmark.study.listening.extras import keep_extras
from earmark.study.listening.played import Played
from earmark.study.listening.procedure import Procedure
from earmark.study.listening.steps import CATCH, PRACTICE
from earmark.study.listening.store import AnswerStore, stored_procedure
from earmark.study.listening.task_settings import TaskSettings


def configured_task(name: str, config: Config) -> TaskSettings | None:
    """A mistyped name is refused, or its experiment would run with the usual words and no consent."""
    known = dict.fromkeys([*BUILTIN, *STUDIES, *config.experiments, name])
    with naming("config: listening.tasks"):
        return {experiment_named(key, known): each for key, each in config.listening.tasks.items()}.get(name)


def task_in_force(played: Played, config: Config) -> TaskSettings:
    """An experiment that the config gives no task keeps the one that it last had."""
    return configured_task(played.experiment.name, config) or stored_procedure(played).settings


def open_store(played: Played, config: Config, say: Say) -> AnswerStore:
    store, name = AnswerStore(played), played.experiment.name
    if (settings := configured_task(name, config)) is None:
        return store
    with naming(f"config: listening.tasks.{name}"):
        plain, extras = Procedure(played, settings), {}
        plain.check()
        for role in (PRACTICE, CATCH):
            if not isinstance(table := getattr(settings, role), Path):
                continue
            try:
                extras[role] = [step.entry() for step in keep_extras(table, role, plain.task, played)]
            except EarmarkError:
                if table.exists() or table != getattr(store.procedure.settings, role):
                    raise
                say(f"Using the {role} trials kept in {played.folder}, since {table} is gone.")
                extras[role] = getattr(store.procedure, role)
        store.adopt(Procedure(played, settings, **extras))
    if settings.address:  # a server has other users, and the file holds the IDs and their secrets
        (file := played.folder / FILE).chmod(file.stat().st_mode & 0o770)
    return store
