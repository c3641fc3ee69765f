"""The small network that turns a step's measures into the log-odds of an event."""

import numba
import numpy as np

from earmark.errors import EarmarkError
from earmark.models.base import Arrays

LAYERS = ("first", "second", "output")


class Network:
    """Each layer is one matrix, whose last row holds the biases."""

    def __init__(self, weights: Arrays) -> None:
        layers = [np.asarray(weights.get(name, ()), np.float32) for name in LAYERS]
        if not all(layer.ndim == 2 and np.isfinite(layer).all() for layer in layers):
            raise EarmarkError("these are not weights of the adaptive model")
        self._layers = layers

    def __call__(self, measures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log-odds, and the last hidden layer."""
        hidden = measures
        for layer in self._layers[:-1]:
            hidden = np.maximum(_affine(hidden, layer), 0)
        return _affine(hidden, self._layers[-1])[:, 0], hidden


def _affine(rows: np.ndarray, layer: np.ndarray) -> np.ndarray:
    if len(layer) != rows.shape[1] + 1:
        raise EarmarkError("these are not weights of the adaptive model")
    return product(rows, layer[:-1]) + layer[-1]


def product(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Return `rows @ matrix`. Unlike BLAS it starts no threads, and rounds alike for any number of rows."""
    return _product(np.ascontiguousarray(rows), matrix)


@numba.njit(cache=True, nogil=True, fastmath={"contract"})
def _product(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    result = np.zeros((len(rows), matrix.shape[1]), np.float32)
    for row in range(len(rows)):
        for inner in range(len(matrix)):
            value = rows[row, inner]
            if value != 0:
                for column in range(matrix.shape[1]):
                    result[row, column] += value * matrix[inner, column]
    return result
