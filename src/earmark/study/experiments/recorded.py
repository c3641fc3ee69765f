"""Trials whose table names their sounds as files. A user's stay where they are."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import soxr

from earmark._support.tables import write_csv
from earmark.audio.decode import read_audio
from earmark.errors import EarmarkError
from earmark.study.experiments.trial_table import FILES, read_trial_table
from earmark.study.results import read_result

MANIFEST = "files.json"
# How far each time may pass the end of its sound. An end may have been rounded.
_LATEST_S = {"offset_s": 0.05, "end_s": 0.05, "start_s": 0}


@dataclass(frozen=True)
class RecordedTrials:
    table: pd.DataFrame
    files: Mapping[str, Path | Callable[[], np.ndarray]]  # by name: a file, or what synthesises it
    rate: int  # the highest among the files; the others are resampled to it

    @classmethod
    def read(cls, name: str, path: Path) -> "RecordedTrials":
        """Read a user's table, and check its times against the sounds."""
        given = read_trial_table(path)
        sizes = [(len(samples), rate) for samples, rate in map(read_audio, given.files.values())]
        seconds = {file: length / rate for file, (length, rate) in zip(given.files, sizes, strict=True)}
        durations = given.rows.filter(FILES).map(seconds.__getitem__)
        for column, times in given.rows.filter(_LATEST_S).items():
            for where, time in times[times > durations.min(axis=1) + _LATEST_S[str(column)]].items():
                raise EarmarkError(
                    f"{path}, {where}: {column} is {time:g}, after the sound has ended; times are in seconds"
                )
        table = given.numbered(name)
        table.insert(4, "duration_s", durations.max(axis=1).to_numpy())
        if given.keyed and table["onset_s"].isna().all():  # the event may be anywhere
            table.loc[table["is_test"], "onset_s"] = 0.0
            table.loc[table["is_test"], "offset_s"] = table["duration_s"]
        return cls(table, given.files, max(rate for _, rate in sizes))

    def sound(self, trial: str, clip: int = 1) -> np.ndarray:
        """Return a clip's `(frames, channels)` float32 samples at `rate`."""
        file = self.files[self._names.at[trial, FILES[clip - 1]]]
        samples, rate = (file()[:, None], self.rate) if callable(file) else read_audio(file)
        return samples if rate == self.rate else soxr.resample(samples, rate, self.rate)

    def save(self, folder: str | Path) -> None:
        write_csv(self.table, Path(folder, "trials.csv"))
        for name, file in self.files.items():
            if callable(file):
                soundfile.write(Path(folder, name), file(), self.rate, compression_level=0.1)
        files = {name: name if callable(file) else str(file) for name, file in self.files.items()}
        Path(folder, MANIFEST).write_text(json.dumps({"rate": self.rate, "files": files}))

    @classmethod
    def load(cls, folder: str | Path) -> "RecordedTrials":
        manifest = json.loads(Path(folder, MANIFEST).read_bytes())
        files = {name: Path(folder, file) for name, file in manifest["files"].items()}
        table = read_result(Path(folder, "trials.csv"), dtype=dict.fromkeys(FILES, str))
        return cls(table, files, manifest["rate"])

    @cached_property
    def _names(self) -> pd.DataFrame:
        return self.table.set_index("trial").filter(FILES)
