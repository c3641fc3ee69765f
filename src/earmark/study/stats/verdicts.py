"""The one rule that turns a published claim and our estimate into a verdict."""

import math
from dataclasses import dataclass
from typing import NamedTuple

REPRODUCED, SAME_DIRECTION, BY_CONSTRUCTION = "reproduced", "same direction", "by construction"
INCONCLUSIVE, NOT_REPRODUCED, NEEDS_LISTENERS = "inconclusive", "not reproduced", "needs listeners"
# From the most favourable to the least.
VERDICTS = (REPRODUCED, SAME_DIRECTION, BY_CONSTRUCTION, INCONCLUSIVE, NOT_REPRODUCED, NEEDS_LISTENERS)


class Estimate(NamedTuple):
    """A value with its 95% interval (over noise seeds: its range)."""

    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(value, value, value)


@dataclass(frozen=True)
class Bound:
    """A published statement that is not one number, such as p < 0.01."""

    above: float = -math.inf
    below: float = math.inf

    def __str__(self) -> str:
        if math.isinf(self.above) or math.isinf(self.below):
            return f"< {self.below:.3g}" if math.isinf(self.above) else f"> {self.above:.3g}"
        return f"{self.above:.3g} to {self.below:.3g}"


def verdict(
    published: float | Bound,
    ours: Estimate | None,
    null: float | None,
    *,
    rises: bool | None = None,
    by_construction: bool = False,
) -> str:
    """Judge one claim. `ours` is None if only people can tell.

    `null` is the level of no effect; for a one-sided bound it defaults to the bound itself. The effect lies
    on the published side of it, unless `rises` says on which. `by_construction` marks a result that a
    setting or extension of ours was made to give: it can still fail, but agreement is no evidence.
    """
    if ours is None:
        return NEEDS_LISTENERS
    if isinstance(published, Bound):
        agrees = published.above < ours.low and ours.high < published.below
        allows = published.above < ours.high and ours.low < published.below
    else:
        agrees = allows = ours.low <= published <= ours.high
    null = _null(published, null)
    if null is None:
        effect = agrees
    else:
        least = published.above if isinstance(published, Bound) else published
        effect = ours.low > null if (least >= null if rises is None else rises) else ours.high < null
    if not effect:
        return INCONCLUSIVE if allows else NOT_REPRODUCED
    return BY_CONSTRUCTION if by_construction else REPRODUCED if agrees else SAME_DIRECTION


def claim(
    text: str,
    published: float | Bound,
    ours: Estimate | None,
    *,
    source: str,
    null: float | None = None,
    rises: bool | None = None,
    by_construction: bool = False,
    calibrated: bool = False,
    central: bool = False,
    part_of: str = "",
) -> dict[str, object]:
    """Return a row of the replication table.

    `calibrated` marks a measure on which our open choices were made, with other trials. `central` marks the
    few claims that a publication stands on; the report opens with them. Rows that test one claim in several
    ways share a `part_of`, and the tally counts them once.
    """
    value, low, high = ours or Estimate.exact(math.nan)
    return {
        "claim": text,
        "published": str(published),
        "ours": value,
        "ci_low": low,
        "ci_high": high,
        "verdict": verdict(published, ours, null, rises=rises, by_construction=by_construction),
        "calibrated": calibrated,
        "source": source,
        "no_effect": _null(published, null),
        "central": central,
        "part_of": part_of or text,
    }


def _null(published: float | Bound, null: float | None) -> float | None:
    if null is not None or not isinstance(published, Bound):
        return null
    edges = [edge for edge in (published.above, published.below) if math.isfinite(edge)]
    return edges[0] if len(edges) == 1 else None
