"""Events lined up for a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from earmark.labels.formats._format import Format, Writer

if TYPE_CHECKING:
    from earmark.events.event_list import EventList

_LINE = "{:>11} {:>11} {:>11} {:>9}  {:>14}  {}\n"


def write(recordings: Sequence[EventList]) -> str:
    header = _LINE.format("start", "end", "peak", "score", "band", "feature")
    return "\n".join(
        f"{found.file}\n{header}{_rows(found)}" if found.events else f"{found.file}: no events\n"
        for found in recordings
    )


def _rows(found: EventList) -> str:
    from earmark.events.event_list import clock

    return "".join(
        _LINE.format(
            *map(clock, event[:3]),
            f"{event.score:#.4g}",
            f"{event.low_hz:.0f}-{event.high_hz:.0f} Hz",
            event.feature,
        )
        for event in found.events
    )


FORMAT = Format("", Writer(write, joint=True, continuation=_rows))
