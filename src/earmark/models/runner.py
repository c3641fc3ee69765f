"""Feeding a model any sound: any rate, sample type and number of channels."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from earmark.audio.conditioning import Conditioner, as_frames, require_audible
from earmark.errors import EarmarkError
from earmark.models.base import Frames, Model
from earmark.threads import one_blas_thread

# Keeps each stage's working arrays in the processor's cache, and memory bounded.
BLOCK_SAMPLES = 1 << 17


class Runner:
    """One model for each channel. Each frame comes from the channel where it is most salient."""

    def __init__(
        self, make_model: Callable[[], Model], rate: float, channels: int, *, evidence: bool = True
    ) -> None:
        require_audible(rate, channels)
        self._models = [make_model() for _ in range(channels)]
        self._conditioners = [Conditioner(rate, model.rate) for model in self._models]
        self._rate = float(rate)
        self._evidence = evidence
        self._samples = 0
        self.duration_s: float | None = None  # known once it has finished
        self.model = self._models[0]

    @property
    def heard_s(self) -> float:
        return self._samples / self._rate

    def push(self, samples: np.ndarray) -> Frames:
        """Take `(frames, channels)` samples."""
        if samples.shape[1] != len(self._models):
            raise EarmarkError(
                f"expected samples of shape (frames, {len(self._models)}), not {samples.shape}"
            )
        starts = range(0, max(len(samples), 1), BLOCK_SAMPLES)
        return Frames.joined([self._hear(samples[start : start + BLOCK_SAMPLES]) for start in starts])

    def finish(self) -> Frames:
        if self.heard_s < self.model.shortest_s:
            raise EarmarkError(
                f"too short to judge: it lasts {self.heard_s:.3g} s, "
                f"and the model needs {self.model.shortest_s:.3g} s"
            )
        flushed = self._hear(np.empty((0, len(self._models))), last=True)
        self.duration_s = self.heard_s
        return Frames.joined([flushed, self._most_salient([model.finish() for model in self._models])])

    @one_blas_thread()
    def _hear(self, block: np.ndarray, *, last: bool = False) -> Frames:
        if self.duration_s is not None:
            raise EarmarkError("this stream has finished: start a new one")
        # Checked for all channels before any hears it, so that a stream can go on after a refused block.
        if not np.isfinite(block).all():
            at_s = self.heard_s + np.isfinite(block).all(axis=1).argmin() / self._rate
            raise EarmarkError(f"the samples include NaN or infinity, first at {at_s:.2f} s")
        self._samples += len(block)
        channels = zip(self._models, self._conditioners, block.T, strict=True)
        return self._most_salient([model.push(feed.push(each, last=last)) for model, feed, each in channels])

    def _most_salient(self, channels: list[Frames]) -> Frames:
        if not self._evidence:
            channels = [each._replace(evidence=np.empty((len(each.salience), 0))) for each in channels]
        if len(channels) == 1:
            return channels[0]
        winner = np.argmax([frames.salience for frames in channels], axis=0)
        return Frames(
            *(np.stack(arrays)[winner, np.arange(len(winner))] for arrays in zip(*channels, strict=True))
        )


def run(make_model: Callable[[], Model], samples: ArrayLike, rate: float) -> Frames:
    """Return the frames of a whole sound."""
    samples = as_frames(samples)
    runner = Runner(make_model, rate, samples.shape[1])
    return Frames.joined([runner.push(samples), runner.finish()])
