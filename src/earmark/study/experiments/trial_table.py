"""A user's table of trials. A trial is a sound, a window of one, or a pair of sounds."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from earmark._support.tables import header_key, read_table
from earmark._support.tables.cells import parse_numbers, parse_seconds, parse_yes_no
from earmark.audio.identity import sound_id
from earmark.audio.recordings import find_recordings
from earmark.errors import EarmarkError

FILES, EVENT, WINDOW = ["file", "file_2"], ["onset_s", "offset_s"], ["start_s", "end_s"]
MOST_TRIALS = 100_000
MOST_LEVELS = 24
FEWEST_OF_A_KIND = 2
ALIASES = {
    "file": ["filename", "path", "file_1", "file_a", "file_left"],
    "file_2": ["filename_2", "path_2", "file_b", "file_right"],
    "is_test": ["test"],
    "onset_s": ["onset"],
    "offset_s": ["offset"],
    "start_s": ["start"],
    "end_s": ["end", "stop_s", "stop"],
}
# The study's tables have columns of these names, so a factor that has one gets a trailing underscore.
_RESERVED = """trial trials experiment event_clip condition repetition duration_s clip model weights fit score
    peak_s mean_score moment peak_in_event feature quadrant strength dimension listener
    listeners response order stimuli"""


class TrialTable(NamedTuple):
    rows: pd.DataFrame  # indexed by where each row is in the file
    factors: tuple[str, ...]
    files: dict[str, Path]  # by their names in `rows`
    keyed: bool  # whether it tells test trials from controls; if not, every row `is_test`

    def numbered(self, experiment: str) -> pd.DataFrame:
        """The rows, after the `trial, experiment, event_clip, condition` of each."""
        tests = self.rows[self.rows["is_test"]]
        condition = tests.groupby(list(self.factors) or "is_test", dropna=False).ngroup() + 1
        facts = {
            "trial": [f"{experiment}-{number:03d}" for number in range(1, len(self.rows) + 1)],
            "experiment": experiment,
            "event_clip": self.rows["is_test"].astype(int),
            "condition": condition.reindex(self.rows.index, fill_value=0),
        }
        return pd.DataFrame(facts).join(self.rows).reset_index(drop=True)


def read_trial_table(path: Path) -> TrialTable:
    """Read and check a table, however it was saved. Its files count from the table's own folder.

    A folder stands for a table of its sounds. A further column is a factor unless it has over 24 levels
    among the test trials, or another in each.
    """
    if path.is_dir():
        folder, sounds = path, [str(each.path) for each in find_recordings([str(path)])]
        cells = pd.DataFrame({"file": [Path(file).relative_to(path).as_posix() for file in sounds]}, sounds)
    else:
        folder, cells = (
            path.parent,
            read_table(path, FILES[:1], list(ALIASES)[1:], aliases=ALIASES, others=True),
        )
    if not 0 < len(cells) <= MOST_TRIALS:
        raise EarmarkError(f"{path}: {len(cells)} trials, but an experiment has 1 to {MOST_TRIALS}")
    if "file3" in map(header_key, cells):
        raise EarmarkError(f"{path}: a trial has one sound or two, so there can be no file_3")
    cells = cells.drop(
        columns=[name for name in list(ALIASES)[1:] if not any(cells.get(name, ()))], errors="ignore"
    )
    names, files = _files(cells.filter(FILES), folder, path)
    answers = parse_yes_no(cells.get("is_test", pd.Series("yes", cells.index)), path)
    _refuse(answers.isna(), path, "is_test is empty: write yes or no")
    is_test, keyed = answers.astype(bool), "is_test" in cells
    if keyed and min(is_test.sum(), (~is_test).sum()) < FEWEST_OF_A_KIND:
        raise EarmarkError(
            f"{path}: an experiment needs at least two test trials and two controls, or no column is_test"
        )

    others = cells.drop(columns=list(ALIASES), errors="ignore")
    others = others.apply(_levels, path=path, marks=_decimal_marks(cells))
    others = others.rename(columns=lambda name: f"{name}_" if name in _RESERVED.split() else name)
    counts = others[is_test].nunique()
    factors = counts.index[(counts > 0) & (counts <= min(MOST_LEVELS, is_test.sum() - 1))]
    rows = pd.concat([names.assign(is_test=is_test), _times(cells, is_test, names, path), others], axis=1)
    return TrialTable(rows, tuple(factors), files, keyed)


def _files(cells: pd.DataFrame, folder: Path, path: Path) -> tuple[pd.DataFrame, dict[str, Path]]:
    """Return the cells with one spelling for each file, and where the files are."""
    spelt, first = {}, dict[Path, str]()
    for (where, _), name in cells.stack().drop_duplicates().items():
        file = folder / Path(name.replace("\\", "/")).expanduser()
        if not name or not file.is_file():
            raise EarmarkError(
                f"{path}, {where}: there is no such file as {name!r}, counting from the table's folder"
            )
        spelt[name] = first.setdefault(file.parent.resolve() / file.name, name)
    return cells.map(spelt.__getitem__), {name: file for file, name in first.items()}


def _times(cells: pd.DataFrame, is_test: pd.Series, names: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Return each trial's event and, if the table has windows, its window."""
    times = parse_seconds(cells.reindex(columns=[*EVENT, *WINDOW], fill_value=""), path)
    for start, end in (EVENT, WINDOW):
        backwards = (times[start] < 0) | (times[end] <= times[start].fillna(0))
        _refuse(
            backwards & (is_test | (start in WINDOW)), path, f"{start} must be 0 or more, and {end} later"
        )
    event, window = times[EVENT], times[WINDOW]
    # Events are all that tells apart the trials of one sequence, or those of a table without controls.
    in_sequences = names.duplicated().any() and event[~is_test].notna().all(axis=None)
    if window.isna().all(axis=None) and (is_test.all() or in_sequences):
        window = event.set_axis(WINDOW, axis=1)
    event = event.where(is_test, axis=0)
    if window.notna().any(axis=None):
        return event.join(window)
    if event.notna().any(axis=None):
        _refuse(is_test & event.isna().any(axis=1), path, "a test trial needs an onset_s and an offset_s")
    return event


