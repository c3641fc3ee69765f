"""The next most salient moments, for when fewer events pass the threshold than were asked for."""

from collections.abc import Sequence

import numpy as np

# How far from its peak, in frames, such an event may reach.
REACH = 1000


def lesser_peaks(
    curve: np.ndarray, taken: Sequence[tuple[int, int]], count: int, gap: int, length: int
) -> list[tuple[int, int, int]]:
    """Return `start, stop, peak` of up to `count` peaks, highest first, `gap` frames clear of all others.

    A peak is the highest frame within `gap` of itself. It lasts while the curve stays over half-way from
    its median to the peak, and must last `length` frames.
    """
    if not len(curve):
        return []
    free = np.ones(len(curve), bool)
    for start, stop in taken:
        free[max(start - gap, 0) : stop + gap] = False
    padded = np.pad(curve, 1)
    typical = np.median(curve)
    tops = np.flatnonzero((curve > padded[:-2]) & (curve >= padded[2:]) & (curve > typical))
    found: list[tuple[int, int, int]] = []
    for peak in tops[np.argsort(-curve[tops], kind="stable")]:
        if not free[peak] or curve[max(peak - gap, 0) : peak + gap + 1].max() > curve[peak]:
            continue
        near = slice(max(peak - REACH, 0), peak + REACH)
        floor = (curve[peak] + typical) / 2
        within = free[near] & (curve[near] >= floor) & (curve[near] <= curve[peak])
        at = peak - near.start
        start, stop = peak + 1 - _leading(within[at::-1]), peak + _leading(within[at:])
        if stop - start >= length:
            free[max(start - gap, 0) : stop + gap] = False
            found.append((start, stop, peak))
            if len(found) == count:
                break
    return found


def _leading(flags: np.ndarray) -> int:
    return len(flags) if flags.all() else int(flags.argmin())
