"""The events of one pass of a model over a recording, described while their sound is still at hand."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from earmark._support.memory import Buffer
from earmark.events.compact import compact_frames
from earmark.events.criteria import EventCriteria
from earmark.events.picker import Event, EventPicker
from earmark.models.runner import Runner
from earmark.survey.description import describe
from earmark.survey.spectra import BACKGROUND_S, Surroundings

# In seconds as heard.
_SPACING_S = 0.4  # the peaks of two calls are at least this far apart
_STRETCH_S = 30  # events are described this much at a time

Columns = dict[str, np.ndarray]
Watcher = Callable[[np.ndarray], None]


def band_events(
    runner: Runner,
    threshold: float,
    floor: float | None,
    skip_s: float,
    watching: Iterable[Watcher],
) -> Columns:
    """Return the columns of `Event` and of `Descriptions`, and the playback `speed`, in order of time.

    `threshold` and `floor` are those of `EventPicker`.
    Each of `watching` is given each block of samples.
    """
    model, heard = runner.model, runner.passband
    rules, spacing_s = EventCriteria(min_gap_s=model.min_gap_s), _SPACING_S * heard.speed
    picker = EventPicker(rules, model.features, model.step_s, threshold, floor=floor, spacing_s=spacing_s)
    surroundings = Surroundings(runner.audio.rate, heard.speed, skip_s, runner.audio.gaps)
    bands_hz = Buffer(np.float32, 2)
    events: list[Event] = []
    parts: list[Columns] = []
    described, described_s = 0, 0.0

    def describe_until(stop_s: float) -> None:
        nonlocal described, described_s
        peaks_s = np.array([event.peak_s for event in events[described:] if event.peak_s < stop_s])
        if len(peaks_s) or not parts:
            at_peaks_hz = bands_hz.array()[np.rint(peaks_s / model.step_s).astype(int)]
            parts.append(describe(*surroundings.around(peaks_s), at_peaks_hz, heard)._asdict())
        described, described_s = described + len(peaks_s), stop_s
        surroundings.forget(stop_s)

    for block, frames in runner:
        for watch in (surroundings.push, *watching):
            watch(block)
        bands_hz.add(frames.band_hz)
        events += picker.push(compact_frames(*frames[:3]))
        ready_s = picker.settled * model.step_s - (BACKGROUND_S + _SPACING_S) * heard.speed
        if ready_s >= described_s + _STRETCH_S * heard.speed:
            describe_until(ready_s)
    events += picker.finish(runner.heard_s)
    describe_until(math.inf)

    types = dict.fromkeys(Event._fields, "f4") | dict.fromkeys(Event._fields[:3], "f8") | {"feature": "U"}
    return (
        {name: np.array([getattr(event, name) for event in events], kind) for name, kind in types.items()}
        | {"speed": np.full(len(events), heard.playback_speed)}
        | joined(parts)
    )


def joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def selected(columns: Columns, rows: np.ndarray) -> Columns:
    return {name: column[rows] for name, column in columns.items()}
