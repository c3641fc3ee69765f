"""Labels from Praat's TextGrid files."""

import re
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd

from earmark.errors import EarmarkError, Say

# What Praat's silence detector and forced aligners call the stretches between sounds.
_SILENCE = {"", "silent", "silence", "sil", "sp", "<sil>", "<eps>", "<p:>"}
# Praat reads only the texts, flags and numbers. The rest of its long form is comment.
_VALUE = re.compile(r'![^\n]*|("(?:[^"]|"")*"|<\w+>|(?<![^\s=])-?[\d.]+(?:[eE][-+]?\d+)?(?!\S))')


def is_textgrid(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(200).replace(b"\0", b"")  # so that UTF-16 matches too
    if start.startswith(b"ooBinaryFile") or b"chronological TextGrid" in start:
        raise EarmarkError(f'{path}: save this TextGrid with Praat\'s "Save as text file"')
    return b'"ooTextFile' in start


def read_textgrid(path: Path, text: str, tiers: Sequence[str], say: Say) -> pd.DataFrame:
    """Return `start_s` and `end_s` of the points and the named intervals in `tiers`, or else in all."""
    found = _tiers(path, text)
    names = [name for name, _ in found]
    wanted = {name.casefold() for name in tiers}
    if wanted - {name.casefold() for name in names}:
        raise EarmarkError(f"{path}: its tiers are {', '.join(names)}, not {', '.join(tiers)}")
    used = [(name, table) for name, table in found if len(table) and (not tiers or name.casefold() in wanted)]
    if len(used) > 1 and not tiers:
        for (inner, parts), (outer, wholes) in permutations(used, 2):
            if _subdivides(parts, wholes):
                raise EarmarkError(
                    f"{path}: the labels of tier {inner!r} lie within those of {outer!r}; "
                    f"choose with --tier among {', '.join(names)}"
                )
        say(f"{path}: took the labels of tiers {', '.join(name for name, _ in used)}; --tier chooses")
    return pd.concat([table for _, table in used] or [_spans({})])


def _spans(rows: dict[str, tuple[float, float]]) -> pd.DataFrame:
    return pd.DataFrame(list(rows.values()), list(rows), ["start_s", "end_s"], float)


def _tiers(path: Path, text: str) -> list[tuple[str, pd.DataFrame]]:
    from praatio.utilities.textgrid_io import parseTextgridStr

    # praatio is given the short form, since in the long one it drops minus signs and fails on 1e-05.
    values = [value for value in _VALUE.findall(text) if value][2:]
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
            rows = {
                f"tier {tier['name']!r}, {'point' if points else 'interval'} {number}": (
                    float(times[0]),
                    float(times[-1]),
                )
                for number, (*times, label) in enumerate(tier["entries"], 1)
                if points or label.casefold() not in _SILENCE
            }
            found.append((tier["name"], _spans(rows)))
    except (ValueError, IndexError):
        raise EarmarkError(
            f"{path}: not a whole TextGrid with at least one tier; save it again in Praat"
        ) from None
    return found


def _subdivides(parts: pd.DataFrame, wholes: pd.DataFrame) -> bool:
    """Whether one tier marks the same sounds as another in more detail, as phones do words."""
    inner, outer = parts.to_numpy(), wholes.sort_values("start_s").to_numpy()
    around = outer[np.maximum(np.searchsorted(outer[:, 0], inner[:, 0], "right") - 1, 0)]
    return bool(
        (around[:, 0] <= inner[:, 0]).all()
        and (inner[:, 1] <= around[:, 1]).all()
        and (inner != around).any()
    )
