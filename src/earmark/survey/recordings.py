"""Which files a survey reads, and which of them count."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

import pandas as pd

from earmark._support.outputs import is_own
from earmark.audio.clock import time_text
from earmark.audio.decode import STDIN
from earmark.audio.recordings import AUDIO_SUFFIX, Recording, find_recordings
from earmark.errors import EarmarkError
from earmark.survey.folder import REEL, STORE
from earmark.survey.store import Entry

CLIP = re.compile(r"(.*)_\d+\.\d{3,4}s(_.*)?\.wav")


def recordings_in(paths: Sequence[str], out: Path, clips: Path | None) -> list[Recording]:
    """Return the recordings among `paths`, even within `out` or `clips`, but not Earmark's own files."""
    if STDIN in paths:
        raise EarmarkError("a survey reads files, not a piped stream")
    within_out = []
    for path in map(Path, paths):
        if not path.exists():
            raise EarmarkError(f"{path}: no such file or folder")
        if clips and _is_within(path, clips):
            raise EarmarkError(f"{clips}: the recordings are in this folder; give another for the clips")
        if _is_within(out, path):
            within_out += _audio_in(path / out.resolve().relative_to(path.resolve()))
    found = find_recordings([*paths, *within_out], skip=out)

    def is_clip(path: Path) -> bool:
        is_ours = any(folder and _is_within(path, folder) for folder in (out, clips))
        return bool(CLIP.fullmatch(path.name)) and (is_ours or is_own(path))

    # Clips alone are what the user means to survey.
    return [each for each in found if not is_clip(Path(each.path))] or found


def _is_within(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _audio_in(out: Path) -> list[str]:
    """Only by their endings, since trying each of a survey's many files as a sound would take long."""
    reel = out / REEL if (out / STORE).is_dir() else None
    return [
        str(path)
        for path in sorted(out.rglob("*"))
        if AUDIO_SUFFIX.fullmatch(path.suffix) and path != reel
        if not any(part.startswith(".") for part in path.relative_to(out).parts)
    ]


def without_copies(entries: Mapping[Recording, Entry]) -> dict[Recording, Entry]:
    """Keep one file of each recording. Files of one sound are several recordings if their clocks differ.

    A file without a clock is a copy of any other of its sound. Silence tells nothing, so it is never a copy.
    """
    clocks: dict[str, set[datetime | None]] = defaultdict(set)
    kept = set()
    for recording, entry in sorted(entries.items(), key=lambda item: item[1].start is None):
        seen = clocks[entry.sound_id]
        if entry.is_silent or not seen or (entry.start and entry.start not in seen):
            seen.add(entry.start)
            kept.add(recording)
    return {each: entry for each, entry in entries.items() if each in kept}


def recording_table(entries: Mapping[Recording, Entry]) -> pd.DataFrame:
    """Return the recordings as `write_page` and `with_files` take them."""
    return pd.DataFrame(
        {
            "file": each.name,
            "path": os.path.abspath(each.name),  # noqa: PTH100 (links keep their own names)
            "duration_s": entry.duration_s,
            "start": time_text(entry.start),
            "sound_id": entry.sound_id,
            "former_id": entry.former_id,
            "pack": entry.pack,
        }
        for each, entry in entries.items()
    )
