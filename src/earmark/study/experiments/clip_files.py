"""The names of a trial's sound files. Answers folders and exports hold these names, so they cannot change."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

Clip = tuple[str, int]  # a trial, and which of its sounds, from 1


def clip_file(trial: str, clip: int, suffix: str) -> str:
    return f"{trial}{suffix}" if clip == 1 else f"{trial}-clip{clip}{suffix}"


def trial_of(file: str) -> str:
    """Undo `clip_file`."""
    return re.sub(r"(-clip\d)?\.(wav|flac|mp3|ogg|m4a)$", "", file)


def first_clips(table: "pd.DataFrame") -> dict[Clip, Clip]:
    """For every clip of a trial table, the first that has the same sound, which stands for it."""
    if "file" not in table:
        clips = range(1, max(table["event_clip"], default=1) + 1)
        return {(trial, clip): (trial, clip) for trial in table["trial"] for clip in clips}
    first: dict[str, Clip] = {}
    return {
        (trial, clip): first.setdefault(file, (trial, clip))
        for trial, *files in table.filter(["trial", "file", "file_2"]).itertuples(index=False)
        for clip, file in enumerate(files, 1)
    }
