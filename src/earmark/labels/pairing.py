"""Which labels belong to which recording."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import pandas as pd

from earmark.audio.band import Band
from earmark.audio.recordings import Recording
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.labels.formats import FORMATS, WRITERS, bids
from earmark.labels.marks import on_recordings
from earmark.labels.namesakes import (
    Claim,
    Claims,
    folded,
    folders_of,
    is_among,
    is_audio_name,
    match_names,
    settle,
)
from earmark.labels.reading import checked_labels, read_label_file

# What may follow a recording's name in that of its label file.
_SUFFIXES = "|".join(
    {"xlsx", *(each.ending.rpartition(".")[2].lower() for each in WRITERS.values() if each.ending)}
)
_ENDING = re.compile(rf"([._ -](labels?|events|annotations?|(table\.\d+\.)?selections))*\.({_SUFFIXES})$")
_DETECTORS = "|".join(each.results_name for each in FORMATS.values() if each.results_name)
_RESULTS = re.compile(rf"({_DETECTORS})\.({_SUFFIXES})$")
_COMBINED = [name for each in FORMATS.values() for name in each.combined_names]
_MOST_ENTITIES = 14


class Labels(NamedTuple):
    source: Path
    table: pd.DataFrame  # start_s, end_s; and for marks, kept

    @property
    def are_marks(self) -> bool:
        """Marks speak only of the stretches that they name. Other labels make all the rest background."""
        return "kept" in self.table


def pair_labels(
    recordings: Sequence[Recording],
    given: Path | pd.DataFrame | None,
    *,
    tiers: Sequence[str] = (),
    band: Band | None = None,
) -> dict[Recording, Labels]:
    """Return each recording's labels. Marks say nothing of a recording that they do not name, so it has none.

    `given` is one file or table for all, or a folder of files. Without it, they lie beside the recordings.
    """
    for path in (*(Path(each.path) for each in recordings), *([given] if isinstance(given, Path) else [])):
        if not path.exists():
            raise EarmarkError(f"{path}: No such file or directory")
    known = _known_names(recordings)
    if isinstance(given, pd.DataFrame):
        paired, strays = _from_one_table(recordings, Path("the table of labels"), checked_labels(given))
    elif given and not given.is_dir():
        paired, strays = _from_one_table(recordings, given, read_label_file(given, tiers, known, band))
    else:
        files = _label_files(recordings, given)
        own = {
            each: Labels(path, read_label_file(path, tiers, known, band))
            for each, path in files.items()
            if not _is_combined(path)
        }
        paired, strays = _from_own_files(own, known)
        for path in dict.fromkeys(filter(_is_combined, files.values())):
            served = [each for each in files if files[each] == path]
            paired |= _from_one_table(served, path, read_label_file(path, tiers, known, band))[0]
        paired = {each: paired[each] for each in recordings}
    if strays:
        note = f"left out the labels of {len(strays)} other file(s), such as {strays[0]}"
        warnings.warn(note, EarmarkWarning, 2)
    return {recording: own for recording, own in paired.items() if len(own.table) or not own.are_marks}


def _from_own_files(
    files: Mapping[Recording, Labels], known: Mapping[str, Path]
) -> tuple[dict[Recording, Labels], list[str]]:
    """Return each recording's labels, and the names of other recordings that the files speak of."""
    paired: dict[Recording, Labels] = {}
    elsewhere = []
    for recording, (source, table) in files.items():
        names = set(table.get("file", ())) - {""}
        stems = {folded(PureWindowsPath(name).stem) for name in names}
        # A single name is this recording's from before it was moved or renamed, unless another has it now.
        if len(names) > 1 or (
            stems != {folded(Path(recording.path).stem)} and any(is_among(name, known) for name in names)
        ):
            own, others = _from_one_table([recording], source, table)
            paired |= own
            if others:
                elsewhere.append(table[table["file"].isin(others)])
        else:
            paired[recording] = Labels(source, table.dropna(subset="start_s"))
    if not elsewhere:
        return paired, []
    # A Raven selection that runs on into the next recording stands in the table of the first.
    rest = pd.concat(elsewhere)
    strays = dict.fromkeys(rest["file"])
    matched = match_names(strays, [each.path for each in paired])
    for recording, (source, table) in paired.items():
        names = {claim.name for claim in matched[recording.path]}
        if names and "kept" not in table and "kept" not in rest:
            more = rest[rest["file"].isin(names) & (rest["start_s"] == 0)]
            paired[recording] = Labels(source, pd.concat([more, table]).drop_duplicates(["start_s", "end_s"]))
            strays = {name: None for name in strays if name not in names}
    return paired, list(strays)


def _known_names(recordings: Sequence[Recording]) -> dict[str, Path]:
    """The recordings and the other audio in their folders, by their names with and without endings."""
    paths = [Path(each.path) for each in recordings]
    folders = dict.fromkeys(path.parent for path in paths)
    others = [each for folder in folders for each in folder.glob("*") if is_audio_name(each.name)]
    return {folded(name): path for path in (*others, *paths) for name in (path.name, path.stem)}


