"""What a survey has found in each sound, kept so that a rerun analyses only what is new."""

import hashlib
import json
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from earmark._support.files import staged
from earmark.audio.clock import start_time, time_text
from earmark.audio.decode import Report
from earmark.audio.identity import sound_id
from earmark.audio.recordings import Recording
from earmark.errors import DamageWarning, EarmarkError, EarmarkWarning
from earmark.review.recognition import file_check, former_id
from earmark.survey.columns import Columns
from earmark.survey.inventory import Search
from earmark.survey.method import descriptor_name, method_digest
from earmark.survey.rereader import Rereader

FORMAT_VERSION = 2


class Listing(NamedTuple):
    """Where and when a sound was recorded. One sound may have several."""

    file: str  # its path as it was given
    path: str  # absolute
    stem: str  # begins the names of the WAV files that are cut from it
    site: str
    start: str  # the wall-clock time in ISO 8601, or ""
    sound_id: str
    former_id: str
    check: str  # its `file_check`
    key: str  # names its file in the store

    @property
    def began(self) -> datetime | None:
        return datetime.fromisoformat(self.start) if self.start else None

    def is_at_hand(self) -> bool:
        """Whether its path still holds this sound, and not nothing or another card's."""
        try:
            return file_check(self.path) == self.check and sound_id(self.path) == self.sound_id
        except OSError:
            return False


class Entry(NamedTuple):
    """What is known of one recording."""

    listing: Listing
    duration_s: float
    is_silent: bool  # every sample is 0
    events: Columns
    method: str  # a digest of all that decided them
    descriptor: str  # whose it is: "" for Earmark's own
    # Whether each warning told of damage, and its text without the file's name.
    remarks: list[tuple[bool, str]]
    is_new: bool = False  # analysed in this run

    @property
    def pack(self) -> str:
        """What begins the names of its clips."""
        return hashlib.sha256(f"{self.listing.key} {self.method}".encode()).hexdigest()[:16]

    def warnings(self) -> list[EarmarkWarning]:
        kinds = (EarmarkWarning, DamageWarning)
        return [kinds[damage](f"{self.listing.file}: {text}") for damage, text in self.remarks]