def _refuse(faulty: pd.Series, path: Path, message: str) -> None:
    if faulty.any():
        raise EarmarkError(f"{path}, {faulty.idxmax()}: {message}")


def factor_name(column: str) -> str:
    """A factor's name as the user wrote it."""
    return column[:-1] if column.endswith("_") and column[:-1] in _RESERVED.split() else column


def fingerprint(path: Path) -> str:
    """A digest of what a table says and of its sounds."""
    table = read_trial_table(path)
    digest = hashlib.sha256(table.rows.to_csv(index=False, lineterminator="\n").encode())
    for file in table.files.values():
        digest.update(sound_id(file).encode())
    return digest.hexdigest()[:16]


def _decimal_marks(cells: pd.DataFrame) -> pd.Series:
    """An example of each decimal mark that the table plainly uses. A cell like 1,250 shows none."""
    texts = pd.Series(pd.unique(cells.to_numpy().ravel()), dtype=str)
    plain = texts[texts.str.fullmatch(r"[-+]?(0[.,]\d+|\d+[.,](\d{1,2}|\d{4,}))")]
    return pd.Series([f"0{mark}5" for mark in ".," if plain.str.contains(mark, regex=False).any()], dtype=str)


def _levels(cells: pd.Series, path: Path, marks: pd.Series) -> pd.Series:
    """Numbers if all are; otherwise text, in which letter case does not tell levels apart."""
    with suppress(EarmarkError):  # the rest of the table says whether 1,250 is over a thousand
        return parse_numbers(pd.concat([cells, marks]), path).iloc[: len(cells)].set_axis(cells.index)
    try:
        return parse_numbers(cells, path)
    except EarmarkError:
        if _are_numbers(cells.str.replace(",", "."), path):
            raise  # they have two readings
    cells = cells.str.normalize("NFC")  # an accent may be saved as part of its letter, or after it
    return cells.groupby(cells.str.casefold().to_numpy()).transform("first").mask(cells == "")


def _are_numbers(cells: pd.Series, path: Path) -> bool:
    try:
        parse_numbers(cells, path)
    except EarmarkError:
        return False
    return True


def trial_windows(table: pd.DataFrame) -> pd.DataFrame:
    """Return each trial's `start_s` and `end_s` within its sound, by its name. They are NaN if not given."""
    return table.set_index("trial").reindex(columns=["start_s", "end_s"]).astype(float)
