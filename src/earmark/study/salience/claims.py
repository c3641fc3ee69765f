"""The rows of the replication table for what section 3.2 of Kaya & Elhilali 2014 says of the models."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from scipy import stats

from earmark.study.experiments.registry import POOLED, title_of
from earmark.study.stats.sample import Sample
from earmark.study.stats.settings import AnalysisSettings
from earmark.study.stats.verdicts import Bound, Estimate, claim

Row = dict[str, object]
_SOURCE = "Kaya & Elhilali 2014, 3.2"
# The paper says only that some peaks mark the offset. We count those within one of its bins of it.
_NEAR_OFFSET_S = 0.2


def model_claims(metrics: pd.DataFrame, scores: pd.DataFrame, settings: AnalysisSettings) -> pd.DataFrame:
    metrics = metrics[(metrics["trials"] == "published") & (metrics["weights"] != "per_experiment")]
    scores = scores.query(
        "trials == 'published' and model == 'paper' and weights == 'pooled' and fit == 'all'"
    )
    scores = scores[scores["experiment"].isin(POOLED)]
    rows = [
        row
        for experiment, trials in scores.groupby("experiment", sort=False)
        for row in (
            *_metric_claims(metrics[metrics["experiment"] == experiment], trials, str(experiment)),
            *_peak_claims(Sample(trials, settings), str(experiment)),
        )
    ]
    return pd.DataFrame([*rows, _feature_claim(scores)])


def _metric_claims(metrics: pd.DataFrame, trials: pd.DataFrame, experiment: str) -> Iterator[Row]:
    table = metrics.set_index(["model", "metric"])

    def row(text: str, metric: str, stated: Bound | None = None, model: str = "paper", **judging: Any) -> Row:
        found = table.loc[model, metric]
        ours = Estimate(found["value"], found["ci_low"], found["ci_high"])
        return claim(
            f"{title_of(experiment)}: {text}", stated or found["published"], ours, source=_SOURCE, **judging
        )

    def chance(model: str) -> float:
        """The most that tuning a threshold is likely to earn on random scores."""
        return table.loc[model, "dprime_chance"]["ci_high"]

    below = Bound(below=table.loc["paper", "ttest_p"]["published"])
    detection, kayser = (f"{title_of(experiment)}: {name}" for name in ("detection", "Kayser's map"))
    yield row("test trials score above controls (t-test p)", "ttest_p", below, null=0.05, part_of=detection)
    covered = ((trials["offset_s"] - trials["onset_s"]) / trials["duration_s"]).mean()
    yield row("the peak is inside the event (share of trials)", "peak_in_event", null=covered)
    rising = f"{title_of(experiment)}: rise with strength"
    yield row("the score rises with salience strength (ρ)", "rho_strength", null=0, part_of=rising)
    below = Bound(below=table.loc["paper", "rho_strength_p"]["published"])
    yield row("the rise with strength is significant (p)", "rho_strength_p", below, null=0.05, part_of=rising)
    yield row(
        "the model detects the event (tuned d′)",
        "dprime_tuned",
        null=chance("paper"),
        rises=True,
        calibrated=True,
        central=True,
        part_of=detection,
    )
    yield row(
        "Kayser's map detects it weakly (tuned d′)",
        "dprime_tuned",
        model="kayser",
        null=chance("kayser"),
        rises=True,
        part_of=kayser,
    )
    yield row(
        "Kayser's map does worse (its AUC less the model's)",
        "auc_over_paper",
        Bound(below=0),
        "kayser",
        null=0,
        part_of=kayser,
    )


def _peak_claims(sample: Sample, experiment: str) -> Iterator[Row]:
    trials = sample.trials

    def row(text: str, holds: pd.Series, above: float) -> Row:
        ours = Estimate(*sample.share(holds.to_numpy())[:3])
        return claim(
            f"{title_of(experiment)}: {text}",
            Bound(above=above),
            ours,
            source=f"{_SOURCE}, Figure 5",
            null=above,
        )

    early = trials["peak_in_event"] & (trials["peak_s"] < (trials["onset_s"] + trials["offset_s"]) / 2)
    yield row("the peak comes soon after onset (share in the event's first half)", early, 0.5)
    at_offset = (trials["peak_s"] - trials["offset_s"]).abs() <= _NEAR_OFFSET_S
    by_chance = round(2 * _NEAR_OFFSET_S / trials["duration_s"].mean(), 3)
    yield row("peaks mark the offset more often than chance (share within 0.2 s of it)", at_offset, by_chance)
    led = trials["feature"].isin(["bandwidth", "modulation"])
    yield row("bandwidth and modulation are the most effective (share of peaks that they lead)", led, 0.5)


def _feature_claim(scores: pd.DataFrame) -> Row:
    tests = scores[scores["is_test"]]
    p_value = stats.chi2_contingency(pd.crosstab(tests["experiment"], tests["feature"])).pvalue
    text = "The features' contributions differ between experiments (χ² p)"
    return claim(text, Bound(below=0.05), Estimate.exact(p_value), source=f"{_SOURCE}, Figure 5")
