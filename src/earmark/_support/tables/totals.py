"""The rows in which a spreadsheet adds up or averages those above."""

import math
import re
from collections.abc import Collection
from typing import TypeVar

from earmark._support.tables.cells import is_time, seconds

Place = TypeVar("Place")

_WORD = re.compile(
    r"(grand |sub-? ?)?(totals?|totale|totaal|sum|summe|somme|gesamt|average|mean)\W*(\d+\W*)?", re.IGNORECASE
)
_LAST_ROWS = 5  # notes may follow the totals


def without_totals(
    rows: list[tuple[Place, list[str]]], needed: Collection[int] = ()
) -> list[tuple[Place, list[str]]]:
    """Drop each of the last rows that says "Total" or the like, and is no row of data.

    The word could be a label or a name, and is one if the data above use it too. `needed` are the columns
    that a row of data must fill.
    """
    kept = rows[:-_LAST_ROWS]
    for place, cells in rows[-_LAST_ROWS:]:
        words = set(filter(_WORD.fullmatch, cells))
        above = [row for _, row in kept] if words else []
        if not (above and all(map(words.isdisjoint, above)) and _is_summary(cells, above, needed)):
            kept.append((place, cells))
    return kept


def _is_summary(cells: list[str], above: list[list[str]], needed: Collection[int]) -> bool:
    """Whether the word stands among numbers, the row lacks what all others have, or it adds them up."""
    empty, adds_up = [], []
    for at in range(max(map(len, above))):
        cell, *column = (row[at] if at < len(row) else "" for row in (cells, *above))
        numeric = all(is_time(text) for text in column if text) and any(column)
        if (numeric and _WORD.fullmatch(cell)) or (at in needed and all(column) and not cell):
            return True
        if all(column):
            empty.append(not cell)
        if numeric and is_time(cell):
            values = [_number(text) for text in column if text]
            summaries = (sum(values), sum(values) / len(values), len(values))
            adds_up.append(any(math.isclose(_number(cell), each, abs_tol=0.01) for each in summaries))
    return 2 * sum(empty) >= len(empty) > 0 or (bool(adds_up) and all(adds_up))


def _number(text: str) -> float:
    return seconds(text.replace(",", "."))
