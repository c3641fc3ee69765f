"""Releasing a model's frames a fixed delay after their sound, whenever they were ready."""

import math
from collections.abc import Callable

from earmark.models.base import Frames


class Pacer:
    """A model's frames may run ahead of the sound, or stop short of its end. These do neither."""

    def __init__(self, step_samples: int, delay_steps: int, quiet: Callable[[int], Frames]) -> None:
        self._step_samples, self._delay_steps, self._quiet = step_samples, delay_steps, quiet
        self._ready = quiet(0)
        self._samples = self._released = 0

    def push(self, samples: int, frames: Frames) -> Frames:
        self._samples += samples
        return self._release(frames, max(self._samples // self._step_samples - self._delay_steps, 0))

    def finish(self, frames: Frames) -> Frames:
        """Release the rest. The last moments, which no frame describes, are quiet."""
        total = math.ceil(self._samples / self._step_samples)
        return self._release(Frames.joined([frames, self._quiet(total - self._released)]), total)

    def _release(self, frames: Frames, total: int) -> Frames:
        frames = Frames.joined([self._ready, frames])
        count = min(total - self._released, len(frames.salience))
        self._ready = frames.at(slice(count, None))
        self._released += count
        return frames.at(slice(count))
