"""Fitting the interaction weights to an experiment's ground truth, and scoring trials with them."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr

from earmark._support.stores import load_store, save_store
from earmark.hearing.settings import FEATURES
from earmark.models.base import Arrays
from earmark.models.paper.deviance import Neighbourhood, SpikeTrains
from earmark.models.paper.interaction import UNFITTED, combined, fit_weights, probabilities
from earmark.models.paper.settings import InteractionSettings
from earmark.models.spec import ModelSpec
from earmark.study.stages.spikes import trial_spikes
from earmark.study.stats.folds import fold_name, fold_of_trials

_FIT = ["weights", "fit", "experiment"]


class WeightFit:
    """Works on the frames of a `trial_spikes` store that have a spike: salience is 0 in all others.

    For each such frame it holds the `evidence`, the row in `trials` that is its `trial`, and whether it is
    `inside` the event.
    """

    def __init__(self, spikes: xr.Dataset, settings: InteractionSettings) -> None:
        self.settings = settings
        self.trials = spikes["trial"].to_dataframe("name").reset_index(drop=True)
        window = (settings.window_ms, spikes.attrs["step_ms"])
        self._step_s = spikes.attrs["step_ms"] / 1000
        trains = spikes["spikes"].to_numpy()
        spiking = trains.max(axis=2) > 0
        self.evidence = np.concatenate(
            [
                Neighbourhood(*window).push(train, last=True)[keep]
                for train, keep in zip(trains, spiking, strict=True)
            ],
            dtype=float,
        )
        self.trial, step = np.nonzero(spiking)
        self._time = spikes["time"].to_numpy()[step]
        onset, offset = (self.trials[name].to_numpy(float)[self.trial] for name in ("onset_s", "offset_s"))
        self.inside = (onset <= self._time) & (self._time <= offset)

    @classmethod
    def of_features(cls, spec: ModelSpec, features: Iterable[xr.Dataset], path: str | None = None) -> Self:
        """Take a DevianceModel from `trial_features` to its spikes, which are stored at `path` if given."""
        model: Any = spec.code
        store = trial_spikes(features, SpikeTrains(model.deviance, spec.settings))
        if path:
            save_store(store, path)
        return cls(store, spec.settings.interaction)

    @classmethod
    def of_stores(cls, spec: ModelSpec, features: Iterable[str], spikes: str) -> Self:
        """As `of_features`, from and to the paths of stores."""
        return cls.of_features(spec, map(load_store, features), spikes)

    def folds(self, count: int) -> np.ndarray:
        """Return each trial's fold."""
        is_test = self.trials.groupby("experiment")["is_test"]
        return is_test.transform(lambda each: fold_of_trials(each, count)).to_numpy(int)

    def fitted(self, chosen: np.ndarray | None = None) -> np.ndarray:
        """Return w[i, j] for all trials, or for those `chosen` by a boolean each."""
        frames = slice(None) if chosen is None else chosen[self.trial]
        return fit_weights(self.evidence[frames], self.inside[frames], self.settings)

    def fits(self, folds: int, *, pooled: bool = True) -> pd.DataFrame:
        """Return a row a weight: `weights, fit`, the `experiment` that it scores, `feature, by, value`."""
        return pd.concat(
            weight_rows(self.fitted(chosen), weights, fit, scored)
            for weights, fit, scored, chosen in self._training_sets(folds)
            if pooled or weights != "pooled"
        )

    def fits_beside(self, pooled: Arrays, folds: int) -> pd.DataFrame:
        """As `fits`, for experiments that had no part in the `pooled` weights. A model may have none."""
        names = list(self.trials["experiment"].unique())
        given = weight_rows(pooled.get("interaction", UNFITTED), "pooled" if pooled else "none", "all", names)
        return pd.concat([given, self.fits(folds, pooled=False)])

    def peaks(self, weights: np.ndarray, chosen: np.ndarray | None = None) -> pd.DataFrame:
        """Return each `chosen` trial's peak salience under w[i, j], its time and feature, and the mean."""
        frames = slice(None) if chosen is None else chosen[self.trial]
        trial, alphas = self.trial[frames], probabilities(self.evidence[frames], weights, self.settings)
        salience = combined(alphas, self.settings)
        order = np.lexsort((-salience, trial))
        peaks = order[np.flatnonzero(np.diff(trial[order], prepend=-1))]
        found = {
            "score": salience[peaks],
            "peak_s": self._time[frames][peaks],
            "feature": np.take(FEATURES, alphas[peaks].argmax(axis=1)),
        }
        rows = self.trials.index if chosen is None else self.trials.index[chosen]
        means = np.bincount(trial, salience, len(self.trials)) * self._step_s / self.trials["duration_s"]
        table = pd.DataFrame(found, trial[peaks]).reindex(rows).fillna({"score": 0.0, "peak_s": 0.0})
        return table.assign(mean_score=means)

    def scores(self, fits: pd.DataFrame, experiment: str) -> pd.DataFrame:
        """Return the `peaks` of an experiment's trials under each of its `fits`."""
        own = (self.trials["experiment"] == experiment).to_numpy()
        trials = self.trials.loc[own, ["name"]].rename(columns={"name": "trial"})
        return pd.concat(
            trials.assign(clip=1, weights=weights, fit=fit).join(self.peaks(weight_matrix(rows), own))
            for (weights, fit, _), rows in fits[fits["experiment"] == experiment].groupby(_FIT, sort=False)
        )

    def _training_sets(self, folds: int) -> Iterator[tuple[str, str, list[str], np.ndarray]]:
        experiment = self.trials["experiment"].to_numpy()
        names = list(dict.fromkeys(experiment))
        fold = self.folds(folds)
        for fit, kept in [("all", fold >= 0), *((fold_name(each), fold != each) for each in range(folds))]:
            yield "pooled", fit, names, kept
            for name in names:
                yield "per_experiment", fit, [name], kept & (experiment == name)
        for name in names:
            yield "pooled", "unseen", [name], experiment != name


def weight_rows(matrix: np.ndarray, weights: str, fit: str, experiments: list[str]) -> pd.DataFrame:
    """Return w[i, j] as rows of `WeightFit.fits`, once for each of the experiments that it scores."""
    pairs = list(zip(product(FEATURES, FEATURES), matrix.ravel(), strict=True))
    rows = [(weights, fit, name, *pair, value) for name in experiments for pair, value in pairs]
    return pd.DataFrame(rows, columns=[*_FIT, "feature", "by", "value"])


def weight_matrix(rows: pd.DataFrame) -> np.ndarray:
    """Return w[i, j] of the first fit in some rows of `WeightFit.fits`."""
    return rows["value"].to_numpy()[: len(FEATURES) ** 2].reshape(len(FEATURES), -1)


def fitted_arrays(fits: pd.DataFrame, weights: str) -> Arrays:
    """Return the `pooled` or `per_experiment` weights of all trials, as the model takes them."""
    return {"interaction": weight_matrix(fits[(fits["weights"] == weights) & (fits["fit"] == "all")])}
