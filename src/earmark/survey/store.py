"""What a survey has found in each sound, kept so that a rerun analyses only what is new."""

import hashlib
import json
import secrets
import warnings
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from earmark._support.files import staged
from earmark._support.sources import content, imported
from earmark.audio.clock import start_time
from earmark.audio.decode import Report
from earmark.audio.identity import sound_id
from earmark.audio.recordings import Recording
from earmark.errors import DamageWarning, EarmarkError, EarmarkWarning
from earmark.registry import file_of
from earmark.review.clips import cut_clips, former_id, has_clips
from earmark.survey.columns import Columns
from earmark.survey.inventory import Search
from earmark.survey.replay import Replay

FORMAT_VERSION = 2


class Entry(NamedTuple):
    """What is known of one recording."""

    sound_id: str
    former_id: str
    start: datetime | None
    duration_s: float
    is_silent: bool  # every sample is 0
    events: Columns
    pack: str  # begins the names of its clips' files
    # Whether each warning told of damage, and its text without the file's name.
    remarks: list[tuple[bool, str]]
    is_new: bool  # analysed in this run

    def warnings(self, recording: Recording) -> list[EarmarkWarning]:
        kinds = (EarmarkWarning, DamageWarning)
        return [kinds[damage](f"{recording.name}: {text}") for damage, text in self.remarks]


class SurveyStore:
    """One file a sound, named by its identity. Each is written whole or not at all, by any process.

    A file stays when its recording is absent from a run, and is replaced when the method has changed.
    """

    def __init__(self, folder: Path, clips: Path, search: Search) -> None:
        self.folder, self.sounds, self.clips = folder, folder / "sounds", clips
        self._search, self._method = search, _method(search)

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
        if found < FORMAT_VERSION:  # version 1 holds only what older code found, beside the new files
            with staged(path) as scratch:
                scratch.write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")

    def has(self, recording: Recording) -> bool:
        """Whether a recording needs no analysis."""
        try:
            return self._load(_identity(recording)) is not None
        except (OSError, EarmarkError):
            return False

    def entry(self, recording: Recording, report: Report) -> Entry:
        """Return what is known of a recording, having found its events and cut their clips if need be."""
        # Taken first, so that a file which grows meanwhile counts as another the next time.
        identity, name = _identity(recording), Path(recording.path).name
        pack = hashlib.sha256(f"{identity} {self._method}".encode()).hexdigest()[:16]
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", EarmarkWarning)
            stored = self._load(identity)
            if stored:
                (facts, events), decoded = stored, None
            else:
                replay = Replay(recording, report)
                events, decoded = self._search(replay), replay.decoded
                facts = {"duration_s": replay.duration_s, "is_silent": replay.is_silent, "former_ids": {}}
            if not has_clips(self.clips, pack, len(events["start_s"])):
                plain = pd.DataFrame({key: column for key, column in events.items() if column.ndim == 1})
                cut_clips(recording.path, plain, self.clips, pack, decoded)
            facts.setdefault("remarks", _remarks(caught, recording))
            if name not in facts["former_ids"]:
                facts["former_ids"][name] = former_id(recording.path)
                self._save(identity, facts | {"method": self._method}, events)
            # The clock is no part of the sound: it may come from the name.
            caught.clear()
            start = start_time(recording.path)
        return Entry(
            sound_id=identity,
            former_id=facts["former_ids"][name],
            start=start,
            duration_s=facts["duration_s"],
            is_silent=facts["is_silent"],
            events=events,
            pack=pack,
            remarks=[*facts["remarks"], *_remarks(caught, recording)],
            is_new=not stored,
        )

    def _load(self, identity: str) -> tuple[dict[str, Any], Columns] | None:
        try:
            with (self.sounds / f"{identity}.npz").open("rb") as file, np.load(file) as stored:
                facts, table = json.loads(stored["facts"].item()), stored["events"]
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return None
        if facts["method"] != self._method:
            return None
        return facts, {name: table[name] for name in table.dtype.names}

    def _save(self, identity: str, facts: dict[str, Any], events: Columns) -> None:
        fields = [(name, column.dtype, column.shape[1:]) for name, column in events.items()]
        table = np.empty(len(events["start_s"]), fields)
        for name, column in events.items():
            table[name] = column
        with staged(self.sounds / f"{identity}.npz") as scratch:
            np.savez(scratch, facts=json.dumps(facts), events=table)


def _identity(recording: Recording) -> str:
    if (path := Path(recording.path)).is_fifo() or path.is_char_device():
        raise EarmarkError(f"{recording.name}: a survey reads files, not streams")
    return sound_id(recording.path)


def _method(search: Search) -> str:
    """A digest of the options, the weights, and all the code behind a stored file."""
    spec, weights = search.spec, search.spec.weights
    embedding = search.embedding
    sources = [each.source for each in (spec, embedding) if each]
    if not all(
        isinstance(source, str) for source in sources
    ):  # a live function may depend on anything in its program
        return secrets.token_hex()
    code = content(*sorted(imported(Path(__file__), *(file_of(str(source)) for source in sources))))
    names = [str(source).rpartition(":")[2] for source in sources]
    model = names, spec.settings, embedding and embedding.settings, weights.model, weights.threshold
    digest = hashlib.sha256(
        ascii((version("earmark"), code, search.excerpt, search.threshold, model)).encode()
    )
    for name in sorted(weights.arrays):
        digest.update(weights.arrays[name].tobytes())
    return digest.hexdigest()


def _remarks(caught: list[warnings.WarningMessage], recording: Recording) -> list[tuple[bool, str]]:
    remarks = set()
    for each in caught:
        if issubclass(each.category, EarmarkWarning):
            text = str(each.message)
            for name in (recording.name, Path(recording.path)):
                text = text.removeprefix(f"{name}: ")
            remarks.add((issubclass(each.category, DamageWarning), text))
    return sorted(remarks)
