"""A fitted model at one point of a sweep, from its features to its metrics, with nothing stored between."""

from collections.abc import Mapping, Sequence

import pandas as pd
import xarray as xr

from earmark.models.spec import ModelSpec
from earmark.models.weights import Weights
from earmark.study.experiments.registry import POOLED
from earmark.study.stages.fitting import fit_alone, fit_pooled
from earmark.study.stages.weight_fit import WeightFit


def scores_at(
    spec: ModelSpec, features: Mapping[str, xr.Dataset], kin: Mapping[str, Sequence[str]], folds: int
) -> tuple[list[pd.DataFrame], Weights]:
    """Return the scores of each experiment that has `features`, and the pooled weights."""
    arrays = spec.weights.arrays
    scores: dict[str, pd.DataFrame] = {}
    if set(POOLED) <= set(features):
        pooled = WeightFit.of_features(spec, [features[name] for name in POOLED])
        others = {name: WeightFit.of_features(spec, [features[name]]) for name in kin}
        _, arrays, scores = fit_pooled(pooled, others, kin, folds)
    for name in features.keys() - scores.keys():
        scores |= fit_alone(WeightFit.of_features(spec, [features[name]]), name, arrays, folds).scores
    return [scores[name] for name in features], Weights(spec.name, arrays)
