"""The rows of agreement.csv for one experiment, and the data of its figure."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
import scipy  # which loads scipy.stats, slowly, at its first use

from earmark.errors import naming
from earmark.study.agreement import statistics
from earmark.study.agreement.items import Items, trial_items
from earmark.study.agreement.people import People
from earmark.study.agreement.traces import trace_items
from earmark.study.stats.bootstrap import Bootstrap, standard_error
from earmark.study.stats.correlation import fisher, fisher_interval
from earmark.study.stats.settings import AnalysisSettings

BASELINE = "loudness"
FEWEST_ITEMS = 3
_CELLS = 4_000_000  # of an array of draws, at a time
COLUMNS = [
    *("experiment", "model", "r", "ci_low", "ci_high", "p"),
    *("ceiling", "share", "best", "p_best", "p_loudness"),
    *("test", "listeners", "items", "measure", "readout", "correlation", "lag_s", "source"),
]


def items_of(people: People, scores: Mapping[str, pd.DataFrame]) -> Items:
    """`scores` are each model's, as from `score_trials`. Only those under its usual weights count."""
    usual = {model: usual_scores(own) for model, own in scores.items()}
    with naming(f"experiment {people.experiment.name}"):
        return (trace_items if people.traced else trial_items)(people, usual)


def usual_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """Those under weights that were not fitted to the experiment's sounds, if the model has such."""
    scores = scores[scores["weights"] != "per_experiment"]
    return scores[scores["fit"] == ("unseen" if (scores["fit"] == "unseen").any() else "all")]


class Comparison:
    """Takes at least FEWEST_ITEMS items. All models get the same resamples, so their draws are paired."""

    def __init__(self, people: People, items: Items, settings: AnalysisSettings) -> None:
        self._people, self._items, self._settings = people, items, settings
        self._answers, self._ceiling = statistics.levelled(items.answers)
        self._means = np.nanmean(self._answers, axis=0)
        self._models = items.readouts.to_numpy(float) * people.sign
        self._units = len(np.unique(items.units))
        self._correlate: statistics.Correlation = statistics.pearson
        if people.settings.correlation == "ranks":
            with naming(f"experiment {people.experiment.name}"):
                self._correlate = statistics.ranks_within(items.strata)
            self._models, self._ceiling = scipy.stats.rankdata(self._models, axis=0), np.nan
        elif people.chose:
            chosen = np.nanmean(items.answers, axis=0)
            # A choice between two sounds is stored as 1 or -1.
            proportions = (chosen + 1) / 2 if people.experiment.clips == 2 else chosen
            readouts = statistics.standardised(self._models).T
            self._models = np.column_stack([statistics.psychometric(proportions, each) for each in readouts])
        self._models = statistics.standardised(self._models)
        self.r = statistics.observed(self._correlate, self._means, self._models)

    def estimates(self) -> pd.DataFrame:
        """Each `model`'s `r`, its interval and its `p`."""
        errors = np.array([standard_error(draws) for draws in self._draws.T])
        if not self._people.traced:  # few items cannot show how much they vary, so theory sets the least
            errors = np.fmax(errors, 1 / np.sqrt(max(self._units - 3, 1e-6)))
        # Centred on the estimate: redrawing listeners adds noise, which lowers r in the draws.
        half = self._distribution.ppf((1 + self._settings.confidence) / 2) * errors
        p = 2 * self._distribution.sf(np.abs(fisher(self.r)) / (errors + 1e-9))
        if self._is_exact(statistics.MOST_PERMUTED) and not self._items.strata.any():
            p = [statistics.permuted_p(self._correlate, self._means, model) for model in self._models.T]
        table = pd.DataFrame(map(fisher_interval, self.r, half), columns=["r", "ci_low", "ci_high"])
        return table.assign(model=self._items.readouts.columns, p=p)

    def table(self) -> pd.DataFrame:
        people, table = self._people, self.estimates()
        best = table.index[table["r"] == table["r"].max()][:1]
        table = table.assign(
            experiment=people.experiment.name,
            ceiling=self._ceiling,
            share=self.r / (self._ceiling or np.nan),
            best=table.index.isin(best),
            p_best=self._p_against(best),
            p_loudness=self._p_against(table.index[table["model"] == BASELINE]),
            test="exact" if self._is_exact(statistics.MOST_SWAPPED) else "bootstrap",
            listeners=people.listeners,
            items=len(self._means),
            measure=people.measure,
            readout=people.readout,
            correlation=people.settings.correlation,
            lag_s=table["model"].map(self._items.lags_s),
            source=people.experiment.source,
        )
        return table.sort_values("r", ascending=False, kind="stable")[COLUMNS]

    def points(self) -> pd.DataFrame:
        """A row for each `model` and item: the readout as its `value`, the `people`'s mean, and labels."""
        readouts = self._items.readouts * self._people.sign
        taken = {name: f"{name}_" for name in (*COLUMNS, "value", "people")}
        labels = self._items.labels.rename(columns=taken).reset_index(drop=True)
        return pd.concat(
            pd.DataFrame({"model": model, "value": values.to_numpy(), "people": self._means}).join(labels)
            for model, values in readouts.items()
        )

    @cached_property
    def _draws(self) -> np.ndarray:
        """Of Fisher's z, as (resamples, models). The units are redrawn, and so are any listeners."""
        units = np.unique(self._items.units, return_inverse=True)[1]
        given, values = np.isfinite(self._answers).astype(float), np.nan_to_num(self._answers)
        sizes = [len(values)] * (self._people.listeners > 1) + [self._units]
        draws = []
        for *listeners, drawn in Bootstrap(self._settings).counts(sizes, max(_CELLS // len(units), 1)):
            weights = listeners[0] if listeners else np.ones((len(drawn), len(values)))
            totals = weights @ given
            means = weights @ values / np.maximum(totals, 1)
            draws.append(self._correlate(means, drawn[:, units] * (totals > 0), self._models))
        return fisher(np.vstack(draws))

    @property
    def _distribution(self) -> "scipy.stats.rv_continuous":
        return scipy.stats.t(self._units - 1)

    def _is_exact(self, most: int) -> bool:
        return not self._people.traced and self._units <= most

    def _p_against(self, places: pd.Index) -> np.ndarray:
        """Two-sided, for each model's difference from the one in `places`, if there is one."""
        p = np.full(len(self.r), np.nan)
        for other in places:
            for one in np.flatnonzero(np.isfinite(self.r - self.r[other]) & (np.arange(len(p)) != other)):
                if self._is_exact(statistics.MOST_SWAPPED):
                    p[one] = statistics.swapped_p(self._correlate, self._means, *self._models.T[[one, other]])
                else:
                    error = standard_error(self._draws[:, one] - self._draws[:, other])
                    p[one] = 2 * self._distribution.sf(np.ptp(fisher(self.r[[one, other]])) / (error + 1e-9))
        return p
