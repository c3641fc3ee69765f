"""A model's response to every scored tone, gap and call."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from earmark.events.picker import own_threshold
from earmark.models.base import Model
from earmark.models.runner import run
from earmark.study.paradigms.runs import PARADIGMS, runs
from earmark.study.paradigms.settings import ParadigmSettings
from earmark.study.paradigms.sounds import RATE

EARLY_S = 0.05  # a window opens this much before its sound, since a model's frames spread an onset
COLUMNS = ["paradigm", "run", "condition", "role", "onset_s", "response", "threshold"]


def responses(make_model: Callable[[], Model], settings: ParadigmSettings) -> pd.DataFrame:
    """Return a row for each window. Its `response` is the highest salience within it."""
    model, rows = make_model(), []
    for paradigm in PARADIGMS:
        for each in runs(paradigm, settings):
            curve = run(make_model, each.sound, RATE).salience
            threshold = own_threshold(curve) if np.isnan(model.threshold) else model.threshold
            for onset_s, role in each.windows:
                first, stop = (round((onset_s - EARLY_S + s) / model.step_s) for s in (0, each.window_s))
                peak = curve[min(first, len(curve) - 1) : max(stop, first + 1)].max()
                rows.append((paradigm, each.number, each.condition, role, onset_s, float(peak), threshold))
    return pd.DataFrame(rows, columns=COLUMNS)
