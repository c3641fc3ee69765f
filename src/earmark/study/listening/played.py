"""The copy of an experiment's sounds and trial table that is kept with its answers, and never changed."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from earmark.errors import EarmarkError
from earmark.study.experiments.clip_files import Clip, clip_file, first_clips
from earmark.study.experiments.registry import BUILTIN, Experiment, Trials
from earmark.study.results import read_result

# Format 1 had only Earmark's own experiments, so its manifests lack `factors` and `samples`.
# Format 2 had only test trials and controls, of one whole sound each, so its manifests lack KINDS.
FORMAT_VERSION = 3
KINDS = ("clips", "keyed", "windows")
MANIFEST = "experiment.json"
TRAINING = "training"
# Type of the samples: the suffix and encoding of a file that holds them exactly.
ENCODINGS = {"int16": (".flac", "PCM_16"), "float32": (".wav", "FLOAT")}


@dataclass(frozen=True)
class Played:
    """`folder` holds experiment.json, trials.csv and audio/, and the last two again under training/."""

    folder: Path
    experiment: Experiment
    fingerprint: str  # of the sounds and their names
    design: dict[str, object]  # the settings that made them
    samples: str  # a key of ENCODINGS

    @classmethod
    def load(cls, folder: Path) -> "Played":
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format_version"] <= FORMAT_VERSION:
                name = manifest["experiment"]
                kinds = {kind: manifest[kind] for kind in KINDS if kind in manifest}
                experiment = BUILTIN.get(name) or Experiment(name, name, tuple(manifest["factors"]), **kinds)
                samples = manifest.get("samples", "int16")
                return cls(folder, experiment, manifest["fingerprint"], manifest["design"], samples)
        except (OSError, ValueError, KeyError, TypeError):
            raise EarmarkError(
                f"{folder}: no readable {MANIFEST}, so this is not a folder of answers"
            ) from None
        raise EarmarkError(f"{folder}: answers format {manifest['format_version']} needs a newer Earmark")

    @cached_property
    def table(self) -> pd.DataFrame:
        return read_result(self.folder / "trials.csv")

    @cached_property
    def training(self) -> pd.DataFrame:
        """The practice trials. A user's experiment has none."""
        return read_result(self.folder / TRAINING / "trials.csv")

    @property
    def clips(self) -> range:
        return range(1, self.experiment.clips + 1)

    @cached_property
    def rate(self) -> int:
        return self._read(self.table["trial"][0], 1)[1]

    def sound(self, trial: str, clip: int = 1) -> np.ndarray:
        """Return a clip's `(frames,)` or `(frames, channels)` samples, at `rate`."""
        return self._read(trial, clip)[0]

    @cached_property
    def _first_clips(self) -> dict[Clip, Clip]:
        return first_clips(self.table)

    def _read(self, trial: str, clip: int) -> tuple[np.ndarray, int]:
        folder = self.folder / TRAINING if trial in set(self.training["trial"]) else self.folder
        kept_as = self._first_clips.get((trial, clip), (trial, clip))
        path = folder / "audio" / clip_file(*kept_as, ENCODINGS[self.samples][0])
        try:
            return soundfile.read(path, dtype=self.samples)
        except soundfile.LibsndfileError:
            raise EarmarkError(f"{path}: missing or damaged; restore it from a backup") from None


def copies_in(folder: Path) -> list[Played]:
    """Return the experiments in an answers folder, or the one that `folder` itself is."""
    manifests = [*folder.glob(MANIFEST), *sorted(folder.glob(f"[!.]*/{MANIFEST}"))]
    return [Played.load(manifest.parent) for manifest in manifests]


def fingerprint(trials: Trials) -> str:
    """Name a set of sounds. The letters keep a spreadsheet from taking the name for a number."""
    digest = hashlib.sha256()
    for clip, first in first_clips(trials.table).items():
        digest.update(
            clip[0].encode() + (trials.sound(*clip).tobytes() if clip == first else repr(first).encode())
        )
    return f"set-{digest.hexdigest()[:12]}"


def subtype(samples: np.ndarray) -> str:
    return ENCODINGS[samples.dtype.name][1]
