"""The marks that a survey has been given, from all their files, as one table."""

import hashlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from earmark._support.files import staged
from earmark._support.outputs import write_text
from earmark.labels.marks import (
    marks_text,
    merge_marks,
    read_marks,
    unread_marks,
    with_corrections,
    with_files,
    with_sound_ids,
    without_blanks,
)
from earmark.survey.folder import ALL_MARKS, PAGE, STORE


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
    former_ids = _former_ids(out / PAGE)

    def placed(marks: pd.DataFrame) -> pd.DataFrame:
        return with_files(with_sound_ids(with_sound_ids(marks, former_ids), sound_ids), recordings)

    merged = out / ALL_MARKS
    marks = merge_marks(placed(read_marks(merged))) if merged.exists() else merge_marks()
    contents = {}
    for path in marks_files(out, given):
        copy, contents[path] = _copy_of(path, out), path.read_bytes()
        if not copy.exists() or copy.read_bytes() != contents[path]:
            written, typed = unread_marks(path, copy if copy.exists() else None)
            marks = with_corrections(merge_marks(marks, placed(written)), placed(typed), path.stat().st_mtime)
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


def _former_ids(page: Path) -> dict[str, str]:
    """Marks of version 1 have only a path. The page of that version tells which recording was there."""
    text = page.read_bytes() if page.is_file() else b""
    found = b'"marksVersion":1,' in text and re.search(rb'id="data">(.*?)</script>', text)
    listed = json.loads(found[1])["recordings"] if found else []
    return {each["file"]: f"v1-{each['sound'].split()[0]}" for each in listed}
