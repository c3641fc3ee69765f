"""Which labels belong to which recording."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import pandas as pd

from earmark.audio.recordings import Recording
from earmark.detection.labels import read_labels
from earmark.errors import EarmarkError

# What may follow a recording's name in that of its label file.
_ENDING = re.compile(r"([._ -](labels?|events|annotations?|(table\.\d+\.)?selections))*\.(txt|csv|tsv|xlsx)$")


class Labels(NamedTuple):
    source: Path
    table: pd.DataFrame  # start_s, end_s


def pair_labels(
    recordings: Sequence[Recording], given: Path | None
) -> tuple[dict[Recording, Labels], list[str]]:
    """Return each recording's labels, and the files that are labelled but not among the recordings.

    `given` is one file for all, or a folder of label files. Without it, they lie beside the recordings.
    """
    if given and not given.is_dir():
        return _from_one_file(recordings, given)

    @cache
    def files_in(folder: Path) -> dict[str, list[Path]]:
        return _by_recording(folder.rglob("*") if given else folder.iterdir())

    paired: dict[Recording, Labels] = {}
    for recording in recordings:
        path = Path(recording.path)
        if not path.exists():
            raise EarmarkError(f"{path}: No such file or directory")
        source = _label_file(recording, files_in(given or path.parent))
        table = read_labels(source)
        if "file" in table and table["file"].nunique() > 1:
            paired |= _from_one_file([recording], source)[0]
        else:
            paired[recording] = Labels(source, table)
    return paired, []


def _by_recording(paths: Iterable[Path]) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in sorted(paths):
        name = _folded(path.name)
        if _ENDING.search(name):
            for key in {_ENDING.sub("", name), _folded(path.stem)}:
                found[key].append(path)
    return found


def _label_file(recording: Recording, files: dict[str, list[Path]]) -> Path:
    path = Path(recording.path)
    candidates = next(
        (files[key] for key in map(_folded, (path.name, recording.stem, path.stem)) if key in files), []
    )
    if len(candidates) > 1:
        candidates = [each for each in candidates if each.parent.name == path.parent.name] or candidates
    if not candidates:
        raise EarmarkError(
            f"{recording.name}: found no label file such as {path.stem}.txt or {path.stem}.csv; "
            "give --labels, or add an empty one if the recording has no events"
        )
    if len(candidates) > 1:
        names = " or ".join(map(str, candidates))
        raise EarmarkError(f"{recording.name}: its labels could be {names}; keep one, or give --labels")
    return candidates[0]


def _from_one_file(
    recordings: Sequence[Recording], source: Path
) -> tuple[dict[Recording, Labels], list[str]]:
    table = read_labels(source)
    if "file" not in table:
        if len(recordings) > 1:
            raise EarmarkError(f"{source}: labels for several recordings need a column named file")
        return {recordings[0]: Labels(source, table)}, []
    if (table["file"] == "").any():
        raise EarmarkError(f"{source}, {(table['file'] == '').idxmax()}: this label names no file")
    groups = dict(list(table.groupby("file")))
    owners = _owners(list(groups), recordings)
    parts = defaultdict(list)
    for name, (owner, *rivals) in owners.items():
        if rivals:
            place = groups[name].index[0]
            raise EarmarkError(f"{source}, {place}: {name} could be {owner.name} or {rivals[0].name}")
        parts[owner].append(groups[name])
    strays = [name for name in groups if name not in owners]
    if strays and not owners:
        raise EarmarkError(f"{source}: it names none of these recordings, only others such as {strays[0]}")
    return {each: Labels(source, pd.concat(parts[each] or [table[:0]])) for each in recordings}, strays


def _owners(names: list[str], recordings: Sequence[Recording]) -> dict[str, list[Recording]]:
    """Match by the file's name, with or without its ending. Among namesakes, the folders decide."""
    by_name = defaultdict(set)
    for recording in recordings:
        for key in (Path(recording.path).name, Path(recording.path).stem):
            by_name[_folded(key)].add(recording)
    fits = {}
    best: dict[str | Recording, int] = defaultdict(int)
    for name in names:
        written = PureWindowsPath(_folded(name))  # which takes either kind of slash
        for recording in sorted(by_name[written.name]):
            folders = Path(_folded(os.path.realpath(recording.path))).parent.parts
            agreeing = map(str.__eq__, written.parent.parts[::-1], folders[::-1])
            fits[name, recording] = fit = sum(takewhile(bool, agreeing))
            best[name], best[recording] = max(best[name], fit), max(best[recording], fit)
    owners = defaultdict(list)
    for (name, recording), fit in fits.items():
        if fit == best[name] == best[recording]:
            owners[name].append(recording)
    return owners


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
