"""A survey's events: one for each distinct peak of salience, so that a loud neighbour hides no rare sound."""

from itertools import pairwise

import numpy as np

from earmark._support.kernel import kernel

# In seconds as heard.
SPACING_S = 0.4
VALLEY_WITHIN_S = 2.0
# Between two events, salience falls to this share of the lower one's peak.
VALLEY = 0.7
# An event lasts while salience stays over this share of its peak.
EDGE = 0.3


def distinct_peaks(
    curve: np.ndarray, first: int, stop: int, *, threshold: float, spacing: int, reach: int
) -> np.ndarray:
    """Return the frames from `first` to before `stop` where `curve` has a distinct peak over `threshold`.

    A peak is distinct if a valley lies between it and each higher frame within `reach`, and no higher
    distinct peak is within `spacing`. Of equal frames the earlier counts as higher. Nothing further than
    `reach + spacing` matters, so a long curve may be searched piece by piece.
    """
    low = max(first - spacing, 0)
    near = np.pad(curve, 1)[low : min(stop + spacing, len(curve)) + 2]
    middle = near[1:-1]
    tops = low + np.flatnonzero((middle > threshold) & (middle > near[:-2]) & (middle >= near[2:]))
    tops = tops[_stand_alone(curve, tops, reach)]
    heights = curve[tops]
    starts, stops = np.searchsorted(tops, [tops - spacing + 1, tops + spacing])
    highest = [start + heights[start:end].argmax() for start, end in zip(starts, stops, strict=True)]
    peaks = tops[np.arange(len(tops)) == highest]
    return peaks[(peaks >= first) & (peaks < stop)]


def extents(curve: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """Return each peak's first frame and the frame after its last, as `(peaks, 2)`. None overlap."""
    valleys = [left + 1 + curve[left + 1 : right].argmin() for left, right in pairwise(peaks)]
    found = np.empty((len(peaks), 2), int)
    for row, peak, start, stop in zip(found, peaks, [0, *valleys], [*valleys, len(curve)], strict=False):
        under = start + np.flatnonzero(curve[start:stop] < EDGE * curve[peak])
        after = np.searchsorted(under, peak)
        row[:] = under[after - 1] + 1 if after else start, under[after] if after < len(under) else stop
    return found


@kernel
def _stand_alone(curve: np.ndarray, tops: np.ndarray, reach: int) -> np.ndarray:
    """Return whether, on each side of each top, a valley comes before any higher frame."""
    alone = np.empty(len(tops), np.bool_)
    for index, top in enumerate(tops):
        alone[index] = True
        for side in range(-1, 2, 2):
            for at in range(top + side, top + side * (reach + 1), side):
                if not 0 <= at < len(curve) or curve[at] <= np.float32(VALLEY) * curve[top]:
                    break
                if curve[at] > curve[top] or (curve[at] == curve[top] and at < top):
                    alone[index] = False
                    break
    return alone
