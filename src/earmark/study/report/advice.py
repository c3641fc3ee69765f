"""Which model to use for what, and why, from the tables of agreement and detection."""

from typing import NamedTuple

import pandas as pd

from earmark.study.salience.ranking import MEAN


class Advice(NamedTuple):
    scores: pd.Series  # each model's mean r or AUC, best first
    experiments: list[str]  # that the mean is over
    above_chance: bool  # whether the best model is, in any of them
    tied: list[str]  # models that the best is not clearly ahead of
    exceptions: dict[str, str]  # experiments in which another model is clearly better, with that model


def for_people(agreement: pd.DataFrame, confidence: float) -> Advice:
    """The user's own answers decide, if there are any. A model that gives every item one value has r = 0."""
    own = agreement[agreement["source"].isna()]
    rows = (own if len(own) else agreement).fillna({"r": 0})
    scores = rows.groupby("model", sort=False)["r"].mean().sort_values(ascending=False, kind="stable")
    best, alpha = scores.index[0], 1 - confidence
    winners = rows[rows["best"]].set_index("experiment")["model"]
    beaten = rows[rows["p_best"] < alpha].assign(by=rows["experiment"].map(winners))
    always_beaten = beaten[beaten["by"] == best]["model"].value_counts() == len(winners)
    # The margin of a difference of means, as if the two models' errors were independent, which is cautious.
    squares = ((rows["ci_high"] - rows["ci_low"]) / 2).pow(2).groupby(rows["model"]).sum()
    behind = (scores[best] - scores).gt((squares + squares[best]) ** 0.5 / rows["experiment"].nunique())
    exceptions = beaten[beaten["model"] == best].set_index("experiment")["by"].to_dict()
    return Advice(
        scores,
        list(rows["experiment"].unique()),
        bool(((rows["model"] == best) & (rows["r"] > 0) & (rows["p"] < alpha)).any()),
        [model for model in scores.index[1:] if not (behind[model] or always_beaten.get(model))],
        exceptions,
    )


def for_detection(ranking: pd.DataFrame, headlines: pd.DataFrame) -> Advice:
    means, each = (ranking[(ranking["experiment"] == MEAN) == kind] for kind in (True, False))
    best, winners = means["model"].iloc[0], each.groupby("experiment", sort=False)["model"].first()
    aucs = headlines[(headlines["metric"] == "auc_unseen") & headlines["experiment"].isin(winners.index)]
    beaten_in = each.loc[(each["model"] == best) & (each["ci_low"] > 0), "experiment"]
    return Advice(
        means.set_index("model")["auc"],
        list(winners.index),
        bool((aucs.loc[aucs["model"] == best, "ci_low"] > 0.5).any()),
        list(means[means["ci_low"] <= 0]["model"].iloc[1:]),
        {name: winners[name] for name in beaten_in},
    )
