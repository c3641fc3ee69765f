"""Power in bands, by a Fourier transform that takes many windows side by side.

A library transforms one window at a time, and leaves the taper and the bands to further passes. With a
window in each lane of the processor's vectors, the three together take a third of that time.

A window's even and odd samples are the real and imaginary parts of a transform of half the size. That is
done in Pease's order, in which every pass reads and writes alike. A row holds one complex value of each
window: all the real parts, then all the imaginary ones.
"""

from typing import Any

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark._support.memory import aligned

_LANES = 16
_ROW = 2 * _LANES
_PIECE = 256  # samples of each window that are put side by side at once, within the nearest cache


def transform_length(window: int) -> int:
    """Return the least length that holds a window and can be transformed: 2 or 3 times a power of 2."""
    power = 1 << (max(window, 16) - 1).bit_length()
    return power * 3 // 4 if power > 16 and window <= power * 3 // 4 else power


class BandPowers:
    """Weighted sums of the power in a window's bins. No window's result depends on another's."""

    def __init__(self, taper: np.ndarray, weights: np.ndarray) -> None:
        """`weights` is `(bands, bins)`, and may leave out the highest bins.

        The taper is padded to its `transform_length`, or to a longer one whose every bin has weights.
        """
        size = max(2 * (weights.shape[1] - 1), transform_length(len(taper)))
        if size != transform_length(size):
            raise ValueError(f"no transform of {len(taper)} samples with weights of shape {weights.shape}")
        self.window, self.count = len(taper), len(weights)
        self._taper = taper.astype(np.float32)
        self._turns = np.exp(-2j * np.pi * np.arange(size) / size).astype(np.complex64)
        # The last pass is in `_powers`. A pass of 3 comes last of these, since each needs a power of 2 done.
        fours, two = divmod((size & -size).bit_length() - 3, 2)
        radices = [4] * fours + [2] * two + [3] * (size % 3 == 0)
        self._radices = np.array(radices)
        # The passes leave the bins with their digits reversed, and `_powers` leaves them in fours.
        self._places = _ROW * np.resize(np.arange(size // 4).reshape(radices).T, size // 4 + 1)
        low, rows = np.arange(size // 8 + 1), np.empty(size // 2 + 1, np.int64)
        rows[np.ravel([low, size // 2 - low, size // 4 - low, size // 4 + low], "F")] = range(4 * len(low))
        self._terms, self._weights = _in_fours(weights / 4, _LANES * rows)

    def __call__(
        self, signal: np.ndarray, starts: np.ndarray, out: np.ndarray | None = None, step: int = 1
    ) -> np.ndarray:
        """Return `(windows, bands)` for windows of every `step`th float32 of `signal` from `starts`."""
        if len(starts) and (starts.min() < 0 or starts.max() + step * (self.window - 1) >= len(signal)):
            raise ValueError("a window lies outside the signal")
        groups = np.zeros((-(-len(starts) // _LANES), _LANES), np.int64)
        groups.ravel()[: len(starts)] = starts
        out = np.empty((len(starts), self.count), np.float32) if out is None else out
        sums = aligned(np.zeros, self.count * _LANES)
        x, y = (aligned(np.empty, len(self._turns) * _LANES) for _ in range(2))
        design = self._taper, self._radices, self._turns, self._places, self._terms, self._weights
        _band_powers(signal, groups, step, *design, x, y, sums, out)
        return out


def _in_fours(weights: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sums' terms, each as the `places` of four bins and then a band, and those bins' weights."""
    bands, bins = np.nonzero(weights)
    turn, column = np.divmod(np.arange(len(bands)) - np.searchsorted(bands, bands), 4)
    # The bands take turns, so that no sum waits for the one before.
    keys, term = np.unique(turn * len(weights) + bands, return_inverse=True)
    terms, factors = np.zeros((len(keys), 5), np.uint64), np.zeros((len(keys), 4), np.float32)
    terms[term, column], terms[term, 4], factors[term, column] = (
        places[bins],
        _LANES * bands,
        weights[bands, bins],
    )
    return terms, factors


@kernel(fastmath={"contract"})
def _band_powers(
    signal: np.ndarray,
    starts: np.ndarray,
    step: int,
    taper: np.ndarray,
    radices: np.ndarray,
    turns: np.ndarray,
    places: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    sums: np.ndarray,
    out: np.ndarray,
) -> None:
    # Not the constant, or the compiler unrolls loops over the lanes instead of vectorising them.
    lanes = starts.shape[1]
    for group in range(len(starts)):
        _side_by_side(signal, starts[group], step, taper, y, x)
        done: Any = np.int64(1)  # a plain 1 would have the passes compiled twice
        for radix in radices:
            if radix == 4:
                _pass_of_4(x, y, turns, done, lanes)
            elif radix == 2:
                _pass_of_2(x, y, turns, done, lanes)
            else:
                _pass_of_3(x, y, turns, done, lanes)
            x, y, done = y, x, radix * done
        _powers(x, y, turns, places, lanes)
        for term in range(len(terms)):
            a, b, c, d, band = terms[term, 0], terms[term, 1], terms[term, 2], terms[term, 3], terms[term, 4]
            p, q, r, s = weights[term, 0], weights[term, 1], weights[term, 2], weights[term, 3]
            for lane in range(np.uint64(lanes)):
                sums[band + lane] += (p * y[a + lane] + q * y[b + lane]) + (r * y[c + lane] + s * y[d + lane])
        for lane in range(min(lanes, len(out) - group * lanes)):
            for column in range(out.shape[1]):
                at = np.uint64(column * lanes + lane)
                out[group * lanes + lane, column], sums[at] = sums[at], 0


# Unsigned indices spare the test for negative ones, which would stop the loops from being vectorised.
@inner
def _side_by_side(
    signal: np.ndarray, starts: np.ndarray, step: int, taper: np.ndarray, fours: np.ndarray, rows: np.ndarray
) -> None:
    """Taper the windows into `rows`. Interleaving by fours, twice, moves whole vectors at a time."""
    for index in range(_LANES * len(taper), len(rows)):
        rows[np.uint64(index)] = 0
    for first in range(0, len(taper), _PIECE):
        piece = len(taper) - first if len(taper) - first < _PIECE else _PIECE
        for part in range(4):
            a, b, c, d = starts[part], starts[part + 4], starts[part + 8], starts[part + 12]
            for index in range(piece):
                at, out = step * (first + index), 4 * (part * piece + index)
                weight = taper[np.uint64(first + index)]
                fours[np.uint64(out)] = weight * signal[np.uint64(a + at)]
                fours[np.uint64(out + 1)] = weight * signal[np.uint64(b + at)]
                fours[np.uint64(out + 2)] = weight * signal[np.uint64(c + at)]
                fours[np.uint64(out + 3)] = weight * signal[np.uint64(d + at)]
        for index in range(4 * piece):
            for part in range(4):
                rows[np.uint64(_LANES * first + 4 * index + part)] = fours[
                    np.uint64(4 * piece * part + index)
                ]


@inner
def _pass_of_4(x: np.ndarray, y: np.ndarray, turns: np.ndarray, done: int, lanes: int) -> None:
    """Split each of `done` interleaved transforms in `x` into four in `y`."""
    quarter = len(x) // 4
    for row in range(quarter // _ROW):
        angle = np.uint64(2 * (row & -done))
        once, twice, thrice = turns[angle], turns[angle + angle], turns[angle + angle + angle]
        for lane in range(lanes):
            at, out = row * _ROW + lane, 4 * row * _ROW + lane
            a, b, c, d = (
                _get(x, at),
                _get(x, at + quarter),
                _get(x, at + 2 * quarter),
                _get(x, at + 3 * quarter),
            )
            a, b, c, d = a + c, b + d, a - c, complex(b.imag - d.imag, d.real - b.real)
            _put(y, out, a + b)
            _put(y, out + _ROW, _times(c + d, once))
            _put(y, out + 2 * _ROW, _times(a - b, twice))
            _put(y, out + 3 * _ROW, _times(c - d, thrice))


@inner
def _pass_of_2(x: np.ndarray, y: np.ndarray, turns: np.ndarray, done: int, lanes: int) -> None:
    half = len(x) // 2
    for row in range(half // _ROW):
        once = turns[np.uint64(2 * (row & -done))]
        for lane in range(lanes):
            at, out = row * _ROW + lane, 2 * row * _ROW + lane
            a, b = _get(x, at), _get(x, at + half)
            _put(y, out, a + b)
            _put(y, out + _ROW, _times(a - b, once))


@inner
def _pass_of_3(x: np.ndarray, y: np.ndarray, turns: np.ndarray, done: int, lanes: int) -> None:
    third, root = len(x) // 3, turns[len(turns) // 3]
    for row in range(third // _ROW):
        angle = np.uint64(2 * (row & -done))
        once, twice = turns[angle], turns[angle + angle]
        for lane in range(lanes):
            at, out = row * _ROW + lane, 3 * row * _ROW + lane
            a, b, c = _get(x, at), _get(x, at + third), _get(x, at + 2 * third)
            b, c = b + c, b - c
            even = complex(a.real + root.real * b.real, a.imag + root.real * b.imag)
            odd = complex(-root.imag * c.imag, root.imag * c.real)
            _put(y, out, a + b)
            _put(y, out + _ROW, _times(even + odd, once))
            _put(y, out + 2 * _ROW, _times(even - odd, twice))


@inner
def _powers(x: np.ndarray, y: np.ndarray, turns: np.ndarray, places: np.ndarray, lanes: int) -> None:
    """Make the last pass, of radix 2, and put four times the power of each of the windows' bins in `y`."""
    far = len(x) // 2
    for index in range(len(turns) // 8 + 1):
        other, sign = len(turns) // 4 - index, np.float32(1 if index else -1)
        low, high, turn, other_turn = places[index], places[other], turns[index], turns[other]
        for lane in range(lanes):
            a, b = _get(x, low + lane), _get(x, low + far + lane)
            c, d = _get(x, high + lane), _get(x, high + far + lane)
            d, out = complex(sign * d.real, sign * d.imag), 2 * index * _ROW + lane
            _put(y, out, _mirrored_powers(a + b, c - d, turn))
            _put(y, out + _ROW, _mirrored_powers(c + d, a - b, other_turn))


@inner
def _mirrored_powers(value: complex, mirror: complex, turn: complex) -> complex:
    """Return the powers of two bins, as two parts, from two values that lie as far from either end."""
    even = complex(value.real + mirror.real, value.imag - mirror.imag)
    odd = _times(complex(value.imag + mirror.imag, mirror.real - value.real), turn)
    low, high = even + odd, even - odd
    return complex(low.real * low.real + low.imag * low.imag, high.real * high.real + high.imag * high.imag)


@inner
def _times(a: complex, b: complex) -> complex:
    return complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)


@inner
def _get(rows: np.ndarray, at: int) -> complex:
    return complex(rows[np.uint64(at)], rows[np.uint64(at + _LANES)])


@inner
def _put(rows: np.ndarray, at: int, value: complex) -> None:
    rows[np.uint64(at)], rows[np.uint64(at + _LANES)] = value.real, value.imag
