"""One experiment's listeners and their responses, and the paper's measures of each listener."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from earmark.study.experiments.registry import Experiment
from earmark.study.listening.factors import descriptors
from earmark.study.listening.responses import right_responses
from earmark.study.stats.signal_detection import dprime

# Where a trial varies one `dimension` only. Factor: the dimension whose trials test it, and its column.
_SEPARATE_FACTORS = {
    "pitch": ("pitch", "semitones"),
    "intensity": ("intensity", "level_db"),
    "timbre_bg": ("timbre", "timbre_bg"),
    "timbre_fg": ("timbre", "timbre_fg"),
}


@dataclass(frozen=True)
class Panel:
    """`errors` and `order` have a row for each of `trials` and a column for each listener."""

    experiment: Experiment
    trials: pd.DataFrame
    errors: pd.DataFrame  # the share of answers that were not the right one; NaN if there were none
    order: pd.DataFrame  # rises in the order of playing; NaN if unknown

    @classmethod
    def of(cls, experiment: Experiment, trials: pd.DataFrame, answers: pd.DataFrame) -> "Panel":
        """A listener's repeats of a trial are averaged."""
        answers = answers[answers["experiment"] == experiment.name].reset_index(drop=True)
        right = answers["trial"].map(right_responses(experiment, trials))
        wrong = (answers["response"] != right).astype(float).where(answers["response"] != "")
        errors, order = (
            values.groupby([answers["trial"], answers["listener"]])
            .mean()
            .unstack()
            .reindex(trials["trial"])
            .set_axis(trials.index)
            for values in (wrong, answers["order"].where(wrong.notna()))
        )
        return cls(experiment, trials, errors, order)

    def only(self, listeners: pd.Series) -> "Panel":
        return replace(self, errors=self.errors[listeners], order=self.order[listeners])

    @property
    def one_at_a_time(self) -> bool:
        return "dimension" in self.experiment.factors

    @cached_property
    def factors(self) -> list[str]:
        """Those that vary among the test trials."""
        return [name for name in self.experiment.factors if self.conditions[name].nunique(dropna=False) > 1]

    @cached_property
    def conditions(self) -> pd.DataFrame:
        """The factors of each test condition, in the order of the trials."""
        tests = self.trials[self.trials["is_test"]]
        return tests.drop_duplicates("condition").set_index("condition")

    @cached_property
    def hit_rate(self) -> pd.Series:
        return 1 - self.errors[self.trials["is_test"]].mean()

    @cached_property
    def false_alarm_rate(self) -> pd.Series:
        return self.errors[~self.trials["is_test"]].mean()

    @cached_property
    def hit_rates(self) -> pd.DataFrame:
        """By condition and listener."""
        return 1 - self.by_condition(self.errors)

    @cached_property
    def group_hit_rates(self) -> pd.Series:
        """By condition. Rounded, so that equal rates tie when they are ranked."""
        return self.hit_rates.mean(axis=1).round(10)

    @cached_property
    def dprime(self) -> pd.Series:
        """By listener, from their two overall rates."""
        tests = self.errors[self.trials["is_test"]].count()
        return pd.Series(self._dprime(self.hit_rate, tests), self.errors.columns)

    @cached_property
    def dprimes(self) -> pd.DataFrame:
        """By condition and listener, each against the listener's one false-alarm rate (section 2.1)."""
        # One count corrects them all. Otherwise a condition's size would pass for an effect on d′.
        values = self._dprime(self.hit_rates, self.by_condition(self.errors, "count").mean())
        return pd.DataFrame(values, self.hit_rates.index, self.hit_rates.columns)

    def dprimes_by(self, *factors: str) -> pd.DataFrame:
        """Each listener's mean d′ at each combination of the factors' levels."""
        return self.dprimes.groupby([self.conditions[name] for name in factors]).mean()

    def pooled_dprimes(self, factor: str) -> pd.DataFrame:
        """Each listener's d′ from all the trials at each level of a factor."""
        errors = self.errors[self.trials["is_test"]].groupby(self.trials[factor])
        rates = 1 - errors.mean()
        return pd.DataFrame(self._dprime(rates, errors.count()), rates.index, rates.columns)

    @cached_property
    def main_effects(self) -> dict[str, pd.DataFrame]:
        """For each factor that varies, each listener's mean d′ at its levels. Numbers are sorted."""
        conditions = self.conditions
        parts = {name: conditions[name] for name in self.factors}
        if self.one_at_a_time:
            parts = {
                name: conditions[column][conditions["dimension"] == dimension]
                for name, (dimension, column) in _SEPARATE_FACTORS.items()
            }
        means = {
            name: self.dprimes.loc[levels.index]
            .groupby(levels, sort=levels.dtype.kind in "if", dropna=False)
            .mean()
            for name, levels in parts.items()
        }
        return {name: dprimes for name, dprimes in means.items() if len(dprimes) > 1}

    def by_listener_and_condition(self) -> pd.DataFrame:
        values = pd.DataFrame({"hit_rate": self.hit_rates.unstack(), "dprime": self.dprimes.unstack()})
        values = values.rename_axis(["listener", "condition"]).reset_index()
        described = self.conditions.filter(descriptors(self.experiment)).reset_index()
        return values.merge(described, on="condition", suffixes=("", "_"))

    def by_condition(self, values: Any, how: str = "mean") -> Any:
        """Sum up a Series or DataFrame with a row for each trial over each condition's repetitions."""
        return values.groupby(self.trials["condition"]).agg(how).loc[self.conditions.index]

    def summary(self) -> pd.DataFrame:
        """A row a listener."""
        columns = {
            "experiment": self.experiment.name,
            "answered": self.errors.count(),
            "trials": len(self.trials),
            "hit_rate": self.hit_rate,
            "false_alarm_rate": self.false_alarm_rate,
            "dprime": self.dprime,
            "mean_condition_dprime": self.dprimes.mean(skipna=False),
        }
        return pd.DataFrame(columns).rename_axis("listener").reset_index()

    def _dprime(self, hit_rates: Any, tests: Any) -> np.ndarray:
        return dprime(hit_rates, self.false_alarm_rate, tests, self.errors[~self.trials["is_test"]].count())
