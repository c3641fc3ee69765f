"""The models against people."""

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from earmark._support.style import BLACK, GREY, new_figure
from earmark.study.experiments.registry import title_of
from earmark.study.style import model_looks

_COLUMNS = 3
_MOST_POINTS = 3000


def agreement(table: pd.DataFrame) -> Figure:
    """Draw one experiment's points, or every experiment's correlations."""
    with rc_context({"text.parse_math": False}):  # a user's measure may have a $ in it
        if "model" not in table or table.empty:
            figure, axes = new_figure(0.6)
            axes.set_title("There are too few answers to compare")
            axes.set_axis_off()
            return figure
        return _scatter(table) if "people" in table else _intervals(table)


def _scatter(points: pd.DataFrame) -> Figure:
    """A panel for each model, the best first."""
    looks, first = model_looks(points["model"]), points.iloc[0]
    figure, panels = _grid(len(looks), 2.0, sharey=True)
    for axes, (model, own) in zip(panels, points.groupby("model", sort=False), strict=True):
        shown = own.iloc[:: -(-len(own) // _MOST_POINTS)]
        size, alpha = (4, 0.7) if len(shown) < 400 else (2, 0.3)
        axes.plot(
            shown["value"], shown["people"], "o", color=looks[str(model)].colour, ms=size, mew=0, alpha=alpha
        )
        r = own["r"].iloc[0]
        axes.set_title(f"{model}, " + ("constant" if np.isnan(r) else f"r = {r:.2f}".replace("-", "−")))
        axes.locator_params("x", nbins=4)
    figure.suptitle(title_of(first["experiment"]))
    figure.supxlabel(f"Model: {first['readout']}", fontsize="medium")
    figure.supylabel(f"People: {first['measure']}", fontsize="medium")
    return figure


def _intervals(table: pd.DataFrame) -> Figure:
    """A panel for each experiment, with a line for each model."""
    models = table.groupby("model", sort=False)["r"].mean().sort_values(ascending=False).index
    looks, groups = model_looks(models), table.groupby("experiment", sort=False)
    figure, panels = _grid(groups.ngroups, 0.5 + 0.22 * len(models), sharex=True, sharey=True)
    for axes, (experiment, own) in zip(panels, groups, strict=True):
        axes.axvline(0, color=GREY, linewidth=0.6)
        for row in own.to_dict("records"):
            look, place = looks[row["model"]], models.get_loc(row["model"])
            axes.plot([row["ci_low"], row["ci_high"]], [place, place], color=look.colour)
            axes.plot(row["r"], place, look.marker, color=look.colour)
        ceiling = own["ceiling"].iloc[0]
        axes.axvline(ceiling, color=BLACK, linestyle="--", linewidth=0.8)
        axes.set_title(title_of(str(experiment)) + ("" if np.isnan(ceiling) else f", ceiling {ceiling:.2f}"))
        axes.set(yticks=range(len(models)), yticklabels=models, ylim=(len(models) - 0.5, -0.5))
        axes.tick_params(labelbottom=True)
    panels[0].set_xlim(min(np.nan_to_num(table["ci_low"].min()), 0) - 0.05, 1.03)
    figure.supxlabel("Agreement with people, r", fontsize="medium")
    return figure


def _grid(count: int, row_height_in: float, **shared: bool) -> tuple[Figure, list]:
    rows = -(-count // _COLUMNS)
    figure, grid = new_figure(0.5 + rows * row_height_in, rows, min(count, _COLUMNS), squeeze=False, **shared)
    for axes in grid.flat[count:]:
        axes.remove()
    return figure, list(grid.flat[:count])
