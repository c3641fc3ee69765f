"""The tables of scores and metrics. docs/study.md defines each metric."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from earmark.study.stats.sample import Measure, Sample
from earmark.study.stats.settings import AnalysisSettings
from earmark.study.stats.signal_detection import paper_dprime

COLUMNS = ["metric", "experiment", "model", "weights", "value", "ci_low", "ci_high", "published", "trials"]
GROUP = ["experiment", "model", "weights"]
PAPER = "paper"  # the published model, which the others are compared with
Metrics = Iterator[tuple[str, Measure]]


def scores_table(
    model: str, trial_set: str, trials: Iterable[pd.DataFrame], scores: Iterable[pd.DataFrame]
) -> pd.DataFrame:
    """Join a model's scores to the trial tables of some experiments."""
    table = pd.concat(scores).merge(pd.concat(trials), on="trial", validate="many_to_one")
    on_event = table["peak_s"].between(table["onset_s"], table["offset_s"]) & (table["score"] > 0)
    return table.assign(model=model, trials=trial_set, peak_in_event=on_event)


def published_metrics(
    scores: pd.DataFrame, published: Mapping[str, Mapping[str, float]], settings: AnalysisSettings
) -> pd.DataFrame:
    """Score one model on the trials as designed, beside its `published` values by metric and experiment."""
    rows = []
    for group, part in scores.groupby(GROUP, sort=False):
        sample, own_weights = Sample(part, settings), group[2] == "per_experiment"
        metrics = [
            *sample.described(),
            ("dprime_cv", sample.dprime(sample.cross_validated())),
            ("auc_cv", sample.auc(sample.held_out_scores())),
            *(() if own_weights else _unseen(sample, sample.cross_validated("unseen"))),
            *sample.by_quadrant(sample.tuned()),
        ]
        rows += _rows(metrics, group, "published", {} if own_weights else published)
    return pd.DataFrame(rows, columns=[*COLUMNS, "one_trial"])


def comparisons(scores: pd.DataFrame, settings: AnalysisSettings) -> pd.DataFrame:
    """Score all models on the evaluation set, and compare each with the paper's on every set."""
    groups = dict(list(scores.groupby(["trials", *GROUP], sort=False)))
    rows = []
    for (trial_set, experiment, model, weights), part in groups.items():
        metrics: list[tuple[str, Measure]] = []
        if trial_set == "evaluation":
            metrics += _evaluated(part, groups["published", experiment, model, weights], settings)
        if model != PAPER and weights != "per_experiment":
            pair = (part, groups[trial_set, experiment, PAPER, "pooled"])
            ours, paper = (Sample(reported(each, settings), settings) for each in pair)
            metrics.append(("auc_over_paper", ours.measure(ours.auc_draws() - paper.auc_draws())))
        rows += _rows(metrics, (experiment, model, weights), trial_set, {})
    return pd.DataFrame(rows, columns=[*COLUMNS, "one_trial"])


def at_ceiling(metrics: pd.DataFrame, settings: AnalysisSettings) -> pd.Series:
    """Mark each tuned d′ that a perfect detector would not exceed. Above that, the rule rewards errors."""
    perfect = paper_dprime(1, 0, settings.extreme_rate)
    return (metrics["metric"] == "dprime_tuned") & (metrics["value"] > perfect - 1e-4)


def reported(scores: pd.DataFrame, settings: AnalysisSettings) -> pd.DataFrame:
    """Leave out the evaluation set's events before `first_evaluated_quadrant`."""
    return scores[~((scores["trials"] == "evaluation") & _early(scores, settings))]


def _early(scores: pd.DataFrame, settings: AnalysisSettings) -> pd.Series:
    return scores.reindex(columns=["quadrant"])["quadrant"] < settings.first_evaluated_quadrant


def _unseen(sample: Sample, called: np.ndarray) -> Metrics:
    yield "dprime_unseen", sample.dprime(called)
    yield "auc_unseen", sample.auc(sample.scores("unseen"))


def _evaluated(scores: pd.DataFrame, known: pd.DataFrame, settings: AnalysisSettings) -> Metrics:
    """Every threshold comes from the `known` trials, of the published design."""
    sample, whole = Sample(reported(scores, settings), settings), Sample(scores, settings)
    chooser = Sample(known[~_early(known, settings)], settings)
    yield from sample.described()
    yield "dprime_cv", sample.dprime(sample.scores() >= chooser.threshold())
    if (scores["weights"] != "per_experiment").all():
        yield from _unseen(sample, sample.scores("unseen") >= chooser.threshold("unseen"))
    yield from whole.by_quadrant(whole.scores() >= chooser.threshold())


def _rows(
    metrics: list[tuple[str, Measure]],
    group: Any,
    trial_set: str,
    published: Mapping[str, Mapping[str, float]],
) -> list[tuple[Any, ...]]:
    return [
        (
            metric,
            *group,
            *found[:3],
            published.get(metric, {}).get(group[0], np.nan),
            trial_set,
            found.one_trial,
        )
        for metric, found in metrics
    ]