class SurveyStore:
    """One file a sound, named by its identity. Each is written whole or not at all, by any process.

    A file stays when its recording is absent from a run, and is replaced when that is given again and the
    method has changed. One more file lists the recordings of all runs.
    """

    def __init__(self, folder: Path, search: Search) -> None:
        self.folder, self.sounds, self._list = folder, folder / "sounds", folder / "recordings.json"
        self._search, self.method = search, method_digest(search)
        self._descriptor = descriptor_name(search)

    def open(self) -> None:
        """Make the store, or check that this release can use it."""
        path, found = self.folder / "format.json", 0
        if path.exists():
            try:
                found = int(json.loads(path.read_bytes())["format_version"])
            except (ValueError, KeyError, TypeError):
                raise EarmarkError(f"{path}: damaged, or not a survey's; give another folder") from None
        if found > FORMAT_VERSION:
            raise EarmarkError(f"{path}: a newer Earmark made this survey; upgrade, or give another folder")
        if found < FORMAT_VERSION:
            with staged(path) as scratch:
                scratch.write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")

    def listings(self) -> list[Listing]:
        """Return the recordings of earlier runs."""
        try:
            return [Listing(**each) for each in json.loads(self._list.read_bytes())]
        except FileNotFoundError:
            return []
        except (ValueError, TypeError):
            raise EarmarkError(f"{self._list}: damaged; delete it, and survey each card again") from None

    def save_listings(self, listings: Iterable[Listing]) -> None:
        with staged(self._list) as scratch:
            scratch.write_text(json.dumps([each._asdict() for each in listings]))

    def earlier(self, listing: Listing) -> Entry | None:
        """Return what was found in a recording by whatever method, unless its file is lost or damaged."""
        stored = self._load(listing.key)
        return _entry(listing, *stored) if stored else None

    def known(self, recording: Recording) -> Entry | None:
        """Return a recording's entry if it needs no analysis."""
        with suppress(OSError, EarmarkError):
            if stored := self._current(identity := _identity(recording)):
                return self._listed(recording, identity, *stored)
        return None

    def entry(self, recording: Recording, report: Report) -> Entry:
        """Return what is known of a recording, having found its events if need be. It has no site yet."""
        # Taken first, so that a file which grows meanwhile counts as another the next time.
        if stored := self._current(identity := _identity(recording)):
            return self._listed(recording, identity, *stored)
        with _remarks(recording) as remarks:
            events = self._search(rereader := Rereader(recording, report))
        facts = {
            "duration_s": rereader.duration_s,
            "is_silent": rereader.is_silent,
            "method": self.method,
            "descriptor": self._descriptor,
            "remarks": remarks,
            "former_ids": {Path(recording.path).name: former_id(recording.path, rereader.blocks)},
        }
        self.save(identity, facts, events)
        return self._listed(recording, identity, facts, events)._replace(is_new=True)

    def _listed(self, recording: Recording, identity: str, facts: dict[str, Any], events: Columns) -> Entry:
        path, former_ids = Path(recording.path), facts["former_ids"]
        if path.name not in former_ids:
            former_ids[path.name] = former_id(path)
            self.save(identity, facts, events)
        # The clock is no part of the sound: it may come from the name.
        with _remarks(recording) as remarks:
            start = time_text(start_time(recording.path))
        listing = Listing(
            file=recording.name,
            path=os.path.abspath(path),  # noqa: PTH100 (links keep their own names)
            stem=recording.stem,
            site="",
            start=start,
            sound_id=identity,
            former_id=former_ids[path.name],
            check=file_check(path),
            key=identity,
        )
        return _entry(listing, facts | {"remarks": [*facts["remarks"], *remarks]}, events)

    def save(self, key: str, facts: dict[str, Any], events: Columns) -> None:
        fields = [(name, column.dtype, column.shape[1:]) for name, column in events.items()]
        table = np.empty(len(events["start_s"]), fields)
        for name, column in events.items():
            table[name] = column
        with staged(self.sounds / f"{key}.npz") as scratch:
            np.savez(scratch, facts=json.dumps(facts), events=table)

    def _load(self, key: str) -> tuple[dict[str, Any], Columns] | None:
        return load(self.sounds / f"{key}.npz")

    def _current(self, key: str) -> tuple[dict[str, Any], Columns] | None:
        stored = self._load(key)
        return stored if stored and stored[0]["method"] == self.method else None


def load(path: Path) -> tuple[dict[str, Any], Columns] | None:
    """Return the facts and the events in one of a store's files, or None if it is missing or damaged."""
    try:
        with path.open("rb") as file, np.load(file) as stored:
            facts, table = json.loads(stored["facts"].item()), stored["events"]
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return None
    return facts, {name: table[name] for name in table.dtype.names}


def _entry(listing: Listing, facts: dict[str, Any], events: Columns) -> Entry:
    return Entry(listing, events=events, **{name: facts[name] for name in Entry._fields if name in facts})


def _identity(recording: Recording) -> str:
    if (path := Path(recording.path)).is_fifo() or path.is_char_device():
        raise EarmarkError(f"{recording.name}: a survey reads files, not streams")
    return sound_id(recording.path)


@contextmanager
def _remarks(recording: Recording) -> Iterator[list[tuple[bool, str]]]:
    """Yield a list that will hold the block's warnings, as `Entry.remarks`."""
    remarks: list[tuple[bool, str]] = []
    with warnings.catch_warnings(record=True, action="always", category=EarmarkWarning) as caught:
        yield remarks
    for each in caught:
        if issubclass(each.category, EarmarkWarning):
            text = str(each.message)
            for name in (recording.name, Path(recording.path)):
                text = text.removeprefix(f"{name}: ")
            remarks.append((issubclass(each.category, DamageWarning), text))
    remarks[:] = sorted(set(remarks))
