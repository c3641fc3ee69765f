"""Answers from the browser's store and from files, joined to the trials that were played."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from earmark._support.outputs import is_own, write_text
from earmark._support.tables import csv_text
from earmark.config import Config
from earmark.errors import EarmarkError, Say
from earmark.study.experiments.registry import Experiment
from earmark.study.listening.answer_files import COLUMNS, NoAnswersError, read_answer_file
from earmark.study.listening.catalogue import Catalogue
from earmark.study.listening.played import MANIFEST, Played, copies_in
from earmark.study.listening.store import stored_answers

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json")


class Answers(NamedTuple):
    rows: pd.DataFrame  # one a listener and trial; `response` is "" if missed, and `order` NaN if unknown
    experiments: dict[str, Experiment]  # those that have answers
    trials: dict[str, pd.DataFrame]  # their trial tables
    copies: dict[str, Played]  # of those experiments that have one

    def digest(self) -> str:
        return hashlib.sha256(self.rows.to_csv().encode()).hexdigest()[:16]

    def save(self, path: Path) -> None:
        """Write the rows as a file that reads back to the same analysis."""
        fingerprints = {name: played.fingerprint for name, played in self.copies.items()}
        table = self.rows.assign(stimuli=self.rows["experiment"].map(fingerprints))
        write_text(path, csv_text(table.convert_dtypes()))


def check_output(path: Path, sources: Iterable[Path]) -> None:
    """Only an unchanged table of Earmark's may be replaced, and not while it is a source of answers."""
    is_source = any(source.resolve() == path.resolve() for source in sources)
    if path.exists() and (is_source or path.is_dir() or not is_own(path)):
        raise EarmarkError(f"{path}: already exists, and answers are never overwritten")


def load_answers(paths: Sequence[Path], folder: Path, config: Config, say: Say = lambda _: None) -> Answers:
    """Read and check files and answers folders. Nothing is written, and `say` is told of what is assumed.

    An experiment's trials are those kept in a folder among `paths`, or else in `folder`, or else those that
    `config` gives.
    """
    copies = {played.experiment.name: played for played in copies_in(folder)} | _copies_among(paths)
    catalogue = Catalogue(copies, config)
    parts = [part for path in paths for part in _parts(path, catalogue, say)]
    rows = pd.concat([pd.DataFrame(columns=[*COLUMNS, "order", "stimuli"]), *parts])
    names = sorted(set(rows["experiment"]))
    copies = {name: copies[name] for name in names if name in copies}
    trials = {name: catalogue.table(name) for name in names}
    _check_sounds(rows[rows["stimuli"].fillna("") != ""], copies)
    _check_trials(rows, trials)
    rows = rows.drop(columns="stimuli")
    rows["listener"] = rows.groupby(rows["listener"].map(str.casefold).to_numpy())["listener"].transform(
        "first"
    )
    rows = _without_repeats(rows).astype({"order": float}).reset_index(drop=True)
    return Answers(rows, {name: catalogue.experiment(name) for name in names}, trials, copies)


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
    files = [file for file in sorted(path.glob("[!.~]*")) if file.suffix.lower() in SUFFIXES]
    if not copies and not files:
        raise EarmarkError(f"{path}: this folder holds no answers")
    for played in copies:
        stored = stored_answers(played)
        yield stored.set_axis([str(played.folder)] * len(stored))
    for file in (file for file in files if file not in own):
        try:
            yield read_answer_file(file, catalogue, say)
        except NoAnswersError as error:  # PsychoPy leaves a file for every false start
            say(f"{error}; passed over.")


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


def _without_repeats(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.drop_duplicates(COLUMNS)
    rows = rows[(rows["response"] != "") | ~rows.duplicated(COLUMNS[:3], keep=False)]  # missed, then answered
    clashes = rows[rows.duplicated(COLUMNS[:3], keep=False)].sort_values(COLUMNS[:3], kind="stable")
    if len(clashes):
        (first, one), (second, other) = clashes.head(2).iterrows()
        raise EarmarkError(
            f"{second}: {other['listener']!r} answers {other['response']} to {other['trial']}, "
            f"but {one['response']} in {first}"
        )
    return rows
