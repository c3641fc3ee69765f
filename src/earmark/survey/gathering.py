"""The marks that a survey has been given, from all their files, as one table."""

import hashlib
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from earmark._support.files import staged
from earmark._support.outputs import is_own, write_text
from earmark._support.tables import csv_text, write_csv
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.labels.marks import (
    COLUMNS,
    KEY,
    marks_text,
    merge_marks,
    read_marks,
    unread_marks,
    with_corrections,
    with_files,
    with_sound_ids,
    without_blanks,
)
from earmark.survey.folder import ALL_MARKS, STORE, TABLE
from earmark.survey.former import former_id_of, former_recordings
from earmark.survey.results import TABLE_COLUMNS

_EVENT, _SAID = [*KEY, "sound_id"], ["verdict", "tag"]


def marks_files(out: Path, given: Sequence[Path]) -> list[Path]:
    """Return all_marks.csv and each marks*.csv in `out`, from the oldest to the newest, and then `given`."""
    saved = [path for path in out.iterdir() if re.fullmatch(rf"(?i)marks.*\.csv|{ALL_MARKS}", path.name)]
    return [*sorted(saved, key=lambda path: path.stat().st_mtime), *given]


def gathered_marks(
    out: Path, given: Sequence[Path], recordings: pd.DataFrame, sound_ids: Mapping[str, str]
) -> pd.DataFrame:
    """Merge what is new in `marks_files` into all_marks.csv, and return the whole.

    `recordings` is as for `with_files`. `sound_ids` has every file that was read, copies too.
    """
    former_ids = {each["file"]: former_id_of(each) for each in former_recordings(out)}

    def placed(marks: pd.DataFrame) -> pd.DataFrame:
        if "suggested" in marks:  # rows of events.csv, whose other columns are not the user's
            marks = marks.drop(columns=set(TABLE_COLUMNS).difference(COLUMNS), errors="ignore")
        return with_files(with_sound_ids(with_sound_ids(marks, former_ids), sound_ids), recordings)

    merged = out / ALL_MARKS
    marks = merge_marks(placed(read_marks(merged))) if merged.exists() else merge_marks()
    contents = {}
    for path in marks_files(out, given):
        copy, contents[path] = _copy_of(path, out), path.read_bytes()
        if not copy.exists() or copy.read_bytes() != contents[path]:
            written, typed = unread_marks(path, copy if copy.exists() else None)
            marks = with_corrections(merge_marks(marks, placed(written)), placed(typed), path.stat().st_mtime)
    if len(typed := _typed_in_table(out)):
        marks = with_corrections(marks, placed(typed), (out / TABLE).stat().st_mtime)
    marks = without_blanks(marks)
    if len(marks):
        write_text(merged, marks_text(marks), out / STORE)
        contents[merged] = merged.read_bytes()
    for path, content in contents.items():
        with staged(_copy_of(path, out)) as scratch:
            scratch.write_bytes(content)
    return marks


def _copy_of(path: Path, out: Path) -> Path:
    """Where a file is kept as it was last read. Rows that it had then must not undo later changes."""
    place = path.name if path.resolve().parent == out.resolve() else path.resolve()
    return out / STORE / "marks" / (hashlib.sha256(os.fsencode(place)).hexdigest()[:32] + path.suffix)


def write_table(out: Path, table: pd.DataFrame) -> None:
    """Write events.csv, and keep its verdicts and tags to tell later which were typed into it."""
    write_text(out / TABLE, csv_text(table), out / STORE)
    write_csv(table.loc[table[_SAID].ne("").any(axis=1), [*_EVENT, *_SAID]], _copy_of(out / TABLE, out))


def _typed_in_table(out: Path) -> pd.DataFrame:
    table, copy = out / TABLE, _copy_of(out / TABLE, out)
    if not (table.exists() and copy.exists()) or is_own(table, out / STORE):
        return pd.DataFrame()
    try:
        written, typed = unread_marks(table)
    except EarmarkError as error:
        warnings.warn(f"No mark was taken from the edited {error}", EarmarkWarning, 4)
        return pd.DataFrame()
    rows = pd.concat([written, typed])
    before = read_marks(copy).drop_duplicates(_EVENT)
    before = rows[_EVENT].merge(before, how="left")[_SAID].fillna("").set_axis(rows.index)
    return rows[(rows[_SAID].fillna(before) != before).any(axis=1)]
