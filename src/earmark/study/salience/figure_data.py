"""The tables behind the figures of the models' results."""

import numpy as np
import pandas as pd

from earmark.study.experiments.registry import POOLED
from earmark.study.salience.conditions import CROSSED
from earmark.study.salience.metrics import reported
from earmark.study.stats.sample import Sample
from earmark.study.stats.settings import AnalysisSettings
from earmark.study.stats.signal_detection import roc

_HEADLINES = ["dprime_unseen", "auc_unseen"]


def result_tables(scores: pd.DataFrame, settings: AnalysisSettings) -> dict[str, pd.DataFrame]:
    """Return each figure's table, by the figure's name."""
    scores = scores[scores["experiment"].isin(POOLED)]
    scores = reported(scores[(scores["weights"] != "per_experiment") & (scores["fit"] == "all")], settings)
    tests = scores.query("model == 'paper' and trials == 'published' and is_test")
    inside = tests[tests["peak_in_event"]]
    return {
        "fig5a_peak_times": inside[["experiment", "trial"]].assign(
            after_onset_s=inside["peak_s"] - inside["onset_s"], event_s=inside["offset_s"] - inside["onset_s"]
        ),
        "fig5b_features": tests.groupby("experiment")["feature"]
        .value_counts(normalize=True)
        .reset_index(name="share"),
        "fig6c_strength": tests.groupby(["experiment", "condition"])[["strength", "score"]]
        .mean()
        .reset_index(),
        "fig6d_roc": _curves(scores),
    }


def headlines(metrics: pd.DataFrame) -> pd.DataFrame:
    """The figures that a sceptic would choose: unseen sounds, on the evaluation set where there is one."""
    rows = metrics[metrics["metric"].isin(_HEADLINES)]
    evaluated = rows["experiment"].isin(rows.loc[rows["trials"] == "evaluation", "experiment"])
    return rows[(rows["trials"] == "evaluation") == evaluated].sort_values("trials", kind="stable")


def experiment_table(
    experiment: str, scores: pd.DataFrame, conditions: pd.DataFrame, settings: AnalysisSettings
) -> pd.DataFrame:
    """One experiment's ROC curves, and its measures at each level of each factor, on held-out trials."""
    scores, conditions = (
        table[(table["experiment"] == experiment) & (table["weights"] != "per_experiment")]
        for table in (scores, conditions)
    )
    single = conditions[~conditions["factor"].str.contains(CROSSED)]
    samples = (Sample(rows, settings) for _, rows in scores.groupby("model", sort=False))
    held_out = pd.concat(each.trials.assign(score=each.held_out_scores()) for each in samples)
    return pd.concat([single, _curves(held_out).assign(metric="roc")])


def _curves(scores: pd.DataFrame) -> pd.DataFrame:
    def curve(trials: pd.DataFrame) -> pd.DataFrame:
        score, is_test = trials["score"].to_numpy(), np.asarray(trials["is_test"], bool)
        hits, false_alarms, thresholds, _ = roc(score[is_test], score[~is_test])
        return pd.DataFrame({"hits": hits, "false_alarms": false_alarms, "thresholds": thresholds})

    return (
        scores.groupby(["trials", "experiment", "model"], sort=False).apply(curve).droplevel(-1).reset_index()
    )
