"""What a sweep found: its table of metrics, their spread, the conclusions that hold, and the winner."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from earmark.errors import EarmarkError
from earmark.study.salience.metrics import COLUMNS, PAPER
from earmark.study.sweeps.agreement import CHOOSING, HELD_OUT
from earmark.study.sweeps.points import AGREEMENT

_METRIC = ["metric", "experiment", "model", "weights"]
_LESS_IS_BETTER = ("mean_control_score", "dprime_chance")
_BY = ["point", "experiment"]


def sweep_metrics(values: Sequence[dict[str, Any]], tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Stack each point's metrics, after its number and its `values` of the swept keys."""
    parts = {point: table[COLUMNS] for point, table in enumerate(tables, 1)}
    cells = pd.DataFrame(
        [{key: _cell(value) for key, value in each.items()} for each in values], index=list(parts)
    )
    return cells.join(pd.concat(parts).droplevel(1)).rename_axis("point").reset_index()


def spread(metrics: pd.DataFrame) -> pd.DataFrame:
    groups = metrics.groupby(_METRIC, sort=False)
    table = groups["value"].agg(["mean", "std", "min", "median", "max"])
    return table.assign(published=groups["published"].first()).reset_index()


def conclusions(metrics: pd.DataFrame) -> pd.DataFrame:
    """Count the points at which each of the paper's conclusions about its model holds."""
    rows = metrics[metrics["weights"] != "per_experiment"].set_index(["model", "metric", *_BY]).sort_index()

    def of(metric: str, column: str = "value", model: str = PAPER) -> pd.Series:
        return rows[column].get(
            (model, metric), pd.Series(index=rows.index.droplevel([0, 1])[:0], dtype=float)
        )

    margins = {
        "test trials score above controls, p < 0.01": of("ttest_p", "published") - of("ttest_p"),
        "tuned d′ is above the interval of chance": of("dprime_tuned") - of("dprime_chance", "ci_high"),
        "most peaks are inside the event": of("peak_in_event") - 0.5,
        "the score rises with salience strength": of("rho_strength", "ci_low"),
        "d′ is higher in the last quadrant than the first": of("dprime_buildup"),
    }
    for other in metrics.loc[metrics["metric"] == "auc", "model"].unique():
        if other != PAPER:
            margins[f"AUC is above that of {other}"] = of("auc") - of("auc", model=other)
    holds = (pd.concat(margins, names=["conclusion"]).dropna() > 0).groupby(
        ["conclusion", "experiment"], sort=False
    )
    return holds.agg(holds="sum", points="size").reset_index()


def judged(metrics: pd.DataFrame, metric: str | None) -> pd.DataFrame:
    """Return the rows that the plot shows and the winner is chosen by: one metric of the first model."""
    names = list(metrics["metric"].unique())
    metric = metric or names[0]
    if metric not in names:
        raise EarmarkError(f"sweep: unknown metric {metric!r}: choose from {', '.join(names)}")
    rows = metrics[(metrics["metric"] == metric) & (metrics["weights"] != "per_experiment")]
    return rows[rows["model"] == rows["model"].iloc[0]]


def winner(rows: pd.DataFrame, best: str | None = None) -> int:
    """Return the index of the point whose mean over the experiments is best. For p, it is that of log p."""
    metric, values = rows["metric"].iloc[0], rows["value"]
    if metric.endswith("_p"):
        values = np.log(values.clip(lower=1e-300))
    lowest = best == "lowest" if best else metric.endswith("_p") or metric in _LESS_IS_BETTER
    # A point that could not be measured in some experiment must not win on the others alone.
    means = (-values if lowest else values).fillna(-np.inf).groupby(rows["point"]).mean()
    return int(means.idxmax()) - 1


def roles(metrics: pd.DataFrame, metric: str) -> tuple[str, str]:
    """The metric that chooses the winner, and the one that it is reported by."""
    is_split = metric == AGREEMENT and (metrics["metric"] == HELD_OUT).any()
    return (CHOOSING, HELD_OUT) if is_split else (metric, metric)


def announcement(won: pd.DataFrame, changes: dict[str, Any]) -> str:
    """`won` has the winner's rows of the metric that it is reported by."""
    point = ", ".join(f"{key} = {value}" for key, value in changes.items()) or "the study as configured"
    metric = won["metric"].iloc[0]
    on = (
        "trials that did not choose it"
        if metric == HELD_OUT
        else "the trials that chose it, which flatters it"
    )
    lines = (
        f"  {row.experiment}: {row.value:.3g} ({row.ci_low:.3g} to {row.ci_high:.3g})"
        for row in won.itertuples()
    )
    return "\n".join([f"The winner is {point}. Its {metric.removesuffix('_held_out')} on {on}:", *lines])


def _cell(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, list | dict | None) else value
