"""What counts as an event."""

import math
from dataclasses import dataclass, replace
from numbers import Integral, Real

from earmark.errors import EarmarkError

MIN_GAP_S = 0.25
CLIP_MARGIN_S = 0.25
# How far outside a label an event may peak and still match it.
TOLERANCE_S = 0.25


@dataclass(frozen=True)
class EventCriteria:
    """The options of `earmark.events`, checked. A threshold or gap of None is the model's."""

    threshold: float | None = None
    top: int | None = None
    min_gap_s: float | None = None
    min_length_s: float = 0.0

    def __post_init__(self) -> None:
        amounts = {
            "threshold": self.threshold or 0,
            "minimum gap": 0 if self.min_gap_s is None else self.min_gap_s,
            "minimum length": self.min_length_s,
        }
        for name, amount in amounts.items():
            if not isinstance(amount, Real) or not 0 <= amount < math.inf:
                raise EarmarkError(f"the {name} must be a number, 0 or more, not {amount!r}")
        if self.top is not None and (not isinstance(self.top, Integral) or self.top < 1):
            raise EarmarkError(f"top must be a whole number, 1 or more, not {self.top!r}")

    def with_default_gap(self, min_gap_s: float) -> "EventCriteria":
        return replace(self, min_gap_s=min_gap_s) if self.min_gap_s is None else self
