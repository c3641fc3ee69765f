"""The order in which to hear events: rare before common, one of each kind early, and wind last."""

import numpy as np
import pandas as pd

from earmark.labels.marks import KEPT, REJECTED
from earmark.survey.grouping import groups, rarity

# priority = rarity x score ** SALIENCE_POWER / (size x place) ** REPEAT_POWER, with the size of an event's
# group and its place within it.
SALIENCE_POWER = 0.3
REPEAT_POWER = 0.1
ONE_SOUND_S = 1.5  # as heard
ALREADY_HEARD = 0.75  # of its priority is left to an event that lies so near a better one
_APART = 4  # in `shape`, more than any two sounds of one band differ


def ranked(
    events: pd.DataFrame, detail: np.ndarray, shape: np.ndarray, marks: pd.DataFrame
) -> tuple[pd.DataFrame, np.ndarray]:
    """Return `events` with `group` and `rank`, and points that lie close for events that sound alike.

    `events` has `file`, `peak_s`, `score`, `speed` and `rumble`. `detail` and `shape` are their
    `Descriptions`, and `marks` their `verdict` and `tag`. An event's group is its own tag, or else
    the commonest tag of those like it, or else a number.
    """
    points = np.column_stack([shape, _APART * np.log2(events["speed"]), _APART * events["rumble"]])
    points = points.astype(np.float32)
    if not len(events):
        return events.assign(group="", rank=0), points
    rare, priority = np.empty(len(events)), events["score"].to_numpy(float) ** SALIENCE_POWER
    moment = (
        pd.factorize(events["file"])[0] * 1e8 + (events["peak_s"] / events["speed"] / ONE_SOUND_S).to_numpy()
    )
    for rows in events.groupby("speed").indices.values():
        # Silence is everyone's neighbour, so that a sound with no others is as rare as it is distinct.
        own = np.vstack([detail[rows], np.zeros(detail.shape[1])], dtype=np.float32)
        rare[rows] = rarity(own, np.append(moment[rows], -1e8))[:-1]
        priority[rows] *= rare[rows]
        priority[rows] *= np.where(_has_better_nearby(priority[rows], moment[rows]), ALREADY_HEARD, 1)
    kinds = pd.Series(groups(points, rare), events.index)

    grouped = pd.Series(priority, events.index).groupby(kinds)
    repeats = grouped.transform("size") * grouped.rank(method="first", ascending=False)
    priority /= repeats.to_numpy() ** REPEAT_POWER
    kept, rejected = marks["verdict"] == KEPT, marks["verdict"] == REJECTED
    disliked = rejected.groupby(kinds).transform("sum") > kept.groupby(kinds).transform("sum")
    liked = kept.groupby(kinds).transform("any")
    depth = np.select([kept, rejected, disliked, events["rumble"] & ~liked], [0, 3, 2, 1], 0)
    order = np.lexsort([-priority, depth])

    numbers = {kind: str(number) for number, kind in enumerate(kinds.iloc[order].unique(), 1)}
    tagged = pd.DataFrame({"kind": kinds, "tag": marks["tag"]}).iloc[order].query("tag != ''")
    counts = tagged.groupby(["kind", "tag"], sort=False).size().sort_values(ascending=False, kind="stable")
    names = numbers | dict(reversed(counts.index.tolist()))
    group = marks["tag"].where(marks["tag"] != "", kinds.map(names))
    return events.assign(group=group, rank=order.argsort() + 1), points


def _has_better_nearby(priority: np.ndarray, moment: np.ndarray) -> np.ndarray:
    """Whether an event of higher priority lies within 1 of each in `moment`."""
    order = moment.argsort()
    nearby = np.searchsorted(moment[order], moment[:, None] + [-1, 1])[order]
    best = np.maximum.reduceat(np.append(priority[order], 0), nearby.ravel())[::2]
    return best[order.argsort()] > priority
