"""What a person said of events on the review page: kept, rejected, tagged or heard.

A mark names a stretch of a sound, never a rank or a group, so that it outlives any rerun and any renaming.
review/assets/marks.js and files.js hold the same rules for the browser.
"""

import re
import time
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd

from earmark._support.tables import csv_text, header_key, read_table
from earmark._support.tables.cells import parse_numbers, parse_seconds, parse_yes_no
from earmark.audio.clock import time_text
from earmark.audio.identity import sound_id
from earmark.errors import EarmarkError
from earmark.labels.namesakes import folded, folders_of, match_names

FORMAT_VERSION = 2
KEPT, REJECTED = "kept", "rejected"
DECIMALS = 4  # of a time in seconds
CLOCK_SLACK_S = 60  # by which a browser's clock may be ahead of a file's date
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
    "sound_id": str,
}
COLUMNS = list(_TYPES)
KEY = ["file", "start_s", "end_s"]
_STRETCH = [*KEY, "sound_id"]  # one path may have held several recordings
_SAID = ["verdict", "tag"]
_IN_FILES = [*COLUMNS, "checksum", "marks_version"]
_VERDICTS = {"": "", KEPT: KEPT, "keep": KEPT, REJECTED: REJECTED, "reject": REJECTED}
_TOTAL = re.compile(r"(grand|sub)?totals?|sum|count|average|mean")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?")


def read_marks(path: str | Path) -> pd.DataFrame:
    """Return a marks file as `COLUMNS` and then its user's own. The index says where each mark stands.

    `verdict` is "kept", "rejected" or "", `changed` is in seconds since 1970, or 0 if never, and `sound_id`
    is "" if the file does not give it.
    """
    return _read(path).drop(columns="checksum").fillna({"tag": ""})


