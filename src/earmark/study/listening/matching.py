"""Finding trials by the columns that a table of answers shares with the table of trials."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import TypeVar
from urllib.parse import unquote

import pandas as pd

from earmark._support.tables import header_key
from earmark.errors import EarmarkError
from earmark.study.experiments.trial_table import ALIASES, FILES, factor_name

_ADDED = ["trial", "experiment", "event_clip", "condition", "duration_s"]  # by Earmark, to a user's columns
_TRUTH = {"true": "1", "yes": "1", "false": "0", "no": "0"}
T = TypeVar("T")


def shared_columns(headers: Iterable[str], table: pd.DataFrame) -> dict[str, str]:
    """For each column of a trial table that is among `headers`, its header."""
    given = {header_key(header): header for header in headers}
    return {
        column: given[key]
        for column in table.columns.drop(_ADDED, errors="ignore")
        for key in map(header_key, [*ALIASES.get(column, []), factor_name(column)])
        if key in given
    }


def matched(cells: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Return the `trial` of each row of `cells` that has one, and `by`.

    If the shared columns leave several trials alike, it is the first of them, and `by` lists those columns.
    """
    shared = shared_columns(cells, table)
    if not shared:
        return pd.DataFrame(columns=["trial", "by"])
    ours = pd.DataFrame({column: table[column].map(_level) for column in shared})
    theirs = pd.DataFrame({column: cells[header].map(_level) for column, header in shared.items()})
    for column in shared.keys() & FILES:
        theirs[column] = _as_in_table(cells[shared[column]], table[column]).map(_level)
    first = dict(zip(ours[::-1].itertuples(index=False, name=None), table["trial"][::-1], strict=True))
    trials = pd.Series([*map(first.get, theirs.itertuples(index=False, name=None))], cells.index, object)
    found = trials[(theirs != "").any(axis=1)].dropna().to_frame("trial")
    return found.assign(by="\t".join(shared) if ours.duplicated().any() else "")


def file_path(text: str) -> PurePosixPath:
    """A file's path, whether it is written as on Windows, as on macOS or as an address."""
    name = unicodedata.normalize("NFC", unquote(text.partition("?")[0]))
    return PurePosixPath(name.replace("\\", "/").casefold())


def finder(files: Iterable[tuple[str, T]]) -> Callable[[str], tuple[set[T], set[T]]]:
    """Return what finds the things that go with a file, by its whole path, and by its name or stem."""
    known = defaultdict(set)
    for file, thing in files:
        path = file_path(file)
        for key in (str(path), f"*/{path.name}", f"*/{path.stem}"):
            known[key].add(thing)
    return lambda text: (known[str(file_path(text))], known[f"*/{file_path(text).name}"])


def _as_in_table(cells: pd.Series, files: pd.Series) -> pd.Series:
    find, names = finder((file, file) for file in files.unique()), {}
    for where, cell in cells.drop_duplicates().items():
        names[cell], *others = sorted(next(filter(None, find(cell)), [cell]))
        if others:
            raise EarmarkError(
                f"{where}: {cell!r} could be {names[cell]} or {others[0]}; give its whole path"
            )
    return cells.map(names)


def _level(cell: object) -> str:
    """The same text for a value, however it was written."""
    text = "" if pd.isna(cell) else unicodedata.normalize("NFC", str(cell)).casefold()
    with suppress(ValueError):
        return f"{float(text.replace(',', '.').replace('−', '-')) + 0:.12g}"
    return _TRUTH.get(text, text)
