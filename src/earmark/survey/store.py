"""What a survey has found in each recording, kept so that a rerun analyses only what is new."""

import hashlib
import inspect
import json
import os
import re
import warnings
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from earmark._support.files import staged
from earmark.audio.clock import start_time
from earmark.audio.decode import Report
from earmark.audio.recordings import Recording
from earmark.errors import DamageWarning, EarmarkError, EarmarkWarning
from earmark.review.clips import Clips, cut_clips, has_clips, prune
from earmark.survey.band_events import Columns
from earmark.survey.inventory import Search
from earmark.survey.replay import Replay

FORMAT_VERSION = 1
_ENTRY = re.compile(r"[0-9a-f]{32}\.npz")
_SAMPLED_BYTES = 1 << 14


class Entry(NamedTuple):
    key: str
    events: Columns
    duration_s: float
    start: datetime | None
    clips: Clips
    # Whether each warning told of damage, and its text without the file's name.
    remarks: list[tuple[bool, str]]

    def warnings(self, recording: Recording) -> list[EarmarkWarning]:
        kinds = (EarmarkWarning, DamageWarning)
        return [kinds[damage](f"{recording.name}: {text}") for damage, text in self.remarks]


class Store:
    """One file a recording, in `out/store`. Each is written whole or not at all, by any process."""

    def __init__(self, out: Path, search: Search) -> None:
        self.folder, self._clips, self._search = out / "store", out / "clips", search

    def open(self) -> None:
        """Make the store, or check that this release can use it."""
        path = self.folder / "format.json"
        if not path.exists():
            with staged(path) as scratch:
                scratch.write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")
        try:
            newer = json.loads(path.read_bytes())["format_version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError):
            raise EarmarkError(f"{path}: damaged, or not a survey's; give another folder with -o") from None
        if newer:
            raise EarmarkError(f"{path}: a newer Earmark made this survey; upgrade, or give another folder")

    def load(self, recording: Recording) -> Entry | None:
        """Return what is known of a recording as it is now, unless any of it is missing or damaged."""
        try:
            key = self._key(recording)
            with (self.folder / f"{key}.npz").open("rb") as file, np.load(file) as stored:
                facts, table = json.loads(stored["facts"].item()), stored["events"]
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return None
        events = {name: table[name] for name in table.dtype.names}
        start = facts["start"] and datetime.fromisoformat(facts["start"])
        entry = Entry(key, events, facts["duration_s"], start, Clips(*facts["clips"]), facts["remarks"])
        return entry if has_clips(self._clips, entry.clips, len(table)) else None

    def analyse(self, recording: Recording, report: Report) -> Entry:
        """Find a recording's events, cut their clips, and keep both."""
        # Taken first, so that a file which grows meanwhile counts as changed the next time.
        key = self._key(recording)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", EarmarkWarning)
            replay = Replay(recording, report)
            events, duration_s = self._search(replay), replay.duration_s
            plain = pd.DataFrame({name: column for name, column in events.items() if column.ndim == 1})
            clips = cut_clips(recording.path, plain, self._clips, replay.decoded)
        remarks = {
            (issubclass(each.category, DamageWarning), _unnamed(str(each.message), recording))
            for each in caught
            if issubclass(each.category, EarmarkWarning)
        }
        start = start_time(recording.path)
        entry = Entry(key, events, duration_s, start, clips, sorted(remarks))
        facts = {"duration_s": duration_s, "start": start and start.isoformat(), "clips": clips}
        table = np.empty(len(plain), [(name, each.dtype, each.shape[1:]) for name, each in events.items()])
        for name, column in events.items():
            table[name] = column
        with staged(self.folder / f"{key}.npz") as scratch:
            np.savez(scratch, facts=json.dumps(facts | {"remarks": entry.remarks}), events=table)
        return entry

    def keep_only(self, entries: Iterable[Entry]) -> None:
        """Remove what was found in recordings that have changed or gone, or under other options."""
        wanted = {f"{entry.key}.npz": entry.clips for entry in entries}
        for path in self.folder.iterdir():
            if _ENTRY.fullmatch(path.name) and path.name not in wanted:
                path.unlink()
        prune(self._clips, wanted.values())

    def _key(self, recording: Recording) -> str:
        """The folder is no part of it, so a card may be mounted elsewhere. The first and last bytes are,
        since two recorders on one schedule write files of the same name, size and time."""
        path = Path(recording.path)
        status = path.stat()
        if path.is_fifo() or path.is_char_device():
            raise EarmarkError(f"{recording.name}: a survey reads files, not streams")
        digest = hashlib.sha256(
            ascii((self._options, path.name, status.st_size, status.st_mtime_ns)).encode()
        )
        with path.open("rb") as file:
            digest.update(file.read(_SAMPLED_BYTES))
            file.seek(-min(_SAMPLED_BYTES, status.st_size), os.SEEK_END)
            digest.update(file.read(_SAMPLED_BYTES))
        return digest.hexdigest()[:32]

    @cached_property
    def _options(self) -> str:
        search, weights = self._search, self._search.spec.weights
        options = (FORMAT_VERSION, version("earmark"), search.excerpt, search.threshold, search.spec.settings)
        digest = hashlib.sha256(ascii((*options, weights.model, weights.threshold)).encode())
        for name in sorted(weights.arrays):
            digest.update(weights.arrays[name].tobytes())
        # A user's model may change.
        if source := getattr(inspect.getmodule(search.spec.code), "__file__", None):
            digest.update(Path(source).read_bytes())
        return digest.hexdigest()


def _unnamed(message: str, recording: Recording) -> str:
    return message.removeprefix(f"{recording.name}: ").removeprefix(f"{recording.path}: ")
