"""A user's label file, read by the first format that knows it."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from earmark.audio.band import Band
from earmark.errors import EarmarkError
from earmark.labels.formats import FORMATS
from earmark.labels.label_file import LabelFile


def read_label_file(
    path: Path, tiers: Sequence[str] = (), known: Mapping[str, Path] | None = None, band: Band | None = None
) -> pd.DataFrame:
    """Return `start_s`, `end_s` and, if it names them, `file`. The index says where each label stands.

    A row with a file and NaN times names a recording that may have no labels. `known` are the recordings.
    Marks outside `band`, or without one outside human hearing, are left out.
    """
    formats = sorted(FORMATS.values(), key=lambda each: each.order)
    file = LabelFile(path, tiers, known or {}, [each.no_event for each in formats], band)
    labels = next(table for each in formats if (table := each.read(file)) is not None)
    backwards = labels["end_s"] < labels["start_s"]
    if backwards.any():
        raise EarmarkError(f"{path}, {backwards.idxmax()}: this label ends before it starts")
    early = file.left_out((labels["start_s"] < 0) & (labels["end_s"] <= 0), "before the recording starts")
    labels["start_s"] = labels["start_s"].clip(lower=0).mask(early)
    labels["end_s"] = labels["end_s"].mask(labels["start_s"].isna())
    named = labels["file"] != "" if "file" in labels else False
    # Raven lists a selection once for each view.
    return labels[labels["start_s"].notna() | named].drop_duplicates()


def checked_labels(table: pd.DataFrame) -> pd.DataFrame:
    """A table that was made in Python, with its times, `file` and `kept` as `read_label_file` gives them."""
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
