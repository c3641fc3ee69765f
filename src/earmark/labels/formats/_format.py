"""What a label format provides, and what its writer may use."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from earmark.audio.recordings import Recording
    from earmark.events.event_list import EventList
    from earmark.events.picker import Event
    from earmark.labels.label_file import LabelFile

# A label that marks only an instant stands for this much of what follows.
INSTANT_S = 0.1
# The order in which readers are tried.
OWN_LAYOUT, OWN_COLUMNS, ANY_HEADER, ANY_ROWS = range(4)


@dataclass(frozen=True)
class Writer:
    #: The text of one file. Only Raven's and the `joint` writers take several recordings.
    text: Callable[[Sequence[EventList]], str]
    #: The ending of a file's name that picks this format.
    ending: str = ""
    #: Whether one file holds a whole batch. Otherwise each recording has its own.
    joint: bool = False
    #: The text of further events, which follow `text` in a live stream.
    continuation: Callable[[EventList], str] | None = None
    #: The files of those recordings of a batch that are not named NAME_OUTPUT.
    paths: Callable[[Sequence[Recording], Path], Mapping[Recording, Path]] = lambda batch, output: {}
    #: The text of the files that go with the one at a path.
    sidecars: Callable[[Path], Mapping[Path, str]] = lambda path: {}


@dataclass(frozen=True)
class Format:
    #: What its users call it.
    title: str
    writer: Writer | None = None
    #: Returns `start_s`, `end_s` and any `file` of a file in this format, and None for any other.
    read: Callable[[LabelFile], pd.DataFrame | None] = lambda file: None
    order: int = OWN_COLUMNS
    #: Returns which rows of any table with a header stand for no event, in this format's words.
    no_event: Callable[[LabelFile], Any] = lambda file: False
    #: A pattern for what a detector puts between a recording's name and the ending of its results.
    results_name: str = ""
    #: What that detector calls its tables of a whole folder, in lower case and without their endings.
    combined_names: tuple[str, ...] = ()


def rounded(event: Event) -> Event:
    """An event to the precision that is worth writing. What is not known of it is None."""
    start, end, peak = (round(float(time), 6) for time in event[:3])
    values: list[Any] = [start, end, peak, float(f"{event.score:.6g}")]
    values += [hz if math.isnan(hz) else round(hz) for hz in (event.low_hz, event.high_hz)]
    return type(event)._make([*(None if math.isnan(value) else value for value in values), event.feature])


def captions(found: EventList) -> Iterator[str]:
    """Each event's rank, feature and score, as one line of text."""
    from earmark.events.event_list import ranks

    for rank, event in zip(ranks(found.events), found.events, strict=True):
        feature = " ".join(event.feature.split())
        yield feature if math.isnan(event.score) else f"#{rank} {feature} {event.score:#.4g}"
