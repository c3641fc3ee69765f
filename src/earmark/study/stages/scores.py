"""What a model's curve holds in each trial: its peak, which is the trial's score, and its mean."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from earmark.errors import naming
from earmark.models.runner import run
from earmark.models.spec import ModelSpec
from earmark.models.weights import Weights
from earmark.study.experiments.clip_files import first_clips
from earmark.study.experiments.registry import Trials
from earmark.study.experiments.trial_table import trial_windows

TRACE_STEP_S = 0.1
_COLUMNS = ["trial", "clip", "weights", "fit", "score", "peak_s", "feature", "mean_score", "moment"]


def own_weights(spec: ModelSpec) -> dict[tuple[str, str], Weights]:
    """Return a model's own weights, by the `weights` and `fit` that name them in the scores."""
    return {("pooled" if spec.weights.arrays else "none", "all"): spec.weights}


def score_trials(
    trials: Trials, spec: ModelSpec, sets: Mapping[tuple[str, str], Weights], *, traced: bool = False
) -> pd.DataFrame:
    """Return `trial, clip, weights, fit, score, peak_s, feature, mean_score` under each of `sets`.

    If `traced`, the first clip to have each sound gets a further row for each `moment` of the whole sound.
    Moments last TRACE_STEP_S, and count from 0.
    """
    model, firsts = spec.build(), first_clips(trials.table)
    specs = {names: spec.with_weights(weights) for names, weights in sets.items()}
    spans = trial_windows(trials.table).fillna({"start_s": 0, "end_s": np.inf})
    windows = dict(zip(spans.index, spans.to_numpy(), strict=True))
    sharing = defaultdict(list)
    for clip, first in firsts.items():
        sharing[first].append((clip, windows[clip[0]], None))

    rows = defaultdict(list)
    for first, parts in sharing.items():
        sound = trials.sound(*first)
        moments = range(round(len(sound) / trials.rate / TRACE_STEP_S) if traced else 0)
        trace = [(first, TRACE_STEP_S * np.array([moment, moment + 1]), moment) for moment in moments]
        for names, each in specs.items():
            with naming(f"scoring trial {first[0]} with {spec.name}"):
                frames = run(each.build, sound, trials.rate)
            for clip, window, moment in (*parts, *trace):
                start, end = _frames_in(window / model.step_s, len(frames.salience))
                curve = frames.salience[start:end]
                peak = start + curve.argmax()
                feature = model.features[frames.share[peak].argmax()]
                found = curve.max(), peak * model.step_s, feature, curve.mean(), moment
                rows[clip].append((*clip, *names, *found))
    table = pd.DataFrame([row for clip in firsts for row in rows[clip]], columns=_COLUMNS)
    return table if traced else table.drop(columns="moment")


def _frames_in(steps: np.ndarray, length: int) -> tuple[int, int]:
    """The frames that start within a span, or else the one that it lies in."""
    start, end = np.ceil(np.minimum(steps, length).round(6)).astype(int)
    return (start, end) if end > start else (max(start - 1, 0), max(start, 1))
