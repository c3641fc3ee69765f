"""Where in a curve events lie, in frames. `picker` applies these rules to a passing sound."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

# A lesser peak lasts while the curve stays over this share of it, and at most this many frames on each side.
EDGE = 0.5
REACH = 1000
# Between two calls, the curve falls to this share of the lower one's peak.
DIP = 0.7


class Span(NamedTuple):
    """The frames from `start` to before `stop`."""

    start: int
    stop: int


def stretches(curve: np.ndarray, threshold: float, gap: int) -> list[Span]:
    """The stretches over `threshold`. Those that are less than `gap` frames apart are one."""
    over = np.flatnonzero(curve > threshold)
    breaks = np.flatnonzero(np.diff(over) > gap)
    firsts, lasts = [*over[:1], *over[breaks + 1]], [*over[breaks], *over[-1:]]
    return [Span(int(first), int(last) + 1) for first, last in zip(firsts, lasts, strict=True)]


def lesser_peaks(
    curve: np.ndarray, taken: Sequence[Span], *, floor: float, baseline: float, gap: int, length: int
) -> Iterator[Span]:
    """Yield the other peaks over `floor`, highest first, each `gap` frames clear of `taken` and of the rest.

    A peak is the highest frame within `gap` of itself. It lasts while the curve stays over half of it and
    over `baseline`, and must last `length` frames.
    """
    free = np.ones(len(curve), bool)
    for start, stop in taken:
        free[max(start - gap, 0) : stop + gap] = False
    tops = _local_maxima(curve, floor)
    for peak in tops[np.argsort(-curve[tops], kind="stable")].tolist():
        if not free[peak] or curve[max(peak - gap, 0) : peak + gap + 1].max() > curve[peak]:
            continue
        near = slice(max(peak - REACH, 0), peak + REACH)
        within = free[near] & (curve[near] > max(EDGE * curve[peak], baseline)) & (curve[near] <= curve[peak])
        at = peak - near.start
        start, stop = peak + 1 - _leading(within[at::-1]), peak + _leading(within[at:])
        if stop - start >= length:
            free[max(start - gap, 0) : stop + gap] = False
            yield Span(start, stop)


def split_at_dips(curve: np.ndarray, stretch: Span, threshold: float, spacing: int) -> list[Span]:
    """Part a stretch at each dip between peaks that are `spacing` frames or more apart.

    The parts keep the stretch's outer edges, and each begins and ends over `threshold`.
    """
    values = curve[slice(*stretch)]
    first, *later = _local_maxima(values, threshold).tolist()
    cuts, top, valley, previous = [], first, first, first
    for peak in later:
        lowest = previous + int(values[previous:peak].argmin())
        valley, previous = min(valley, lowest, key=values.item), peak
        if peak - top >= spacing and values[valley] <= DIP * min(values[top], values[peak]):
            cuts.append(valley)
            top = valley = peak
        elif values[peak] > values[top]:
            top = valley = peak
    over = np.flatnonzero(values > threshold)
    parts = np.split(over, np.searchsorted(over, cuts))
    return [Span(stretch.start + int(part[0]), stretch.start + int(part[-1]) + 1) for part in parts]


def _local_maxima(curve: np.ndarray, floor: float) -> np.ndarray:
    """Of equal neighbours, the first counts."""
    padded = np.pad(curve, 1)
    return np.flatnonzero((curve > padded[:-2]) & (curve >= padded[2:]) & (curve > floor))


def _leading(flags: np.ndarray) -> int:
    return len(flags) if flags.all() else int(flags.argmin())
