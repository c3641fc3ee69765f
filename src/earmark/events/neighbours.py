"""Events as points: how far each lies from the rest, and what sounds around it."""

import numpy as np

from earmark.events.description import UNRELATED

# Beyond this many events a fixed sample stands for all, so time grows in step with the events.
MOST_SAMPLED = 3_000
DIMENSIONS = 64
_ROWS_AT_ONCE = 512


def sample(count: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:MOST_SAMPLED])


def blocks(count: int) -> list[slice]:
    return [slice(first, first + _ROWS_AT_ONCE) for first in range(0, count, _ROWS_AT_ONCE)]


def squared_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    squares = points @ (-2 * others.T)
    squares += np.einsum("ij,ij->i", others, others)
    squares += np.einsum("ij,ij->i", points, points)[:, None]
    return np.maximum(squares, 0, out=squares)


def nearest(points: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the row of the nearest of `others` to each point, and its squared distance."""
    rows, least = np.empty(len(points), int), np.empty(len(points))
    for some in blocks(len(points)):
        squares = squared_distances(points[some], others)
        rows[some], least[some] = squares.argmin(axis=1), squares.min(axis=1)
    return rows, least


def usual_distance(descriptors: np.ndarray) -> float:
    """The median distance between two rows that differ, or 1 if none do."""
    some = descriptors[sample(len(descriptors))].astype(float)
    some -= some.mean(axis=0)
    squares = squared_distances(some[::10], some)
    apart = squares[squares > 1e-9 * squares.max()]
    return float(np.sqrt(np.median(apart))) if len(apart) else 1.0


def reduced(descriptors: np.ndarray, unrelated: float | None) -> np.ndarray:
    """Return float32 points on the main axes, the widest first, and last the length of what those miss.

    They are scaled so that `unrelated`, or else their median distance, becomes `UNRELATED`.
    """
    some = descriptors[sample(len(descriptors))].astype(float)
    centre = some.mean(axis=0)
    some -= centre
    unrelated = unrelated or usual_distance(descriptors)
    axes = np.linalg.eigh(some.T @ some)[1][:, ::-1][:, :DIMENSIONS].copy()
    points = np.empty((len(descriptors), axes.shape[1] + 1), np.float32)
    for rows in blocks(len(points)):
        centred = (descriptors[rows] - centre) * (UNRELATED / unrelated)
        points[rows, :-1] = main = centred @ axes
        points[rows, -1] = np.sqrt(
            np.maximum(np.square(centred).sum(axis=1) - np.square(main).sum(axis=1), 0)
        )
    return points


def within(moments: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the first and the stop of those ordered `moments` that lie within `reach` of each."""
    return moments.searchsorted(moments - reach), moments.searchsorted(moments + reach, "right")


def surroundings(points: np.ndarray, weights: np.ndarray, moments: np.ndarray, reach: float) -> np.ndarray:
    """Return the weighted mean of the points within `reach` of each, in ordered `moments`."""
    firsts, stops = within(moments, reach)
    means = np.empty_like(points)
    for rows in blocks(len(points)):
        near = slice(firsts[rows][0], stops[rows][-1])
        weighted = np.column_stack([points[near], np.ones(near.stop - near.start)]) * weights[near, None]
        sums = np.pad(weighted.cumsum(axis=0), ((1, 0), (0, 0)))
        totals = sums[stops[rows] - near.start] - sums[firsts[rows] - near.start]
        means[rows] = totals[:, :-1] / totals[:, -1:]
    return means


def rarity(points: np.ndarray, moments: np.ndarray, reach: float) -> np.ndarray:
    """Return each point's mean distance to its nearest few others.

    Those within `reach` in the ordered `moments` may be parts of one sound, so they do not count.
    """
    others = sample(len(points))
    # Among more events, a sound is still rare though it came a few more times.
    count = min(max(round(np.sqrt(len(others)) / 8), 3), len(others))
    firsts, stops = (others.searchsorted(rows)[:, None] for rows in within(moments, reach))
    references, means = points[others], np.empty(len(points))
    for rows in blocks(len(points)):
        squares = squared_distances(points[rows], references)
        near = np.arange(firsts[rows].min(), stops[rows].max())
        squares[:, near] += np.where((near >= firsts[rows]) & (near < stops[rows]), np.inf, 0)
        squares.partition(count - 1)
        means[rows] = np.minimum(np.sqrt(squares[:, :count]), UNRELATED).mean(axis=1)
    return means
