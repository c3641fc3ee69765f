"""Praat's TextGrid files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path
from typing import TYPE_CHECKING

from earmark._support.tables import read_text
from earmark.errors import EarmarkError
from earmark.labels.formats._format import (
    INSTANT_S,
    OWN_LAYOUT,
    Format,
    Writer,
    captions,
)

if TYPE_CHECKING:
    import pandas as pd

    from earmark.events.event_list import EventList
    from earmark.labels.label_file import LabelFile

# What Praat's silence detector and forced aligners call the stretches between sounds.
_SILENCE = {"", "silent", "silence", "sil", "<sil>", "<eps>", "<p:>"}
Interval = tuple[float, float, str]
_SPEECH_TIER = re.compile(r"word|phon|\b(ort|kan|mau)\b", re.IGNORECASE)
_SPECIES_TIER = re.compile(r"spec|tax|\bspp?\b|bird|bat|animal", re.IGNORECASE)
# Praat reads only the texts, flags and numbers. The rest of its long form is comment.
_VALUE = re.compile(r'![^\n]*|("(?:[^"]|"")*"|<\w+>|(?<![^\s=])-?[\d.]+(?:[eE][-+]?\d+)?(?!\S))')


def write(recordings: Sequence[EventList]) -> str:
    """One interval tier, and further ones only for events that overlap."""
    [found] = recordings
    tiers: list[list[Interval]] = [[]]
    for event, text in sorted(zip(found.events, captions(found), strict=True)):
        start, end = round(event.start_s, 6), round(event.end_s, 6)
        free = next((tier for tier in tiers if not tier or tier[-1][1] <= start), None)
        if free is None:
            tiers.append(free := [])
        free.append((start, end if end > start else round(start + INSTANT_S, 6), text))
    end_s = max([round(found.duration_s, 6) or INSTANT_S, *(tier[-1][1] for tier in tiers if tier)])
    lines = ['File type = "ooTextFile"\nObject class = "TextGrid"\n']
    lines.append(f"xmin = 0\nxmax = {end_s:.6f}\ntiers? <exists>\nsize = {len(tiers)}\nitem []:")
    for number, tier in enumerate(tiers, 1):
        lines += _tier_lines(number, tier, end_s)
    return "\n".join(lines) + "\n"


def _tier_lines(number: int, labels: list[Interval], end_s: float) -> Iterator[str]:
    """Praat wants a tier covered from end to end, so the gaps are blank intervals."""
    edges = [0.0, *(edge for label in labels for edge in label[:2]), end_s]
    texts = [text for label in labels for text in ("", label[2].replace('"', '""'))] + [""]
    intervals = [each for each in zip(edges, edges[1:], texts, strict=False) if each[1] > each[0]]
    name = "salience" if number == 1 else f"salience{number}"
    yield f'    item [{number}]:\n        class = "IntervalTier"\n        name = "{name}"'
    yield f"        xmin = 0\n        xmax = {end_s:.6f}\n        intervals: size = {len(intervals)}"
    for at, (start, end, text) in enumerate(intervals, 1):
        yield f"        intervals [{at}]:\n            xmin = {start:.6f}"
        yield f'            xmax = {end:.6f}\n            text = "{text}"'


def read(file: LabelFile) -> pd.DataFrame | None:
    """The points and the named intervals of the chosen tiers, or else of all."""
    import pandas as pd

    if not _is_textgrid(file.path):
        return None
    found = _tiers(file)
    names = ", ".join(name for name, _ in found)
    wanted = {name.casefold() for name in file.tiers}
    if wanted - {name.casefold() for name, _ in found}:
        raise EarmarkError(f"{file.path}: its tiers are {names}, not {', '.join(file.tiers)}")
    used = [
        (name, table) for name, table in found if len(table) and (not wanted or name.casefold() in wanted)
    ]
    if len(used) > 1 and not wanted:
        for (inner, parts), (outer, wholes) in permutations(used, 2):
            if _subdivides(parts, wholes):
                raise EarmarkError(
                    f"{file.path}: the labels of tier {inner!r} lie within those of {outer!r}; "
                    f"choose with `tiers=` among {names}"
                )
        file.note(f"tiers {', '.join(name for name, _ in used)}: took the labels of all; `tiers=` chooses")
    return pd.concat([table for _, table in used] or [_spans({})])


def _is_textgrid(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(200).replace(b"\0", b"")  # so that UTF-16 matches too
    if start.startswith(b"ooBinaryFile") or b"chronological TextGrid" in start:
        raise EarmarkError(f'{path}: save this TextGrid with Praat\'s "Save as text file"')
    return b'"ooTextFile' in start


def _silence(tier: str, texts: set[str]) -> set[str]:
    """To a forced aligner, which leaves no interval blank, sp is a short pause. Elsewhere it is a species."""
    aligned = _SPEECH_TIER.search(tier) or not ("" in texts or _SPECIES_TIER.search(tier))
    return _SILENCE | {"sp"} if aligned else _SILENCE


def _spans(rows: dict[str, tuple[float, float]]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(list(rows.values()), list(rows), ["start_s", "end_s"], float)


def _tiers(file: LabelFile) -> list[tuple[str, pd.DataFrame]]:
    from praatio.utilities.textgrid_io import parseTextgridStr

    # praatio is given the short form, since in the long one it drops minus signs and fails on 1e-05.
    values = [value for value in _VALUE.findall(read_text(file.path)) if value][2:]
    found = []
    try:
        tiers = parseTextgridStr("\n".join(["ooTextFile short", "TextGrid", "", *values, ""]), True)["tiers"]
        at = 4
        for tier in tiers:
            points = tier["class"] == "TextTier"
            # It stops without a word where a file is cut off, so the stated counts are checked.
            if (int(values[3]), int(values[at + 4])) != (len(tiers), len(tier["entries"])):
                raise ValueError
            at += 5 + len(tier["entries"]) * (2 if points else 3)
            silence = _silence(tier["name"], {label.casefold() for *_, label in tier["entries"]})
            rows = {
                f"tier {tier['name']!r}, {'point' if points else 'interval'} {number}": (
                    float(times[0]),
                    float(times[-1]),
                )
                for number, (*times, label) in enumerate(tier["entries"], 1)
                if points or label.casefold() not in silence
            }
            found.append((tier["name"], _spans(rows)))
    except (ValueError, IndexError):
        raise EarmarkError(
            f"{file.path}: not a whole TextGrid with at least one tier; save it again in Praat"
        ) from None
    return found


def _subdivides(parts: pd.DataFrame, wholes: pd.DataFrame) -> bool:
    """Whether one tier marks the same sounds as another in more detail, as phones do words."""
    import numpy as np

    inner, outer = parts.to_numpy(), wholes.sort_values("start_s").to_numpy()
    around = outer[np.maximum(np.searchsorted(outer[:, 0], inner[:, 0], "right") - 1, 0)]
    return bool(
        (around[:, 0] <= inner[:, 0]).all()
        and (inner[:, 1] <= around[:, 1]).all()
        and (inner != around).any()
    )


FORMAT = Format("Praat", Writer(write, ".TextGrid"), read, OWN_LAYOUT)
