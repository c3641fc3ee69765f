"""Answers from the browser's store and from files, joined to the trials that were played."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from earmark._support.outputs import is_own, write_text
from earmark._support.tables import csv_text
from earmark.config import Config
from earmark.errors import EarmarkError, Say
from earmark.study.experiments.registry import Experiment
from earmark.study.listening.answer_files import COLUMNS, NoAnswersError, measured, read_answer_file
from earmark.study.listening.catalogue import Catalogue
from earmark.study.listening.played import MANIFEST, Played, copies_in
from earmark.study.listening.sessions import FAILED_CATCH, UNCONFIRMED
from earmark.study.listening.store import stored_answers, stored_listeners
from earmark.study.listening.values import RESPONSE

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json")
_ONE_TRIAL = ["listener", "experiment", "trial"]


class Answers(NamedTuple):
    rows: pd.DataFrame  # one an answer, as from `read_answer_file`; `order` is NaN if unknown
    experiments: dict[str, Experiment]  # those that have answers
    trials: dict[str, pd.DataFrame]  # their trial tables
    copies: dict[str, Played]  # of those experiments that have one
    only_kept: set[str]  # the experiments whose sounds must come from their copies

    def choices(self) -> pd.DataFrame:
        """The rows that can be right or wrong, and those that were missed."""
        rows = self.rows[
            self.rows["experiment"].isin([name for name, each in self.experiments.items() if each.keyed])
        ]
        is_choice = (rows["measure"] == RESPONSE) | (rows["response"] != "")
        return rows[is_choice & (rows["by"] == "") & rows["time_s"].isna()]

    def digest(self) -> str:
        return hashlib.sha256(self.rows.to_csv().encode()).hexdigest()[:16]

    def save(self, path: Path) -> None:
        """Write the rows as a file that reads back to the same analysis."""
        fingerprints = {name: played.fingerprint for name, played in self.copies.items()}
        table = self.rows.assign(stimuli=self.rows["experiment"].map(fingerprints))
        unused = [
            name for name in ("time_s", "by", "against") if (table[name].isna() | (table[name] == "")).all()
        ]
        write_text(path, csv_text(table.drop(columns=unused).convert_dtypes()))


def check_output(path: Path, sources: Iterable[Path]) -> None:
    """Only an unchanged table of Earmark's may be replaced, and not while it is a source of answers."""
    is_source = any(source.resolve() == path.resolve() for source in sources)
    if path.exists() and (is_source or path.is_dir() or not is_own(path)):
        raise EarmarkError(f"{path}: already exists, and answers are never overwritten")


def study_answers(config: Config, say: Say = lambda _: None) -> Answers:
    """The answers that the config names, or else those in its answers folder."""
    named, folder = config.listening.answers, config.listening.folder
    if not named:
        return load_answers([folder] if copies_in(folder) or _files_in(folder) else [], folder, config, say)
    listed = {played.folder.resolve() for path in named for played in copies_in(path)}
    for played in copies_in(folder):
        if played.folder.resolve() not in listed and len(stored_answers(played)):
            say(
                f"The answers in {played.folder} are left out: add {folder} to listening.answers to use them."
            )
    return load_answers(named, folder, config, say)


def load_answers(paths: Sequence[Path], folder: Path, config: Config, say: Say = lambda _: None) -> Answers:
    """Read and check files and answers folders. Nothing is written, and `say` is told of what is assumed.

    An experiment's trials are those kept in a folder among `paths`, or else in `folder`, or else those that
    `config` gives.
    """
    copies = {played.experiment.name: played for played in copies_in(folder)} | _copies_among(paths)
    catalogue = Catalogue(copies, config, say)
    parts = [part for path in paths for part in _parts(path, catalogue, say)]
    rows = pd.concat([pd.DataFrame(columns=[*COLUMNS, "stimuli"]), *_without_copies(parts, say)]).fillna(
        {"by": ""}
    )
    names = sorted(set(rows["experiment"]))
    copies = {name: copies[name] for name in names if name in copies}
    trials = {name: catalogue.table(name) for name in names}
    _check_sounds(rows[rows["stimuli"].fillna("") != ""], copies)
    _check_trials(rows, trials)
    rows = rows.drop(columns="stimuli")
    rows["listener"] = rows.groupby(rows["listener"].map(str.casefold).to_numpy())["listener"].transform(
        "first"
    )
    rows = rows.astype(dict.fromkeys(["order", "value", "time_s"], float)).reset_index(drop=True)
    # A trial that was missed and then answered was answered once.
    answered = rows["value"].notna().groupby([rows[name] for name in _ONE_TRIAL]).transform("any")
    rows = rows[(rows["measure"] != RESPONSE) | rows["value"].notna() | ~answered].reset_index(drop=True)
    only_kept = {name for name in names if catalogue.copy_in_use(name)}
    return Answers(rows, {name: catalogue.experiment(name) for name in names}, trials, copies, only_kept)


