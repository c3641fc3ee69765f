"""The experiments and trials that a file of answers can name."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from earmark.config import Config
from earmark.errors import EarmarkError, Say
from earmark.study.experiments.clip_files import trial_of
from earmark.study.experiments.registry import BUILTIN, Experiment, configured_experiment
from earmark.study.experiments.trial_table import read_trial_table
from earmark.study.listening.matching import file_path
from earmark.study.listening.played import TRAINING, Played, fingerprint
from earmark.study.listening.responses import right_responses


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
        self._right: dict[str, dict[str, str]] = {}

    def experiment(self, name: str) -> Experiment:
        return self._entry(name)[0]

    def table(self, name: str) -> pd.DataFrame:
        return self._entry(name)[1]

    def copy_in_use(self, name: str) -> Played | None:
        return self._entry(name)[2]

    def measure(self, name: str) -> str | None:
        """The column that the config says holds an experiment's answers."""
        return self._config.agreement[name].measure if name in self._config.agreement else None

    def right_response(self, trial: Trial) -> str | None:
        """None for a practice trial, and for one that its experiment does not have."""
        if trial == PRACTICE or not self.experiment(trial.experiment).keyed:
            return None
        name = trial.experiment
        if name not in self._right:
            right = right_responses(self.experiment(name), self.table(name))
            self._right[name] = dict(zip(self.table(name)["trial"], right, strict=True))
        return self._right[name].get(trial.name)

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
        found = exported | self._files.get(str(path), set()) or self._files.get(f"*/{path.name}", set())
        if not found:
            return numbered
        one, *others = found
        return None if others or (not exported and self.experiment(one.experiment).clips > 1) else one

    def _entry(self, name: str) -> tuple[Experiment, pd.DataFrame, Played | None]:
        if name not in self._known:
            copy = self._copies.get(name)
            if copy and not self._has_same_sounds(copy):
                self._known[name] = copy.experiment, copy.table, copy
            elif (experiment := configured_experiment(name, self._config)).table:
                self._known[name] = experiment, read_trial_table(experiment.table).numbered(name), None
            else:
                self._known[name] = experiment, experiment.trials(self._config).table, None
        return self._known[name]

    def _has_same_sounds(self, copy: Played) -> bool:
        if copy.experiment.name not in self._config.experiments:
            return False
        try:
            now = configured_experiment(copy.experiment.name, self._config)
            if copy.design == now.design(self._config) or copy.fingerprint == fingerprint(
                now.trials(self._config)
            ):
                return True
        except (EarmarkError, OSError):
            return False
        self._say(
            f"The sounds of {now.table} have changed, so answers are set against those kept in {copy.folder}."
        )
        return False

    @cached_property
    def _files(self) -> dict[str, set[Trial]]:
        files = defaultdict(set)
        for name in self.users:
            for trial, file in self.table(name)[["trial", "file"]].itertuples(index=False):
                for key in (str(file_path(file)), f"*/{file_path(file).name}"):
                    files[key].add(Trial(name, trial))
        return files


def experiment_named(text: str, names: Collection[str]) -> str:
    """Return the one of `names` that `text` spells, whatever its case, spaces, hyphens and underscores."""
    for fold in (str.casefold, lambda name: re.sub(r"[\s_-]", "", name.casefold())):
        for name in names:
            if fold(name) == fold(text):
                return name
    raise EarmarkError(
        f"unknown experiment {text!r}: choose from {', '.join(names) or 'none in this config'}"
    )
