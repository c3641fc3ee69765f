"""CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from earmark._support.files import staged

if TYPE_CHECKING:  # pandas takes long to load, and `csv_lines` does without it
    import pandas as pd


# What a spreadsheet would run as a formula, and text that already looks as if it were guarded.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_text(table: pd.DataFrame, *, separator: str = ",", header: bool = True) -> str:
    """Return CSV with an apostrophe, which `read_table` drops, before text that a spreadsheet would run."""
    guarded = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        guarded[name] = table[name].astype(object).map(_guarded)
    return guarded.to_csv(index=False, sep=separator, header=header, lineterminator="\n")


def csv_lines(rows: Iterable[Iterable[object]], *, separator: str = ",") -> str:
    """As `csv_text`, for plain rows."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def write_csv(table: pd.DataFrame, path: str | Path, *, separator: str = ",") -> None:
    with staged(path) as scratch:
        scratch.write_text(csv_text(table, separator=separator), encoding="utf-8", newline="")


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `csv_text` may have put before it."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
