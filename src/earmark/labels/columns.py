"""What the columns of a label table may be called, and which of them names the recordings."""

import re
from collections.abc import Callable
from itertools import product
from pathlib import Path

import pandas as pd

from earmark._support.tables import header_key
from earmark._support.tables.cells import MISSING, is_time
from earmark.audio.recordings import AUDIO_SUFFIX
from earmark.errors import EarmarkError, Say

_WORDS = {
    "start_s": ["start", "begin", "onset", "from", "xmin", "tmin", "time"],
    "end_s": ["end", "stop", "offset", "to", "xmax", "tmax"],
    "duration": ["duration", "dur", "length", "delta"],
}
_SECONDS = ["s", "sec", "secs", "seconds", "", "ss.msec", "hh:mm:ss.ms", "hh:mm:ss", "mm:ss"]
_MILLISECONDS = ["ms", "msec", "millis", "milliseconds"]
# Each column in milliseconds, and the one in seconds that it stands for.
IN_MS = {"start_ms": "start_s", "end_ms": "end_s", "duration_ms": "duration"}
FILE_OFFSET = "file offset (s)"


def _spellings(name: str, units: list[str]) -> list[str]:
    return [" ".join(parts) for parts in product(("", "event"), _WORDS[name], ("", "time"), units)]


ALIASES = {
    **{name: _spellings(name, _SECONDS) for name in _WORDS},
    **{name: _spellings(same, _MILLISECONDS) for name, same in IN_MS.items()},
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
    FILE_OFFSET: [],
}
ACCEPTED = (
    f"a header names the start (start_s, {', '.join(_WORDS['start_s'])}), "
    f"and the end (end_s, {', '.join(_WORDS['end_s'])}) or the duration ({', '.join(_WORDS['duration'])}), "
    "in seconds unless the names end in ms, and any column of recordings (file)"
)
_TIME_KEYS = {header_key(each) for name in (*_WORDS, *IN_MS) for each in ALIASES[name]}
_START_KEYS = {header_key(each) for each in (*ALIASES["start_s"], *ALIASES["start_ms"])}
_ABOUT_FILES = re.compile(r"file|path|fname|wav|audio|record|clip|video|segment|source|ytid|uri")
_ABOUT_EVENTS = re.compile(r"stim|label|class|type|note|comment|annotation")


def is_header(cells: list[str]) -> bool:
    """Tell a header from a label whose text is "start", or a note such as "Start time, 06:00"."""
    names = [key for key in map(header_key, cells) if key in _TIME_KEYS]
    return not _START_KEYS.isdisjoint(names) and (len(names) > 1 or not any(map(is_time, cells)))


def is_audio_name(text: str) -> bool:
    return "." in text and bool(AUDIO_SUFFIX.fullmatch(text[text.rfind(".") :]))


def filled(cells: pd.Series) -> list[str]:
    """A column's distinct values, without those that stand for an empty cell."""
    return [text for text in cells.unique() if text.lower() not in MISSING]


def file_column(
    path: Path, others: pd.DataFrame, is_recording: Callable[[str], bool], say: Say
) -> str | None:
    """The column that names recordings, when its header is not a usual one for that."""
    found: list[str] = []
    doubtful: list[str] = []
    for name in others:
        key, values = header_key(name), filled(others[name])
        about_files = _ABOUT_FILES.search(key)
        if not values or _ABOUT_EVENTS.search(key):
            continue
        named = [text for text in values if is_recording(text) and not is_time(text)]
        names_files = (
            2 * sum(map(is_audio_name, values)) > len(values)  # a footer or a slip must not hide the column
            or (about_files and any(is_audio_name(text) or is_recording(text) for text in values))
            or named == values
        )
        if names_files:
            found.append(name)
        elif named:
            doubtful.append(name)
    if doubtful and not found:
        say(
            f"{path}: all rows are taken as one recording's; "
            f"if column {doubtful[0]} names recordings, call it file"
        )
    # Columns that split the rows alike, such as a name and a path, say the same.
    if len(found) > 1 and any(
        others[name].nunique() < len(others[found].drop_duplicates()) for name in found
    ):
        raise EarmarkError(
            f"{path}: {' or '.join(found)} could name the recordings; call the right column file"
        )
    return max(found, key=lambda name: sum(map(is_recording, filled(others[name]))), default=None)
