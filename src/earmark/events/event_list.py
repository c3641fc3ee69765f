"""The events of a recording, with their ranks and their times as people read them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earmark.events.picker import Event


class EventList(NamedTuple):
    """The events of one recording, in order of time."""

    file: str
    events: Sequence[Event]
    duration_s: float


def clock(seconds: float, decimals: int = 2) -> str:
    """Return m:ss.cc, or h:mm:ss.cc from an hour on."""
    minutes, seconds = divmod(round(seconds, decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    rest = f"{seconds:0{decimals + 3 if decimals else 2}.{decimals}f}"
    return f"{hours}:{minutes:02}:{rest}" if hours else f"{minutes}:{rest}"


def ranks(events: Sequence[Event]) -> list[int]:
    """Each event's place by score, from 1."""
    order = np.argsort([-event.score for event in events], kind="stable")
    return (order.argsort() + 1).tolist()
