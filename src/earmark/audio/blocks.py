"""A sound as blocks of samples, whether it comes from a file or from an array."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from earmark.audio.conditioning import as_frames
from earmark.audio.decode import AudioReader
from earmark.audio.gaps import Gap
from earmark.errors import EarmarkError, naming

# Keeps each stage's working arrays in the processor's cache, and memory bounded.
BLOCK_SAMPLES = 1 << 18

SoundLike = ArrayLike | str | PathLike[str]


class Audio(Protocol):
    """Yields `(frames, channels)` blocks, as an `AudioReader` does. Its `gaps` may grow meanwhile."""

    @property
    def name(self) -> str: ...
    @property
    def rate(self) -> float: ...
    @property
    def channels(self) -> int: ...
    @property
    def gaps(self) -> Sequence[Gap]: ...
    def __iter__(self) -> Iterator[np.ndarray]: ...


@dataclass(frozen=True)
class Blocks:
    """`Audio` that is not read from a file. With no name, messages give none."""

    rate: float
    channels: int
    blocks: Iterable[np.ndarray] = ()
    gaps: Sequence[Gap] = ()
    name: str = ""

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter(self.blocks)


def split(samples: np.ndarray) -> list[np.ndarray]:
    """Return views of at most `BLOCK_SAMPLES` frames each, and at least one."""
    return [samples[start : start + BLOCK_SAMPLES] for start in range(0, len(samples) or 1, BLOCK_SAMPLES)]


@contextmanager
def opened(sound: SoundLike, rate: float | None) -> Iterator[Audio]:
    """Open the first two arguments of a public function: a path, or samples and their rate."""
    if isinstance(sound, str | PathLike):
        if rate is not None:
            raise EarmarkError(
                f"a file states its own sample rate: drop {rate!r}, or name it, as in model=..."
            )
        with AudioReader(Path(sound)) as audio, naming(audio.name):
            yield audio
    elif rate is None:
        raise EarmarkError("samples need their sample rate, as the second argument")
    else:
        samples = as_frames(sound)
        yield Blocks(rate, samples.shape[1], split(samples))
