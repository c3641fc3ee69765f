"""The events of a recording, with their ranks and their times as people read them."""

from collections.abc import Sequence
from typing import NamedTuple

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
    places = {
        index: place
        for place, index in enumerate(sorted(range(len(events)), key=lambda index: -events[index].score), 1)
    }
    return [places[index] for index in range(len(events))]
