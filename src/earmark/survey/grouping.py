"""Which events sound alike, and how far each is from all others."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

# Beyond these numbers of events a fixed sample stands for all, so time grows in step with the events.
MOST_REFERENCES = 10_000
MOST_CLUSTERED = 3_000
DIMENSIONS = 48
# Further neighbours count too, ever less, so that a sound which came ten times is rarer than one of hundreds.
FURTHER = 4
# Groups are joined while the mean distance between their shapes is under this. Unrelated ones are 1.4 apart.
GROUP_DISTANCE = 0.75
_ROWS_AT_ONCE, _BUNDLE = 64, 12


def rarity(detail: np.ndarray, moment: np.ndarray) -> np.ndarray:
    """Return each event's weighted mean distance to its neighbours by `detail`, `(events, dimensions)`.

    Events less than 1 apart in `moment` may be parts of one sound, so they are not each other's neighbours.
    """
    count = len(detail)
    references = _sample(count, MOST_REFERENCES)
    # Among more events, a sound is still rare though it came a few more times.
    wanted = max(round(np.sqrt(len(references)) / 5), 3)
    points = _reduced(detail, references)
    means = []
    for rows, distance, neighbour in _nearest(points, references, min(FURTHER * wanted + 8, len(references))):
        counted = np.abs(moment[references[neighbour]] - moment[rows, None]) >= 1
        place = counted.cumsum(axis=1)
        weights = counted * (place <= FURTHER * wanted) / np.maximum(place, wanted) ** 2
        means.append((distance * weights).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-9))
    return np.concatenate(means)


def groups(shape: np.ndarray, rarities: np.ndarray) -> np.ndarray:
    """Return a label for each event, the same for those of like `shape`, `(events, dimensions)`."""
    count = len(shape)
    if count < 2:
        return np.zeros(count, int)
    # The rarest are always clustered, or a sample would miss them, and they would join a common group.
    rarest = np.argsort(-rarities, kind="stable")[: MOST_CLUSTERED // 3]
    chosen = np.union1d(rarest, _sample(count, MOST_CLUSTERED))
    labels = fcluster(linkage(shape[chosen], "average"), GROUP_DISTANCE, "distance")
    if len(chosen) == count:
        return labels
    return np.concatenate([labels[neighbour[:, 0]] for *_, neighbour in _nearest(shape, chosen, 1)])


def _nearest(
    points: np.ndarray, among: np.ndarray, count: int
) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """Yield some rows, their distances to the `count` nearest of `points[among]`, and those points' places.

    scikit-learn would take longer to import than this takes on a day's events.
    """
    points, padded = points.astype(float), np.resize(among, -(-len(among) // _BUNDLE) * _BUNDLE)
    lengths, others = np.square(points).sum(axis=1), -2 * points[padded].T
    other_lengths = np.where(np.arange(len(padded)) < len(among), lengths[padded], np.inf)
    bundles = np.arange(len(padded)).reshape(_BUNDLE, -1).T
    for first in range(0, len(points), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        squares = points[rows] @ others
        squares += other_lengths
        # The nearest lie in the bundles that come nearest, and those are far fewer to search.
        best = _least(squares.reshape(len(squares), _BUNDLE, -1).min(axis=1), count)
        places = bundles[best].reshape(len(squares), -1)
        places = np.take_along_axis(places, _least(np.take_along_axis(squares, places, 1), count), 1)
        yield rows, np.sqrt((np.take_along_axis(squares, places, 1) + lengths[rows, None]).clip(0)), places


def _least(values: np.ndarray, count: int) -> np.ndarray:
    """Return the places of each row's `count` least values, in order."""
    places = np.argpartition(values, min(count, values.shape[1]) - 1)[:, :count]
    return np.take_along_axis(places, np.take_along_axis(values, places, 1).argsort(), 1)


def _sample(count: int, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def _reduced(detail: np.ndarray, references: np.ndarray) -> np.ndarray:
    """Of many events keep the main axes, and the length of what they miss, which is large if rare."""
    if len(references) == len(detail):
        return detail
    centred = detail - detail[references].mean(axis=0)
    sample = centred[references].astype(float)
    main = centred @ np.linalg.eigh(sample.T @ sample)[1][:, -DIMENSIONS:].astype(np.float32)
    missed = np.einsum("ij,ij->i", centred, centred) - np.einsum("ij,ij->i", main, main)
    return np.column_stack([main, np.sqrt(np.maximum(missed, 0))])
