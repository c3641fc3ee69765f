"""A salience curve at the user's rate."""

import math
from numbers import Real

import numpy as np
import soxr

from earmark.errors import EarmarkError

LOWEST_RATE, HIGHEST_RATE = 0.1, 10_000


def require_curve_rate(rate: object) -> None:
    if rate is not None and (not isinstance(rate, Real) or not LOWEST_RATE <= float(rate) <= HIGHEST_RATE):
        raise EarmarkError(f"the curve's rate must be from {LOWEST_RATE} to {HIGHEST_RATE} Hz, not {rate!r}")


class CurveResampler:
    """Salience and shares at another rate, with no aliasing and no delay: sample k is the moment k / rate."""

    def __init__(self, step_s: float, rate: float | None, features: int) -> None:
        self.step_s = step_s if rate is None else 1 / rate
        # The gentlest of soxr's filters rings least around a sharp peak.
        self._stream = (
            None
            if math.isclose(self.step_s, step_s)
            else soxr.ResampleStream(1 / step_s, 1 / self.step_s, 1 + features, quality="LQ")
        )
        self._padding = math.ceil(self.step_s / step_s)
        self._given = 0

    def push(
        self, salience: np.ndarray, share: np.ndarray, end_s: float | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Take the next frames. With the last of them, give the length of the sound as `end_s`."""
        if self._stream is None:
            return salience, share
        parts = np.column_stack([salience, salience[:, None] * share]).astype(np.float32)
        if end_s is None:
            parts = self._stream.resample_chunk(parts)
        else:
            parts = self._stream.resample_chunk(np.pad(parts, ((0, self._padding), (0, 0))), last=True)
            parts = parts[: max(math.ceil(round(end_s / self.step_s, 6)) - self._given, 0)]
        self._given += len(parts)
        parts = np.maximum(parts, 0)
        total = parts[:, 1:].sum(axis=1, keepdims=True)
        return parts[:, 0] * (total[:, 0] > 0), parts[:, 1:] / np.where(total > 0, total, 1)
