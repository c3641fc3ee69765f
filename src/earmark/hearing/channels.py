"""A whole sound as the blocks that the cochlea takes."""

from collections.abc import Iterator

import numpy as np

from earmark.audio.blocks import SoundLike, opened
from earmark.audio.conditioning import Conditioner, require_format
from earmark.hearing.cochlea import RATE


def channel_blocks(sound: SoundLike, rate: float | None) -> Iterator[list[np.ndarray]]:
    """Yield at least once, for each of the sound's channels, float32 samples at RATE without DC."""
    with opened(sound, rate) as audio:
        require_format(audio.rate, audio.channels)
        feed = Conditioner(audio.rate, RATE, audio.channels)
        for block in audio:
            yield list(np.ascontiguousarray(feed.push(block).T))
        yield list(np.ascontiguousarray(feed.push(np.empty((0, audio.channels)), last=True).T))
