"""What a listener is told after one of Earmark's own practice trials."""

from collections.abc import Hashable, Mapping
from typing import Any

from earmark.study.listening.wording import filled


def feedback(trial: Mapping[Hashable, Any], clips: int, words: Mapping[str, str]) -> str:
    """`trial` is a row of the practice table."""
    if not trial["is_test"]:
        return words["no_event"]
    differs = {
        "pitch": trial.get("pitch") == "high" or trial.get("semitones", 0) != 0,
        "loudness": trial.get("level_db", 0) != 0,
        "timbre": trial["timbre_fg"] != trial["timbre_bg"],
    }
    *others, last = [words[name] for name, changed in differs.items() if changed] or [words["timing"]]
    features = f"{', '.join(others)} {words['and']} {last}" if others else last
    text = words["event_in_clip" if clips > 1 else "event"]
    return filled(text, seconds=f"{trial['onset_s']:.1f}", number=trial["event_clip"], features=features)
