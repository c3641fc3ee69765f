"""The user's own label files: Audacity's, and any table with a column of start times."""

import re
from pathlib import Path

import pandas as pd

from earmark.errors import EarmarkError
from earmark.tables import read_table, read_text


def _spellings(*words: str) -> list[str]:
    units = ("s", "sec", "secs", "seconds", "")
    return [f"{word} {time} {unit}" for word in words for time in ("", "time") for unit in units]


_ALIASES = {
    "start_s": _spellings("start", "begin", "onset", "from", "xmin", "tmin", "time"),
    "end_s": _spellings("end", "stop", "offset", "to", "xmax", "tmax"),
    "duration": _spellings("duration", "length", "delta"),
    "file": [
        "begin path",
        "begin file",
        "filename",
        "path",
        "filepath",
        "recording",
        "sound files",
        "audio file",
    ],
    "file offset (s)": [],
}
_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+\.?\d*(?:e[-+]?\d+)?|\.\d+) ?(?:s|sec)?", re.IGNORECASE)
_NUMERAL = re.compile(r"\.?\d([\d.,:\s]*\d)?(e[-+]?\d+)?", re.IGNORECASE)
# Blank, a comment, or the frequencies of the label above, as Audacity writes them.
_NO_LABEL = re.compile(r'[\s,;"\x1a]*|#[^\t]*|\s*\\.*')
_GROUPED = re.compile(r"[1-9]\d{0,2},\d{3}")


def read_labels(path: Path) -> pd.DataFrame:
    """Return `start_s`, `end_s` and, if it names them, `file`. The index says where each label stands."""
    cells = _headerless(path)
    if cells is None:
        cells = read_table(path, ["start_s"], list(_ALIASES)[1:], aliases=_ALIASES)
    times = _seconds(path, cells.drop(columns="file", errors="ignore"))
    start = times["start_s"]
    if "end_s" not in times and "duration" not in times:
        raise EarmarkError(f"{path}: no column named end_s or duration; give instants a duration of 0")
    end = times["end_s"] if "end_s" in times else start + times["duration"].fillna(0)
    for faulty, fault in (
        (start.isna(), "has no start"),
        (end.isna(), "has no end"),
        (end < start, "ends before it starts"),
    ):
        if faulty.any():
            raise EarmarkError(f"{path}, {faulty.idxmax()}: this label {fault}")
    # Raven counts time through all the files of a table, and gives the time within each beside it.
    shift = (times["file offset (s)"] - start).fillna(0) if "file offset (s)" in times else 0
    labels = pd.DataFrame({"start_s": start + shift, "end_s": end + shift})
    # It also lists a selection once for each view.
    return labels.join(cells.filter(["file"])).drop_duplicates()


def _headerless(path: Path) -> pd.DataFrame | None:
    """The first two cells of each line, or None if the times come under a header."""
    if path.suffix.lower() == ".xlsx":
        return None
    lines = {
        f"line {number}": line.strip()
        for number, line in enumerate(read_text(path).lstrip("\ufeff").splitlines(), 1)
        if not _NO_LABEL.fullmatch(line)
    }
    firsts = (
        (index, by)
        for index, line in enumerate(lines.values())
        for by in _separators(line)
        if _pair(line, by)
    )
    first, separator = next(firsts, (0, ""))
    if lines and not separator:
        return None
    above = [_cells(line, separator)[:2] for line in list(lines.values())[:first]]
    # A line of one cell is a title. One of more is a header, or a faulty label if it has a number.
    if any(len(cells) > 1 and not any(map(_NUMERAL.fullmatch, cells)) for cells in above):
        return None
    first = next((index for index, cells in enumerate(above) if len(cells) > 1), first)
    rows = {}
    for place, line in list(lines.items())[first:]:
        rows[place] = next(filter(None, (_pair(line, by) for by in _separators(line))), None)
        if not rows[place]:
            raise EarmarkError(f"{path}, {place}: expected a start and an end in seconds, not {line[:60]!r}")
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=["start_s", "end_s"], dtype=str)


def _separators(line: str) -> str:
    return "\t" if "\t" in line else "; ,"


def _cells(line: str, separator: str) -> list[str]:
    return [cell for cell in (cell.strip().strip('"') for cell in line.split(separator)) if cell]


def _pair(line: str, separator: str) -> list[str] | None:
    cells = _cells(line, separator)[:2]
    return cells if len(cells) == 2 and all(map(_NUMERAL.fullmatch, cells)) else None


def _seconds(path: Path, cells: pd.DataFrame) -> pd.DataFrame:
    texts = [text for text in cells.to_numpy().ravel() if text]
    # 1,250 is a thousand and more beside 2.5, and one and a quarter beside 2,5 or among its like.
    comma_is_decimal = all("," in text for text in texts) or any(
        "," in text and "." not in text and not _GROUPED.fullmatch(text) for text in texts
    )
    point_is_decimal = any("." in text for text in texts)

    def value(place: str, text: str) -> float:
        if text.lower() in ("", "n/a"):
            return float("nan")
        text = re.sub(r"(?<=\d)[\s'](?=\d{3})", "", text)
        if "," in text and "." in text:
            plain = text.replace("," if text.rfind(",") < text.rfind(".") else ".", "").replace(",", ".")
        elif not _GROUPED.fullmatch(text) or (comma_is_decimal and not point_is_decimal):
            plain = text.replace(",", ".")
        elif point_is_decimal and not comma_is_decimal:
            plain = text.replace(",", "")
        else:
            raise EarmarkError(
                f"{path}, {place}: {text} has two readings; write it with a point, or no comma"
            )
        match = _TIME.fullmatch(plain)
        if not match:
            raise EarmarkError(f"{path}, {place}: {text[:60]!r} is not a time in seconds or h:mm:ss")
        return sum(float(part or 0) * unit for part, unit in zip(match.groups(), (3600, 60, 1), strict=True))

    columns = {name: [value(place, text) for place, text in cells[name].items()] for name in cells}
    return pd.DataFrame(columns, index=cells.index, dtype=float)
