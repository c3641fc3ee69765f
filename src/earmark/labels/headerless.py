"""Label tables without a header, such as Audacity's and DCASE's. Those with two readings are refused."""

import csv
import re
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, NoReturn

import numpy as np
import pandas as pd

from earmark._support.tables import read_sheets, read_text
from earmark._support.tables.cells import is_time, parse_seconds
from earmark.errors import EarmarkError, Say
from earmark.labels.columns import ACCEPTED, is_audio_name

# Blank, or the frequencies of the label above, as Audacity writes them.
_NO_LABEL = re.compile(r'[\s,;"\x1a]*|\s*\\\s.*|sep=.')
_OTHER_MEANING = re.compile(
    r"(?<![a-z])(dur(ations?)?|length|ms(ec)?|millis\w*|samples?|frames?)(?![a-z])", re.I
)
_AUDACITY_TIME = re.compile(r"-?\d+[.,]\d{6}")


class _Line(NamedTuple):
    place: str
    text: str
    separator: str
    file: str
    times: list[str]
    rest: list[str]


def read_headerless(path: Path, say: Say) -> pd.DataFrame:
    """Return `start_s`, `end_s` and, if the rows begin with it, `file`, as text."""
    texts = {place: text for place, text in _texts(path).items() if not _NO_LABEL.fullmatch(text)}
    lines = [_parsed(place, text) for place, text in texts.items()]
    above = list(takewhile(lambda line: not line.times, lines))
    if any(line.file for line in lines[len(above) :]) or all(line.file for line in lines):
        above = [line for line in above if not line.file]
    skipped = {line.place for line in above}
    lines = [line for line in lines if line.place not in skipped and not _is_comment(line)]
    for line in above:
        _require_title(path, line, lines)
    margin = min(map(_margin, lines), default=0)
    for line in lines:
        _require_like_the_rest(path, line, lines[0], margin)
    rows = [
        (line.times[0], line.times[:2][-1], line.file) if line.times else ("", "", line.file)
        for line in lines
    ]
    cells = pd.DataFrame(rows, [line.place for line in lines], ["start_s", "end_s", "file"], str)
    _require_one_reading(path, lines, parse_seconds(cells[["start_s", "end_s"]], path), say)
    return cells if lines and lines[0].file else cells.drop(columns="file")


def _texts(path: Path) -> dict[str, str]:
    sheets = read_sheets(path)
    if sheets is None:
        lines = re.split(r"\r\n?|\n", read_text(path))
        return {f"line {number}": line.strip(" \ufeff") for number, line in enumerate(lines, 1)}
    return {
        f"sheet {name!r}, row {number}": "\t".join(cells) for name, rows in sheets for number, cells in rows
    }


def _cells(text: str, separator: str) -> list[str]:
    quoted = '"' in text and separator != "\t" and len(text) < csv.field_size_limit()
    cells = next(csv.reader([text], delimiter=separator)) if quoted else text.split(separator)
    return [cell for cell in (cell.strip().strip('"') for cell in cells) if cell]


def _parsed(place: str, text: str) -> _Line:
    """Split a line by the separator that gives it the most times."""
    readings = []
    for separator in "\t" if "\t" in text.strip() else [each for each in ";| ," if each in text] or ",":
        cells = _cells(text, separator)
        file = cells.pop(0) if cells and is_audio_name(cells[0]) else ""
        if file and len(cells) > 2 and not is_time(cells[0]):  # DCASE may name the scene next
            cells.pop(0)
        times = list(takewhile(is_time, cells))
        readings.append(_Line(place, text, separator, file, times, cells[len(times) :]))
    if is_audio_name(text.strip()) and not any(line.times for line in readings):
        return _Line(place, text, "\t", text.strip(), [], [])
    return max(readings, key=lambda line: (len(line.times), bool(line.file)))


def _is_comment(line: _Line) -> bool:
    return (
        line.text.startswith("#")
        and not line.file
        and not (line.separator == "\t" and any(map(is_time, line.rest)))
    )


def _refuse(where: object, fault: str) -> NoReturn:
    raise EarmarkError(f"{where}: {fault}; {ACCEPTED}")