def _copies_among(paths: Iterable[Path]) -> dict[str, Played]:
    copies: dict[str, Played] = {}
    for played in (played for path in paths for played in copies_in(path)):
        first = copies.setdefault(played.experiment.name, played)
        if first.fingerprint != played.fingerprint:
            raise EarmarkError(
                f"{first.folder} and {played.folder} played different sounds: analyse each alone"
            )
    return copies


def _parts(path: Path, catalogue: Catalogue, say: Say) -> Iterator[pd.DataFrame]:
    if not path.is_dir():
        yield read_answer_file(path, catalogue, say)
        return
    copies = copies_in(path)
    own = [played.folder / name for played in copies for name in ("trials.csv", MANIFEST)]
    files = _files_in(path)
    if not copies and not files:
        raise EarmarkError(f"{path}: this folder holds no answers")
    for played in copies:
        for row in stored_listeners(played).query(f"status in {[FAILED_CATCH, UNCONFIRMED]}").itertuples():
            hint = f" in start {row.start}; see `earmark listen --owner`" * (row.status == UNCONFIRMED)
            say(f"Listener {row.listener!r} is left out of {played.experiment.name}: {row.status}{hint}.")
        if len(stored := stored_answers(played)):
            (stored,) = measured(stored, catalogue, played.folder)
            yield stored.set_axis([str(played.folder)] * len(stored))
    for file in (file for file in files if file not in own):
        try:
            yield read_answer_file(file, catalogue, say, one_of_many=len(files) > 1)
        except NoAnswersError as error:  # PsychoPy leaves a file for every false start
            say(f"{error}; passed over.")


def _files_in(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.glob("[!.~]*")) if file.suffix.lower() in SUFFIXES]


def _check_trials(rows: pd.DataFrame, trials: Mapping[str, pd.DataFrame]) -> None:
    known = {name: set(table["trial"]) for name, table in trials.items()}
    for where, experiment, trial in rows[["experiment", "trial"]].drop_duplicates().itertuples():
        if trial not in known[experiment]:
            first, last = trials[experiment]["trial"].iloc[[0, -1]]
            raise EarmarkError(f"{where}: unknown trial {trial!r}; this experiment has {first} to {last}")


def _check_sounds(rows: pd.DataFrame, copies: Mapping[str, Played]) -> None:
    """The exported conditions name their set of sounds, and other tools copy that column to their data."""
    for where, experiment, stimuli in rows[["experiment", "stimuli"]].drop_duplicates().itertuples():
        if experiment not in copies or stimuli.casefold() != copies[experiment].fingerprint:
            raise EarmarkError(
                f"{where}: these answers are to the sounds {stimuli!r}; "
                "name the answers folder that those were exported from as well"
            )


def _without_copies(parts: Sequence[pd.DataFrame], say: Say) -> list[pd.DataFrame]:
    """Leave out a listener's answers in one source if they are how those in another begin, as in an export.

    Any others are repeats.
    """
    sessions, kept = defaultdict(list), [np.ones(len(part), bool) for part in parts]
    for at, part in enumerate(parts):
        said = part[["trial", "response", "value"]].astype(object).fillna("").to_numpy()
        groups = part.groupby([part["listener"].map(str.casefold).to_numpy(), "experiment"])
        for whose, rows in groups.indices.items():
            sessions[whose].append((at, rows, said[rows].tolist()))
    for (listener, experiment), found in sessions.items():
        found.sort(key=lambda session: -len(session[1]))
        for rank, (at, rows, answers) in enumerate(found):
            kept[at][rows] = not any(answers == longer[: len(answers)] for *_, longer in found[:rank])
        trials = [{answer[0] for answer in answers} for at, rows, answers in found if kept[at][rows[0]]]
        if sum(map(len, trials)) > len(set().union(*trials)):
            say(f"{listener!r} answers trials of {experiment} in several files: these count as repeats.")
    return [part[keep] for part, keep in zip(parts, kept, strict=True)]
