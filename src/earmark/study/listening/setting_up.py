"""From the config's `listening.tasks` to the store that serves them."""

from pathlib import Path

from earmark.config import Config
from earmark.errors import EarmarkError, Say, naming
from earmark.study.experiments.registry import BUILTIN
from earmark.study.listening.catalogue import experiment_named
from earmark.study.listening.extras import keep_extras
from earmark.study.listening.played import Played
from earmark.study.listening.procedure import Procedure
from earmark.study.listening.steps import CATCH, PRACTICE
from earmark.study.listening.store import AnswerStore


def open_store(played: Played, config: Config, say: Say) -> AnswerStore:
    """An experiment that the config gives no task keeps the one that it last had."""
    store, name = AnswerStore(played), played.experiment.name
    known = dict.fromkeys([*BUILTIN, *config.experiments, name])
    with naming("config: listening.tasks"):
        tasks = {experiment_named(key, known): each for key, each in config.listening.tasks.items()}
    if name not in tasks:
        return store
    with naming(f"config: listening.tasks.{name}"):
        settings, extras = tasks[name], {}
        plain = Procedure(played, settings)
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
    return store
