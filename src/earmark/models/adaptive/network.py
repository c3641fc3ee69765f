"""The small networks that turn a step's measures into log-odds: of a new event, and of a voice."""

import numpy as np

from earmark.errors import EarmarkError
from earmark.models.base import Arrays

EVENT, VOICE = "event", "voice"
_LAYERS = ("first", "second", "output")
_BATCH = 8
_WRONG_WEIGHTS = "the weights do not fit the adaptive model's networks"


def product(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Return `rows @ matrix` in small batches of one size: it starts no threads, and always rounds alike."""
    whole = len(rows) // _BATCH * _BATCH
    products = np.empty((-(-len(rows) // _BATCH), _BATCH, matrix.shape[1]), np.float32)
    if whole:
        np.matmul(rows[:whole].reshape(-1, _BATCH, len(matrix)), matrix, out=products[: whole // _BATCH])
    if whole < len(rows):
        rest = np.zeros((_BATCH, len(matrix)), np.float32)
        rest[: len(rows) - whole] = rows[whole:]
        np.matmul(rest, matrix, out=products[-1])
    return products.reshape(-1, matrix.shape[1])[: len(rows)]


def layer_names(network: str) -> list[str]:
    return [f"{network}_{layer}" for layer in _LAYERS]


class Network:
    """Each layer is one matrix, whose last row holds the biases."""

    def __init__(self, weights: Arrays, name: str) -> None:
        self._layers = [np.asarray(weights.get(layer, ()), np.float32) for layer in layer_names(name)]
        if not all(layer.ndim == 2 and np.isfinite(layer).all() for layer in self._layers):
            raise EarmarkError(_WRONG_WEIGHTS)

    def __call__(self, measures: np.ndarray) -> np.ndarray:
        hidden = measures
        for layer in self._layers[:-1]:
            hidden = np.maximum(self._affine(hidden, layer), 0)
        return self._affine(hidden, self._layers[-1])[:, 0]

    def _affine(self, rows: np.ndarray, layer: np.ndarray) -> np.ndarray:
        if len(layer) != rows.shape[1] + 1:
            raise EarmarkError(_WRONG_WEIGHTS)
        return product(rows, layer[:-1]) + layer[-1]
