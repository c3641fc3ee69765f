"""A sweep's one metric at each of its points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from earmark._support.style import BLACK, new_figure
from earmark.study.style import experiment_colours
from earmark.study.words import words

_MARKERS = "osD^v<>p"


def by_key(rows: pd.DataFrame, keys: Sequence[str]) -> Figure:
    """A panel for each swept key, with every point and its interval, and a line through the medians."""
    colours = experiment_colours(rows["experiment"])
    columns = min(len(keys), 2)
    lines = -(-len(keys) // columns)
    figure, grid = new_figure(0.5 + 2.2 * lines, lines, columns, sharey=True, squeeze=False)
    for axes, key in zip(grid.flat, keys, strict=False):
        numeric = pd.api.types.is_any_real_numeric_dtype(rows[key])
        for index, (experiment, own) in enumerate(rows.groupby("experiment", sort=False)):
            x = own[key] if numeric else own[key].astype(str)
            look = {"color": colours[experiment], "marker": _MARKERS[index % len(_MARKERS)]}
            axes.plot(x, own["value"], linestyle="", alpha=0.6, markeredgewidth=0, label=experiment, **look)
            axes.vlines(x, own["ci_low"], own["ci_high"], color=look["color"], linewidth=0.8, alpha=0.3)
            if x.duplicated().any() or (numeric and len(keys) == 1):
                axes.plot(own["value"].groupby(x).median(), color=look["color"])
        if numeric and rows[key].min() > 0 and rows[key].max() > 12 * rows[key].min():
            axes.set_xscale("log")
            axes.minorticks_off()
        if numeric and len(tried := rows[key].unique()) <= 5:
            axes.set_xticks(tried, [f"{value:.3g}" for value in tried])
        axes.set_xlabel(key)
    for axes in grid.flat[len(keys) :]:
        axes.remove()
    figure.supylabel(f"{words(rows['metric'].iloc[0])}; {rows['model'].iloc[0]} model", fontsize="medium")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


def by_point(rows: pd.DataFrame, changes: Sequence[dict[str, Any]]) -> Figure:
    """A line for each listed point, with its interval. The dotted line marks the first."""
    colours = experiment_colours(rows["experiment"])
    groups = rows.groupby("experiment", sort=False)
    figure, grid = new_figure(0.9 + 0.19 * len(changes), 1, groups.ngroups, sharey=True, squeeze=False)
    for axes, (experiment, own) in zip(grid.flat, groups, strict=True):
        axes.hlines(own["point"], own["ci_low"], own["ci_high"], color=colours[experiment], linewidth=0.8)
        axes.plot(own["value"], own["point"], "o", color=colours[experiment])
        axes.axvline(own["value"].iloc[0], color=BLACK, linestyle=":", linewidth=0.8)
        axes.set(title=experiment, xlabel=own["metric"].iloc[0], ylim=(len(changes) + 0.7, 0.3))
    labels = [
        ", ".join(f"{key.rpartition('.')[2]} {value}" for key, value in each.items()) for each in changes
    ]
    grid[0, 0].set_yticks(
        np.arange(len(changes)) + 1, [label or "as configured" for label in labels], parse_math=False
    )
    return figure
