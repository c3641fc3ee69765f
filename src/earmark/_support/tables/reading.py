"""The wanted columns of a table, wherever its header stands and whatever separates its cells."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING

from earmark._support.tables.rows import OPEN, Row, Rows, aligned_rows, filled_rows, split_rows
from earmark._support.tables.sources import read_sheets, read_text
from earmark.errors import EarmarkError

if TYPE_CHECKING:  # pandas takes long to load, and `earmark detect` does without it
    import pandas as pd

HEADER_WITHIN_ROWS = 100
SEPARATORS = ",;\t| "


class NoHeaderError(EarmarkError):
    """No row of a table has the names of the required columns."""


def read_table(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, Sequence[str]] | None = None,
    others: bool = False,
    is_header: Callable[[list[str]], bool] = lambda cells: True,
) -> pd.DataFrame:
    """Return the wanted columns of a CSV, TSV or xlsx file as stripped text, "" where a cell is empty.

    The header is the first row that has every `required` column, under its own name or else one of its
    `aliases`, whatever the case, spaces and punctuation. An `optional` column that is absent is left out.
    A last row of totals is left out.
    `is_header` can rule out a row, given its cells, that has those names by chance.
    With `others`, every other named column follows under its own header; a repeated one gets ".1", ".2".
    The index says where each row is, for messages: "row 7", or "sheet 'B', row 7" among several sheets.
    """
    import pandas as pd

    keys = {name: _keys(name, *(aliases or {}).get(name, ())) for name in (*required, *optional)}
    tables: dict[str, pd.DataFrame] = {}
    nearest = list(required)
    for sheet, separator, lazy in _readings(Path(path), tables):
        rows = list(islice(lazy, HEADER_WITHIN_ROWS))  # the rest is split only once a header is found
        for start, (_, cells) in enumerate(rows[:]):
            columns = _matched(cells, keys)
            if missing := [name for name in required if name not in columns]:
                nearest = min(nearest, missing, key=len)
            elif is_header(cells):
                rows.extend(lazy)
                if aligned := aligned_rows(rows[start:], separator):
                    tables[sheet] = _body(path, aligned, _matched(aligned[0][1], keys), required, others)
                    break
    if not tables:
        raise NoHeaderError(
            f"{path}: no column named {', '.join(nearest)}; the header needs {', '.join(required)}"
        )
    if len(tables) > 1:
        tables = {sheet: table.rename(f"sheet {sheet!r}, ".__add__) for sheet, table in tables.items()}
    return pd.concat(tables.values()).fillna("")


def header_key(name: str) -> str:
    """What is left of a column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def _readings(path: Path, found: Mapping[str, object]) -> Iterator[tuple[str, str, Iterator[Row]]]:
    """Yield each sheet of a workbook, or a text file split by each separator until a table is `found`."""
    if (sheets := read_sheets(path)) is not None:
        yield from ((name, "", iter(rows)) for name, rows in sheets)
        return
    text = re.sub(r"\r\n?", "\n", read_text(path)).lstrip("\ufeff").rstrip("\x1a")
    for separator in SEPARATORS:
        if not found and (separator == "," or separator in text):
            yield "", separator, filled_rows(split_rows(text, separator))


@lru_cache
def _keys(*spellings: str) -> dict[str, int]:
    return {key: rank for rank, key in enumerate(dict.fromkeys(map(header_key, spellings)))}


def _matched(cells: list[str], wanted: Mapping[str, Mapping[str, int]]) -> dict[str, list[int]]:
    """Where each wanted column is, by the first of its spellings that occurs."""
    keys = [header_key(cell) for cell in cells]
    used = {name: sorted(ranks.keys() & keys, key=ranks.__getitem__) for name, ranks in wanted.items()}
    return {
        name: [at for at, key in enumerate(keys) if key == hits[0]] for name, hits in used.items() if hits
    }


def _body(
    path: str | Path, rows: Rows, columns: Mapping[str, list[int]], required: Sequence[str], others: bool
) -> pd.DataFrame:
    import pandas as pd

    from earmark._support.tables.totals import without_totals

    (header_number, header), *body = rows
    body = without_totals(body, [at for name in columns if name in required for at in columns[name]])
    for name, places in columns.items():
        if len(places) > 1:
            raise EarmarkError(f"{path}, row {header_number}: {len(places)} columns are named {name}")
    width = len(header)
    for number, cells in body:
        if cells == [OPEN]:
            raise EarmarkError(f"{path}, row {number}: a quotation mark is left open")
        if any(cells[width:]) or any("\n" in cells[at] for (at,) in columns.values() if at < len(cells)):
            raise EarmarkError(
                f"{path}, row {number}: the cells do not line up with the header; "
                "look for a stray separator, line break or quotation mark"
            )
    kept = {name: at for name, (at,) in columns.items()}
    for at, name in enumerate(header if others else []):
        if name and [at] not in columns.values():
            numbered = (f"{name}.{number}" if number else name for number in count())
            kept[next(each for each in numbered if each not in kept)] = at
    return pd.DataFrame(
        {name: [cells[at] if at < len(cells) else "" for _, cells in body] for name, at in kept.items()},
        index=pd.Index([f"row {number}" for number, _ in body], dtype=str),
        dtype=str,
    )
