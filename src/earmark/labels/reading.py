"""A user's label file, read by the first format that knows it."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PureWindowsPath

import pandas as pd

from earmark._support.tables import header_key
from earmark._support.tables.cells import MISSING
from earmark.audio.decode import AudioReader
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.labels.columns import file_column, read_columns, spans
from earmark.labels.formats import FORMATS
from earmark.labels.namesakes import folded


@dataclass
class LabelFile:
    """A file to be read, with what the readers of several formats need."""

    path: Path
    tiers: Sequence[str] = ()  # of a TextGrid
    # Known recordings by their `folded` names, with and without endings. They reveal a column of files.
    recordings: Mapping[str, Path] = field(default_factory=dict)

    def read(self) -> pd.DataFrame:
        """Return `start_s`, `end_s` and, if it names them, `file`. The index says where each label stands.

        A row with a file and NaN times names a recording that may have no labels.
        """
        readings = (each.read(self) for each in sorted(FORMATS.values(), key=lambda each: each.order))
        labels = next(each for each in readings if each is not None)
        backwards = labels["end_s"] < labels["start_s"]
        if backwards.any():
            raise EarmarkError(f"{self.path}, {backwards.idxmax()}: this label ends before it starts")
        early = self.left_out((labels["start_s"] < 0) & (labels["end_s"] <= 0), "before the recording starts")
        labels["start_s"] = labels["start_s"].clip(lower=0).mask(early)
        labels["end_s"] = labels["end_s"].mask(labels["start_s"].isna())
        named = labels["file"] != "" if "file" in labels else False
        # Raven lists a selection once for each view.
        return labels[labels["start_s"].notna() | named].drop_duplicates()

    @cached_property
    def table(self) -> pd.DataFrame | None:
        """Its cells as `read_columns` gives them, or None if it has no header."""
        return read_columns(self.path)

    def column(self, *names: str) -> pd.Series | None:
        """The first of these columns that the table has."""
        if self.table is None:
            return None
        own = {header_key(name): name for name in self.table}
        return next((self.table[own[key]] for key in map(header_key, names) if key in own), None)

    def labels(self, table: pd.DataFrame) -> pd.DataFrame:
        """The times and files in the rows of `table`."""
        files = table["file"] if "file" in table else file_column(self.path, table, self.is_recording)
        table = table.drop(columns=[] if files is None else [files.name])
        no_event = pd.Series(False, table.index)
        for each in FORMATS.values():
            no_event |= each.no_event(self)
        labels, unknown = spans(self.path, table[~no_event], has_files=files is not None)
        self.left_out(unknown, "whose start is not known")
        labels = labels.reindex(table.index)
        return (
            labels if files is None else labels.assign(file=files.mask(files.str.lower().isin(MISSING), ""))
        )

    def is_recording(self, name: str) -> bool:
        return PureWindowsPath(folded(name)).name in self.recordings

    def duration_of(self, name: str) -> float | None:
        """The length of a recording that the file names, if it can be found."""
        base = PureWindowsPath(name).name
        for path in (self.path.parent / name, self.recordings.get(folded(base)), self.path.parent / base):
            if path and path.is_file():
                with AudioReader(path) as audio:
                    return audio.duration_s
        return None

    def left_out(self, rows: pd.Series, why: str) -> pd.Series:
        """Warn that the `rows` which are true are left out, and return them."""
        if rows.any():
            self.note(f"{rows.idxmax()}: left out {rows.sum()} label(s) {why}")
        return rows

    def note(self, message: str) -> None:
        warnings.warn(f"{self.path}, {message}", EarmarkWarning, 2)


def checked_labels(table: pd.DataFrame) -> pd.DataFrame:
    """A table that was made in Python, with its times, `file` and `kept` as `LabelFile.read` gives them."""
    if not isinstance(table, pd.DataFrame) or not {"start_s", "end_s"} <= set(table):
        raise EarmarkError("expected a table with the columns start_s and end_s, as earmark.events gives")
    table = table.set_axis([f"row {at}" for at in range(len(table))])
    start, end = (pd.to_numeric(table[name], errors="coerce").astype(float) for name in ("start_s", "end_s"))
    if (faulty := ~(start.between(0, end) & (end < math.inf))).any():
        raise EarmarkError(
            f"{faulty.idxmax()} needs a start of 0 s or more, and an end that is not before it"
        )
    if "file" in table:
        table["file"] = table["file"].astype(object).fillna("").map(str)
    if "kept" in table and table["kept"].dtype != bool:
        raise EarmarkError("the column kept must hold True or False")
    return table.assign(start_s=start, end_s=end)
