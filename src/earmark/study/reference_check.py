"""The guard: a run's metrics against the accepted values, and against floors that accepting cannot move."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from earmark._support.yaml_files import dotted
from earmark.config import Config, load_config
from earmark.models.weights import Weights

KEY = ["trials", "model", "weights", "experiment", "metric"]
# Another processor rounds differently. These leave room for that, and for no more.
ABSOLUTE, RELATIVE = 0.002, 0.002
RANK_CORRELATION = 0.02  # two neighbouring conditions may change places
P_VALUE_DECADES, P_VALUE_RELATIVE = 0.25, 0.02  # of log10(p)
WEIGHTS = 0.01  # of the largest weight


def moved(metrics: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """Return the metrics that are further from their references than their tolerances, largest change first.

    The columns are KEY, `value` (the reference), `now`, `change`, and `side`, which is "both" unless the
    metric is only in the reference ("left_only") or only in this run ("right_only"). Those come last.
    """
    now = metrics[[*KEY, "value"]].rename(columns={"value": "now"})
    both = reference.merge(now, "outer", KEY, indicator="side")
    both = both[[row["side"] != "both" or not _close(row) for row in both.to_dict("records")]]
    both = both.assign(change=both["now"] - both["value"])
    order = both.assign(size=both["change"].abs()).sort_values("size", ascending=False, kind="stable")
    return order[[*KEY, "value", "now", "change", "side"]]


def described(moves: pd.DataFrame) -> Iterator[str]:
    absent = {"left_only": "missing from this run", "right_only": "has no reference value"}
    for row in moves.to_dict("records"):
        what = absent.get(row["side"], f"moved from {row['value']:.4g} to {row['now']:.4g}")
        yield f"{' '.join(str(row[part]) for part in KEY)}: {what}"


def changed_keys(config: Config) -> list[tuple[str, Any, Any]]:
    """Return each key whose value is not the default, with the default and the value."""
    defaults = dotted(load_config().values())
    # What is set for each experiment has its defaults in its schema.
    for section, entries in {
        "listening.tasks": config.listening.tasks,
        "agreement": config.agreement,
    }.items():
        for name, entry in entries.items():
            defaults = dotted(type(entry)().model_dump(mode="json"), f"{section}.{name}.") | defaults
    now = dotted(config.values())
    return [(key, defaults.get(key), value) for key, value in now.items() if value != defaults.get(key)]


def below_floors(metrics: pd.DataFrame, floors: Mapping[str, Any]) -> Iterator[str]:
    """`floors` nests trials, model, metric and experiment. They bind pooled weights, or none."""
    values = metrics[metrics["weights"] != "per_experiment"].set_index(
        ["trials", "model", "metric", "experiment"]
    )
    for name, floor in pd.json_normalize(dict(floors), sep=" ").iloc[0].items():
        value = values["value"].get(tuple(str(name).split()), np.nan)
        if not value >= floor:
            yield f"{name}: {value:.4g} is below its floor of {floor:g}"


def stale_weights(fitted: Weights, shipped: Weights) -> Iterator[str]:
    """Describe where the shipped weights are not those that the workflow has fitted."""
    for name in sorted(fitted.arrays.keys() | shipped.arrays.keys()):
        ours, theirs = (each.arrays.get(name, np.empty(0)) for each in (fitted, shipped))
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, 0, WEIGHTS * np.abs(ours).max()):
            yield f"{fitted.model} weights: the shipped `{name}` is not what the workflow fits"


def _close(row: Mapping[Any, Any]) -> bool:
    now, before = row["now"], row["value"]
    if row["metric"].endswith("_p"):
        now, before = np.log10(np.maximum([now, before], 1e-300))
        tolerance = P_VALUE_DECADES + P_VALUE_RELATIVE * abs(before)
    elif row["metric"].startswith("rho"):
        tolerance = RANK_CORRELATION
    elif np.isnan(row["one_trial"]):
        tolerance = ABSOLUTE + RELATIVE * abs(before)
    else:
        tolerance = row["one_trial"] + 1e-4  # the references are stored to six digits
    return bool(np.isclose(now, before, 0, tolerance, equal_nan=True))
