"""Build-up: are later words detected better, and is that the doing of the filters or of our scaling?"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr, ndtri

from earmark.models.paper.deviance import SpikeTrains
from earmark.models.paper.model import KalmanDeviance
from earmark.models.paper.settings import PaperSettings
from earmark.study.stages.spikes import trial_spikes
from earmark.study.stages.weight_fit import WeightFit
from earmark.study.stats.bootstrap import Bootstrap
from earmark.study.stats.settings import AnalysisSettings
from earmark.study.stats.signal_detection import dprime
from earmark.study.stats.verdicts import Estimate, claim

PUBLISHED, RUNNING, WHOLE, SCALING = (
    "published",
    "running scale",
    "whole-clip scale",
    "due to the running scale",
)
_SOURCE = "Kaya & Elhilali 2014, 3.2, Figure 6B"
_FOREVER_S = 1e6


def scores_by_scale(
    training: Sequence[xr.Dataset], speech: Sequence[xr.Dataset], paper: PaperSettings
) -> dict[str, np.ndarray]:
    """Score the `trial_features` of `speech` under each scale, with weights fitted anew to `training`."""
    whole = paper.scale.model_copy(update={"settle_s": _FOREVER_S, "memory_s": _FOREVER_S})
    scores = {}
    for name, scale in ((RUNNING, paper.scale), (WHOLE, whole)):
        trains = SpikeTrains(KalmanDeviance, paper.model_copy(update={"scale": scale}))
        trained, *heard = (
            WeightFit(trial_spikes(stores, trains), paper.interaction)
            for stores in (training, *([each] for each in speech))
        )
        weights = trained.fitted()
        scores[name] = np.concatenate([each.peaks(weights)["score"] for each in heard])
    return scores


def buildup_table(
    scores: dict[str, np.ndarray],
    quadrant: np.ndarray,
    published: Sequence[float],
    settings: AnalysisSettings,
) -> pd.DataFrame:
    """Return `reading, metric, quadrant, value, ci_low, ci_high` at the paper's inferred hit rate.

    `quadrant` is each trial's, and NaN for a control. `published` is the paper's d′ by quadrant: with no
    false alarm, which it counts as `extreme_rate`, each gives a hit rate. Every resample has a threshold of
    its own, at the mean of those rates. The metric `buildup` is d′ in the last quadrant less the first.
    """
    bootstrap = Bootstrap(settings)
    stated = ndtr(np.array(published) + ndtri(settings.extreme_rate))
    rows: list[tuple[object, ...]] = [
        (PUBLISHED, "hit_rate", at, *Estimate.exact(rate)) for at, rate in enumerate(stated, 1)
    ]
    rows.append((PUBLISHED, "buildup", None, *Estimate.exact(published[-1] - published[0])))
    numbers, rises = np.unique(quadrant[~np.isnan(quadrant)]).astype(int), {}
    for reading, score in scores.items():
        tests = [bootstrap.resampled(score[quadrant == number], number) for number in numbers]
        controls = score[np.isnan(quadrant)]
        threshold = np.quantile(np.hstack(tests), 1 - stated.mean(), axis=1)
        hits = [(each > threshold[:, None]).mean(axis=1) for each in tests]
        false_alarms = bootstrap.rates_above(controls, threshold)
        dprimes = [dprime(rate, false_alarms, tests[0].shape[1], len(controls)) for rate in hits]
        rises[reading] = dprimes[-1] - dprimes[0]
        for metric, found in (("hit_rate", hits), ("dprime", dprimes)):
            rows += [
                (reading, metric, at, *bootstrap.estimate(each))
                for at, each in zip(numbers, found, strict=True)
            ]
    rises[SCALING] = rises[RUNNING] - rises[WHOLE]
    rows += [(reading, "buildup", None, *bootstrap.estimate(draws)) for reading, draws in rises.items()]
    return pd.DataFrame(rows, columns=["reading", "metric", "quadrant", "value", "ci_low", "ci_high"])


def buildup_claims(table: pd.DataFrame) -> Iterator[dict[str, object]]:
    rises = table[table["metric"] == "buildup"].set_index("reading")[["value", "ci_low", "ci_high"]]
    for reading, text in (
        (RUNNING, "Speech: detection builds up (d′ in the last quadrant less the first)"),
        (WHOLE, "Speech: it builds up without our running scale too (the same difference)"),
    ):
        stated = round(rises.loc[PUBLISHED]["value"], 2)
        ours = Estimate(*rises.loc[reading])
        yield claim(text, stated, ours, source=_SOURCE, null=0, central=True, part_of="build-up")
