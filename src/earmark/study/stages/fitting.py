"""A model's weights, fitted to the spikes of some experiments, and those experiments' scores under them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from earmark.models.base import Arrays
from earmark.study.stages.weight_fit import WeightFit, fitted_arrays, weight_rows


class Fitted(NamedTuple):
    fits: pd.DataFrame  # as from `WeightFit.fits`
    arrays: Arrays
    scores: dict[str, pd.DataFrame]  # by experiment


def fit_pooled(
    pooled: WeightFit, others: Mapping[str, WeightFit], kin: Mapping[str, Sequence[str]], folds: int
) -> Fitted:
    """Fit the paper's experiments together, and score them and our `others`.

    `kin` gives, for each of the others, the pooled experiments that have the same sounds.
    """
    fits = pooled.fits(folds)
    arrays, experiment = fitted_arrays(fits, "pooled"), pooled.trials["experiment"]
    for name, other in others.items():
        unseen = weight_rows(
            pooled.fitted(~experiment.isin(kin[name]).to_numpy()), "pooled", "unseen", [name]
        )
        fits = pd.concat([fits, other.fits_beside(arrays, folds), unseen])
    names = [*experiment.unique(), *others]
    return Fitted(fits, arrays, {name: others.get(name, pooled).scores(fits, name) for name in names})


def fit_alone(own: WeightFit, experiment: str, pooled: Arrays, folds: int) -> Fitted:
    """Fit a user's experiment, and score it under those weights and the `pooled` ones."""
    fits = own.fits_beside(pooled, folds)
    return Fitted(fits, fitted_arrays(fits, "per_experiment"), {experiment: own.scores(fits, experiment)})
