"""Which model detects best, and whether the trials can tell it from each of the others."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from earmark.study.salience.metrics import reported
from earmark.study.stats.bootstrap import Bootstrap
from earmark.study.stats.sample import Sample
from earmark.study.stats.settings import AnalysisSettings

MEAN = "all"
_COLUMNS = ["experiment", "model", "auc", "behind_best", "ci_low", "ci_high"]


def ranking(scores: pd.DataFrame, own: Sequence[str], settings: AnalysisSettings) -> pd.DataFrame:
    """Rank the models by their AUC on unseen sounds in each experiment, and by its mean as experiment "all".

    If the user has experiments of their `own`, only those are ranked. The interval is that of the paired
    difference from the best model.
    """
    scores = reported(scores[scores["weights"] != "per_experiment"], settings)
    scores = scores[scores["experiment"].isin(own)] if scores["experiment"].isin(own).any() else scores
    draws = {}
    for name, rows in scores.groupby("experiment", sort=False):
        evaluated = rows[rows["trials"] == "evaluation"]
        models = (evaluated if len(evaluated) else rows).groupby("model", sort=False)
        samples = {model: Sample(part, settings) for model, part in models}
        draws[name] = pd.DataFrame(
            {model: each.auc_draws(each.scores("unseen")) for model, each in samples.items()}
        )
    draws[MEAN] = pd.concat(draws).groupby(level=1).mean()
    bootstrap, ranked = Bootstrap(settings), []
    for name, aucs in draws.items():
        order = aucs.iloc[0].sort_values(ascending=False, kind="stable")
        ranked += [
            (name, model, auc, *bootstrap.estimate(np.asarray(aucs[order.index[0]] - aucs[model])))
            for model, auc in order.items()
        ]
    return pd.DataFrame(ranked, columns=_COLUMNS)
