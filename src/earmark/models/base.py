"""What every salience model provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

Arrays = dict[str, np.ndarray]


class Frames(NamedTuple):
    """Consecutive output frames. Frame k describes the moment k * step_s, filter delays removed."""

    salience: np.ndarray  # (frames,), 0 or more
    share: np.ndarray  # (frames, features), adding up to 1 wherever salience is above 0
    band_hz: np.ndarray  # (frames, 2), the low and high edge of what stood out
    evidence: np.ndarray  # (frames, measures), what `Model.fit` learns from; no columns if it fits nothing

    @classmethod
    def joined(cls, parts: Sequence["Frames"]) -> "Frames":
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


class Model(ABC):
    """Hears one channel, block by block, in bounded memory. The block sizes and the gain do not matter."""

    features: ClassVar[tuple[str, ...]]
    rate: int  # the sample rate that it hears
    step_s: float
    resolution_s: float  # the shortest interval that it tells apart
    delay_s: float  # the most sound that it needs after a moment to judge that moment
    shortest_s: float  # a shorter sound cannot be judged
    threshold: float  # the salience from which a moment is an event, unless the weights bring their own

    @abstractmethod
    def __init__(self, settings: Any, weights: Arrays) -> None: ...

    @abstractmethod
    def push(self, block: np.ndarray) -> Frames:
        """Take float32 samples at `rate`, without DC, and return the frames that they complete."""

    @abstractmethod
    def finish(self) -> Frames:
        """Return the remaining frames, making ceil(duration / step_s) in all. The end is not an event."""

    def fit(self, evidence: Sequence[np.ndarray], inside: Sequence[np.ndarray]) -> Arrays:
        """Return weights for recordings, given their evidence and which of its frames lie inside an event."""
        return {}
