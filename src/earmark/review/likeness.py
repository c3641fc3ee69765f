"""How sure it is that a sound is of the kind of some examples. assets/collect.js has the same rule.

A sound is drawn to its nearest example, to its nearest counter-example, and to being neither. Each pull is
exp(-squared distance / SOFTNESS), the last as from `REACH`. The confidence is the first one's share.
"""

import numpy as np

from earmark.events.description import UNRELATED
from earmark.events.neighbours import nearest, reduced

DIMENSIONS = 32
# Squared distances, as shares of that between unrelated sounds.
REACH, SOFTNESS = 0.085, 0.03
MOST_EXAMPLES = 100  # of more, an even sample counts


def call_points(descriptors: np.ndarray, calls: np.ndarray, unrelated: float | None) -> np.ndarray:
    """Return `(calls, DIMENSIONS)` or fewer: each call's mean descriptor on the main axes, the widest first.

    `calls` numbers each row's call from 0. Unrelated sounds come to lie about 1 apart. `unrelated` is their
    distance as given, or None for the median among these sounds.
    """
    if not descriptors.size:
        return np.zeros((len(descriptors), 1), np.float32)
    points = reduced(descriptors, unrelated)[:, :-1][:, :DIMENSIONS] / UNRELATED
    sums = np.column_stack([np.bincount(calls, column) for column in points.T])
    return (sums / np.bincount(calls)[:, None]).astype(np.float32)


def pull(points: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """Return how strongly each point is drawn to the nearest of the rows `examples`, beside 1 for neither."""
    if not len(examples):
        return np.zeros(len(points))
    known = points[examples[:: -(-len(examples) // MOST_EXAMPLES)]]
    return np.exp((REACH - nearest(points, known)[1]) / SOFTNESS)
