"""Every model beside PCEN, on a folder of labelled recordings. docs/validation.md gives the method."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from earmark.audio.decode import read_audio
from earmark.audio.recordings import Recording, find_recordings
from earmark.errors import EarmarkError, EarmarkWarning, Say
from earmark.events.criteria import MIN_GAP_S, EventCriteria
from earmark.labels.curves import LabelledCurve, model_curve, with_labels
from earmark.labels.pairing import pair_labels
from earmark.labels.scoring import EARLY_S, SETTLING_S, measures
from earmark.models.spec import ModelSpec
from earmark.study.validation import pcen

MEAN = "(mean)"
ONE_TABLE = "labels.csv"  # if the folder has one, it labels all the recordings
EVERY_SOUND = "adaptive --every-sound"
_MEASURES = ["onsets", "backgrounds", "onset_auc", "auc", "precision", "recall", "f1", "onset_recall"]


def benchmark(folder: str | Path, specs: Mapping[str, ModelSpec], say: Say = print) -> pd.DataFrame:
    """Return the figures of each model and PCEN on each set, and then their means over the sets."""
    pcen.require_librosa()
    folder = Path(folder).expanduser()
    sets = sets_of(folder)
    given = folder / ONE_TABLE if (folder / ONE_TABLE).is_file() else folder
    with warnings.catch_warnings(record=True, action="always", category=EarmarkWarning) as notes:
        labels = pair_labels([each for recordings in sets.values() for each in recordings], given)
    for note in notes or ():
        say(str(note.message))
    rows = []
    for name, recordings in sets.items():
        known = [each for each in recordings if each in labels]
        if not known:
            continue
        for model, spec in specs.items():
            curves = [with_labels(model_curve(spec, each), labels[each], each.name) for each in known]
            rows.append({"set": name, "model": model, **_figures(curves)})
        peer = [_as_pcen(curve, each.path) for curve, each in zip(curves, known, strict=True)]
        rows.append({"set": name, "model": pcen.NAME, **_figures(peer)})
    if not any(row["onsets"] for row in rows):
        raise EarmarkError(f"{folder}: no label starts {SETTLING_S + EARLY_S:g} s or more into its recording")
    table = pd.DataFrame(rows)
    counts = ["recordings", "onsets", "backgrounds"]
    how = {column: "sum" if column in counts else "mean" for column in table.columns[2:]}
    means = table.groupby("model", sort=False).agg(how).reset_index().assign(set=MEAN)
    return pd.concat([table, means], ignore_index=True)


def _figures(curves: Sequence[LabelledCurve]) -> dict[str, float]:
    scores = measures(curves, EventCriteria())
    return {"recordings": len(curves), **{name: scores[name] for name in _MEASURES}}


def sets_of(folder: Path) -> dict[str, list[Recording]]:
    """Each subfolder is a set, and so are the recordings that lie loose in the folder."""
    if not folder.is_dir():
        raise EarmarkError(f"{folder}: there is no such folder of labelled recordings")
    sets: dict[str, list[Recording]] = {}
    for recording in find_recordings([str(folder)]):
        first, *deeper = Path(recording.path).relative_to(folder).parts
        sets.setdefault(first if deeper else ".", []).append(recording)
    return sets


def _as_pcen(labelled: LabelledCurve, path: str) -> LabelledCurve:
    samples, rate = read_audio(path)
    curve = pcen.curve(samples.mean(axis=1), rate)
    return labelled._replace(curve=curve, step_s=pcen.STEP_S, threshold=np.nan, min_gap_s=MIN_GAP_S)
