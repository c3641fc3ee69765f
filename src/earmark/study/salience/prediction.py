"""Does prediction matter? The paper's model against `nearest`, which only remembers."""

import numpy as np
import pandas as pd
import xarray as xr

from earmark.study.stats.sample import Sample
from earmark.study.stats.settings import AnalysisSettings


def prediction_table(
    scores: pd.DataFrame,
    control_scores: pd.DataFrame,
    spikes: xr.Dataset,
    control_spikes: xr.Dataset,
    settings: AnalysisSettings,
) -> pd.DataFrame:
    """Return `metric, weights, experiment, value, ci_low, ci_high`, from both models' scores and spikes.

    `auc_gain` is the paper model's AUC less the control's: under the `pooled` weights, which have met the
    experiment's sounds in other trials, and under those to which the sounds are `unseen`. `correlation` is
    that of the spikes, over trials, time and features.
    """
    rows = []
    for name in scores["experiment"].unique():
        paper, control = (
            Sample(each[(each["experiment"] == name) & (each["weights"] == "pooled")], settings)
            for each in (scores, control_scores)
        )
        for weights, fit in (("unseen", "unseen"), ("pooled", "all")):
            gain = paper.auc_draws(paper.scores(fit)) - control.auc_draws(control.scores(fit))
            rows.append(("auc_gain", weights, name, *paper.bootstrap.estimate(gain)))
        if (own := spikes["experiment"] == name).any():
            pair = (each["spikes"][own] for each in (spikes, control_spikes))
            rows.append(("correlation", "none", name, float(xr.corr(*pair)), np.nan, np.nan))
    return pd.DataFrame(rows, columns=["metric", "weights", "experiment", "value", "ci_low", "ci_high"])
