"""Every model beside PCEN, on a folder of labelled recordings. docs/validation.md gives the method."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from earmark.audio.decode import read_audio
from earmark.audio.recordings import Recording, find_recordings
from earmark.errors import EarmarkError, Say
from earmark.events.rules import MIN_GAP_S, TOLERANCE_S, Rules
from earmark.labels.labelled_curves import CurveLabeller, LabelledCurve
from earmark.labels.pairing import pair_labels
from earmark.labels.scoring import found_events, measures
from earmark.models.spec import ModelSpec
from earmark.study.stats.signal_detection import roc
from earmark.study.validation import pcen

MEAN = "(mean)"
ONE_TABLE = "labels.csv"  # if the folder has one, it labels all the recordings
WINDOW_S, EARLY_S = 0.4, 0.1  # an onset's window opens this much before the label
CLEAR_S = 0.05  # between a window of background and any label
NEAR_S = 0.2  # between the start of a label and that of an event which finds it
EVERY_SOUND = "adaptive --every-sound"
SKIPPED_S = pcen.SETTLING_S  # of each recording's start, for every model alike


def benchmark(folder: str | Path, specs: Mapping[str, ModelSpec], say: Say = print) -> pd.DataFrame:
    """Return the figures of each model and PCEN on each set, and then their means over the sets."""
    pcen.require_librosa()
    folder = Path(folder).expanduser()
    sets = _sets(folder)
    given = folder / ONE_TABLE if (folder / ONE_TABLE).is_file() else folder
    labels = pair_labels([each for recordings in sets.values() for each in recordings], given)
    rows = []
    for name, recordings in sets.items():
        # Marks say nothing of a recording that they do not name.
        known = [each for each in recordings if each in labels]
        if not known:
            continue
        for model, spec in specs.items():
            curves = [CurveLabeller(spec, labels)(each, lambda _: None) for each in known]
            rows.append({"set": name, "model": model, **_figures(curves, spec.build().threshold)})
        peer = [_as_pcen(curve, each.path) for curve, each in zip(curves, known, strict=True)]
        rows.append({"set": name, "model": pcen.NAME, **_figures(peer, np.nan)})
    if not any(row["onsets"] for row in rows):
        raise EarmarkError(f"{folder}: no label starts {SKIPPED_S + EARLY_S:g} s or more into its recording")
    table = pd.DataFrame(rows)
    counts = ["recordings", "onsets", "backgrounds"]
    how = {column: "sum" if column in counts else "mean" for column in table.columns[2:]}
    means = table.groupby("model", sort=False).agg(how).reset_index().assign(set=MEAN)
    return pd.concat([table, means], ignore_index=True)


def window_peaks(recording: LabelledCurve) -> tuple[list[float], list[float]]:
    """Return the curve's peak around each onset, and in each window of background."""
    time = np.arange(len(recording.curve)) * recording.step_s
    last, spans = time[-1] - WINDOW_S, np.array(list(_merged(recording.spans))).reshape(-1, 2)
    if recording.rejected is None:
        others = np.arange(SKIPPED_S, last, WINDOW_S)
    else:
        others = recording.rejected[:, 0] - EARLY_S
    # The first label that has not ended before a window is the only one that can touch it.
    next_s = np.append(spans[:, 0], np.inf)[np.searchsorted(spans[:, 1] + CLEAR_S, others)]

    def peaks(starts: np.ndarray) -> list[float]:
        starts = starts[(starts >= SKIPPED_S) & (starts < last)]
        edges = np.searchsorted(time, [starts, starts + WINDOW_S]).T
        return [recording.curve[first : max(stop, first + 1)].max() for first, stop in edges]

    return peaks(spans[:, 0] - EARLY_S), peaks(others[others + WINDOW_S < next_s - CLEAR_S])


def _figures(recordings: Sequence[LabelledCurve], threshold: float) -> dict[str, float]:
    onsets, backgrounds = map(np.concatenate, zip(*map(window_peaks, recordings), strict=True))
    rules = Rules(None if np.isnan(threshold) else threshold)
    scores = measures(recordings, rules, TOLERANCE_S)
    begun = np.concatenate([_begun(each, rules) for each in recordings])
    return {
        "recordings": len(recordings),
        "onsets": len(onsets),
        "backgrounds": len(backgrounds),
        "onset_auc": float(roc(onsets, backgrounds).auc()) if len(onsets) and len(backgrounds) else np.nan,
        **{name: scores[name] for name in ("auc", "precision", "recall", "f1")},
        "onset_recall": begun.mean() if len(begun) else np.nan,
    }


def _begun(recording: LabelledCurve, rules: Rules) -> np.ndarray:
    """Which labels have an event that starts close to their own start."""
    starts = np.array([event.start_s for event in found_events(recording, rules, TOLERANCE_S)])
    firsts, stops = (np.searchsorted(starts, recording.spans[:, 0] + each) for each in (-NEAR_S, NEAR_S))
    return stops > firsts


def _sets(folder: Path) -> dict[str, list[Recording]]:
    """Each subfolder is a set, and so are the recordings that lie loose in the folder."""
    if not folder.is_dir():
        raise EarmarkError(f"{folder}: there is no such folder of labelled recordings")
    sets: dict[str, list[Recording]] = {}
    for recording in find_recordings([str(folder)]):
        first, *deeper = Path(recording.path).relative_to(folder).parts
        sets.setdefault(first if deeper else ".", []).append(recording)
    return sets


def _merged(spans: np.ndarray) -> Iterator[tuple[float, float]]:
    """Labels that overlap or lie close are one sound, with one onset."""
    ordered = spans[spans[:, 0].argsort()]
    ends = np.maximum.accumulate(ordered[:, 1])
    firsts = np.flatnonzero(ordered[:, 0] - np.append(-np.inf, ends)[:-1] >= MIN_GAP_S)
    for first, stop in zip(firsts, [*firsts[1:], len(ordered)], strict=False):
        yield ordered[first, 0], ends[stop - 1]


def _as_pcen(labelled: LabelledCurve, path: str) -> LabelledCurve:
    samples, rate = read_audio(path)
    curve = pcen.curve(samples.mean(axis=1), rate)
    return labelled._replace(curve=curve, step_s=pcen.STEP_S, min_gap_s=MIN_GAP_S)
