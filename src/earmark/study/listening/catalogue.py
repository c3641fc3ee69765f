"""The experiments and trials that a file of answers can name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

import pandas as pd

from earmark.config import Config
from earmark.errors import EarmarkError
from earmark.study.experiments.clip_files import trial_of
from earmark.study.experiments.registry import BUILTIN, Experiment, configured_experiment
from earmark.study.listening.played import TRAINING, Played
from earmark.study.listening.responses import right_responses


class Trial(NamedTuple):
    experiment: str
    name: str


PRACTICE = Trial("", TRAINING)


class Catalogue:
    """An experiment is as its kept copy has it, or else as the config does.

    A user's table is read only when it is needed, so its sounds may have moved since their copy was made.
    """

    def __init__(self, copies: Mapping[str, Played], config: Config) -> None:
        ours = BUILTIN if config.builtin_experiments else {}
        self.names = list(dict.fromkeys([*ours, *config.experiments, *copies]))
        self._experiments = {name: copy.experiment for name, copy in copies.items()}
        self._tables = {name: copy.table for name, copy in copies.items()}
        self._right: dict[str, dict[str, str]] = {}
        self._config = config

    def experiment(self, name: str) -> Experiment:
        if name not in self._experiments:
            self._experiments[name] = configured_experiment(name, self._config)
        return self._experiments[name]

    def table(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self._tables[name] = self.experiment(name).trials(self._config).table
        return self._tables[name]

    def right_response(self, trial: Trial) -> str | None:
        """None for a practice trial, and for one that its experiment does not have."""
        if trial == PRACTICE:
            return None
        name = trial.experiment
        if name not in self._right:
            right = right_responses(self.experiment(name), self.table(name))
            self._right[name] = dict(zip(self.table(name)["trial"], right, strict=True))
        return self._right[name].get(trial.name)

    def trial(self, text: str) -> Trial | None:
        """The trial that `text` names: as exported, by its exported sound, or by a user's own file."""
        path = _path(text)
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
        if len(found) > 1:
            one, other, *_ = sorted(each.name for each in found)
            raise EarmarkError(f"{text!r} could be {one} or {other}; add a column `trial` with the name")
        return next(iter(found), numbered)

    @cached_property
    def _files(self) -> dict[str, set[Trial]]:
        files = defaultdict(set)
        for name in (name for name in self.names if name not in BUILTIN):
            for trial, file in self.table(name)[["trial", "file"]].itertuples(index=False):
                for key in (str(_path(file)), f"*/{_path(file).name}"):
                    files[key].add(Trial(name, trial))
        return files


def _path(text: str) -> PurePosixPath:
    """A file's path, whether it is written as on Windows, as on macOS or as an address."""
    name = unicodedata.normalize("NFC", unquote(text.partition("?")[0]))
    return PurePosixPath(name.replace("\\", "/").casefold())


def experiment_named(text: str, names: Collection[str]) -> str:
    """Return the one of `names` that `text` spells, whatever its case, spaces, hyphens and underscores."""
    for fold in (str.casefold, lambda name: re.sub(r"[\s_-]", "", name.casefold())):
        for name in names:
            if fold(name) == fold(text):
                return name
    raise EarmarkError(
        f"unknown experiment {text!r}: choose from {', '.join(names) or 'none in this config'}"
    )
