"""How well curves agree with their labels. docs/labels.md defines each measure.

Every AUC is `auc` of a curve's peaks in two kinds of window, and every hit is a moment that a window `holds`.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from earmark.events.criteria import MIN_GAP_S, TOLERANCE_S, EventCriteria
from earmark.events.picker import curve_events, own_threshold
from earmark.labels.curves import LabelledCurve

SEGMENT_S = 0.5
WINDOW_S, EARLY_S = 0.4, 0.1  # an onset's window opens this much before the label
CLEAR_S = 0.05  # between a window of background and any label
SETTLING_S = 0.7  # of each recording's start, which has no windows since some models have yet to settle
NEAR_S = 0.2  # between the start of a label and that of an event which finds it

Peaks = tuple[list[float], list[float]]  # in the windows of labels, and in those of background


def auc(labelled: ArrayLike, background: ArrayLike) -> float:
    """The chance that one of the first values is higher than one of the second. A tie counts half."""
    labelled, background = np.asarray(labelled), np.sort(background)
    if not (len(labelled) and len(background)):
        return math.nan
    beaten = np.searchsorted(background, labelled, "left") + np.searchsorted(background, labelled, "right")
    return float(beaten.mean() / 2 / len(background))


def holds(windows: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return which `(n, 2)` windows hold one of the sorted `times`, and which times lie in a window."""
    firsts = np.searchsorted(times, windows[:, 0], "left")
    stops = np.searchsorted(times, windows[:, 1], "right")
    opened, closed = (np.bincount(edges, minlength=len(times) + 1) for edges in (firsts, stops))
    return stops > firsts, np.cumsum(opened - closed)[:-1] > 0


def measures(
    recordings: Sequence[LabelledCurve], criteria: EventCriteria, tolerance_s: float = TOLERANCE_S
) -> dict[str, float]:
    """All the measures, pooled over the recordings."""
    segments = _pooled([segment_peaks(each, tolerance_s) for each in recordings])
    onsets, backgrounds = _pooled([onset_peaks(each) for each in recordings])
    return {
        "auc": auc(*segments),
        **event_measures(recordings, criteria, tolerance_s),
        "onset_auc": auc(onsets, backgrounds),
        "onsets": len(onsets),
        "backgrounds": len(backgrounds),
    }


def event_measures(
    recordings: Sequence[LabelledCurve], criteria: EventCriteria, tolerance_s: float
) -> dict[str, float]:
    """Events match labels by their peaks, so that one endless event cannot claim every label."""
    matches = []
    for each in recordings:
        starts, peaks = _event_times(each, criteria, tolerance_s)
        near = np.c_[each.spans[:, 0] - NEAR_S, np.nextafter(each.spans[:, 0] + NEAR_S, 0)]
        matches.append((*holds(each.spans + np.array([-1, 1]) * tolerance_s, peaks), holds(near, starts)[0]))
    found, correct, begun = map(np.concatenate, zip(*matches, strict=True))
    precision, recall = _share(correct), _share(found)
    # Marks cannot tell how many of the unreviewed events are false.
    hours = sum(each.duration_s if each.rejected is None else math.nan for each in recordings) / 3600
    return {
        "precision": precision,
        "recall": recall,
        "f1": 2 / (1 / precision + 1 / recall) if found.any() else 0.0,
        "false_alarms_per_hour": np.count_nonzero(~correct) / hours,
        "labels": len(found),
        "events": len(correct),
        "onset_recall": _share(begun),
    }


def trial_measures(trials: Sequence[LabelledCurve]) -> dict[str, float]:
    """For short sounds that are judged as a whole: tests have one label, and controls have none."""
    tests, controls = (
        [each for each in trials if len(each.spans)],
        [each for each in trials if not len(each.spans)],
    )

    def over(trial: LabelledCurve) -> np.ndarray:
        return trial.time[trial.curve > _threshold(trial)]

    return {
        "backgrounds": len(controls),
        "auc": auc([each.curve.max() for each in tests], [each.curve.max() for each in controls]),
        "peak_in_event": _share([holds(each.spans, each.time[[each.curve.argmax()]])[0] for each in tests]),
        "hit_rate": _share([holds(each.spans, over(each))[0] for each in tests]),
        "false_alarm_rate": _share([len(over(each)) > 0 for each in controls]),
    }


def segment_peaks(recording: LabelledCurve, tolerance_s: float) -> Peaks:
    """The curve's peak in each half second of a label, and in each that is far from any."""
    size = max(round(SEGMENT_S / recording.step_s), 1)

    def maxima(values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, np.arange(0, len(values), size))

    def within(spans: np.ndarray) -> list[float]:
        peaks = []
        for frames in recording._replace(spans=spans).slices(0, 0):
            # Whole segments, centred on the label: a short label has no less chance than a long one.
            length = max(round((frames.stop - frames.start) / size), 1) * size
            start = max((frames.start + frames.stop - length) // 2, 0)
            peaks += maxima(recording.curve[start : start + length]).tolist()
        return peaks

    if recording.rejected is not None:
        return within(recording.spans), within(recording.rejected)
    near = maxima(recording.inside(tolerance_s, tolerance_s))
    return within(recording.spans), maxima(recording.curve)[~near].tolist()


def onset_peaks(recording: LabelledCurve) -> Peaks:
    """The curve's peak around each onset, and in each window of background."""
    time, spans = recording.time, _merged(recording.spans)
    last = time[-1] - WINDOW_S
    rejected = recording.rejected
    others = np.arange(SETTLING_S, last, WINDOW_S) if rejected is None else rejected[:, 0] - EARLY_S
    # The first label that has not ended before a window is the only one that can touch it.
    next_s = np.append(spans[:, 0], np.inf)[np.searchsorted(spans[:, 1] + CLEAR_S, others)]

    def peaks(starts: np.ndarray) -> list[float]:
        starts = starts[(starts >= SETTLING_S) & (starts < last)]
        edges = np.searchsorted(time, [starts, starts + WINDOW_S]).T
        return [recording.curve[first : max(stop, first + 1)].max() for first, stop in edges]

    return peaks(spans[:, 0] - EARLY_S), peaks(others[others + WINDOW_S < next_s - CLEAR_S])


def _merged(spans: np.ndarray) -> np.ndarray:
    """Labels that overlap or lie close are one sound, with one onset."""
    starts, ends = spans[spans[:, 0].argsort()].T
    ends = np.maximum.accumulate(ends)
    first = starts - np.append(-np.inf, ends)[:-1] >= MIN_GAP_S
    return np.c_[starts[first], ends[np.roll(first, -1)]]


def _event_times(recording: LabelledCurve, criteria: EventCriteria, tolerance_s: float) -> np.ndarray:
    """The starts and the peaks, `(2, events)`, of the events in those frames that the labels speak of."""
    curve = recording.curve * recording.known(tolerance_s)
    criteria = criteria.with_default_gap(recording.min_gap_s)
    events = curve_events(curve, criteria, recording.step_s, _threshold(recording))
    return np.array([[event.start_s for event in events], [event.peak_s for event in events]])


def _threshold(recording: LabelledCurve) -> float:
    return own_threshold(recording.curve) if math.isnan(recording.threshold) else recording.threshold


def _pooled(peaks: Sequence[Peaks]) -> tuple[np.ndarray, np.ndarray]:
    labelled, background = map(np.concatenate, zip(*peaks, strict=True))
    return labelled, background


def _share(flags: ArrayLike) -> float:
    return float(np.mean(np.asarray(flags))) if np.size(flags) else math.nan
