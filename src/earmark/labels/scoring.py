"""How well a model's curve agrees with labels, and the threshold at which it agrees best."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from earmark.errors import EarmarkError
from earmark.events.moments import MOMENT
from earmark.events.picker import Event, EventPicker, own_threshold
from earmark.events.rules import Rules
from earmark.labels.labelled_curves import LabelledCurve

SEGMENT_S = 0.5
MOST_THRESHOLDS = 60
QUIET_SHARE = 0.5  # of the threshold; a survey looks this low


def quiet_frames(recording: LabelledCurve, threshold: float) -> np.ndarray:
    """The frames far from anything that a page could have offered for review."""
    from scipy.ndimage import maximum_filter1d

    reach = round(SEGMENT_S / recording.step_s)
    return maximum_filter1d(recording.curve, 2 * reach + 1) < QUIET_SHARE * threshold


class Counts(NamedTuple):
    labels: int
    found: int  # labels that hold an event's peak
    events: int
    false_alarms: int  # events whose peak lies in no label

    @property
    def precision(self) -> float:
        return 1 - self.false_alarms / self.events if self.events else np.nan

    @property
    def recall(self) -> float:
        return self.found / self.labels if self.labels else np.nan

    @property
    def f1(self) -> float:
        return 2 / (1 / self.precision + 1 / self.recall) if self.found else 0.0


def found_events(recording: LabelledCurve, rules: Rules, tolerance_s: float) -> list[Event]:
    """The events in those frames that the labels speak of."""
    rows = np.zeros(len(recording.curve), MOMENT)
    rows["salience"] = recording.curve * recording.known(tolerance_s)
    rules = rules.with_default_gap(recording.min_gap_s)
    picker = EventPicker(rules, [""], recording.step_s, own_threshold(recording.curve))
    return picker.push(rows) + picker.finish()


def count(recordings: Sequence[LabelledCurve], rules: Rules, tolerance_s: float) -> Counts:
    """Match by the peak, so that one endless event cannot claim every label."""
    totals = np.zeros(4, int)
    for each in recordings:
        peaks = np.array([event.peak_s for event in found_events(each, rules, tolerance_s)])
        firsts = np.searchsorted(peaks, each.spans[:, 0] - tolerance_s, "left")
        stops = np.searchsorted(peaks, each.spans[:, 1] + tolerance_s, "right")
        matched = {index for first, stop in zip(firsts, stops, strict=True) for index in range(first, stop)}
        totals += len(each.spans), np.count_nonzero(stops > firsts), len(peaks), len(peaks) - len(matched)
    return Counts(*totals.tolist())


def segment_auc(recordings: Sequence[LabelledCurve], tolerance_s: float) -> float:
    """The chance that half a second of a label peaks higher than half a second far from any."""
    from sklearn.metrics import roc_auc_score

    labelled, unlabelled = [], []
    for each in recordings:
        size = max(round(SEGMENT_S / each.step_s), 1)
        labelled += _label_maxima(each, size)
        if each.rejected is None:
            near = np.array(_maxima(each.inside(tolerance_s, tolerance_s), size))
            unlabelled += list(np.array(_maxima(each.curve, size))[~near])
        else:
            unlabelled += _label_maxima(each._replace(spans=each.rejected), size)
    if not labelled or not unlabelled:
        return np.nan
    return float(roc_auc_score([1] * len(labelled) + [0] * len(unlabelled), labelled + unlabelled))


def measures(recordings: Sequence[LabelledCurve], rules: Rules, tolerance_s: float) -> dict[str, float]:
    counts = count(recordings, rules, tolerance_s)
    # Marks cannot tell how many of the unreviewed events are false.
    hours = sum(each.duration_s if each.rejected is None else np.nan for each in recordings) / 3600
    return {
        "auc": segment_auc(recordings, tolerance_s),
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
        "false_alarms_per_hour": counts.false_alarms / hours,
        "labels": counts.labels,
        "events": counts.events,
    }


def best_threshold(recordings: Sequence[LabelledCurve], rules: Rules, tolerance_s: float) -> float:
    """The threshold of the highest F1, half-way between the weakest label that it finds and the next peak."""
    peaks = np.array(
        [each.curve[frames].max() for each in recordings for frames in each.slices(tolerance_s, tolerance_s)]
    )
    if not peaks.any():
        raise EarmarkError("the model finds nothing salient in any label, so there is no threshold to fit")
    background = (
        each.curve[each.known(tolerance_s) & ~each.inside(tolerance_s, tolerance_s)] for each in recordings
    )
    rest = np.concatenate([peaks, *background])
    levels = np.unique(np.quantile(peaks[peaks > 0], np.linspace(0, 1, MOST_THRESHOLDS), method="nearest"))
    candidates = [float(level + rest.max(initial=0, where=rest < level)) / 2 for level in levels[::-1]]
    return max(candidates, key=lambda each: count(recordings, replace(rules, threshold=each), tolerance_s).f1)


def _label_maxima(recording: LabelledCurve, size: int) -> list:
    maxima = []
    for frames in recording.slices(0, 0):
        # Whole segments, centred on the label: a short label has no less chance than a long one.
        count = max(round((frames.stop - frames.start) / size), 1)
        start = max((frames.start + frames.stop - count * size) // 2, 0)
        maxima += _maxima(recording.curve[start : start + count * size], size)
    return maxima


def _maxima(values: np.ndarray, size: int) -> list:
    return np.maximum.reduceat(values, np.arange(0, len(values), size)).tolist()
