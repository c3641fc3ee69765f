"""A user's label file, as the reader of a format sees it."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd

from earmark._support.tables import header_key
from earmark._support.tables.cells import MISSING
from earmark.audio.band import Band
from earmark.audio.decode import AudioReader
from earmark.errors import EarmarkWarning
from earmark.labels.columns import file_column, read_columns, spans
from earmark.labels.namesakes import folded


@dataclass
class LabelFile:
    """A file to be read, with what the readers of several formats need."""

    path: Path
    tiers: Sequence[str] = ()  # of a TextGrid
    # Known recordings by their `folded` names, with and without endings. They reveal a column of files.
    recordings: Mapping[str, Path] = field(default_factory=dict)
    no_event: Sequence[Callable[["LabelFile"], Any]] = ()  # that of each `Format`
    band: Band | None = None  # that the model is to hear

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
        files = table["file"] if "file" in table else file_column(self.path, table, self.recordings)
        table = table.drop(columns=[] if files is None else [files.name])
        no_event = pd.Series(False, table.index)
        for rows_of in self.no_event:
            no_event |= rows_of(self)
        labels, unknown = spans(self.path, table[~no_event], has_files=files is not None)
        self.left_out(unknown, "whose start is not known")
        labels = labels.reindex(table.index)
        return (
            labels if files is None else labels.assign(file=files.mask(files.str.lower().isin(MISSING), ""))
        )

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
