"""Where in a curve events lie, in frames. `picker` applies these rules to a passing sound."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from earmark._support.kernel import kernel

# A lesser peak lasts while the curve stays over this share of it, and at most this many frames on each side.
EDGE = 0.5
REACH = 1000


class Span(NamedTuple):
    """The frames from `start` to before `stop`."""

    start: int
    stop: int


class Notes(NamedTuple):
    """How a curve of levels is cut into the notes of which sounds are made, in the curve's units."""

    floor: float  # a note lasts while the curve stays over this,
    depth: float  # and within this of its peak
    dip: float  # between two notes, the curve falls this far under both


def stretches(curve: np.ndarray, threshold: float, gap: int) -> list[Span]:
    """The stretches over `threshold`. Those that are less than `gap` frames apart are one."""
    over = np.flatnonzero(curve > threshold)
    breaks = np.flatnonzero(np.diff(over) > gap)
    firsts, lasts = [*over[:1], *over[breaks + 1]], [*over[breaks], *over[-1:]]
    return [Span(int(first), int(last) + 1) for first, last in zip(firsts, lasts, strict=True)]


def lesser_peaks(
    curve: np.ndarray, taken: Sequence[Span], *, floor: float, gap: int, length: int
) -> Iterator[Span]:
    """Yield the other peaks over `floor`, highest first, each `gap` frames clear of `taken` and of the rest.

    A peak is the highest frame within `gap` of itself. It lasts while the curve stays over half of it and
    over `floor`, and must last `length` frames.
    """
    free = np.ones(len(curve), bool)
    for start, stop in taken:
        free[max(start - gap, 0) : stop + gap] = False
    tops = _local_maxima(curve, floor)
    for peak in tops[np.argsort(-curve[tops], kind="stable")].tolist():
        if not free[peak] or curve[max(peak - gap, 0) : peak + gap + 1].max() > curve[peak]:
            continue
        near = slice(max(peak - REACH, 0), peak + REACH)
        within = free[near] & (curve[near] > max(EDGE * curve[peak], floor)) & (curve[near] <= curve[peak])
        at = peak - near.start
        start, stop = peak + 1 - _leading(within[at::-1]), peak + _leading(within[at:])
        if stop - start >= length:
            free[max(start - gap, 0) : stop + gap] = False
            yield Span(start, stop)


def split_into_notes(curve: np.ndarray, threshold: float, gap: int, notes: Notes) -> list[Span]:
    """Part a curve at its dips and pauses, and return the note of each part that peaks over `threshold`.

    A pause is `gap` frames or more at the floor.
    """
    found = _notes(np.ascontiguousarray(curve, float), float(threshold), gap, *map(float, notes))
    return [Span(*each) for each in found.tolist()]


@kernel
def _notes(
    curve: np.ndarray, threshold: float, gap: int, floor: float, depth: float, dip: float
) -> np.ndarray:
    found, count = np.empty((len(curve), 2), np.int64), 0
    start = peak = valley = last = -1  # `last` is the latest frame over the floor, or -1 in a pause
    for frame in range(len(curve) + 1):
        stop = -1
        if last >= 0 and (frame == len(curve) or frame - last > gap):
            stop, last = last + 1, -1
        elif last >= 0 and min(curve[peak], curve[frame]) - curve[valley] >= dip:
            stop = valley
        if stop >= 0 and curve[peak] > threshold:
            edge, end = max(curve[peak] - depth, floor), stop
            while curve[start] <= edge:
                start += 1
            while curve[end - 1] <= edge:
                end -= 1
            found[count, 0], found[count, 1] = start, end
            count += 1
        if frame == len(curve) or (last < 0 and curve[frame] <= floor):
            continue
        if last < 0 or stop >= 0:
            start, peak, valley = frame if last < 0 else stop, frame, frame
        elif curve[frame] > curve[peak]:
            peak = valley = frame
        elif curve[frame] < curve[valley]:
            valley = frame
        if curve[frame] > floor:
            last = frame
    return found[:count]


def _local_maxima(curve: np.ndarray, floor: float) -> np.ndarray:
    """Of equal neighbours, the first counts."""
    padded = np.pad(curve, 1)
    return np.flatnonzero((curve > padded[:-2]) & (curve >= padded[2:]) & (curve > floor))


def _leading(flags: np.ndarray) -> int:
    return len(flags) if flags.all() else int(flags.argmin())
