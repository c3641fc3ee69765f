"""The paper's Figures 6B and 7."""

import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from earmark._support.style import BLACK, BLUE, GREY, ORANGE, new_figure
from earmark.hearing.settings import FEATURES

_NAMES = [feature.replace("_", " ") for feature in FEATURES]
_MASK = {"facecolor": "#eeeeee", "edgecolor": "#cccccc", "hatch": "///", "linewidth": 0}


def fig6b_buildup(table: pd.DataFrame) -> Figure:
    figure, (rates, rises) = new_figure(2.6, 1, 2, width_ratios=[3, 2])
    readings = table["reading"].unique()
    colours = dict(zip(readings, (BLACK, BLUE, ORANGE, GREY), strict=False))
    for at, (reading, marker) in enumerate(zip(readings, "xosD", strict=False)):
        own, colour = table[table["reading"] == reading], colours[reading]
        hits, rise = own[own["metric"] == "hit_rate"], own[own["metric"] == "buildup"]
        quadrant = hits["quadrant"] + 0.06 * (at - 1)
        rates.vlines(quadrant, hits["ci_low"], hits["ci_high"], color=colour, linewidth=0.8)
        rates.plot(quadrant, hits["value"], marker=marker, color=colour, label=reading if len(hits) else None)
        rises.hlines([at], rise["ci_low"], rise["ci_high"], color=colour, linewidth=0.8)
        rises.plot(rise["value"], [at], marker, color=colour)
    rates.set(
        xlabel="Quadrant of the speech trial", ylabel="Hit rate", xticks=table["quadrant"].dropna().unique()
    )
    figure.legend(loc="outside lower left", ncols=3)
    rises.axvline(0, color=GREY, linewidth=0.5)
    rises.set_yticks(range(len(readings)), readings)
    rises.set(xlabel="d′ in the last quadrant less the first", ylim=(len(readings) - 0.5, -0.5))
    return figure


def fig7_weights(table: pd.DataFrame) -> Figure:
    figure, grid = new_figure(6.6, 2, 2, sharex=True, sharey=True)
    norm = PowerNorm(0.4, 0, max(table["value"].where(~table["on_prior"], 0).max(), 1))
    for axes, (trained_on, rows) in zip(grid.flat, table.groupby("trained_on", sort=False), strict=True):
        shape = (len(FEATURES),) * 2
        axes.imshow(rows["value"].to_numpy().reshape(shape), norm=norm, cmap="Blues", aspect="auto")
        for (row, column), cell in zip(np.ndindex(shape), rows.to_dict("records"), strict=True):
            weight = cell["value"]
            look = {
                "ha": "center",
                "color": "white" if norm(weight) > 0.6 and not cell["on_prior"] else BLACK,
            }
            if cell["on_prior"]:
                axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, **_MASK))  # type: ignore[arg-type]
            else:
                axes.text(column, row, f"{weight:.{int(0.05 <= weight < 10)}f}", va="bottom", **look)
            axes.text(column, row + 0.08, f"({cell['coincidences']:,})", va="top", fontsize=6, **look)
        axes.set_title(str(trained_on).title())
        axes.set_xticks(range(len(FEATURES)), _NAMES, rotation=35, ha="right")
        axes.set_yticks(range(len(FEATURES)), _NAMES)
    figure.supylabel("Feature that is boosted", fontsize="medium")
    figure.supxlabel(
        "Feature that boosts it; the diagonal holds each feature's own weight", fontsize="medium"
    )
    masked = Patch(label="rests on the prior", **_MASK)  # type: ignore[arg-type]
    figure.legend(handles=[masked], title="Weight (coincidences)", loc="outside upper center")
    return figure
