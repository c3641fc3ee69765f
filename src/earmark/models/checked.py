"""Holding a user's model to the interface, with a message for each way to break it."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np

from earmark.errors import EarmarkError, naming
from earmark.models.base import Arrays, Frames, Model
from earmark.registry import users_code

_RANGES = {
    "rate": (0, 768_000),
    "highest_hz": (1, math.inf),
    "step_s": (1e-4, 60),
    "resolution_s": (0, math.inf),
    "delay_s": (0, math.inf),
    "opening_s": (0, math.inf),
    "min_gap_s": (0, math.inf),
    "shortest_s": (0, math.inf),
}
_SLACK_S = 1.0  # by which a curve may end short of its sound, as it does when the last window is not full


def checked_curve(curve: Any) -> np.ndarray:
    """Return a model's curve as `(frames,)` floats, or say what is wrong with it."""
    try:
        values = np.asarray(curve)
    except ValueError:
        raise EarmarkError("its curve must be one array of numbers, not several of unlike lengths") from None
    if values.dtype.kind not in "biuf":
        found = f"{values.dtype} values" if values.ndim else repr(curve)[:40]
        raise EarmarkError(f"its curve must be an array of real numbers, not {found}")
    if not values.ndim or sum(length > 1 for length in values.shape) > 1:
        raise EarmarkError(f"its curve must have one dimension, time, not the shape {values.shape}")
    values = values.ravel().astype(float)
    if not (np.abs(values) <= np.finfo(np.float32).max).all():
        raise EarmarkError("its curve holds NaN or infinity")
    if (values < 0).any():
        raise EarmarkError(
            f"salience is 0 or more, but its curve falls to {values.min():.3g}: shift it, or clip it at 0"
        )
    return values


class CheckedModel(Model):
    """Passes sound on to a model. That may return bare curves, and end a little short of the sound."""

    def __init__(self, name: str, make_model: Callable[[], Model]) -> None:
        self._name = name
        self._samples = self._frames = self._measures = 0
        with self._blamed():
            self._model = model = make_model()
            for fact, (low, high) in _RANGES.items():
                if not (isinstance(value := getattr(model, fact), Real) and low <= float(value) <= high):
                    raise EarmarkError(f"its {fact} must be from {low:g} to {high:g}, not {value!r}")
                setattr(self, fact, value)
            self.threshold, self.every_sound = float(model.threshold), bool(model.every_sound)
            self.joins_channels = bool(model.joins_channels)
            self.__dict__["features"] = tuple(map(str, model.features))

    def push(self, block: np.ndarray) -> Frames:
        self._samples += len(block)
        self._model.rate = self.rate
        with self._blamed():
            frames = self._checked(self._model.push(block) if len(block) else ())
            if self._frames > self._due() + _SLACK_S / self.step_s:
                raise self._miscounted()
        return frames

    def finish(self) -> Frames:
        with self._blamed():
            frames = self._checked(() if (rest := self._model.finish()) is None else rest)
            missing = self._due() - self._frames
            if abs(missing) > 1 + min(_SLACK_S / self.step_s, self._due() / 4):
                raise self._miscounted()
        return frames.resized(max(len(frames.salience) + missing, 0))

    def fit(self, evidence: Sequence[np.ndarray], inside: Sequence[np.ndarray]) -> Arrays:
        with self._blamed():
            arrays = {
                name: np.asarray(each, float) for name, each in self._model.fit(evidence, inside).items()
            }
            if not all(np.isfinite(array).all() for array in arrays.values()):
                raise EarmarkError("its fitted weights hold NaN or infinity")
        return arrays

    def _checked(self, output: Any) -> Frames:
        salience = checked_curve(output.salience if isinstance(output, Frames) else output)
        if not len(salience):
            return self._quiet(0)
        if not isinstance(output, Frames):
            output = Frames.of(salience, self.rate)
        frames = Frames(salience, *(np.asarray(array, float) for array in output[1:]))
        self._measures = self._measures if self._frames else frames.evidence.shape[-1]
        for name, array, expected in zip(Frames._fields, frames, self._quiet(len(salience)), strict=True):
            if array.shape != expected.shape or not np.isfinite(array).all():
                raise EarmarkError(f"its {name} must be finite, of shape {expected.shape}, not {array.shape}")
        self._frames += len(salience)
        return frames

    def _quiet(self, count: int) -> Frames:
        shapes = ((), (len(self.features),), (2,), (self._measures,))
        return Frames(*(np.zeros((count, *shape)) for shape in shapes))

    def _due(self) -> int:
        return math.ceil(round(self._samples / self.rate / self.step_s, 6))

    def _miscounted(self) -> EarmarkError:
        return EarmarkError(
            f"it gave {self._frames} frames for {self._samples / self.rate:.3g} s of sound, "
            f"but its step_s of {self.step_s:g} s makes {self._due()}"
        )

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        with naming(f"model {self._name}"), users_code(self._name):
            yield
