"""The order in which to hear events: striking rare sounds and one of each kind first, and wind last."""

import numpy as np
import pandas as pd

from earmark.events.description import UNRELATED
from earmark.events.neighbours import rarity, reduced, sample, squared_distances, surroundings
from earmark.labels.marks import KEPT, REJECTED
from earmark.survey.grouping import groups

MOMENT_S = 2.5  # on each side of an event: true seconds, but as played for sounds that are sped up
# How much an event's surroundings count beside its own sound, in its group and in what it stands for.
GROUP_CONTEXT, ORDER_CONTEXT = 1.25, 0.6
APPEAL_POWER = 4.0  # appeal = (prominence x rarity) ** this
HALF_PROMINENT = 0.12  # prominence levels off, so that among clear sounds rarity decides
APPEAL_WEIGHT = 0.06  # beside the share of the survey that an event newly stands for
MOST_COVER = 0.1  # that share levels off towards this, so that a rare sound can precede a common one
LIKENESS_WIDTH = 0.7  # likeness = exp(-(distance / this) ** 2)
CROWDING_POWER = 0.55  # an event that is like n others counts as 1 / n ** this
ALREADY_HEARD = 0.05  # of its gain is left to an event within MOMENT_S of an earlier rank
FIRST_RANKS, MOST_APPEALING = 200, 1000
_APART = 3.0  # added between wind and the rest, and between ranges


def ranked(
    events: pd.DataFrame, descriptors: np.ndarray, marks: pd.DataFrame, unrelated: float | None = UNRELATED
) -> pd.DataFrame:
    """Return `events` with `group`, `rank`, `song` and `rarity`. Groups are numbered in order of rank.

    `events` has `recording`, `peak_s`, `score`, `snr_db`, `speed`, `rumble` and `song_start_s`, and `marks`
    their `verdict`. `unrelated` is the distance between the `descriptors` of unrelated sounds, if known.
    """
    if not len(events):
        return events.assign(group=0, rank=0, song=0, rarity=0.0)
    # Each range of each recording gets its own stretch of one line of time.
    scene = events.groupby(["recording", "speed", "rumble"]).ngroup().to_numpy()
    moments = scene * 1e7 + (events["peak_s"] / events["speed"].clip(lower=1)).to_numpy()
    by_time = moments.argsort(kind="stable")
    found = _analysed(events.iloc[by_time], reduced(descriptors, unrelated)[by_time], moments[by_time])
    kinds, rare, priority = (pd.Series(column[by_time.argsort()], events.index) for column in found)

    kept, rejected = marks["verdict"] == KEPT, marks["verdict"] == REJECTED
    disliked = rejected.groupby(kinds).transform("sum") > kept.groupby(kinds).transform("sum")
    liked = kept.groupby(kinds).transform("any")
    depth = np.select([kept, rejected, disliked, events["rumble"] & ~liked], [0, 3, 2, 1], 0)
    order = np.lexsort([-priority, depth])
    places = order.argsort()
    return events.assign(
        group=pd.factorize(kinds.to_numpy()[order])[0][places] + 1,
        rank=places + 1,
        song=events.groupby([scene, "song_start_s"]).ngroup() + 1,
        rarity=rare,
    )


def _analysed(events: pd.DataFrame, points: np.ndarray, moments: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the group, rarity and priority of events that are in order of `moments`."""
    rumble, snr_db = events["rumble"].to_numpy(bool), events["snr_db"].to_numpy(float)
    apart = _APART * np.column_stack([np.sign(np.log(events["speed"])), rumble])
    points = np.hstack([points, apart], dtype=np.float32)
    rare = rarity(points, moments, MOMENT_S)
    appeal = (_prominence(events) * rare) ** APPEAL_POWER
    # A sample alone would miss the rare sounds.
    pool = np.union1d(sample(len(points)), np.argsort(-appeal * ~rumble, kind="stable")[:MOST_APPEALING])
    around = surroundings(points, snr_db, moments, MOMENT_S)
    kinds = groups(_in_context(points, around, GROUP_CONTEXT), pool)

    # After the first ranks the groups take turns, the more appealing more often.
    priority = appeal / pd.Series(appeal).groupby(kinds).rank(method="first", ascending=False).to_numpy()
    if len(pool := pool[~rumble[pool]]):
        scenes = _in_context(points[pool], around[pool], ORDER_CONTEXT)
        first = pool[_first_ranks(points[pool], scenes, appeal[pool], moments[pool])]
        priority[first] = priority.max() + np.arange(len(first), 0, -1)
    return kinds, rare, priority


def _prominence(events: pd.DataFrame) -> np.ndarray:
    """Salience and clarity as one number, about 1 for the highest, whatever the model and the range."""
    columns = events[["score", "snr_db"]].astype(float).clip(lower=1e-9)
    high = columns.groupby([events["speed"], events["rumble"]]).transform("quantile", 0.95)
    salience = columns["score"] / high["score"] * high["snr_db"]
    both = salience / salience.quantile(0.95) * (columns["snr_db"] / columns["snr_db"].quantile(0.95)) ** 1.5
    return ((1 + HALF_PROMINENT) * both / (both + HALF_PROMINENT)).to_numpy()


def _in_context(points: np.ndarray, around: np.ndarray, weight: float) -> np.ndarray:
    both = np.hstack([points, around])
    both *= np.repeat([1, weight], points.shape[1]) / np.hypot(1, weight)
    return both


def _first_ranks(
    points: np.ndarray, scenes: np.ndarray, appeal: np.ndarray, moments: np.ndarray
) -> list[int]:
    """Choose greedily: next comes the event that best stands for those not yet stood for, or most appeals."""
    likeness = _likeness(scenes, scenes)
    weights = likeness.sum(axis=1) ** -CROWDING_POWER
    weights /= weights.sum()
    covers, covered = likeness @ weights, np.zeros(len(points), np.float32)
    novelty, unheard = np.ones((2, len(points)))
    chosen: list[int] = []
    for _ in range(min(FIRST_RANKS, len(points))):
        gain = (covers / (1 + covers / MOST_COVER) + APPEAL_WEIGHT * appeal * novelty**2) * unheard
        gain[chosen] = -np.inf
        chosen.append(best := int(gain.argmax()))
        nearer = np.flatnonzero(likeness[best] > covered)
        before, now = covered[nearer, None], likeness[best, nearer, None]
        covers -= weights[nearer] @ (likeness[nearer].clip(before, now) - before)
        covered[nearer] = likeness[best, nearer]
        novelty = np.minimum(novelty, 1 - _likeness(points[[best]], points)[0])
        unheard[np.abs(moments - moments[best]) < MOMENT_S] = ALREADY_HEARD
    return chosen


def _likeness(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.exp(np.maximum(squared_distances(points, others) / -(LIKENESS_WIDTH**2), -30))
