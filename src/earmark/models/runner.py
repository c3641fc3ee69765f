"""Feeding a model any sound: any rate, sample type and number of channels."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from earmark.audio.conditioning import Conditioner, as_frames
from earmark.models.base import Frames, Model

# Keeps each stage's working arrays in the processor's cache, and memory bounded.
BLOCK_SAMPLES = 1 << 16


class Runner:
    """One model for each channel. Each frame comes from the channel where it is most salient."""

    def __init__(self, make_model: Callable[[], Model], rate: float, channels: int) -> None:
        self.models = [make_model() for _ in range(channels)]
        self._conditioners = [Conditioner(rate, model.rate) for model in self.models]

    def push(self, samples: np.ndarray) -> Frames:
        """Take `(frames, channels)` samples."""
        starts = range(0, max(len(samples), 1), BLOCK_SAMPLES)
        return Frames.joined([self._hear(samples[start : start + BLOCK_SAMPLES]) for start in starts])

    def finish(self) -> Frames:
        flushed = self._hear(np.empty((0, len(self.models))), last=True)
        return Frames.joined([flushed, _most_salient([model.finish() for model in self.models])])

    def _hear(self, block: np.ndarray, *, last: bool = False) -> Frames:
        channels = zip(self.models, self._conditioners, block.T, strict=True)
        return _most_salient([model.push(feed.push(channel, last=last)) for model, feed, channel in channels])


def run(make_model: Callable[[], Model], samples: ArrayLike, rate: float) -> Frames:
    """Return the frames of a whole sound."""
    samples = as_frames(samples)
    runner = Runner(make_model, rate, samples.shape[1])
    return Frames.joined([runner.push(samples), runner.finish()])


def _most_salient(channels: list[Frames]) -> Frames:
    if len(channels) == 1:
        return channels[0]
    winner = np.argmax([frames.salience for frames in channels], axis=0)
    return Frames(
        *(np.stack(arrays)[winner, np.arange(len(winner))] for arrays in zip(*channels, strict=True))
    )
