"""A user's table of trials: `file, is_test, onset_s, offset_s`, and any factors."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from earmark._support.tables import read_table
from earmark._support.tables.cells import parse_numbers, parse_seconds, parse_yes_no
from earmark.audio.identity import sound_id
from earmark.errors import EarmarkError

COLUMNS = ["file", "is_test", "onset_s", "offset_s"]
MOST_TRIALS = 100_000
MOST_LEVELS = 24
FEWEST_OF_A_KIND = 2
_ALIASES = {"file": ["filename", "path"], "is_test": ["test"], "onset_s": ["onset"], "offset_s": ["offset"]}
# The study's tables have columns of these names, so a factor that has one gets a trailing underscore.
_RESERVED = """trial trials experiment event_clip condition repetition duration_s clip model weights fit score
    peak_s peak_in_event feature quadrant strength dimension listener listeners response order stimuli"""


class TrialTable(NamedTuple):
    rows: pd.DataFrame  # indexed by where each row is in the file
    factors: tuple[str, ...]
    files: list[Path]


def read_trial_table(path: Path) -> TrialTable:
    """Read and check a table, however it was saved. Its files count from the table's own folder.

    A further column is a factor unless it has over 24 levels among the test trials, or another in each.
    """
    cells = read_table(path, COLUMNS, aliases=_ALIASES, others=True)
    if len(cells) > MOST_TRIALS:
        raise EarmarkError(f"{path}: {len(cells)} trials, but the limit is {MOST_TRIALS}")
    answers, times = parse_yes_no(cells["is_test"], path), parse_seconds(cells[COLUMNS[2:]], path)
    is_test = answers.fillna(False).astype(bool)
    files = [path.parent / Path(name.replace("\\", "/")).expanduser() for name in cells["file"]]
    faults = {
        "is_test is empty: write yes or no": answers.isna(),
        "there is no such file as {file!r}, counting from the table's folder": [
            not f.is_file() for f in files
        ],
        "a test trial needs an onset_s and an offset_s": is_test & times.isna().any(axis=1),
        "onset_s must be 0 or more, and offset_s later": is_test
        & ((times["onset_s"] < 0) | (times["offset_s"] <= times["onset_s"])),
    }
    for message, rows in faults.items():
        for where, file in cells["file"][rows].items():
            raise EarmarkError(f"{path}, {where}: {message.format(file=file)}")
    if min(is_test.sum(), (~is_test).sum()) < FEWEST_OF_A_KIND:
        raise EarmarkError(f"{path}: an experiment needs at least two test trials and two controls")

    others = cells.drop(columns=COLUMNS).apply(_levels, path=path, marks=_decimal_marks(cells))
    others = others.rename(columns=lambda name: f"{name}_" if name in _RESERVED.split() else name)
    counts = others[is_test].nunique()
    factors = counts.index[(counts > 0) & (counts <= min(MOST_LEVELS, is_test.sum() - 1))]
    rows = cells[["file"]].assign(is_test=is_test, **times.where(is_test, axis=0))
    return TrialTable(pd.concat([rows, others], axis=1), tuple(factors), files)


def factor_name(column: str) -> str:
    """A factor's name as the user wrote it."""
    return column[:-1] if column.endswith("_") and column[:-1] in _RESERVED.split() else column


def fingerprint(path: Path) -> str:
    """A digest of what a table says and of its sounds."""
    table = read_trial_table(path)
    digest = hashlib.sha256(table.rows.to_csv(index=False, lineterminator="\n").encode())
    for file in table.files:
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
