"""AUC and d′ at each level of an experiment's factors, and in each combination of them."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from earmark.study.experiments.trial_table import factor_name
from earmark.study.salience.metrics import GROUP
from earmark.study.stats.sample import Sample
from earmark.study.stats.settings import AnalysisSettings

CROSSED = " × "
_COLUMNS = ["metric", *GROUP, "factor", "level", "value", "ci_low", "ci_high", "tests", "controls"]


def condition_metrics(
    scores: pd.DataFrame, factors: Mapping[str, Sequence[str]], settings: AnalysisSettings
) -> pd.DataFrame:
    """Measure rows of the scores table by the `factors` of each experiment. "all" is the whole experiment.

    No trial's score or threshold is fitted on that trial, and one threshold serves all conditions.
    """
    rows = []
    for group, part in scores.groupby(GROUP, sort=False):
        sample = Sample(part, settings)
        held_out, called = sample.held_out_scores(), sample.cross_validated()
        for factor, level, among in _conditions(sample, factors[str(group[0])]):
            counts = (among & sample.is_test).sum(), (among & ~sample.is_test).sum()
            measures = {
                "auc": sample.auc(held_out, among),
                "dprime_cv": sample.dprime(called, among),
            }
            rows += [(name, *group, factor, level, *found[:3], *counts) for name, found in measures.items()]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _conditions(sample: Sample, factors: Sequence[str]) -> Iterator[tuple[str, str, np.ndarray]]:
    """A condition's controls are those that share its level of every factor that controls have too."""
    trials, is_test = sample.trials, sample.is_test
    yield "all", "all", np.ones(len(trials), bool)
    crossed = [list(factors)] if len(factors) > 1 else []
    for names in [*([name] for name in factors), *crossed]:
        levels = trials.loc[is_test, names].dropna().drop_duplicates().infer_objects()
        numeric = list(levels.select_dtypes("number"))
        cells = trials[names].to_numpy(object, na_value=None)
        for level in (levels.sort_values(names) if numeric else levels).itertuples(index=False):
            same = cells == np.array(level, object)
            matched = same[:, same[~is_test].any(axis=0)].all(axis=1) & ~is_test
            among = same.all(axis=1) & is_test | (matched if matched.sum() > 1 else ~is_test)
            words = (f"{each:g}" if isinstance(each, float) else str(each) for each in level)
            yield CROSSED.join(map(factor_name, names)), CROSSED.join(words), among
