"""What every salience model provides."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from earmark.models.weights import Arrays as Arrays
from earmark.models.weights import Weights


class Frames(NamedTuple):
    """Consecutive frames of a model's output, which `Model.push` and `Model.finish` return.

    Counted from the start of the sound, frame k describes the moment `k * step_s`. The model removes the
    delays of its own filters.

    Examples
    --------
    These are two frames of a model with two features. In the second, the band about 2 kHz stands out.

    >>> frames = earmark.Frames(
    ...     salience=np.array([0.0, 5.0]),
    ...     share=np.array([[0.0, 0.0], [0.8, 0.2]]),
    ...     band_hz=np.array([[0.0, 8000.0], [1800.0, 2200.0]]),
    ...     evidence=np.empty((2, 0)),
    ... )
    >>> earmark.Frames.joined([frames, frames]).share.shape
    (4, 2)
    """

    #: Shape `(frames,)`. It is 0 or more.
    salience: np.ndarray
    #: Shape `(frames, features)`. Each feature's part, adding up to 1 wherever salience is above 0.
    share: np.ndarray
    #: Shape `(frames, 2)`. The low and the high edge of the band that stood out, in Hz.
    band_hz: np.ndarray
    #: Shape `(frames, measures)`. What `Model.fit` learns from; it has no columns if nothing is fitted.
    evidence: np.ndarray

    @classmethod
    def of(cls, salience: np.ndarray, rate: float) -> "Frames":
        """Return the frames of a bare `(frames,)` curve, with one feature and the band 0 to `rate / 2` Hz."""
        count = len(salience)
        band_hz = np.tile([0.0, rate / 2], (count, 1))
        return cls(salience, (salience[:, None] > 0).astype(float), band_hz, np.empty((count, 0)))

    @classmethod
    def joined(cls, parts: Sequence["Frames"]) -> "Frames":
        """Return consecutive `parts` as one."""
        # A model may not know how wide its evidence is before its first frame.
        parts = [part for part in parts if len(part.salience)] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def at(self, rows: slice | np.ndarray) -> "Frames":
        """Return some of the frames."""
        return Frames(*(part[rows] for part in self))

    def resized(self, count: int) -> "Frames":
        """Return the first `count` frames. In any that must be added, nothing is salient."""
        missing = max(count - len(self.salience), 0)
        blank = Frames(*(np.zeros((missing, *part.shape[1:]), part.dtype) for part in self))
        return Frames.joined([self, blank]).at(slice(count))

    def delayed(self, count: int) -> "Frames":
        """Return the frames after `count` in which nothing is salient."""
        return Frames.joined([self.at(slice(0)).resized(count), self])


class Model(ABC):
    """The base class of a salience model, which hears one channel block by block.

    A subclass writes `push` and `finish`, and overrides those attributes that do not suit it. Its output
    must not depend on the sizes of the blocks. Pass the class itself as `model`: Earmark makes the instances.

    Parameters
    ----------
    settings : Settings
        The model's section of the config. If `__init__` annotates this argument with a subclass of
        `Settings`, the section is checked against that class. Otherwise the section must be empty.
    weights : dict of str to numpy.ndarray
        The arrays that `fit` returned, if the user gave a weights file. Otherwise, for a class in a file
        named model.py, they are those of the weights.json beside it. Otherwise there are none.

    Examples
    --------
    This model's salience is the highest amplitude in each 10 ms.

    >>> class Peak(earmark.Model):
    ...     rate, step_s, threshold = 16_000, 0.01, 0.5
    ...     waiting = np.empty(0)
    ...
    ...     def push(self, block):
    ...         samples = np.concatenate([self.waiting, block])
    ...         whole, self.waiting = np.split(samples, [len(samples) // 160 * 160])
    ...         return np.abs(whole).reshape(-1, 160).max(axis=1)
    ...
    ...     def finish(self):
    ...         return []
    >>> click = np.zeros(32_000)
    >>> click[24_000] = 1
    >>> earmark.events(earmark.salience(click, 16_000, model=Peak))["peak_s"].tolist()
    [1.5]
    """

    #: The names of the columns of `Frames.share`.
    features: ClassVar[tuple[str, ...]] = ("salience",)
    #: The rate in Hz to which the sound is resampled. With 0 it comes as it is, and this is set to its rate.
    rate: int = 16_000
    #: Whether `push` takes all channels at once, as `(samples, channels)`, and without their DC offset.
    joins_channels: bool = False
    #: The highest frequency that the model hears, if that is less than its rate allows.
    highest_hz: float = math.inf
    #: The time from one frame to the next.
    step_s: float = 0.01
    #: The shortest interval that the model tells apart.
    resolution_s: float = 0.01
    #: The most sound that the model needs after a moment to judge that moment.
    delay_s: float = 0.0
    #: No frame comes out until this much has been heard. From then on, `delay_s` holds.
    opening_s: float = 0.0
    #: A sound shorter than this cannot be judged.
    shortest_s: float = 0.01
    #: Stretches over the threshold that lie closer than this are one event.
    min_gap_s: float = 0.25
    #: The salience over which a moment is an event. With NaN, each sound gets one from its own curve.
    threshold: float = math.nan
    #: Whether the curve is the level of every sound over the background, however familiar the sound is.
    every_sound: bool = False

    def __init__(self, settings: Any, weights: Arrays) -> None:
        self.settings, self.weights = settings, weights

    @classmethod
    def upgraded(cls, weights: Weights) -> Weights:
        """Return weights from a file of any `format_version` as this model takes them today."""
        return weights

    @classmethod
    def settings_for(cls, settings: Any, weights: Weights) -> Any:
        """Return the settings under which `weights` mean what they did when they were fitted."""
        return settings

    @classmethod
    def for_every_sound(cls, settings: Any, weights: Weights) -> tuple[Any, Weights] | None:
        """Return the settings and weights under which it lists every sound, or None if it cannot."""
        return None

    @abstractmethod
    def push(self, block: np.ndarray) -> Frames:
        """Take the next samples, and return the frames that they complete.

        Parameters
        ----------
        block : numpy.ndarray
            Float32 samples of shape `(samples,)` at `rate` Hz, with their DC offset removed.

        Returns
        -------
        Frames
            The new frames, which may be none. A model of your own may return a bare `(frames,)` curve.
        """

    @abstractmethod
    def finish(self) -> Frames:
        """Return the remaining frames, so that there are `ceil(duration / step_s)` in all.

        The end of the sound must not count as an event. If a model of your own falls short by up to a
        second, and by no more than a quarter of the sound, Earmark fills the rest with zeros.
        """

    def fit(self, evidence: Sequence[np.ndarray], inside: Sequence[np.ndarray]) -> Arrays:
        """Learn weights from labelled recordings, for `earmark fit`. By default there are none.

        Parameters
        ----------
        evidence : sequence of numpy.ndarray
            For each recording, the `Frames.evidence` of all its frames, of shape `(frames, measures)`.
        inside : sequence of numpy.ndarray
            For each recording, whether each frame lies inside a label, of shape `(frames,)`.

        Returns
        -------
        dict of str to numpy.ndarray
            Named arrays, which are saved in the weights file and come back as the argument `weights`.
        """
        return {}
