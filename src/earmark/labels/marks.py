"""What a person said of events on the review page: kept, rejected, tagged or heard.

A mark names a stretch of a recording, never a rank or a group, so that it outlives any rerun.
review/assets/marks.js holds the same rules for the browser.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from earmark._support.tables import header_key, read_table, write_csv
from earmark._support.tables.cells import parse_numbers, parse_seconds, parse_yes_no
from earmark.errors import EarmarkError
from earmark.labels.namesakes import folded, folders_of, match_names

FORMAT_VERSION = 1
KEPT, REJECTED = "kept", "rejected"
DECIMALS = 4  # of a time in seconds
_TYPES = {
    "file": str,
    "start_s": float,
    "end_s": float,
    "low_hz": float,
    "high_hz": float,
    "time": str,
    "verdict": str,
    "tag": str,
    "heard": bool,
    "changed": "int64",
}
COLUMNS = list(_TYPES)
KEY = ["file", "start_s", "end_s"]
_VERDICTS = {"": "", KEPT: KEPT, "keep": KEPT, REJECTED: REJECTED, "reject": REJECTED}


def read_marks(path: str | Path) -> pd.DataFrame:
    """Return a marks file as a table of `COLUMNS`, whose index says where each mark stands.

    `verdict` is "kept", "rejected" or "", and `changed` is in seconds since 1970, or 0 if never.
    """
    cells = read_table(path, [*KEY, "verdict"], [*COLUMNS, "marks_version"])
    cells = cells.reindex(columns=[*COLUMNS, "marks_version"], fill_value="")
    numbers = parse_numbers(cells[["low_hz", "high_hz", "changed", "marks_version"]], path)
    if (version := numbers.pop("marks_version").max()) > FORMAT_VERSION:
        raise EarmarkError(
            f"{path}: these marks have format version {version:g}; upgrade Earmark to read them"
        )
    marks = cells[COLUMNS].assign(
        **parse_seconds(cells[["start_s", "end_s"]], path).round(DECIMALS),
        **numbers.fillna({"changed": 0}),
        verdict=cells["verdict"].str.casefold().map(_VERDICTS),
        heard=parse_yes_no(cells["heard"], path).fillna(False),
    )
    for faulty, fault in (
        (marks["file"] == "", "names no file"),
        (~(marks["start_s"] >= 0), "needs a start of 0 s or more"),
        (~(marks["end_s"] >= marks["start_s"]), "needs an end that is not before its start"),
        (marks["verdict"].isna(), "has a verdict other than kept, rejected or nothing"),
        (~marks["changed"].between(0, 1e11), "was not changed at a time in seconds since 1970"),
    ):
        if faulty.any():
            raise EarmarkError(f"{path}, {faulty.idxmax()}: this mark {fault}")
    return marks.astype(_TYPES)


def holds_marks(cells: pd.DataFrame) -> bool:
    """Whether a table of text is a marks file, even one that a spreadsheet has stripped of some columns."""
    columns = {header_key(name): cells[name] for name in cells}
    verdicts = set(columns["verdict"].str.casefold()) - {""} if "verdict" in columns else set()
    return header_key("marks_version") in columns or bool(verdicts and verdicts <= _VERDICTS.keys())


def write_marks(marks: pd.DataFrame, path: str | Path) -> None:
    table = marks[COLUMNS].assign(heard=marks["heard"].map({True: "yes", False: "no"}))
    table[["low_hz", "high_hz"]] = table[["low_hz", "high_hz"]].round().astype("Int64")
    write_csv(table.assign(marks_version=FORMAT_VERSION), path)


def merge_marks(*tables: pd.DataFrame) -> pd.DataFrame:
    """Return one mark a stretch: the last changed or, among equals, that of the later table."""
    filled = [table for table in tables if len(table)] or [pd.DataFrame(columns=COLUMNS)]
    marks = pd.concat(filled, ignore_index=True).astype(_TYPES).sort_values("changed", kind="stable")
    marks["heard"] = marks.groupby(KEY)["heard"].transform("any")
    return marks.drop_duplicates(KEY, keep="last").sort_values(KEY, ignore_index=True)


def with_files(marks: pd.DataFrame, files: Iterable[str]) -> pd.DataFrame:
    """Return the marks under today's spelling of their recordings' paths. Those of other files stay."""
    known = set(files)
    # While some paths still hold, nothing has moved, and a namesake in another folder is another recording.
    moved = known.isdisjoint(marks["file"])
    owners = defaultdict(list)
    for file, claims in match_names(set(marks["file"]) - known, known).items():
        for claim in claims:
            if moved or all(folded(each) == folded(folders_of(file)[-1]) for each in claim.folders[-1:]):
                owners[claim.name].append(file)
    renamed = {name: own[0] for name, own in owners.items() if len(own) == 1}
    return merge_marks(marks.assign(file=marks["file"].map(lambda name: renamed.get(name, name))))


def marks_of(events: pd.DataFrame, marks: pd.DataFrame) -> pd.DataFrame:
    """Return each event's `verdict` and `tag`, or "", on the index of `events`.

    An event has the mark of its own start and end. A mark whose event is gone, as after a change of
    threshold, passes to those that peak within it and lie within an octave of its band. The newest wins.
    """
    marks = merge_marks(marks)
    keys = pd.MultiIndex.from_frame(events[KEY].round(DECIMALS))
    chosen = pd.MultiIndex.from_frame(marks[KEY]).get_indexer(keys)
    changed = np.append(marks["changed"].to_numpy(), -1)
    peak_s, low_hz, high_hz = events[["peak_s", "low_hz", "high_hz"]].to_numpy(float).T
    loose = marks.drop(chosen[chosen >= 0]).query("verdict != '' or tag != ''")
    rows_of = events.groupby("file").indices
    for file, own in loose[loose["file"].isin(rows_of)].groupby("file"):
        rows = rows_of[file][np.argsort(peak_s[rows_of[file]])]
        firsts = np.searchsorted(peak_s[rows], own["start_s"])
        stops = np.searchsorted(peak_s[rows], own["end_s"], "right")
        for mark, first, stop in zip(own.itertuples(), firsts, stops, strict=True):
            within = rows[first:stop]
            apart = (low_hz[within] > 2 * mark.high_hz) | (mark.low_hz > 2 * high_hz[within])
            chosen[within[~apart & (changed[chosen[within]] < mark.changed)]] = mark.Index
    return marks[["verdict", "tag"]].reindex(chosen, fill_value="").set_axis(events.index)
