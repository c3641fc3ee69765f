"""A folder of recorded sounds, listed in its manifest.csv."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import soxr

from earmark._support.resources import PACKAGE
from earmark._support.tables import header_key, read_table, read_text
from earmark._support.tables.cells import parse_numbers
from earmark.audio.decode import read_audio
from earmark.errors import EarmarkError, naming

SHIPPED_BANK = PACKAGE / "study" / "experiments" / "sounds"
PITCH = "midi_or_f0_hz"
LOWEST_PITCH = 20  # below a piano's lowest MIDI note, and in Hz the limit of hearing


class BankSound(NamedTuple):
    name: str
    samples: np.ndarray  # mono float32
    pitch: float  # the MIDI note of an instrument, otherwise Hz; NaN for ambience


class Bank:
    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder or SHIPPED_BANK)
        self._source = self.folder / "manifest.csv"
        self.manifest = _read_manifest(self._source)

    def recordings(self, group: str, timbre: str, rate: int) -> list[BankSound]:
        """Return one instrument's, bird's or talker's sounds at `rate`, in the manifest's order."""
        same = self.manifest[["source_group", "timbre"]].map(header_key) == [
            header_key(group),
            header_key(timbre),
        ]
        rows = self.manifest[same.all(axis=1)]
        if rows.empty:
            raise EarmarkError(f"{self.folder}: the bank has no {timbre!r} in source_group {group!r}")
        recordings = []
        for place, file, pitch in rows[["file", PITCH]].itertuples():
            with naming(f"{self._source}, {place}"):
                samples, own_rate = read_audio(self.folder / file)
            recordings.append(BankSound(file, soxr.resample(samples.mean(axis=1), own_rate, rate), pitch))
        return recordings

    def credits(self) -> str:
        """Return the bank's own statement of authors and licences, if it has one."""
        return "".join(map(read_text, self.folder.glob("LICENCES.md")))


def _read_manifest(path: Path) -> pd.DataFrame:
    """Every row is checked, since one that no experiment asks for would otherwise vanish unseen."""
    names = ["file", "source_group", "timbre"]
    table = read_table(path, [*names, PITCH], others=True)
    for name in names:
        if (empty := table[name] == "").any():
            raise EarmarkError(f"{path}, {empty.idxmax()}: this sound has no {name}")
    table["file"] = table["file"].str.replace("\\", "/")
    table["source_group"] = table["source_group"].map(header_key)
    table["timbre"] = table["timbre"].groupby(table["timbre"].map(header_key)).transform("first")
    table[PITCH] = parse_numbers(table[PITCH], path)
    pitched = table[PITCH].notna().groupby(table["source_group"]).transform("any")
    if (faulty := pitched & ~(table[PITCH] >= LOWEST_PITCH) & (table["source_group"] != "ambience")).any():
        raise EarmarkError(f"{path}, {faulty.idxmax()}: this sound needs a {PITCH} of {LOWEST_PITCH} or more")
    return table
