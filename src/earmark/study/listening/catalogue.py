"""The experiments and trials that a file of answers can name."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from earmark.config import Config
from earmark.errors import EarmarkError, Say
from earmark.study.experiments.clip_files import trial_of
from earmark.study.experiments.registry import BUILTIN, Experiment, Trials, configured_experiment
from earmark.study.experiments.trial_table import read_trial_table, trial_windows
from earmark.study.listening.matching import file_path, finder
from earmark.study.listening.played import TRAINING, Played, fingerprint
from earmark.study.listening.store import stored_procedure


class Trial(NamedTuple):
    experiment: str
    name: str


PRACTICE = Trial("", TRAINING)


class Catalogue:
    """An experiment is as its kept copy has it, or else as the config does.

    A user's table stands in for its copy while it has the same sounds, so that its other columns can be
    mended. It is read only when it is needed, and its sounds may have moved since their copy was made.
    """

    def __init__(self, copies: Mapping[str, Played], config: Config, say: Say = lambda _: None) -> None:
        ours = BUILTIN if config.builtin_experiments else {}
        self.names = list(dict.fromkeys([*ours, *config.experiments, *copies]))
        self.users = [name for name in self.names if name not in BUILTIN]
        self._config = config
        self._copies, self._say = copies, say
        self._known: dict[str, tuple[Experiment, pd.DataFrame, Played | None]] = {}

    def experiment(self, name: str) -> Experiment:
        return self._entry(name)[0]

    def table(self, name: str) -> pd.DataFrame:
        return self._entry(name)[1]

    def copy_in_use(self, name: str) -> Played | None:
        return self._entry(name)[2]

    def measure(self, name: str) -> str | None:
        """The column that the config says holds an experiment's answers."""
        return self._config.agreement[name].measure if name in self._config.agreement else None

    def trial(self, text: str) -> Trial | None:
        """The trial that `text` names: as exported, by its exported sound, or by a user's own file.

        A file that is only part of a trial, or serves several, names none.
        """
        path = file_path(text)
        stem, numbered = trial_of(path.name), None
        if re.fullmatch(rf"{TRAINING}-\d\d", stem):
            numbered = PRACTICE
        elif match := re.fullmatch(r"(.+)-(\d+)", stem):
            with suppress(EarmarkError):
                name = experiment_named(match[1], self.names)
                numbered = Trial(name, f"{name}-{match[2]}")
        if not path.suffix:
            return numbered
        # A user's own files may be numbered like an export's, and in another order.
        exported = {numbered} if numbered and path.parent.name == "audio" else set()
        by_path, by_name = self._find(text)
        one, *others = exported | by_path or by_name or [numbered]
        is_part = one and one in by_name and not exported and self.experiment(one.experiment).clips > 1
        return None if others or is_part else one

    def _entry(self, name: str) -> tuple[Experiment, pd.DataFrame, Played | None]:
        if name not in self._known:
            copy, is_named = self._copies.get(name), name in self._config.experiments
            if copy and not (is_named and is_as_configured(copy, self._config, self._say)):
                self._known[name] = copy.experiment, copy.table, copy
            elif (experiment := configured_experiment(name, self._config)).table:
                self._known[name] = experiment, read_trial_table(experiment.table).numbered(name), None
            else:
                self._known[name] = experiment, experiment.trials(self._config).table, None
        return self._known[name]

    @cached_property
    def _find(self) -> Callable[[str], tuple[set[Trial], set[Trial]]]:
        tables = {name: self.table(name)[["file", "trial"]].to_numpy() for name in self.users}
        return finder((file, Trial(name, trial)) for name in tables for file, trial in tables[name])


def is_as_configured(copy: Played, config: Config, say: Say) -> bool:
    """Whether listeners would hear the same if the copy were made now."""
    try:
        now = configured_experiment(copy.experiment.name, config)
        # A table's digest follows all its columns, and differs between releases. So the sounds decide.
        if copy.design == now.design(config) or (now.table and _plays_alike(copy, now.trials(config))):
            return True
        why = "The config's stimuli differ; to play those, name another folder with --answers."
    except (EarmarkError, OSError) as error:
        why = f"Their originals cannot be read: {error}"
    say(f"Using the stimuli kept in {copy.folder}. {why}")
    return False


def _plays_alike(copy: Played, trials: Trials) -> bool:
    return fingerprint(trials) == copy.fingerprint and (
        np.allclose(trial_windows(trials.table), trial_windows(copy.table), equal_nan=True)
        or stored_procedure(copy).task.timed  # it plays whole files
    )


def experiment_named(text: str, names: Collection[str]) -> str:
    """Return the one of `names` that `text` spells, whatever its case, spaces, hyphens and underscores."""
    for fold in (str.casefold, lambda name: re.sub(r"[\s_-]", "", name.casefold())):
        for name in names:
            if fold(name) == fold(text):
                return name
    raise EarmarkError(
        f"unknown experiment {text!r}: choose from {', '.join(names) or 'none in this config'}"
    )
