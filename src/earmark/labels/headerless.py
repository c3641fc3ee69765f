"""Rows without a header, such as Audacity's and DCASE's. Those with two readings are refused."""

import csv
import re
import warnings
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, NoReturn

import pandas as pd

from earmark._support.tables import read_sheets, read_text
from earmark._support.tables.cells import is_time, parse_seconds
from earmark._support.tables.totals import without_totals
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.labels.columns import ACCEPTED
from earmark.labels.namesakes import is_audio_name

# Blank, or the frequencies of the label above, as Audacity writes them.
_NO_LABEL = re.compile(r'[\s,;"\x1a]*|\s*\\\s.*|sep=.')
_OTHER_MEANING = re.compile(
    r"(?<![a-z])(dur(ations?)?|length|ms(ec)?|millis\w*|samples?|frames?)(?![a-z])", re.I
)
_SIX_DECIMALS = re.compile(r"-?\d+[.,]\d{6}")


class _Line(NamedTuple):
    text: str
    separator: str
    file: str
    times: list[str]
    rest: list[str]


def read_headerless(path: Path) -> pd.DataFrame:
    """Return `start_s`, `end_s` and, if the rows begin with it, `file`."""
    lines = _labels(path, {place: _parsed(text) for place, text in _texts(path).items()})
    rows = [(line.times[0], line.times[:2][-1]) if line.times else ("", "") for line in lines.values()]
    labels = parse_seconds(pd.DataFrame(rows, list(lines), ["start_s", "end_s"], str), path)
    if (backwards := labels["end_s"] < labels["start_s"]).any():
        _refuse(
            f"{path}, {backwards.idxmax()}", "this label ends before it starts, or the table needs a header"
        )
    _require_one_reading(path, [line for line in lines.values() if len(line.times) > 1], labels)
    files = [line.file for line in lines.values()]
    return labels.assign(file=files) if any(files) else labels


def _texts(path: Path) -> dict[str, str]:
    if (sheets := read_sheets(path)) is None:
        lines = re.split(r"\r\n?|\n", read_text(path))
        texts = {f"line {number}": line.strip(" \ufeff") for number, line in enumerate(lines, 1)}
    else:
        texts = {f"sheet {name!r}, row {at}": "\t".join(cells) for name, rows in sheets for at, cells in rows}
    texts = {place: text for place, text in texts.items() if not _NO_LABEL.fullmatch(text)}
    # Every row begins with a tab if a spreadsheet's first column is empty.
    margin = min((len(text) - len(text.lstrip("\t")) for text in texts.values()), default=0)
    return {place: text[margin:] for place, text in texts.items()}


def _cells(text: str, separator: str) -> list[str]:
    """An empty cell counts only in the first place, where the start belongs."""
    quoted = '"' in text and separator != "\t" and len(text) < csv.field_size_limit()
    cells = next(csv.reader([text], delimiter=separator)) if quoted else text.split(separator)
    return [cell for at, cell in enumerate(cell.strip().strip('"') for cell in cells) if cell or not at]


def _parsed(text: str) -> _Line:
    """Split a line by the separator that gives it the most times."""
    readings = []
    for separator in "\t" if "\t" in text.strip() else [*(each for each in ";| ," if each in text), "\t"]:
        cells = _cells(text, separator)
        file = cells.pop(0) if is_audio_name(cells[0]) else ""
        if file and len(cells) > 2 and not is_time(cells[0]):  # DCASE may name the scene next
            cells.pop(0)
        times = list(takewhile(is_time, cells))
        readings.append(_Line(text, separator, file, times, cells[len(times) :]))
    return max(readings, key=lambda line: (len(line.times), bool(line.file)))


def _labels(path: Path, lines: dict[str, _Line]) -> dict[str, _Line]:
    """The lines that are labels. They must be alike, and any others must be titles, comments or totals."""
    first = next((line for line in lines.values() if line.times), None)
    separator = first.separator if first else "\t"
    rows = [(place, _cells(line.text, separator)) for place, line in lines.items()]
    top = len(list(takewhile(lambda line: not line.times, lines.values())))
    labels: dict[str, _Line] = {}
    for place, cells in rows[:top] + without_totals(rows[top:]):
        line = lines[place]
        if _is_label(line, first or line):
            labels[place] = line
            continue
        comment = line.text.startswith("#") and (len(cells) == 1 or separator == " ")
        # Over a single column, a title could be a header that we do not know.
        title = first and (first.times + first.rest)[1:] and not (labels or line.times or cells[1:])
        if not (comment or title) or (not labels and _OTHER_MEANING.search(line.text)):
            if not labels and not any(map(is_time, cells)):
                _refuse(path, f"no column named start_s in {line.text[:60]!r}")
            _refuse(f"{path}, {place}", f"expected a start and an end in seconds, not {line.text[:60]!r}")
    return labels


def _is_label(line: _Line, first: _Line) -> bool:
    if line.file or first.file:  # a file with no times has no events
        return bool(line.file and first.file) and (
            len(line.times) > 1 or not any(map(is_time, line.times + line.rest))
        )
    # An instant, unless its end is mistyped or stands further on.
    if len(line.times) == 1 and (
        any(map(is_time, line.rest)) or (line.rest[1:] and line.rest[0][0].isdigit())
    ):
        return False
    # Only Audacity mixes instants with stretches.
    alike = (len(line.times) == 1) == (len(first.times) == 1) or line.separator == first.separator == "\t"
    return bool(line.times) and alike


def _require_one_reading(path: Path, stretches: list[_Line], labels: pd.DataFrame) -> None:
    """The first two numbers are the start and the end only if nothing suggests another meaning."""
    if all(map(_is_audacitys, stretches)):
        return
    if (
        not stretches[0].file
        and len({cell for line in stretches for cell in line.rest if is_audio_name(cell)}) > 1
    ):
        _refuse(path, "add a header, since the names of files could be recordings or labels")
    # Between tabs, the columns are what Audacity would take them for, and a text may be a whole number.
    tabbed = all(line.separator == "\t" for line in stretches)
    numbered = tabbed and all(
        len(line.times) == 3 and line.times[2].isdigit() and not line.rest for line in stretches
    )
    counted = all(line.times[0] == str(at) for at, line in enumerate(stretches, stretches[0].times[0] != "0"))
    if all(len(line.times) > 2 for line in stretches) and (counted or not numbered):
        _refuse(path, "add a header, since any of several columns of numbers could be the times")
    if stretches[0].file:
        return
    start, end = labels.drop_duplicates().sort_values("start_s").to_numpy().T
    in_turn = (end[:-1] <= start[1:]).all()
    # Ends follow their starts more closely than durations would by chance.
    like_ends = (in_turn and len(start) >= 3) or end[-1] <= 1.25 * start[-1]
    # Two talkers may overlap, and scripts write Audacity's layout with any number of decimals.
    named = tabbed and all(line.rest and "." in line.times[1] for line in stretches)
    overlapping = not in_turn and (counted or (start.max() < end.min() and not named))
    if overlapping or not (tabbed or like_ends):
        _refuse(path, "add a header, since the second column could be an end, a duration or some other value")
    if not (tabbed and like_ends):
        note = f"{path} has no header, so its times are taken as start and end; add one if they are not"
        warnings.warn(note, EarmarkWarning, 2)


def _is_audacitys(line: _Line) -> bool:
    exact = [bool(_SIX_DECIMALS.fullmatch(text)) for text in line.times]
    return line.separator == "\t" and exact in ([True, True], [True, True, False])


def _refuse(where: object, fault: str) -> NoReturn:
    raise EarmarkError(f"{where}: {fault}; {ACCEPTED}")
