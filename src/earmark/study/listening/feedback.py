"""What a listener is told after one of Earmark's own practice trials."""

from collections.abc import Hashable, Mapping
from typing import Any


def feedback(trial: Mapping[Hashable, Any], clips: int) -> str:
    """`trial` is a row of the practice table."""
    if not trial["is_test"]:
        return "There was no salient event, only the background."
    differs = {
        "pitch": trial.get("pitch") == "high" or trial.get("semitones", 0) != 0,
        "loudness": trial.get("level_db", 0) != 0,
        "timbre": trial["timbre_fg"] != trial["timbre_bg"],
    }
    *others, last = [name for name, changed in differs.items() if changed] or ["timing"]
    features = f"{', '.join(others)} and {last}" if others else last
    where = f" of clip {trial['event_clip']}" if clips > 1 else ""
    return f"At {trial['onset_s']:.1f} s{where}, one sound differed in {features}."