def _require_title(path: Path, line: _Line, labels: list[_Line]) -> None:
    """What stands above the labels must not be a header with unknown names, or a faulty label."""
    if not labels:
        if not _is_comment(line):
            _refuse(path, "no column named start_s")
        return
    first = labels[0]
    cells = _cells(line.text, first.separator)
    prose = _is_comment(line) and (first.separator == " " or len(cells) == 1)
    if not prose and len(cells) > 1 and any(map(is_time, cells)):
        _refuse(f"{path}, {line.place}", f"expected a start and an end in seconds, not {line.text[:60]!r}")
    if _OTHER_MEANING.search(line.text) or (
        not prose and len(cells) >= min(2, len(first.times + first.rest))
    ):
        _refuse(path, f"no column named start_s in {line.text[:60]!r}")


def _margin(line: _Line) -> int:
    """How many empty cells a line begins with."""
    return 0 if line.separator == " " else len(line.text) - len(line.text.lstrip(line.separator))


def _require_like_the_rest(path: Path, line: _Line, first: _Line, margin: int) -> None:
    if line.file:
        usual = len(line.times) >= 2 or not any(map(is_time, line.times + line.rest))
    elif len(line.times) == 1:  # an instant, unless its end is mistyped or stands further on
        usual = not any(map(is_time, line.rest)) and not (len(line.rest) > 1 and line.rest[0][0].isdigit())
    else:
        usual = bool(line.times)
    # Only Audacity mixes instants with stretches.
    alike = (
        line.file
        or (len(line.times) == 1) == (len(first.times) == 1)
        or line.separator == first.separator == "\t"
    )
    if not usual or not alike or _margin(line) > margin or bool(line.file) != bool(first.file):
        _refuse(f"{path}, {line.place}", f"expected a start and an end in seconds, not {line.text[:60]!r}")


def _require_one_reading(path: Path, lines: list[_Line], times: pd.DataFrame, say: Say) -> None:
    """The first two numbers are the start and the end only if nothing suggests another meaning."""
    backwards = times["end_s"] < times["start_s"]
    if backwards.any():
        _refuse(
            f"{path}, {backwards.idxmax()}", "this label ends before it starts, or the table needs a header"
        )
    stretches = [line for line in lines if len(line.times) > 1]
    if all(map(_is_audacitys, stretches)):
        return
    if not lines[0].file and len({cell for line in lines for cell in line.rest if is_audio_name(cell)}) > 1:
        _refuse(path, "add a header, since the names of files could be recordings or labels")
    counted = all(
        line.times[0] == str(number) for number, line in enumerate(stretches, stretches[0].times[0] != "0")
    )
    if all(len(line.times) > 2 for line in stretches) and (
        counted or not all(map(_has_numeric_text, stretches))
    ):
        _refuse(path, "add a header, since any of several columns of numbers could be the times")
    if lines[0].file:  # DCASE's layout
        return
    start, end = times.drop_duplicates().to_numpy().T
    # Between tabs, the two columns are what Audacity would take them for.
    tabbed, ends = all(line.separator == "\t" for line in stretches), _look_like_ends(start, end)
    # Two talkers may overlap, and scripts write Audacity's layout with any number of decimals.
    named = tabbed and all(line.rest and "." in line.times[1] for line in stretches)
    overlapping = (start.max() < end.min() and not named) or (counted and (start[1:] < end[:-1]).any())
    if (len(start) > 1 and overlapping) or not (tabbed or ends):
        _refuse(path, "add a header, since the second column could be an end, a duration or some other value")
    if not (tabbed and ends):
        say(f"{path} has no header, so its times are taken as start and end; add one if they are not")


def _look_like_ends(start: np.ndarray, second: np.ndarray) -> bool:
    """Whether the second numbers follow the starts more closely than durations would by chance."""
    order = np.argsort(start)
    start, second = start[order], second[order]
    in_turn = len(start) >= 3 and (second[:-1] <= start[1:]).all()
    return bool(in_turn or second[-1] <= 1.25 * start[-1])


def _is_audacitys(line: _Line) -> bool:
    exact = [bool(_AUDACITY_TIME.fullmatch(text)) for text in line.times]
    return line.separator == "\t" and exact in ([True, True], [True, True, False])


def _has_numeric_text(line: _Line) -> bool:
    """A start, an end and a label that is a whole number, laid out as Audacity's or DCASE's."""
    return line.separator == "\t" and len(line.times) == 3 and line.times[2].isdigit() and not line.rest
