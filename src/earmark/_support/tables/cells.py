"""Numbers, times and yes/no values, from the text cells that `read_table` returns."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NoReturn, TypeVar

import pandas as pd

from earmark.errors import EarmarkError

Cells = TypeVar("Cells", pd.Series, pd.DataFrame)

# An empty cell, as BIDS, R, NumPy, pandas and spreadsheets write it.
MISSING = frozenset(["", "n/a", "na", "nan", "null", "none", "<na>", "#n/a", "-", "\u2013", "\u2014"])
_WORDS = dict.fromkeys(["yes", "y", "true", "t", "1", "1.0", "1,0"], True)
_WORDS |= dict.fromkeys(["no", "n", "false", "f", "0", "0.0", "0,0"], False)
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_NUMBER = re.compile(rf"[-+]?{_DECIMAL}")
_TIME = re.compile(rf"([-+]?)(?:(?:(\d+):)?(\d+):(?=[0-5]?\d(?!\d)))?({_DECIMAL}) ?(?:s|secs?|seconds?)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?![\de])[^.,]*")
_BOTH_MARKS = re.compile(r"[-+]?\d{1,3}(?:([.,])\d{3})+(?!\1)[.,][^.,]*")
_GAP = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")


def parse_numbers(cells: Cells, source: object) -> Cells:
    """Return a column, or several, as floats, with NaN where a cell is empty.

    The decimal mark is a point or a comma. Columns given together settle each other's doubtful cells:
    1,250 is over a thousand beside 2.5, and one and a quarter beside 2,5. A message about a bad cell begins
    with `source`, such as the file's path, and the cell's index.
    """
    return _parsed(cells, source, _number, "a number")


def parse_seconds(cells: Cells, source: object) -> Cells:
    """As `parse_numbers`, for times in seconds, m:ss or h:mm:ss. They may be negative."""
    return _parsed(cells, source, seconds, "a time in seconds or h:mm:ss")


def parse_milliseconds(cells: pd.DataFrame, source: object) -> pd.DataFrame:
    """As `parse_numbers`, but returning seconds. Here 1,250 and 1.250 are doubtful even among their like."""
    marked = [text for text in pd.unique(cells.to_numpy().ravel()) if "," in text or "." in text]
    if marked and all(map(_GROUPED.fullmatch, marked)):
        _refuse(cells, source, marked[0], f"{marked[0]} has two readings; write it with no thousands mark")
    return parse_numbers(cells, source) / 1000


def parse_yes_no(cells: pd.Series, source: object) -> pd.Series:
    """Return yes/no, y/n, true/false or 1/0 as pandas' "boolean", with NA where a cell is empty."""
    words = cells.str.casefold()
    for place, text in cells[~words.isin([*_WORDS, *MISSING])].items():
        raise EarmarkError(f"{source}, {place}: {text[:60]!r} is not yes or no (column {cells.name})")
    return words.map(_WORDS).astype("boolean")


@lru_cache
def is_time(text: str) -> bool:
    """Whether a cell is written as a time, in any reading."""
    if _NUMBER.fullmatch(text):
        return True
    text = _tidy(text)
    return any(map(str.isdigit, text)) and any(_TIME.fullmatch(_with_point(text, mark)) for mark in ".,")


def _parsed(cells: Cells, source: object, convert: Callable[[str], float], kind: str) -> Cells:
    table = cells.to_frame() if isinstance(cells, pd.Series) else cells
    distinct = pd.unique(table.to_numpy().ravel())  # in the order of the rows
    # Without a comma anywhere, a plain number has one reading. Most tables hold nothing else.
    plain = [] if "," in "".join(distinct) else filter(_NUMBER.fullmatch, distinct)
    values = {text: value for text in plain if math.isfinite(value := float(text))}
    texts = {text: _tidy(text) for text in distinct if text not in values}
    values |= {text: math.nan for text, tidy in texts.items() if tidy in MISSING}
    texts = {text: tidy for text, tidy in texts.items() if text not in values}
    doubtful = _doubtful_marks(list(texts.values()))
    for text, tidy in texts.items():
        grouped = _GROUPED.fullmatch(tidy)
        mark = doubtful[grouped[1]] if grouped else _decimal_mark(tidy)
        values[text] = convert(_with_point(tidy, mark)) if mark else math.nan
        if not math.isfinite(values[text]):
            fault = (
                f"{text[:60]!r} is not {kind}"
                if mark
                else f"{text} has two readings; write it with a decimal point and no thousands mark"
            )
            _refuse(table, source, text, fault)
    return cells.map(values.__getitem__).astype(float)


def _refuse(table: pd.DataFrame, source: object, text: str, fault: str) -> NoReturn:
    row, column = (at[0] for at in (table.to_numpy() == text).nonzero())
    raise EarmarkError(f"{source}, {table.index[row]}: {fault} (column {table.columns[column]})")


def _tidy(text: str) -> str:
    return _GAP.sub("", text.lower().replace("\u2212", "-"))


def _decimal_mark(text: str) -> str:
    return "," if text.rfind(",") > text.rfind(".") else "."


def _doubtful_marks(texts: list[str]) -> dict[str, str | None]:
    """The decimal mark of a cell like 1.250 and of one like 1,250, or None if the others leave it open."""
    clear = {
        _decimal_mark(text) for text in texts if ("," in text or "." in text) and not _GROUPED.fullmatch(text)
    }
    if clear == {","}:
        return {",": ",", ".": "," if any(map(_BOTH_MARKS.fullmatch, texts)) else None}
    if clear:
        return {",": None if "," in clear else ".", ".": "."}
    return {",": "," if all("," in text for text in texts) else None, ".": "."}


def _with_point(text: str, mark: str) -> str:
    if _BOTH_MARKS.fullmatch(text) or _GROUPED.fullmatch(text):
        text = text.replace("." if mark == "," else ",", "")
    return text.replace(",", ".")


def _number(text: str) -> float:
    return float(text) if _NUMBER.fullmatch(text) else math.nan


def seconds(text: str) -> float:
    """A time with a decimal point and no thousands mark, or else NaN."""
    match = _TIME.fullmatch(text)
    if not match:
        return math.nan
    sign, hours, minutes, rest = match.groups("0")
    return (float(hours) * 3600 + float(minutes) * 60 + float(rest)) * (-1 if sign == "-" else 1)
