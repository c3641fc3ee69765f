"""Which events sound alike."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from earmark.events.neighbours import nearest, squared_distances

# Ward's tree is cut at this height among this many events. It rises slowly with more, to keep the list short.
HEIGHT, AMONG, GROWTH = 3.4, 600, 0.25
_FEW = 50
# A branch at this share of that height leaves its group if its centre lies this far from the group's.
BRANCH, STRAY = 0.45, 1.05
SAME = 0.4  # groups whose centres lie nearer are one, however large they are


def groups(points: np.ndarray, pool: np.ndarray) -> np.ndarray:
    """Return a label for each of `points`. The rows `pool` are clustered, and the rest join the nearest."""
    if len(pool) < 2:
        return np.zeros(len(points), int)
    own = points[pool]
    tree, height = _tree(own, "ward"), HEIGHT * ((len(pool) + _FEW) / (AMONG + _FEW)) ** GROWTH
    limbs, branches = (fcluster(tree, share * height, "distance") - 1 for share in (1, BRANCH))
    centres = _centres(own, branches)
    strays = np.linalg.norm(centres[branches] - _centres(own, limbs)[limbs], axis=1) > STRAY
    labels = np.unique(np.where(strays, -1 - branches, limbs), return_inverse=True)[1]
    if labels.any():
        labels = fcluster(_tree(_centres(own, labels), "average"), SAME, "distance")[labels]
    of_branch = np.empty(len(centres), int)
    of_branch[branches] = labels
    branch_of = nearest(points, centres)[0]
    branch_of[pool] = branches
    return of_branch[branch_of]


def _tree(points: np.ndarray, method: str) -> np.ndarray:
    return linkage(np.sqrt(squareform(squared_distances(points, points), checks=False)), method)


def _centres(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((labels.max() + 1, points.shape[1]), np.float32)
    np.add.at(sums, labels, points)
    return sums / np.bincount(labels).astype(np.float32)[:, None]
