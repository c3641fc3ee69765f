"""DCASE's few-shot tables, which say of each stretch whether it holds a call: POS, NEG or UNK."""

from __future__ import annotations

from typing import TYPE_CHECKING

from earmark.labels.formats._format import Format

if TYPE_CHECKING:
    import pandas as pd

    from earmark.labels.label_file import LabelFile


def no_event(file: LabelFile) -> pd.Series | bool:
    from earmark.labels.columns import filled

    table = file.table
    if table is None:
        return False
    names = [name for name in table if (used := {*filled(table[name])}) and used <= {"POS", "NEG", "UNK"}]
    return bool(names) and file.left_out(~(table[names] == "POS").any(axis=1), "not marked POS")


FORMAT = Format("DCASE", no_event=no_event)
