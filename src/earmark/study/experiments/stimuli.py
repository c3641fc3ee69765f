"""An experiment's trials, kept as tokens and where they are placed. Mixing is quicker than decoding."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import soundfile
import xarray as xr

from earmark._support.stores import load_store, save_store
from earmark.errors import EarmarkError
from earmark.study.experiments.clip_files import clip_file
from earmark.study.experiments.tokens import ramped
from earmark.study.results import read_result

FORMAT_VERSION = 1
_FULL_SCALE = 2**15


class Placement(NamedTuple):
    token: str
    start: int  # in samples; negative if the token began before the scene did
    gain: float = 1.0
    foreground: bool = False


def mix(tokens: Mapping[str, np.ndarray], placements: Iterable[Placement], length: int) -> np.ndarray:
    scene = np.zeros(length, np.float32)
    for token, start, gain, _ in placements:
        heard = tokens[token][max(-start, 0) : max(length - start, 0)]
        scene[max(start, 0) :][: len(heard)] += np.float32(gain) * heard
    return scene


@dataclass(frozen=True)
class Stimuli:
    """`table` has a row a trial; docs/study.md lists its columns. A trial has one clip, or in music2 two."""

    table: pd.DataFrame
    tokens: dict[str, np.ndarray]
    placements: pd.DataFrame  # trial, clip, and the fields of Placement
    rate: int
    length: int
    edge_ramp_s: float

    def sound(self, trial: str, clip: int = 1) -> np.ndarray:
        """Return a clip's 16-bit samples, exactly as its audio file holds them."""
        scene = mix(self.tokens, self.scenes[trial, clip], self.length)
        scene = np.rint(_FULL_SCALE * ramped(scene, self.rate, self.edge_ramp_s, self.edge_ramp_s))
        if np.abs(scene).max() >= _FULL_SCALE:
            raise EarmarkError(f"trial {trial} would clip: lower its experiment's gain_db")
        return scene.astype(np.int16)

    def sounds(self) -> Iterator[tuple[str, int, np.ndarray]]:
        """Yield every trial, clip and sound, in the table's order."""
        for trial, clip in self.scenes:
            yield trial, clip, self.sound(trial, clip)

    @cached_property
    def scenes(self) -> dict[tuple[str, int], list[Placement]]:
        scenes: dict[tuple[str, int], list[Placement]] = {}
        for trial, clip, *placement in self.placements.itertuples(index=False):
            scenes.setdefault((trial, clip), []).append(Placement(*placement))
        return scenes

    def write_audio(self, folder: str | Path) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for trial, clip, sound in self.sounds():
            soundfile.write(
                Path(folder) / clip_file(trial, clip, ".flac"), sound, self.rate, compression_level=0.1
            )

    def save(self, folder: str | Path) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.table.to_csv(Path(folder) / "trials.csv", index=False)
        store = xr.Dataset(
            {name: ("placement", column.to_numpy()) for name, column in self.placements.items()}
            | {
                "samples": ("sample", np.concatenate(list(self.tokens.values()))),
                "end": ("name", np.cumsum([len(token) for token in self.tokens.values()])),
            },
            coords={"name": list(self.tokens)},
            attrs={"format_version": FORMAT_VERSION} | {name: getattr(self, name) for name in _SCALARS},
        )
        save_store(store, Path(folder) / "scenes.zarr")

    @classmethod
    def load(cls, folder: str | Path) -> "Stimuli":
        store = load_store(Path(folder) / "scenes.zarr")
        tokens = np.split(store["samples"].to_numpy(), store["end"].to_numpy()[:-1])
        return cls(
            read_trials(folder),
            dict(zip(store["name"].to_numpy().tolist(), tokens, strict=True)),
            pd.DataFrame(
                {name: store[name].to_numpy().tolist() for name in ("trial", "clip", *Placement._fields)}
            ),
            *(store.attrs[name] for name in _SCALARS),
        )


_SCALARS = ("rate", "length", "edge_ramp_s")


def read_trials(folder: str | Path) -> pd.DataFrame:
    """Return only the trial table of saved stimuli."""
    return read_result(Path(folder) / "trials.csv")
