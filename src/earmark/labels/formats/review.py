"""The marks that the review page saves. They give a column `kept`, which is false for a rejected event."""

from __future__ import annotations

from typing import TYPE_CHECKING

from earmark.errors import EarmarkError
from earmark.labels.formats._format import Format

if TYPE_CHECKING:
    import pandas as pd

    from earmark.labels.label_file import LabelFile

HEARING_HZ = (30, 20_000)


def read(file: LabelFile) -> pd.DataFrame | None:
    from earmark.labels.marks import KEPT, KEY, holds_marks, read_marks, standing_marks

    if file.table is None or not holds_marks(file.table):
        return None
    marks = standing_marks(read_marks(file.path))
    low_hz, high_hz = (file.band.low_hz, file.band.high_hz) if file.band else HEARING_HZ
    unheard = (marks["low_hz"] > high_hz) | (marks["high_hz"] < low_hz)
    heard = f"{low_hz:g} to {high_hz:g} Hz" + ("" if file.band else ", which is audible; `band=` sets others")
    if file.left_out(unheard, f"outside {heard}").all():
        raise EarmarkError(f"{file.path}: none of these marks keeps or rejects an event within {heard}")
    columns = [*KEY, "sound_id"] if marks["sound_id"].ne("").any() else KEY
    return marks[columns].assign(kept=marks["verdict"] == KEPT)[~unheard]


FORMAT = Format("the review page's marks", read=read)
