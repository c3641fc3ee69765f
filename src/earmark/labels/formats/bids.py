"""BIDS events files, their names and their sidecars. They are read as any table with a header is."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from earmark._support.tables import csv_lines
from earmark.labels.formats._format import Format, Writer, rounded

if TYPE_CHECKING:
    from earmark.audio.recordings import Recording
    from earmark.events.event_list import EventList

_NAME = re.compile(r"((?:sub|task)-[a-z0-9+]+(?:_[a-z]+-[a-z0-9+]+)*)(?:_([a-z0-9]+))?", re.IGNORECASE)
_COLUMNS = {
    "onset": {"Description": "Start of the event, from the start of the sound.", "Units": "s"},
    "duration": {"Description": "Length of the event.", "Units": "s"},
    "trial_type": {
        "Description": "Kind of event.",
        "Levels": {"salient": "A moment that Earmark's model predicts to grab attention."},
    },
    "peak_s": {"Description": "When salience is highest, from the start of the sound.", "Units": "s"},
    "score": {"Description": "Salience at the peak. Scores compare within a model.", "Units": "arbitrary"},
    "low_hz": {"Description": "Lower edge of the band that stood out at the peak.", "Units": "Hz"},
    "high_hz": {"Description": "Upper edge of the band that stood out at the peak.", "Units": "Hz"},
    "feature": {"Description": "The model's feature with the largest share of the peak."},
}
# The entities that an events file may have, by the folder of its kind of data, as of BIDS 1.11.
_ENTITIES = {
    "beh": "sub ses task acq run",
    "emg": "sub ses task acq run recording",
    "func": "sub ses task acq ce rec dir run",
    "motion": "sub ses task tracksys acq run",
    "mrs": "sub ses task acq nuc voi rec run",
    "pet": "sub ses task trc rec run",
}


def write(recordings: Sequence[EventList]) -> str:
    [found] = recordings
    rows = [
        (start, round(end - start, 6), "salient", *("n/a" if each in (None, "") else each for each in rest))
        for start, end, *rest in map(rounded, found.events)
    ]
    return csv_lines([list(_COLUMNS), *rows], separator="\t")


def entities(path: Path) -> list[str]:
    """All that an events file of this recording may have in its name: its own, and those that we add."""
    match = _NAME.fullmatch(path.stem)
    names = [match[1], *_events_stems(path, "")] if match else []
    return sorted({entity for name in names for entity in name.casefold().split("_")})


def _events_stems(path: Path, description: str) -> list[str]:
    """The entities of a recording's events file, and then forms that keep more of the recording's name.

    Entities that an events file may not have join `acq`, and the suffix, such as audio, joins `desc`.
    """
    match = _NAME.fullmatch(path.stem)
    if not match:
        return []
    own = {key.lower(): value for key, value in (each.split("-") for each in match[1].split("_"))}
    allowed = [*_ENTITIES.get(path.absolute().parent.name, _ENTITIES["beh"]).split(), "desc"]
    others = "".join(key + value for key, value in own.items() if key not in allowed)
    spare = "acq" if "acq" in allowed else "desc"
    stems = []
    for suffix, extra in product(("", match[2] or ""), ("", others)):
        values = own | {spare: own.get(spare, "") + extra}
        values["desc"] = re.sub(r"[^a-zA-Z0-9]", "", values.get("desc", "") + suffix + description)
        stems.append("_".join(f"{key}-{values[key]}" for key in allowed if values.get(key)))
    return stems


def _paths(batch: Sequence[Recording], output: Path) -> dict[Recording, Path]:
    """Each recording with a BIDS name gets the shortest name that no other could get."""
    description = re.sub(r"^desc-|_?events$", "", output.stem)
    stems = {each: _events_stems(Path(each.path), description) for each in batch if not each.alone}
    uses = Counter((at, stem.casefold()) for own in stems.values() for at, stem in enumerate(own))
    paths = {}
    for recording, own in stems.items():
        for stem in [stem for at, stem in enumerate(own) if uses[at, stem.casefold()] == 1][:1]:
            paths[recording] = output.with_name(f"{stem}_events.tsv")
    return paths


def _sidecars(path: Path) -> dict[Path, str]:
    text = json.dumps(_COLUMNS, indent=2) + "\n"
    return {path.with_suffix(".json"): text} if path.suffix.lower() == ".tsv" else {}


FORMAT = Format("BIDS", Writer(write, ".tsv", paths=_paths, sidecars=_sidecars))
