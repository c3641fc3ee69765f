"""A whole sound, from a file or from samples, as the blocks that the cochlea takes."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from earmark.audio.conditioning import Conditioner, as_frames, require_audible
from earmark.audio.decode import AudioReader
from earmark.errors import EarmarkError, naming
from earmark.hearing.cochlea import RATE

Sound = ArrayLike | str | PathLike[str]
_BLOCK = 1 << 17


def channel_blocks(sound: Sound, rate: float | None) -> Iterator[list[np.ndarray]]:
    """Yield at least once, for each of the sound's channels, float32 samples at RATE without DC."""
    if isinstance(sound, str | PathLike):
        if rate is not None:
            raise EarmarkError(f"a file states its own sample rate: drop {rate!r}")
        with AudioReader(Path(sound)) as audio, naming(audio.name):
            yield from _conditioned(audio, audio.rate, audio.channels)
    elif rate is None:
        raise EarmarkError("samples need their sample rate, as the second argument")
    else:
        samples = as_frames(sound)
        blocks = (samples[start : start + _BLOCK] for start in range(0, len(samples), _BLOCK))
        yield from _conditioned(blocks, rate, samples.shape[1])


def _conditioned(blocks: Iterable[np.ndarray], rate: float, channels: int) -> Iterator[list[np.ndarray]]:
    require_audible(rate, channels)
    feed = Conditioner(rate, RATE, channels)
    for block in blocks:
        yield list(np.ascontiguousarray(feed.push(block).T))
    yield list(np.ascontiguousarray(feed.push(np.empty((0, channels)), last=True).T))
