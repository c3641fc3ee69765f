"""Raven's selection tables. Their times run on through all the files of a sequence."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from earmark._support.tables import csv_lines
from earmark.labels.formats._format import Format, Writer, rounded

if TYPE_CHECKING:
    import pandas as pd

    from earmark.events.event_list import EventList
    from earmark.labels.label_file import LabelFile

_HEADER = ["Selection", "View", "Channel", "Begin Time (s)", "End Time (s)"]
_HEADER += ["Low Freq (Hz)", "High Freq (Hz)", "Begin Path", "File Offset (s)", "Score", "Annotation"]
_ROUNDING_S = 0.001  # Raven writes offsets to four decimals
_WHOLE_BAND_HZ = 20_000  # for an event without a band, since a selection needs one


def write(recordings: Sequence[EventList]) -> str:
    """`Begin Path` and `File Offset (s)` let Raven open the sounds from the table alone."""
    rows: list[Sequence[object]] = [_HEADER]
    origin_s = 0.0
    for found in recordings:
        path = "" if found.file in ("", "stdin") else os.path.abspath(found.file)  # noqa: PTH100 (links keep their names)
        for start, end, _, score, low, high, feature in map(rounded, found.events):
            times = round(origin_s + start, 6), round(origin_s + end, 6)
            band = float(low or 0), float(_WHOLE_BAND_HZ if high is None else high)
            rows.append((len(rows), "Spectrogram 1", 1, *times, *band, path, start, score, feature))
        origin_s += found.duration_s
    return csv_lines(rows, separator="\t")


def read(file: LabelFile) -> pd.DataFrame | None:
    """Each selection on the clock of its own file. One that runs into the next file becomes two."""
    import pandas as pd

    from earmark._support.tables.cells import parse_seconds

    offsets = file.column("File Offset (s)")
    if file.table is None or offsets is None:
        return None
    labels = file.labels(file.table)
    # The starts settle a doubtful decimal mark among the offsets.
    offsets = parse_seconds(pd.concat([file.table.filter(["start_s"]), offsets], axis=1), file.path).iloc[
        :, -1
    ]
    labels["origin_s"] = labels["start_s"] - offsets
    if "file" in labels:
        labels = _split(file, labels)
    origins = labels.pop("origin_s").fillna(0)
    return labels.assign(**{name: (labels[name] - origins).round(9) for name in ("start_s", "end_s")})


def _split(file: LabelFile, labels: pd.DataFrame) -> pd.DataFrame:
    """Cut the selections where another file begins. `origin_s` is when a row's file begins."""
    import pandas as pd

    files = (
        labels.dropna().groupby("file").agg({"origin_s": "first", "start_s": "max"}).sort_values("origin_s")
    )
    # In tables that were joined, the files do not follow one another.
    in_sequence = (files["start_s"] < files["origin_s"].shift(-1))[:-1].all()
    origins = files["origin_s"] if in_sequence else files["origin_s"][:0]
    last = file.column("End Path", "End File")
    last = labels["file"] if last is None else last.mask(last == "", labels["file"])
    next_s = labels["file"].map(origins.shift(-1)).astype(float)
    crossing = (labels["end_s"] > next_s + _ROUNDING_S) | (last.map(_name) != labels["file"].map(_name))
    crossing &= labels["origin_s"].notna()
    places, parts = [], []
    for place, start_s, end_s, name, origin_s in labels[crossing].itertuples():
        later = origins[origins.between(start_s, end_s - _ROUNDING_S, "neither")].to_dict()
        if _name(last[place]) not in map(_name, [name, *later]):
            before, before_s = [(name, origin_s), *later.items()][-1]
            length_s = file.duration_of(before)
            if length_s is None:
                file.note(f"{place}: left out the part in {last[place]}, since {before} is not at hand")
            else:
                later[str(PureWindowsPath(before).parent / last[place])] = before_s + length_s
        edges = [start_s, *later.values(), end_s]
        for at, (each, each_s) in enumerate({name: origin_s, **later}.items()):
            if at == 0 or edges[at] < edges[at + 1]:
                places.append(place)
                parts.append((edges[at], min(edges[at + 1], end_s), each, each_s))
    return pd.concat([labels[~crossing], pd.DataFrame(parts, places, labels.columns)]) if parts else labels


def _name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].casefold()


FORMAT = Format("Raven", Writer(write, ".selections.txt"), read)
