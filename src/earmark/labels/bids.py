"""The names of BIDS files, and the sidecar that describes an events file."""

import json
import re
from typing import NamedTuple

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
SIDECAR = json.dumps(_COLUMNS, indent=2) + "\n"


class BidsName(NamedTuple):
    entities: tuple[str, ...]  # such as ("sub-01", "task-x")
    suffix: str  # such as "audio", or ""


def bids_name(stem: str) -> BidsName | None:
    """The parts of a file name without its ending, if BIDS would name a file so."""
    match = _NAME.fullmatch(stem)
    return BidsName(tuple(match[1].split("_")), match[2] or "") if match else None


def events_name(recording: BidsName, *descriptions: str) -> str:
    """The name of a recording's events file. Any `descriptions` make up its desc entity."""
    kept = [entity for entity in recording.entities if not entity.startswith("desc-")]
    words = "".join(
        entity.removeprefix("desc-") for entity in (*recording.entities[len(kept) :], *descriptions)
    )
    label = re.sub(r"[^a-zA-Z0-9]", "", words)
    return "_".join([*kept, *([f"desc-{label}"] if label else []), "events.tsv"])
