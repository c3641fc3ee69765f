"""The user's own label files: Audacity's, Praat's, and any table with a column of start times."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from earmark._support.tables import NoHeaderError, header_key, read_table, read_text
from earmark._support.tables.cells import MISSING, is_time, parse_milliseconds, parse_seconds
from earmark.errors import EarmarkError, Say
from earmark.labels.columns import (
    ACCEPTED,
    ALIASES,
    FILE_OFFSET,
    IN_MS,
    file_column,
    filled,
    is_header,
)
from earmark.labels.headerless import read_headerless
from earmark.labels.marks import KEPT, KEY, holds_marks, read_marks
from earmark.labels.textgrids import is_textgrid, read_textgrid

HEARING_HZ = (30, 20_000)


def read_labels(
    path: Path,
    *,
    tiers: Sequence[str] = (),
    is_recording: Callable[[str], bool] = lambda name: False,
    say: Say = lambda message: None,
) -> pd.DataFrame:
    """Return `start_s`, `end_s` and, if it names them, `file`. The index says where each label stands.

    A row with a file and NaN times names a recording that may have no labels. `tiers` chooses among those of
    a TextGrid. `is_recording` tells whether a text is a recording's name, which finds a column of files under
    an unusual header. `say` is told of rows that are left out. The review page's marks give a column `kept`
    too, which is false for a rejected event.
    """
    if path.is_file() and is_textgrid(path):
        labels = read_textgrid(path, read_text(path), tiers, say)
    elif (cells := _cells(path, is_recording, say)) is None:
        labels = _from_marks(path, say)
    else:
        labels = _from_cells(path, cells, say)
    backwards = labels["end_s"] < labels["start_s"]
    if backwards.any():
        raise EarmarkError(f"{path}, {backwards.idxmax()}: this label ends before it starts")
    early = (labels["start_s"] < 0) & (labels["end_s"] <= 0)
    _report(path, early, "before the recording starts", say)
    labels["start_s"] = labels["start_s"].clip(lower=0).mask(early)
    labels["end_s"] = labels["end_s"].mask(labels["start_s"].isna())
    named = labels["file"] != "" if "file" in labels else False
    # Raven lists a selection once for each view.
    return labels[labels["start_s"].notna() | named].drop_duplicates()


def _report(path: Path, left_out: pd.Series, why: str, say: Say) -> None:
    if left_out.any():
        say(f"{path}, {left_out.idxmax()}: left out {left_out.sum()} label(s) {why}")


def _cells(path: Path, is_recording: Callable[[str], bool], say: Say) -> pd.DataFrame | None:
    """The columns of times and files, as text, or None if the table holds marks."""
    try:
        table = read_table(path, [], list(ALIASES), aliases=ALIASES, others=True, is_header=is_header)
    except NoHeaderError:
        return read_headerless(path, say)
    if holds_marks(table):
        return None
    table = _in_one_unit(path, table)
    table = table[_starts(table) != "\\"]  # Audacity's frequencies, under a header that was added
    if _ends_in_totals(path, table):
        table = table[:-1]
    cells, others = table.filter(list(ALIASES)).copy(), table.drop(columns=list(ALIASES), errors="ignore")
    if "file" not in cells and (name := file_column(path, others, is_recording, say)):
        cells["file"] = others.pop(name)
    values = {name: filled(others[name]) for name in others}
    if {"end_s", "duration", "end_ms", "duration_ms"}.isdisjoint(cells):
        # The labels are instants only if no column could hold their ends.
        for name in (name for name in others if values[name] and all(map(is_time, values[name]))):
            raise EarmarkError(
                f"{path}: no column named end_s or duration, and {name} could be either; {ACCEPTED}; "
                "give instants a duration of 0"
            )
    # DCASE's few-shot tables say whether each stretch holds a call: POS, NEG or UNK.
    verdicts = others[[name for name in others if values[name] and {*values[name]} <= {"POS", "NEG", "UNK"}]]
    if not verdicts.empty:
        absent = ~(verdicts == "POS").any(axis=1)
        _report(path, absent, "not marked POS", say)
        cells.loc[absent, cells.columns != "file"] = ""
    return cells


def _in_one_unit(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    """The table without columns in milliseconds that it also has in seconds, as ELAN's have."""
    if "start_s" not in table and ("end_s" in table or "duration" in table):
        raise EarmarkError(f"{path}: the starts are in milliseconds, so name the ends end_ms or duration_ms")
    return table.drop(columns=[name for name, same in IN_MS.items() if same in table], errors="ignore")


def _starts(table: pd.DataFrame) -> pd.Series:
    return table["start_s" if "start_s" in table else "start_ms"]


def _from_marks(path: Path, say: Say) -> pd.DataFrame:
    marks = read_marks(path)
    # Files that were joined may say several things of one stretch.
    marks = marks.sort_values("changed", kind="stable").drop_duplicates(KEY, keep="last")
    marks = marks[marks["verdict"] != ""]
    unheard = (marks["low_hz"] > HEARING_HZ[1]) | (marks["high_hz"] < HEARING_HZ[0])
    _report(path, unheard, "beyond human hearing", say)
    if unheard.all():
        raise EarmarkError(f"{path}: none of these marks keeps or rejects an audible event")
    return marks[KEY].assign(kept=marks["verdict"] == KEPT)[~unheard]


def _ends_in_totals(path: Path, table: pd.DataFrame) -> bool:
    """Whether a spreadsheet's last row adds up those above. The word alone could be a label."""
    if len(table) < 2 or not {*map(header_key, table.iloc[-1])} & {"total", "totals", "sum"}:
        return False
    last = _starts(table).iloc[-1]
    if not is_time(last):
        return True
    starts = parse_seconds(_starts(table), path)
    return bool(abs(starts.iloc[:-1].sum() - starts.iloc[-1]) < 0.01)


def _from_cells(path: Path, cells: pd.DataFrame, say: Say) -> pd.DataFrame:
    times = parse_seconds(cells.drop(columns=["file", *IN_MS], errors="ignore"), path)
    times = times.assign(**parse_milliseconds(cells.filter(IN_MS), path).rename(columns=IN_MS))
    start = times["start_s"]
    end = start + times["duration"].fillna(0) if "duration" in times else start
    if "end_s" in times:
        end = times["end_s"].fillna(start + times["duration"]) if "duration" in times else times["end_s"]
    blank = _starts(cells) == ""
    for faulty, fault in ((blank & times.notna().any(axis=1), "start"), (start.notna() & end.isna(), "end")):
        if faulty.any():
            raise EarmarkError(f"{path}, {faulty.idxmax()}: this label has no {fault}")
    # Raven counts time through all the files of a table, and gives the time within each beside it.
    shift = (times[FILE_OFFSET] - start).fillna(0) if FILE_OFFSET in times else 0
    labels = pd.DataFrame({"start_s": start + shift, "end_s": end + shift})
    unknown = start.isna() & ~blank
    if "file" in cells:
        labels["file"] = cells["file"].mask(cells["file"].str.lower().isin(MISSING), "")
        unknown &= times.notna().any(axis=1)  # a file with no times at all has no events
    _report(path, unknown, "whose start is not known", say)
    return labels