def _label_files(recordings: Sequence[Recording], given: Path | None) -> dict[Recording, Path]:
    @cache
    def files_in(folder: Path) -> dict[str, Claims]:
        found: dict[str, Claims] = defaultdict(Claims)
        for path in sorted(folder.rglob("*") if given else folder.glob("*")):
            name, within = folded(path.name), path.relative_to(folder).parts
            if _ENDING.search(name) and not any(part.startswith(".") for part in within[:-1]):
                for key in _keys(name):
                    found[key].add(Claim(str(path), within[:-1]))
        return found

    claims = {}
    for recording in recordings:
        path = Path(recording.path)
        files = files_in(given or path.parent)
        names = [folded(name) for name in (path.name, recording.stem, path.stem)]
        # A person's labels come before a detector's results.
        keys = [*names, *(f"results/{name}" for name in names)]
        claims[recording.path] = next((files[key].near(recording.path) for key in keys if key in files), [])
    sources = {}
    matched = settle(claims)
    owners: dict[Claim, Recording] = {}
    for recording in recordings:
        path = Path(recording.path)
        for claim in matched[recording.path]:
            rival = owners.setdefault(claim, recording)
            if folders_of(rival.path) != folders_of(recording.path):
                raise EarmarkError(
                    f"{claim.name}: these labels could be for {rival.name} or {recording.name}; "
                    "put each label file in a subfolder named like its recording's"
                )
        candidates = matched[recording.path] or next(_bids_events(path, given, files_in), [])
        beside = files_in(given or path.parent)
        candidates = candidates or next(
            (beside[name].near(recording.path) for name in _COMBINED if name in beside), []
        )
        if not candidates:
            raise EarmarkError(
                f"{recording.name}: found no label file such as {path.stem}.txt or {path.stem}.csv"
                f"{f' for it in {given}' if given else ''}; "
                f"{'' if given else 'give `labels=`, or '}add an empty one if the recording has no events"
            )
        if len(candidates) > 1 and not _are_one_result([Path(claim.name) for claim in candidates]):
            choice = " or ".join(claim.name for claim in candidates)
            raise EarmarkError(f"{recording.name}: its labels could be {choice}; keep one, or give `labels=`")
        sources[recording] = Path(candidates[0].name)
    return sources


def _keys(name: str) -> set[str]:
    """What a label file of this name is looked up by."""
    stem = name.rpartition(".")[0]
    keys = {stem, _ENDING.sub("", name)}
    if _RESULTS.search(name):
        keys.add(f"results/{_RESULTS.sub('', name)}")
    if stem.endswith("_events"):
        keys.add("bids/" + "_".join(sorted(stem.split("_")[:-1])))
    return keys


def _is_combined(path: Path) -> bool:
    return folded(path.stem) in _COMBINED


def _are_one_result(paths: list[Path]) -> bool:
    """Whether a detector has saved the same labels in several formats."""
    if not all(_RESULTS.search(folded(path.name)) for path in paths):
        return False
    tables = (read_label_file(path)[["start_s", "end_s"]].dropna().round(3) for path in paths)
    return len({frozenset(table.itertuples(index=False)) for table in tables}) == 1


def _bids_events(
    path: Path, given: Path | None, files_in: Callable[[Path], dict[str, Claims]]
) -> Iterator[list[Claim]]:
    """Events files whose entities are all the recording's: the nearest and most specific first."""
    entities = bids.entities(path)
    if not 0 < len(entities) <= _MOST_ENTITIES:
        return
    parents = list(path.absolute().parents)
    root = next((at for at, each in enumerate(parents) if (each / "dataset_description.json").exists()), 0)
    for folder in [given] if given else [path.parent, *parents[1 : root + 1]]:
        files = files_in(folder)
        for size in range(len(entities), 0, -1):
            keys = ("bids/" + "_".join(some) for some in combinations(entities, size))
            found = [each for key in keys if key in files for each in files[key].all]
            if found := [each for each in found if _is_within(each, entities)]:
                yield found


def _is_within(claim: Claim, entities: list[str]) -> bool:
    """A file in a subject's or session's folder is for that one alone."""
    return all(folded(each) in entities for each in claim.folders if each.startswith(("sub-", "ses-")))


def _from_one_table(
    recordings: Sequence[Recording], source: Path, table: pd.DataFrame
) -> tuple[dict[Recording, Labels], list[str]]:
    if "file" not in table or (len(table) and (table["file"] == "").all()):
        if len(recordings) > 1:
            raise EarmarkError(f"{source}: labels for several recordings need a column named file")
        return {recordings[0]: Labels(source, table)}, []
    if (table["file"] == "").any():
        raise EarmarkError(f"{source}, {(table['file'] == '').idxmax()}: this label names no file")
    other_sounds: list[str] = []
    if "sound_id" in table:
        table, other_sounds = on_recordings(table, [each.path for each in recordings])
        if not len(table):
            raise EarmarkError(
                f"{source}: these marks were made on other sounds, such as that of {other_sounds[0]}; "
                "to use them on a converted copy, delete the column sound_id"
            )
    rows = {str(name): places for name, places in table.groupby("file", sort=False).indices.items()}
    matched = match_names(rows, [each.path for each in recordings])
    paired, owners = {}, dict[str, Recording]()
    for recording in recordings:
        own = matched[recording.path]
        for name, _ in own:
            if (rival := owners.setdefault(name, recording)) != recording:
                place = table.index[rows[name][0]]
                raise EarmarkError(f"{source}, {place}: {name} could be {rival.name} or {recording.name}")
        if len({folded(claim.folders[-1]) for claim in own if claim.folders}) > 1:
            raise EarmarkError(f"{source}: {recording.name} could be {' or '.join(name for name, _ in own)}")
        labels = table.iloc[sorted(at for name, _ in own for at in rows[name])]
        paired[recording] = Labels(source, labels.dropna(subset="start_s"))
    strays = [name for name in rows if name not in owners]
    if strays and not owners:
        raise EarmarkError(f"{source}: it names none of these recordings, only others such as {strays[0]}")
    return paired, [*strays, *other_sounds]
