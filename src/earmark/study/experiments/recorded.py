"""A user's experiment as trials. The sounds stay in their own files."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import soxr

from earmark._support.tables import write_csv
from earmark.audio.decode import read_audio
from earmark.errors import EarmarkError
from earmark.study.experiments.trial_table import read_trial_table
from earmark.study.results import read_result

MANIFEST = "files.json"
_ROUNDING_S = 0.05  # by which an offset may pass the end of its file


@dataclass(frozen=True)
class RecordedTrials:
    table: pd.DataFrame
    files: list[Path]
    rate: int  # the highest among the files; the others are resampled to it

    @classmethod
    def read(cls, name: str, path: Path) -> "RecordedTrials":
        """Read a user's table, and check its times against the sounds."""
        rows, factors, files = read_trial_table(path)
        sizes = [(len(samples), rate) for samples, rate in map(read_audio, files)]
        duration_s = np.array([length / rate for length, rate in sizes])
        for where, row in rows[rows["offset_s"] > duration_s + _ROUNDING_S].iterrows():
            raise EarmarkError(
                f"{path}, {where}: the event ends at {row['offset_s']:g} s, after {row['file']} does; "
                "times are in seconds"
            )
        rows = rows.reset_index(drop=True)
        tests = rows[rows["is_test"]]
        condition = tests.groupby(list(factors) or "is_test", dropna=False).ngroup() + 1
        facts = {
            "trial": [f"{name}-{number:03d}" for number in range(1, len(rows) + 1)],
            "experiment": name,
            "event_clip": rows["is_test"].astype(int),
            "condition": condition.reindex(rows.index, fill_value=0),
            "duration_s": duration_s,
        }
        table = pd.DataFrame(facts).join(rows)
        return cls(table, [file.resolve() for file in files], max(rate for _, rate in sizes))

    def sound(self, trial: str, clip: int = 1) -> np.ndarray:
        """Return a trial's `(frames, channels)` float32 samples at `rate`."""
        samples, rate = read_audio(self._file_of[trial])
        return samples if rate == self.rate else soxr.resample(samples, rate, self.rate)

    def sounds(self) -> Iterator[tuple[str, int, np.ndarray]]:
        return ((trial, 1, self.sound(trial)) for trial in self.table["trial"])

    def save(self, folder: str | Path) -> None:
        write_csv(self.table, Path(folder, "trials.csv"))
        Path(folder, MANIFEST).write_text(json.dumps({"rate": self.rate, "files": [*map(str, self.files)]}))

    @classmethod
    def load(cls, folder: str | Path) -> "RecordedTrials":
        manifest = json.loads(Path(folder, MANIFEST).read_bytes())
        return cls(read_result(Path(folder, "trials.csv")), [*map(Path, manifest["files"])], manifest["rate"])

    @cached_property
    def _file_of(self) -> dict[str, Path]:
        return dict(zip(self.table["trial"], self.files, strict=True))
