"""D-REX (Skerritt-Davis & Elhilali 2018): how surprising each value is, if its statistics may change."""

import math
from functools import cache

import numpy as np

from earmark._support.kernel import inner, kernel

# The laboratory's code turns a density into a probability by this width, which only adds a constant.
_RESOLUTION = 0.001
# Smaller numbers than this would end as denormals, which are slow.
_NEGLIGIBLE = 1e-100
MOST_HYPOTHESES = 255
_BITS = MOST_HYPOTHESES.bit_length()
# A series' state is one flat array of rows. With constant offsets, they are known not to overlap.
_ROW = MOST_HYPOTHESES + 9
_BELIEF, _MEAN, _SCATTER, _INVERSE_ROOT = (row * _ROW for row in range(4))


class Surprisal:
    """Follows several series at once, each on its own.

    A hypothesis says that the statistics last changed n - 1 values ago. It has a belief, a mean and a
    scatter, and n is its place in the arrays plus one. The oldest hands its belief to the next when
    there would be more than `hypotheses`.
    """

    def __init__(self, series: int, hazard: float, hypotheses: int) -> None:
        self._hazard, self._constants = hazard, _student_constants(hypotheses)
        self._state = np.zeros((series, 4 * _ROW))
        self._state[:, _BELIEF] = self._state[:, _SCATTER:] = 1

    def push(self, values: np.ndarray, prior_mean: np.ndarray, prior_variance: np.ndarray) -> np.ndarray:
        """Return each value's surprisal in bits. All are `(values, series)`; variances are above 0.

        The prior is that of the hypothesis that the statistics changed just before the value.
        """
        density = _densities(values, prior_mean, prior_variance, self._hazard, self._constants, self._state)
        return -np.log2(_RESOLUTION * density)


@cache
def _student_constants(hypotheses: int) -> np.ndarray:
    """Student's t of a hypothesis is K(n) s^(n/2) / s'^((n+1)/2), with s' its scatter after the value."""
    counts = np.arange(1, hypotheses + 1)
    gammas = np.exp([math.lgamma((n + 1) / 2) - math.lgamma(n / 2) for n in counts])
    return np.array([gammas * np.sqrt(counts / (np.pi * (counts + 1))), 1 / (counts + 1)])


@kernel
def _densities(
    values: np.ndarray,
    prior_mean: np.ndarray,
    prior_variance: np.ndarray,
    hazard: float,
    constants: np.ndarray,
    state: np.ndarray,
) -> np.ndarray:
    densities = np.empty(values.shape)
    factor, step, size = constants[0], constants[1], constants.shape[1]
    for series in range(values.shape[1]):
        # Each value moves every hypothesis up one place, from one of these to the other.
        old, new = state[series].copy(), state[series].copy()
        for time in range(len(values)):
            value = values[time, series]
            old[_MEAN], old[_SCATTER] = prior_mean[time, series], prior_variance[time, series]
            old[_INVERSE_ROOT] = 1 / np.sqrt(old[_SCATTER])
            total = _weigh(value, old, new, factor, step)
            densities[time, series] = total
            belief, kept = new[_BELIEF:], (1 - hazard) / total
            for place in range(size + 1):
                belief[place] = belief[place] * kept if belief[place] * kept > _NEGLIGIBLE else 0.0
            belief[size - 1] += belief[size]
            belief[0] = hazard
            old, new = new, old
        for cell in range(len(old)):
            state[series, cell] = old[cell]
    return densities


@inner
def _weigh(value: float, old: np.ndarray, new: np.ndarray, factor: np.ndarray, step: np.ndarray) -> float:
    """Update every hypothesis with `value`, leave belief times density in `new`, and return their sum."""
    total = 0.0
    for place in range(len(factor)):
        error = value - old[_MEAN + place]
        scatter = old[_SCATTER + place] + (1 - step[place]) * error * error
        inverse_root = 1 / np.sqrt(scatter)
        # sqrt(s / s') to the power n by squaring, which the compiler vectorises as it would not pow.
        square, power = old[_SCATTER + place] * old[_INVERSE_ROOT + place] * inverse_root, 1.0
        for bit in range(_BITS):
            power *= square if (place + 1) >> bit & 1 else 1.0
            square = square * square
        weight = old[_BELIEF + place] * factor[place] * power * inverse_root
        total += weight
        new[_BELIEF + place + 1], new[_MEAN + place + 1] = weight, old[_MEAN + place] + step[place] * error
        new[_SCATTER + place + 1], new[_INVERSE_ROOT + place + 1] = scatter, inverse_root
    return total
