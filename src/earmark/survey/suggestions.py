"""The tags that untagged events would probably get, from those that the user has tagged."""

import numpy as np
import pandas as pd

from earmark.labels.marks import REJECTED
from earmark.review.likeness import pull

LEAST_CONFIDENCE = 0.5
_NOT = "not "


def is_name(tags: pd.Series) -> pd.Series:
    """A tag such as "not wren", or "not wren; not robin", says only what a sound is not."""
    return (tags != "") & ~tags.str.startswith(_NOT)


def suggestions(points: np.ndarray, calls: np.ndarray, marks: pd.DataFrame) -> pd.DataFrame:
    """Return each event's `suggested` tag and its `confidence`, or "" and NaN, on the index of `marks`.

    `points` and `calls` are those of `call_points`, and `marks` has each event's `verdict` and `tag`.
    A kind's counter-examples are the events with another name, the rejected, and those tagged as not it.
    """
    tags, rejected = marks["tag"], (marks["verdict"] == REJECTED).to_numpy()
    named = is_name(tags).to_numpy()
    refusals = tags[(tags != "") & ~named].set_axis(calls[(tags != "") & ~named]).str.split("; ").explode()
    names, examples = tags[named & ~rejected], calls[named & ~rejected]
    # The strongest pull, its kind, and the strongest against it.
    best, against = np.zeros(len(points)), pull(points, np.unique(calls[rejected & bool(len(names))]))
    kinds = np.full(len(points), "", object)
    for name, rows in names.groupby(names).indices.items():
        own = pull(points, np.unique(examples[rows]))
        wins = own > best
        against, best = np.maximum(against, np.minimum(own, best)), np.maximum(own, best)
        kinds[wins] = name
    for name in set(names):
        refused = pull(points, np.unique(refusals.index[refusals == _NOT + name]))
        against = np.where(kinds == name, np.maximum(against, refused), against)
    confidence = (best / (best + against + 1))[calls]
    shown = (confidence >= LEAST_CONFIDENCE) & ~named & ~rejected
    columns = {
        "suggested": pd.array(np.where(shown, kinds[calls], ""), str),
        "confidence": np.where(shown, confidence.round(2), np.nan),
    }
    return pd.DataFrame(columns, marks.index)
