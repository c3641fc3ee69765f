"""The events of one pass of a model over a recording, described while their sound is still at hand."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from earmark.audio.band import Passband
from earmark.events.moments import MOMENT, Buffer, moments
from earmark.models.excerpt import Pass
from earmark.survey.description import describe
from earmark.survey.peaks import SPACING_S, VALLEY_WITHIN_S, distinct_peaks, extents
from earmark.survey.spectra import BACKGROUND_S, Surroundings

_STRETCH_S = 30  # as heard; events are described this much at a time

Columns = dict[str, np.ndarray]
Watcher = Callable[[np.ndarray], None]


def band_events(
    hearing: Pass, heard: Passband, threshold: float, skip_s: float, watching: Iterable[Watcher]
) -> Columns:
    """Return the columns of `Event` and of `Descriptions`, and the playback `speed`, in order of time.

    `hearing` and `heard` are those of `Excerpt.hear`. Each of `watching` is given each block of samples.
    """
    runner, model = hearing.runner, hearing.runner.model
    spacing, reach, ahead, stretch = (
        math.ceil(seconds * heard.speed / model.step_s)
        for seconds in (SPACING_S, VALLEY_WITHIN_S, BACKGROUND_S + SPACING_S, _STRETCH_S)
    )
    surroundings = Surroundings(hearing.audio.rate, heard.speed, skip_s, hearing.audio.gaps)
    history, peaks = Buffer(MOMENT), []
    parts: list[Columns] = []
    searched = seen = 0

    def search(stop: int) -> None:
        first = max(searched - ahead, 0)
        rows = history.array()[first:]
        curve = np.ascontiguousarray(rows["salience"])
        found = distinct_peaks(
            curve, searched - first, stop - first, threshold=threshold, spacing=spacing, reach=reach
        )
        if len(found) or not parts:
            band_hz = np.column_stack([rows["low_hz"][found], rows["high_hz"][found]])
            peaks.append(first + found)
            parts.append(describe(*surroundings.around(peaks[-1] * model.step_s), band_hz, heard)._asdict())
        surroundings.forget(stop * model.step_s)

    for block, frames in hearing:
        for watch in (surroundings.push, *watching):
            watch(block)
        history.add(moments(*frames[:3]))
        seen += len(frames.salience)
        if seen - ahead >= searched + stretch:
            search(seen - ahead)
            searched = seen - ahead
    search(seen)

    rows, at = history.array(), np.concatenate(peaks)
    start, stop = extents(rows["salience"], at).T
    times = {"start_s": start, "end_s": stop, "peak_s": at}
    return (
        {name: np.minimum(frame * model.step_s, runner.heard_s).round(6) for name, frame in times.items()}
        | {"score": rows["salience"][at], "low_hz": rows["low_hz"][at], "high_hz": rows["high_hz"][at]}
        | {"feature": np.array(model.features)[rows["feature"][at]]}
        | {"speed": np.full(len(at), heard.playback_speed)}
        | joined(parts)
    )


def joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def selected(columns: Columns, rows: np.ndarray) -> Columns:
    return {name: column[rows] for name, column in columns.items()}
