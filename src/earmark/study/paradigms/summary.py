"""All models side by side: the report's table, and the data of its figure."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from earmark.study.paradigms.criteria import CRITERIA, event_shares, growth
from earmark.study.paradigms.runs import ALONE, DEVIANT, FIRST, NEW, STANDARD

Point = tuple[Any, ...]  # panel, series, x, y


def outcomes(metrics: pd.DataFrame, published: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    """Return a row for each criterion and model, with what `published` says of its paradigm."""
    by_criterion = metrics.groupby(["experiment", "metric"])
    return pd.DataFrame(
        {
            "paradigm": each.paradigm,
            "measure": each.words,
            "criterion": f"{'≤' if each.at_most else '≥'}\xa0{each.bound:g}",
            "model": row["model"],
            "value": row["value"],
            "met": each.met(row["value"]),
            **published[each.paradigm],
        }
        for each in CRITERIA
        for row in by_criterion.get_group((each.paradigm, each.metric)).to_dict("records")
    )


def figure_data(responses: pd.DataFrame, metrics: pd.DataFrame) -> pd.DataFrame:
    """Return the points of each panel. Both tables have a column `model`."""
    points = [
        (model, *point) for model, own in responses.groupby("model", sort=False) for point in _points(own)
    ]
    aucs = metrics.loc[metrics["metric"] == "deviant_auc", ["model", "experiment", "value"]]
    points += [(model, "auc", paradigm, 0, value) for model, paradigm, value in aucs.to_numpy()]
    return pd.DataFrame(points, columns=["model", "panel", "series", "x", "y"])


def _points(responses: pd.DataFrame) -> Iterator[Point]:
    # In thresholds, since each model has a scale of its own.
    scaled = responses.assign(response=responses["response"] / responses["threshold"], threshold=1)
    of = dict(list(scaled.groupby("paradigm")))
    for role in (DEVIANT, STANDARD):
        yield from ((role, "", *point) for point in event_shares(of["oddball"], role)["mean"].items())
    for panel in ("rarer", "larger"):
        yield from ((panel, "", *point) for point in growth(of[panel]).items())
    calls = of["recurring"]
    old = calls[~calls["role"].isin([NEW, ALONE])]
    presentations = old.groupby(old.groupby("run").cumcount() + 1)["response"].mean()
    means = calls.groupby("role")["response"].mean()
    yield from (("recurring", "old", *point) for point in (presentations / means[FIRST]).items())
    yield "recurring", NEW, len(presentations) + 1, means[NEW] / means[ALONE]
