"""The feature filters' responses to the image at every scale."""

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark._support.memory import aligned
from earmark.models.kayser.filters import FEATURES, Filters

# Rows are padded to a multiple of this, so that no loop has a slow remainder.
_LANES = 64
_TERMS = 4  # that are added at once, since storing the sums takes longer than a term does


class Pyramid:
    """Responses on the map's grid, of two frames by two bins a cell. The image is mirrored at its edges.

    It is filtered over frequency as it comes, and then over time.
    """

    def __init__(self, filters: Filters, scales: int, bins: int, most_frames: int) -> None:
        self._over_frequency = _weights(filters.narrow, filters.sidebands)
        self._reach_bins = len(filters.narrow) // 2
        self.columns = _padded(bins // 2)
        self._coarsest = 2 ** (scales - 1)
        self._reach = ahead = len(filters.excitation) // 2
        # The frames needed beyond a response's own; the first response needs its mirrored past.
        self.ahead = ahead * self._coarsest
        self.warm_up = max(len(filters.inhibited) - ahead - 1, ahead + 1) * self._coarsest
        kept = self.warm_up + self.ahead + 2 * self._coarsest + most_frames
        # The spare cache line keeps a column's cells from all falling into the same few cache sets.
        self._rings = [
            aligned(np.zeros, kept >> scale, 2, _padded(bins >> max(scale, 1)) + 16)
            for scale in range(scales)
        ]
        # The map keeps every other row of the finest scale. Two rows are filtered at once, newest cell first.
        self._over_time = [
            tuple(
                _weights(np.pad(profile[::-1], (stride, 0)), profile[::-1])
                for profile in (filters.excitation, filters.inhibited)
            )
            for stride in (2, 1)
        ]
        self._floor = np.empty(0, np.float32)
        self._frames_in = self._frames_out = 0

    def push(self, image: np.ndarray, floor: np.ndarray, *, last: bool) -> tuple[np.ndarray, np.ndarray]:
        """Return the `(rows, scales, features, columns)` responses now complete, and each row's floor.

        The image brings whole rows of the coarsest scale.
        """
        before, start = self._frames_in, self._frames_out
        self._frames_in += len(image)
        if last or self._frames_in >= self.warm_up:
            self._frames_out = self._frames_in - (0 if last else self.ahead)
        count = self._frames_out - start
        responses = aligned(np.empty, count // 2, len(self._rings), len(FEATURES), self.columns)
        for scale, ring in enumerate(self._rings):
            image = _halved(image) if scale else image
            _across(image, 1 if scale else 2, self._reach_bins, self._over_frequency, ring, before >> scale)
            newest, over_time = (start >> scale) + self._reach, self._over_time[scale > 0]
            _along(ring, self._frames_in >> scale, newest, scale, *over_time, responses)
        floor = np.concatenate([self._floor, floor])
        self._floor = floor[count:]
        return responses, floor[:count:2].copy()


def _padded(length: int) -> int:
    return -(-length // _LANES) * _LANES


def _weights(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return `(terms, 2)`, with zeros at the end of each up to a multiple of `_TERMS`."""
    weights = np.zeros((-(-len(first) // _TERMS) * _TERMS, 2), np.float32)
    weights[: len(first), 0], weights[: len(second), 1] = first, second
    return weights


@kernel(fastmath=False)
def _halved(fine: np.ndarray) -> np.ndarray:
    coarse = np.empty((len(fine) // 2, fine.shape[1] // 2), np.float32)
    for row in range(len(coarse)):
        early, late = fine[2 * row], fine[2 * row + 1]
        for column in range(coarse.shape[1]):
            low, high = 2 * column, 2 * column + 1
            coarse[row, column] = np.float32(0.25) * (early[low] + early[high] + late[low] + late[high])
    return coarse


@kernel(fastmath={"contract"})
def _across(
    image: np.ndarray, stride: int, reach: int, weights: np.ndarray, ring: np.ndarray, first: int
) -> None:
    """Filter over frequency, and put every `stride`th bin into the ring from its row `first`."""
    bins, columns = image.shape[1], ring.shape[2] // _LANES * _LANES
    half = columns + len(weights)
    extended, split = np.zeros(2 * half, np.float32), np.empty(2 * half, np.float32)
    starts = np.empty(len(weights), np.uint64)
    for term in range(len(starts)):
        starts[term] = term % stride * half + term // stride
    for row in range(len(image)):
        for index in range(bins):
            extended[np.uint64(reach + index)] = image[row, index]
        for index in range(reach):
            extended[index] = image[row, _mirrored(index - reach, bins)]
            extended[reach + bins + index] = image[row, _mirrored(bins + index, bins)]
        if stride == 2:  # the even bins are put before the odd ones, so that each term's cells are adjacent
            for index in range(half):
                split[index], split[np.uint64(half + index)] = extended[2 * index], extended[2 * index + 1]
        sums = ring[(first + row) % len(ring)]
        _weighted_sums(split if stride == 2 else extended, starts, weights, sums[0], sums[1], columns)


@kernel(fastmath={"contract"})
def _along(
    ring: np.ndarray,
    length: int,
    newest: int,
    scale: int,
    excitation: np.ndarray,
    inhibited: np.ndarray,
    responses: np.ndarray,
) -> None:
    """Filter `length` rows over time, starting with the response that needs no row after `newest`."""
    # The map repeats the cells of the coarse scales.
    stride, shift = (2, 0) if scale == 0 else (1, scale - 1)
    width, cells, repeats = ring.shape[2], ring.reshape(-1), 1 << shift
    sums, starts = np.empty((2, width), np.float32), np.empty(len(inhibited), np.uint64)
    for row in range(0, len(responses), 2 * repeats):
        latest = newest + (row // repeats + 1) * stride
        slot = latest % len(ring)
        for term in range(len(starts)):
            inside = 0 <= latest - term < length and term <= slot
            starts[term] = (
                2 * width * (slot - term if inside else _mirrored(latest - term, length) % len(ring))
            )
        # The features are excitation of the narrow profile, and of the sidebands, and the former inhibited.
        for feature in range(responses.shape[2]):
            source, weights = cells[feature % 2 * width :], inhibited if feature == 2 else excitation
            _weighted_sums(source, starts, weights, sums[0], sums[1], width // _LANES * _LANES)
            for index in range(row, min(row + 2 * repeats, len(responses))):
                out, own = responses[index, scale, feature], sums[(index - row) >> shift]
                if (index - row) % repeats:
                    own = responses[index - 1, scale, feature]
                elif shift:
                    for column in range(len(out)):
                        out[column] = own[np.uint64(column >> shift)]
                    continue
                for column in range(len(out)):
                    out[column] = own[column]


@inner
def _mirrored(index: int, length: int) -> int:
    if -length <= index < length:
        return index if index >= 0 else -1 - index
    index %= 2 * length
    return index if index < length else 2 * length - 1 - index


@inner
def _weighted_sums(
    source: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    count: int,
) -> None:
    """Set first[i] to the sum over k of weights[k, 0] * source[starts[k] + i], and `second` likewise."""
    for index in range(count):
        first[index] = second[index] = 0
    for term in range(0, len(weights), _TERMS):
        at0, at1, at2, at3 = starts[term], starts[term + 1], starts[term + 2], starts[term + 3]
        u0, u1, u2, u3 = weights[term, 0], weights[term + 1, 0], weights[term + 2, 0], weights[term + 3, 0]
        v0, v1, v2, v3 = weights[term, 1], weights[term + 1, 1], weights[term + 2, 1], weights[term + 3, 1]
        for index in range(np.uint64(count)):
            x0, x1, x2, x3 = (
                source[at0 + index],
                source[at1 + index],
                source[at2 + index],
                source[at3 + index],
            )
            first[index] = first[index] + u0 * x0 + u1 * x1 + u2 * x2 + u3 * x3
            second[index] = second[index] + v0 * x0 + v1 * x1 + v2 * x2 + v3 * x3
