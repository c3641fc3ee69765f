"""Tables with a header: what their columns may be called, and the times and files that they hold."""

import re
import warnings
from collections.abc import Container, Sequence
from functools import cache
from itertools import product
from pathlib import Path

import pandas as pd

from earmark._support.tables import NoHeaderError, header_key, read_table
from earmark._support.tables.cells import MISSING, is_time, parse_milliseconds, parse_seconds
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.labels.namesakes import is_among, is_audio_name

_WORDS = {
    "start_s": ["start", "begin", "onset", "from", "xmin", "tmin", "time"],
    "end_s": ["end", "stop", "offset", "to", "xmax", "tmax"],
    "duration": ["duration", "dur", "length", "delta"],
}
_FILES = [
    "begin path",
    "begin file",
    "filename",
    "path",
    "filepath",
    "recording",
    "sound files",
    "audio file",
]
_SECONDS = ["s", "sec", "secs", "seconds", "", "ss.msec", "hh:mm:ss.ms", "hh:mm:ss", "mm:ss"]
_MILLISECONDS = ["ms", "msec", "millis", "milliseconds"]
# Each column in milliseconds, and the one in seconds that it stands for.
_IN_MS = {"start_ms": "start_s", "end_ms": "end_s", "duration_ms": "duration"}
_TIMES = [*_WORDS, *_IN_MS]
_ABOUT_FILES = re.compile(r"file|path|fname|wav|audio|record|clip|video|segment|source|ytid|uri")
_ABOUT_EVENTS = re.compile(r"stim|label|class|type|note|comment|annotation")
ACCEPTED = (
    f"a header names the start (start_s, {', '.join(_WORDS['start_s'])}), "
    f"and the end (end_s, {', '.join(_WORDS['end_s'])}) or the duration ({', '.join(_WORDS['duration'])}), "
    "in seconds unless the names end in ms, and any column of recordings (file)"
)


def read_columns(path: Path, **words: tuple[str, ...]) -> pd.DataFrame | None:
    """Return a table as text, with its times and `file` under our names, or None if it has no header.

    `words` are a program's own for `start_s`, `end_s`, `duration` or `file`, which then mean nothing else.
    """
    aliases, meanings = _names(**words)

    def is_header(cells: list[str]) -> bool:
        """Tell a header from a label whose text is "start", or a note such as "Start time, 06:00"."""
        keys = [header_key(cell) for cell in cells]
        named = [meanings[key] for key in keys if key in meanings]
        has_start = "start_s" in named or ("offset" in keys and "duration" in named)
        return has_start and (len(named) > 1 or not any(map(is_time, cells)))

    try:
        table = read_table(path, [], list(aliases), aliases=aliases, others=True, is_header=is_header)
    except NoHeaderError:
        return None
    # Audacity's rows of frequencies, under a header that was added.
    return table[~(table.filter(["start_s", "start_ms"]) == "\\").any(axis=1)].copy()


@cache
def _names(**own: tuple[str, ...]) -> tuple[dict[str, Sequence[str]], dict[str, str]]:
    """Return each column's spellings, and which time each `header_key` stands for."""
    taken = {word for words in own.values() for word in words}
    words = {
        name: own.get(name, [word for word in usual if word not in taken]) for name, usual in _WORDS.items()
    }
    aliases: dict[str, Sequence[str]] = {name: _spellings(words[name], _SECONDS) for name in _WORDS}
    aliases |= {name: _spellings(words[same], _MILLISECONDS) for name, same in _IN_MS.items()}
    meanings = {header_key(each): _IN_MS.get(name, name) for name in _TIMES for each in aliases[name]}
    return aliases | {"file": own.get("file", _FILES)}, meanings


def _spellings(words: Sequence[str], units: list[str]) -> list[str]:
    return [" ".join(parts) for parts in product(("", "event"), words, ("", "time"), units)]


def spans(path: Path, table: pd.DataFrame, *, has_files: bool) -> tuple[pd.DataFrame, pd.Series]:
    """Return each row's `start_s` and `end_s`, and which rows are labels whose start is not known."""
    cells = _time_columns(path, table)
    times = parse_seconds(cells.filter(_WORDS), path)
    times = times.assign(**parse_milliseconds(cells.filter(_IN_MS), path).rename(columns=_IN_MS))
    start = times["start_s"]
    end = start + times["duration"].fillna(0) if "duration" in times else start
    if "end_s" in times:
        end = times["end_s"].fillna(start + times["duration"]) if "duration" in times else times["end_s"]
    blank, has_times = cells["start_s" if "start_s" in cells else "start_ms"] == "", times.notna().any(axis=1)
    for faulty, fault in ((blank & has_times, "start"), (start.notna() & end.isna(), "end")):
        if faulty.any():
            raise EarmarkError(f"{path}, {faulty.idxmax()}: this label has no {fault}")
    # A file with no times at all has no events.
    unknown = start.isna() & ~blank & (has_times | (not has_files))
    return pd.DataFrame({"start_s": start, "end_s": end}), unknown


def _time_columns(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    """Those that are needed, if they have one reading. ELAN gives each time in both units."""
    cells = table.filter([name for name in _TIMES if _IN_MS.get(name) not in table.columns])
    if cells.filter(["start_s", "start_ms"]).columns.empty:
        raise EarmarkError(f"{path}: no column named start_s, and an offset could be either; {ACCEPTED}")
    if "start_s" not in cells and ("end_s" in cells or "duration" in cells):
        raise EarmarkError(f"{path}: the starts are in milliseconds, so name the ends end_ms or duration_ms")
    # The labels are instants only if no column could hold their ends.
    for name in table.columns.drop(_TIMES, errors="ignore") if cells.shape[1] == 1 else ():
        if (values := filled(table[name])) and all(map(is_time, values)):
            raise EarmarkError(
                f"{path}: no column named end_s or duration, and {name} could be either; {ACCEPTED}; "
                "give instants a duration of 0"
            )
    return cells


def filled(cells: pd.Series) -> list[str]:
    """A column's distinct values, without those that stand for an empty cell."""
    return [text for text in cells.unique() if text.lower() not in MISSING]


def file_column(path: Path, table: pd.DataFrame, recordings: Container[str]) -> pd.Series | None:
    """The column that names recordings, when its header is not a usual one for that."""
    found, doubtful = {}, []
    for name in table.columns.drop(_TIMES, errors="ignore"):
        key, values = header_key(name), filled(table[name])
        if not values or _ABOUT_EVENTS.search(key):
            continue
        known, audio = (
            [text for text in values if is_among(text, recordings)],
            sum(map(is_audio_name, values)),
        )
        named = [text for text in known if not is_time(text)]
        # A footer or a slip must not hide the column.
        if 2 * audio > len(values) or named == values or (_ABOUT_FILES.search(key) and (audio or known)):
            found[name] = len(known)
        elif named:
            doubtful.append(name)
    if doubtful and not found:
        advice = f"if column {doubtful[0]} names recordings, call it file"
        warnings.warn(f"{path}: all rows are taken as one recording's; {advice}", EarmarkWarning, 2)
    # Columns that split the rows alike, such as a name and a path, say the same.
    if any(table[name].nunique() < len(table[list(found)].drop_duplicates()) for name in found):
        raise EarmarkError(
            f"{path}: {' or '.join(found)} could name the recordings; call the right column file"
        )
    return table[max(found, key=found.__getitem__)] if found else None
