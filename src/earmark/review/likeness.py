"""How sure it is that a sound is of the kind of some examples. assets/collect.js has the same rule.

A sound is drawn to its nearest example, to its nearest counter-example, and to being neither. Each pull is
exp(-squared distance / SOFTNESS), the last as from `REACH`. The confidence is the first one's share.
"""

import numpy as np

DIMENSIONS = 32
# Squared distances, as shares of that between unrelated sounds.
REACH, SOFTNESS = 0.085, 0.03
MOST_EXAMPLES = 100  # of more, an even sample counts
_SAMPLED, _ROWS_AT_ONCE = 20_000, 1 << 14


def call_points(descriptors: np.ndarray, calls: np.ndarray, unrelated: float | None) -> np.ndarray:
    """Return `(calls, DIMENSIONS)` or fewer: each call's mean descriptor on the main axes, the widest first.

    `calls` numbers each row's call from 0. Unrelated sounds come to lie about 1 apart. `unrelated` is their
    distance as given, or None for the median among these sounds.
    """
    if not descriptors.size:
        return np.zeros((len(descriptors), 1), np.float32)
    sample = _sample(descriptors)
    sample -= (centre := sample.mean(axis=0))
    unrelated = unrelated or usual_distance(descriptors)
    axes = np.linalg.eigh(sample.T @ sample)[1][:, ::-1][:, :DIMENSIONS] / unrelated
    points = np.vstack([(rows - centre) @ axes for rows in _in_parts(descriptors)])
    sums = np.column_stack([np.bincount(calls, column) for column in points.T])
    return (sums / np.bincount(calls)[:, None]).astype(np.float32)


def usual_distance(descriptors: np.ndarray) -> float:
    """The median distance between two of these rows, or 1 if that is 0."""
    sample = _sample(descriptors)
    return float(np.median(np.linalg.norm(sample - np.roll(sample, 1, 0), axis=1))) or 1


def pull(points: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """Return how strongly each point is drawn to the nearest of the rows `examples`, beside 1 for neither."""
    if not len(examples):
        return np.zeros(len(points))
    known = points[examples[:: -(-len(examples) // MOST_EXAMPLES)]]
    lengths = np.square(known).sum(axis=1)
    squares = [
        (lengths - 2 * rows @ known.T).min(axis=1) + np.square(rows).sum(axis=1) for rows in _in_parts(points)
    ]
    return np.exp((REACH - np.concatenate(squares)) / SOFTNESS)


def _sample(rows: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).choice(rows, min(len(rows), _SAMPLED), replace=False).astype(np.float32)


def _in_parts(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
