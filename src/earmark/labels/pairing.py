"""Which labels belong to which recording."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import pandas as pd

from earmark.audio.recordings import Recording
from earmark.errors import EarmarkError, Say
from earmark.labels.bids import bids_name
from earmark.labels.columns import is_audio_name
from earmark.labels.namesakes import Claim, Claims, folded, folders_of, match_names, settle
from earmark.labels.reading import read_labels

# What may follow a recording's name in that of its label file.
_ENDING = re.compile(
    r"([._ -](labels?|events|annotations?|(table\.\d+\.)?selections))*\.(txt|csv|tsv|xlsx|textgrid)$"
)
_MOST_ENTITIES = 12


class Labels(NamedTuple):
    source: Path
    table: pd.DataFrame  # start_s, end_s; and for marks, kept

    @property
    def are_marks(self) -> bool:
        """Marks speak only of the stretches that they name. Other labels make all the rest background."""
        return "kept" in self.table


def pair_labels(
    recordings: Sequence[Recording],
    given: Path | None,
    *,
    tiers: Sequence[str] = (),
    say: Say = lambda message: None,
) -> tuple[dict[Recording, Labels], list[str]]:
    """Return each recording's labels, and the files that are labelled but not among the recordings.

    `given` is one file for all, or a folder of label files. Without it, they lie beside the recordings.
    `tiers` and `say` are as for `read_labels`.
    """
    for path in (*(Path(each.path) for each in recordings), *([given] if given else [])):
        if not path.exists():
            raise EarmarkError(f"{path}: No such file or directory")
    known = _known_names(recordings)

    def is_recording(text: str) -> bool:
        return PureWindowsPath(folded(text)).name in known

    read = cache(partial(read_labels, tiers=tiers, is_recording=is_recording, say=say))
    if given and not given.is_dir():
        return _from_one_table(recordings, given, read(given))
    paired: dict[Recording, Labels] = {}
    strays = []
    for recording, source in _label_files(recordings, given).items():
        table = read(source)
        names = set(table.get("file", ())) - {""}
        # A single name that no recording has is the one from before it was renamed.
        if len(names) > 1 or any(map(is_recording, names)):
            own, others = _from_one_table([recording], source, table)
            paired |= own
            strays += others
        else:
            paired[recording] = Labels(source, table.dropna(subset="start_s"))
    return paired, list(dict.fromkeys(strays))


def _known_names(recordings: Sequence[Recording]) -> set[str]:
    """The names, with and without endings, of the recordings and of the other audio in their folders."""
    paths = [Path(each.path) for each in recordings]
    paths += [
        each
        for folder in {path.parent for path in paths}
        for each in folder.glob("*")
        if is_audio_name(each.name)
    ]
    return {folded(name) for path in paths for name in (path.name, path.stem)}


def _label_files(recordings: Sequence[Recording], given: Path | None) -> dict[Recording, Path]:
    @cache
    def files_in(folder: Path) -> dict[str, Claims]:
        found: dict[str, Claims] = defaultdict(Claims)
        for path in sorted(folder.rglob("*") if given else folder.glob("*")):
            name, within = folded(path.name), path.relative_to(folder).parts
            if _ENDING.search(name) and not any(part.startswith(".") for part in within[:-1]):
                for key in {_ENDING.sub("", name), folded(path.stem)}:
                    found[key].add(Claim(str(path), within[:-1]))
        return found

    claims = {}
    for recording in recordings:
        path = Path(recording.path)
        files = files_in(given or path.parent)
        keys = map(folded, (path.name, recording.stem, path.stem))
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
        if not candidates:
            raise EarmarkError(
                f"{recording.name}: found no label file such as {path.stem}.txt or {path.stem}.csv"
                f"{f' for it in {given}' if given else ''}; "
                f"{'' if given else 'give --labels, or '}add an empty one if the recording has no events"
            )
        if len(candidates) > 1:
            names = " or ".join(claim.name for claim in candidates)
            raise EarmarkError(f"{recording.name}: its labels could be {names}; keep one, or give --labels")
        sources[recording] = Path(candidates[0].name)
    return sources


def _bids_events(
    path: Path, given: Path | None, files_in: Callable[[Path], dict[str, Claims]]
) -> Iterator[list[Claim]]:
    """Events files whose entities are all the recording's: the nearest and most specific first."""
    name = bids_name(folded(path.stem))
    if not name or len(name.entities) > _MOST_ENTITIES:
        return
    parents = list(path.absolute().parents)
    root = next((at for at, each in enumerate(parents) if (each / "dataset_description.json").exists()), 0)
    entities = (*name.entities, f"desc-{name.suffix}")
    for folder in [given] if given else [path.parent, *parents[1 : root + 1]]:
        files = files_in(folder)
        for size in range(len(entities), 0, -1):
            keys = ("_".join((*some, "events")) for some in combinations(entities, size))
            found = [each for key in keys if key in files for each in files[key].all]
            if found := [each for each in found if _is_within(each, entities)]:
                yield found


def _is_within(claim: Claim, entities: tuple[str, ...]) -> bool:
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
    return paired, strays