def _read(path: str | Path) -> pd.DataFrame:
    """With the `checksum`. A file without a column of tags says nothing of them, so there they are NaN."""
    cells = read_table(path, [*KEY, "verdict"], _IN_FILES, others=True)
    has_tags = "tag" in cells
    cells = cells.reindex(columns=list(dict.fromkeys([*_IN_FILES, *cells])), fill_value="")
    cells = cells.drop(index=[place for place, *row in cells.itertuples() if _is_total(row)])
    numbers = parse_numbers(cells[["low_hz", "high_hz", "changed", "marks_version"]], path)
    if (version := numbers.pop("marks_version").max()) > FORMAT_VERSION:
        raise EarmarkError(
            f"{path}: these marks have format version {version:g}; upgrade Earmark to read them"
        )
    marks = cells.drop(columns="marks_version").assign(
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
    marks = marks.astype(_TYPES)
    return marks if has_tags else marks.assign(tag=None, checksum="")


def _is_total(row: list[str]) -> bool:
    """Whether a row, which begins with its `file`, sums up others. Beside a file, the word may be a tag."""
    return any(_TOTAL.fullmatch(header_key(cell)) for cell in (row[:1] if row[0] else row))


def own_columns(marks: pd.DataFrame) -> list[str]:
    """The columns that a user has added."""
    return [name for name in marks if name not in _IN_FILES]


def holds_marks(cells: pd.DataFrame) -> bool:
    """Whether a table of text is a marks file, even one that a spreadsheet has stripped of some columns."""
    columns = {header_key(name): cells[name] for name in cells}
    verdicts = set(columns["verdict"].str.casefold()) - {""} if "verdict" in columns else set()
    return header_key("marks_version") in columns or bool(verdicts and verdicts <= _VERDICTS.keys())


def marks_text(marks: pd.DataFrame) -> str:
    """Return the text of a marks file."""
    table = marks[COLUMNS].assign(heard=marks["heard"].map({True: "yes", False: "no"}))
    table[["low_hz", "high_hz"]] = table[["low_hz", "high_hz"]].round().astype("Int64")
    # As text, a negative number would be guarded like a formula.
    own = marks[own_columns(marks)].map(lambda cell: Decimal(cell) if _NEGATIVE.fullmatch(cell) else cell)
    table = table.assign(checksum=_checksums(marks), marks_version=FORMAT_VERSION)
    return csv_text(pd.concat([table, own], axis=1))


def _checksums(marks: pd.DataFrame) -> list[str]:
    """What tells a row as Earmark wrote it from one that a person has corrected."""
    said = zip(marks["verdict"], marks["tag"], strict=True)
    return [f"c{zlib.crc32(f'{verdict} {tag}'.encode()):x}" for verdict, tag in said]


def merge_marks(*tables: pd.DataFrame) -> pd.DataFrame:
    """Return one mark a stretch: the last changed or, among equals, that of the later table.

    In a user's own column, the last cell that is not empty stays.
    """
    filled = [table for table in tables if len(table)] or [pd.DataFrame(columns=COLUMNS)]
    marks = pd.concat(filled, ignore_index=True)
    texts = ["time", *own_columns(marks)]
    marks[texts] = marks[texts].mask(marks[texts] == "")
    rules = dict.fromkeys(["low_hz", "high_hz", *texts], "last") | {"heard": "any", "changed": "max"}
    said = marks.sort_values("changed", kind="stable").groupby(_STRETCH)[_SAID].last()
    merged = marks.groupby(_STRETCH).agg(rules).join(said).reset_index()
    merged = merged.fillna(dict.fromkeys(["tag", *texts], ""))
    return merged[[*COLUMNS, *texts[1:]]].astype(_TYPES | dict.fromkeys(texts, str))


def unread_marks(path: Path, earlier: Path | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the rows that an `earlier` copy of a marks file lacks: those as written, and those typed.

    A row is typed if a person has changed its verdict or tag in the file, or has added it by hand.
    """
    rows = _read(path)
    before = _read(earlier).reindex(columns=rows.columns, fill_value="") if earlier else rows[:0]

    def was_read(columns: list[str]) -> np.ndarray:
        now, then = (
            pd.MultiIndex.from_frame(each[columns].fillna("").astype(str)) for each in (rows, before)
        )
        return now.isin(then)

    dated = [*_STRETCH, "changed"]
    by_hand = (rows["changed"] == 0) & _is_said(rows)
    edited = np.where(rows["checksum"] != "", rows["checksum"] != _checksums(rows), by_hand)
    typed = (edited | was_read(dated)) & ~was_read([*dated, *_SAID])
    unread = ~was_read([*dated, *_SAID, "heard", *own_columns(rows)])
    rows = rows.drop(columns="checksum")
    return rows[unread & ~typed], rows[typed]


def with_corrections(marks: pd.DataFrame, typed: pd.DataFrame, saved_at: float) -> pd.DataFrame:
    """Merge rows that were `typed` into a file, dated `saved_at`. Only later changes beat them."""
    known = marks.set_index(_STRETCH)["changed"].reindex(pd.MultiIndex.from_frame(typed[_STRETCH]))
    changed, now = np.fmax(known.to_numpy(float), typed["changed"].to_numpy()), time.time()
    saved_at = min(saved_at, now)
    is_last = np.minimum(changed, now) <= saved_at + CLOCK_SLACK_S
    dates = np.where(is_last, np.maximum(changed + 1, saved_at), saved_at)
    return merge_marks(marks, typed.assign(changed=dates.astype("int64")))


def _is_said(marks: pd.DataFrame) -> pd.Series:
    return marks[_SAID].fillna("").ne("").any(axis=1)


def without_blanks(marks: pd.DataFrame) -> pd.DataFrame:
    """Drop the rows that say nothing and withdraw nothing."""
    noted = marks[own_columns(marks)].ne("").any(axis=1)
    return marks[_is_said(marks) | marks["heard"] | (marks["changed"] > 0) | noted].reset_index(drop=True)


def with_sound_ids(marks: pd.DataFrame, sound_ids: Mapping[str, str]) -> pd.DataFrame:
    """Give each mark that has only a path the recording at that path, if it is among the keys of `sound_ids`.

    One of the two paths may have more folders before it. A namesake in another folder is another recording.
    """
    bare = marks["sound_id"] == ""
    names = set(marks["file"][bare])
    owners = defaultdict(list, {name: [name] for name in names & sound_ids.keys()})
    for file, claims in match_names(names - owners.keys(), sound_ids).items():
        for claim in claims:
            if _ends_with(folders_of(file), claim.folders) or _ends_with(claim.folders, _folders(file)):
                owners[claim.name].append(file)
    files = {name: own[0] for name, own in owners.items() if len(own) == 1}
    found = bare & marks["file"].isin(files)
    marks = marks.copy()
    marks.loc[found, "file"] = marks["file"][found].map(files)
    marks.loc[found, "sound_id"] = marks["file"][found].map(sound_ids)
    return marks


def _folders(file: str) -> tuple[str, ...]:
    path = PureWindowsPath(file)
    return path.parent.parts[bool(path.anchor) :] or folders_of(file)[-1:]


def _ends_with(folders: tuple[str, ...], last: tuple[str, ...]) -> bool:
    last = tuple(folded(name) for name in last if name != "..")
    return tuple(map(folded, folders[len(folders) - len(last) :])) == last


def with_files(marks: pd.DataFrame, recordings: pd.DataFrame) -> pd.DataFrame:
    """Return the marks under today's paths of their sounds. Those of other sounds stay as they are.

    `recordings` has `file`, `sound_id`, `former_id` and `start`, which is ISO text or "". Among recordings of
    one sound, a mark goes to that of its own path, or else of its clock, or else of its name.
    """
    of_sound = defaultdict(list)
    for each in recordings.itertuples():
        of_sound[each.sound_id].append(each)
        of_sound[each.former_id].append(each)
    placed = []
    for file, start_s, when, sound in marks[["file", "start_s", "time", "sound_id"]].to_numpy():
        owners = of_sound.get(sound, [])
        if len(owners) > 1:
            name = PureWindowsPath(file).name
            owners = (
                [each for each in owners if each.file == file]
                or [each for each in owners if when and _time_in(each.start, start_s)[:19] == when[:19]]
                or [each for each in owners if PureWindowsPath(each.file).name == name]
            )
        placed.append((owners[0].file, owners[0].sound_id) if len(owners) == 1 else (file, sound))
    return marks.assign(**pd.DataFrame(placed, marks.index, ["file", "sound_id"], dtype=str))


def on_recordings(marks: pd.DataFrame, paths: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """Return the marks under the `paths` that hold their sounds, and the files of those on other sounds.

    Marks without a `sound_id` stay as they are. Other names are read only if the marks' own lack a sound.
    """
    wanted, names = set(marks["sound_id"]) - {""}, {PureWindowsPath(file).name for file in marks["file"]}
    ids = {path: sound_id(path) for path in paths if Path(path).name in names}
    if not wanted <= set(ids.values()):
        ids = {path: ids.get(path) or sound_id(path) for path in paths}
    recordings = pd.DataFrame(ids.items(), columns=["file", "sound_id"]).assign(former_id=None, start="")
    placed = with_files(marks.assign(time=""), recordings)[marks.columns]
    elsewhere = (places_of(placed, recordings) < 0) & (marks["sound_id"] != "")
    return placed[~elsewhere], list(marks["file"][elsewhere].unique())


def _time_in(start: str, seconds: float) -> str:
    return time_text(datetime.fromisoformat(start) if start else None, seconds)


def places_of(marks: pd.DataFrame, recordings: pd.DataFrame) -> np.ndarray:
    """Return the row of each mark's recording, or -1. Both tables have `file` and `sound_id`."""
    listed, wanted = (pd.MultiIndex.from_frame(each[["file", "sound_id"]]) for each in (recordings, marks))
    return listed.get_indexer(wanted)


def marks_of(events: pd.DataFrame, marks: pd.DataFrame) -> pd.DataFrame:
    """Return each event's `verdict` and `tag`, or "", on the index of `events`. A `file` is one recording.

    An event has the mark of its own start and end. A mark whose event is gone, as after a change of
    threshold, passes to those that peak within it, lie within an octave of its band, and have no verdict or
    tag of their own. The newest wins.
    """
    marks = merge_marks(marks.assign(sound_id=""))
    keys = pd.MultiIndex.from_frame(events[KEY].round(DECIMALS))
    chosen = pd.MultiIndex.from_frame(marks[KEY]).get_indexer(keys)
    changed = np.append(marks["changed"].to_numpy(), -1)
    said = _is_said(marks)
    is_open = ~np.append(said, False)[chosen]
    peak_s, low_hz, high_hz = events[["peak_s", "low_hz", "high_hz"]].to_numpy(float).T
    loose = marks[said & ~marks.index.isin(chosen)]
    rows_of = events.groupby("file").indices
    for file, own in loose[loose["file"].isin(rows_of)].groupby("file"):
        rows = rows_of[file][np.argsort(peak_s[rows_of[file]])]
        firsts = np.searchsorted(peak_s[rows], own["start_s"])
        stops = np.searchsorted(peak_s[rows], own["end_s"], "right")
        for mark, first, stop in zip(own.itertuples(), firsts, stops, strict=True):
            within = rows[first:stop]
            apart = (low_hz[within] > 2 * mark.high_hz) | (mark.low_hz > 2 * high_hz[within])
            chosen[within[is_open[within] & ~apart & (changed[chosen[within]] < mark.changed)]] = mark.Index
    return marks[_SAID].reindex(chosen, fill_value="").set_axis(events.index)


def standing_marks(marks: pd.DataFrame) -> pd.DataFrame:
    """Return those of a marks file's rows that hold a verdict which no later row has replaced.

    A later verdict, or a withdrawal, replaces a mark within an octave of its band if they share over half of
    their joint stretch. That is the same sound as another run or page has cut it.
    """
    marks = marks.sort_values("changed", kind="stable").drop_duplicates(_STRETCH, keep="last")
    columns = ["start_s", "end_s", "low_hz", "high_hz", "changed"]
    start_s, end_s, low_hz, high_hz, changed = marks[columns].to_numpy(float).T
    has_verdict = (marks["verdict"] != "").to_numpy()
    stands, decides = has_verdict.copy(), has_verdict | (marks["tag"] == "").to_numpy()
    for rows in marks.groupby(["file", "sound_id"]).indices.values():
        rows = rows[np.argsort(start_s[rows])]
        # Such a mark begins less than one length before this one, and before its end.
        near = np.searchsorted(start_s[rows], [2 * start_s[rows] - end_s[rows], end_s[rows]]).T
        for row, (first, stop) in zip(rows, near, strict=True):
            for other in rows[first:stop]:
                if decides[other] and changed[other] > changed[row]:
                    starts, ends = (start_s[row], start_s[other]), (end_s[row], end_s[other])
                    apart = low_hz[other] > 2 * high_hz[row] or low_hz[row] > 2 * high_hz[other]
                    stands[row] &= apart or 2 * (min(ends) - max(starts)) <= max(ends) - min(starts)
    return marks[stands]
