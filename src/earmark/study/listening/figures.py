"""The listeners' figures. Every panel's title says whether its listeners are human or simulated."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from earmark._support.style import BLACK, BLUE, GREY, RED, WIDTH_IN, new_figure
from earmark.study.experiments.registry import POOLED
from earmark.study.listening.drawing import (
    RATE_LIMITS,
    colour_of,
    draw_effect_sizes,
    draw_means,
    draw_power,
    draw_roc,
    short,
    title,
)
from earmark.study.listening.factors import FACTORS

_MAIN_FACTORS = [name for name in FACTORS if name != "quadrant"]
_MOST_BARS = 15


def fig2_effects(table: pd.DataFrame) -> Figure:
    """Figure 2: main effects (A), and the build-up over time (B)."""
    figure = Figure(figsize=(WIDTH_IN, 8.2))
    *rows, time = figure.subfigures(table["experiment"].nunique() + 1, 1, squeeze=False).ravel()
    for row, (experiment, data) in zip(rows, table.groupby("experiment", sort=False), strict=True):
        row.suptitle(f"A   {title(data, ', ')}", x=0.01, ha="left", fontsize="large")
        units = {"pitch": " (semitones)", "intensity": " (dB)"} if experiment not in POOLED else {}
        for axes, factor in zip(row.subplots(1, 4, sharey=True), _MAIN_FACTORS, strict=True):
            draw_means(axes, data[data["factor"] == factor], colour_of(data))
            axes.set_xlabel(FACTORS[factor][1] + units.get(factor, ""))
        row.axes[0].set_ylabel("d′")
    data = table[table["factor"] == "quadrant"]
    time.suptitle(f"B   {title(data, ', ')}", x=0.01, ha="left", fontsize="large")
    for axes, (split, lines) in zip(
        time.subplots(1, 3, sharey=True), data.groupby("split", sort=False), strict=True
    ):
        for level, line in lines.groupby("split_level", sort=False):
            draw_means(axes, line, {"low": BLUE, "high": RED}.get(level, colour_of(data)), f"{level} {split}")
        axes.set_xlabel("Quadrant of the scene")
        if split != "all":
            axes.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 0.98), borderpad=0, columnspacing=1)
    time.axes[0].set_ylabel("d′")
    return figure


def fig4_interactions(table: pd.DataFrame) -> Figure:
    """Figure 4: which effects and interactions are significant, beside the paper's."""
    figure, columns = new_figure(3.9, 1, 4, sharex=True)
    timed = table["effect"].str.contains("Time")
    parts = [table[(table["experiment"] == name) & ~timed] for name in POOLED] + [table[timed]]
    for axes, data in zip(columns, parts, strict=True):
        places = draw_effect_sizes(axes, data)
        marked = places[data["published_significant"]]
        axes.plot(np.full(len(marked), 1.1), marked, "*", color=BLACK, markersize=5)
        named = axes in (columns[0], columns[-1])
        axes.set_yticks(places, data["effect"] if named else [""] * len(data))
        axes.set(title=title(data), xlim=(0, 1.18))
    keys = {
        "significant here": Line2D([], [], marker="s", color=GREY, linestyle=""),
        "not significant here": Line2D([], [], marker="s", color=GREY, markerfacecolor="white", linestyle=""),
        "significant in the paper's listeners": Line2D([], [], marker="*", color=BLACK, linestyle=""),
    }
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=3, markerscale=1.5)
    return figure


def fig6a_agreement(table: pd.DataFrame) -> Figure:
    """Figure 6A: the paper model's mean score against the listeners' mean answer, a point a condition."""
    figure, grid = new_figure(4.6, 2, 3, sharey=True)
    for row, (weights, part) in zip(grid, table.groupby("weights", sort=False), strict=True):
        for axes, colour, data in _panels(row, part):
            _draw_answers(axes, data, "score", colour, 0.7)
            axes.set_xlabel(f"Model's score, {weights.replace('_', '-')} weights")
        row[0].set_ylabel("Share of Yes answers")
    return figure


def fig6c_listeners(table: pd.DataFrame) -> Figure:
    """Figure 6C, right: answers against the number of attributes in which the event differs."""
    figure, row = new_figure(2.5, 1, 3, sharey=True)
    for axes, colour, data in _panels(row, table):
        _draw_answers(axes, data, "strength", colour, 0.35)
        axes.plot(data.groupby("strength")["hit_rate"].mean(), color=colour)
        axes.set(xlabel="Salience strength", xticks=data["strength"].unique())
    row[0].set_ylabel("Share of Yes answers")
    return figure


def fig6d_listeners(table: pd.DataFrame) -> Figure:
    """Figure 6D: each listener as a point beside the models' ROC curves."""
    figure, row = new_figure(3.0, 1, 3, sharey=True)
    for axes, _, data in _panels(row, table):
        draw_roc(axes, data)
    row[0].set_ylabel("Hit rate")
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=7)
    return figure


def listener_power(table: pd.DataFrame) -> Figure:
    """The chance of finding each effect, against the number of listeners."""
    figure, row = new_figure(2.8, 1, 4, sharey=True)
    colours = {FACTORS[name][1]: f"C{at}" for at, name in enumerate([*_MAIN_FACTORS, "quadrant"])}
    for axes, _, data in _panels(row, table):
        draw_power(axes, data, colours)
    row[0].set_ylabel(f"Chance of p < {table['alpha'].iloc[0]:g}")
    keys = {line.get_label(): line for axes in row for line in axes.lines}
    names = sorted(keys, key=lambda name: name not in colours)
    figure.legend([keys[name] for name in names], names, loc="outside lower center", ncols=6)
    return figure


def listeners(table: pd.DataFrame) -> Figure:
    """One experiment over its own factors: main effects, effect sizes, listeners beside models, and power."""
    parts = {name: table[table["panel"] == name] for name in ("means", "effects", "roc", "power")}
    with rc_context({"text.parse_math": False}):  # a user's factor may have a $ in it
        if parts["effects"].empty:
            figure, axes = new_figure(3.2)
            draw_roc(axes, parts["roc"])
            axes.set(title=title(table), ylabel="Hit rate", aspect="equal")
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
            return figure
        factors = dict(list(parts["means"].groupby("factor", sort=False)))
        columns = min(len(factors), 3)
        rows = -(-len(factors) // columns)
        figure = Figure(figsize=(WIDTH_IN, 2.1 * rows + 3.6))
        top, bottom = figure.subfigures(2, 1, height_ratios=[2.1 * rows, 3.6], squeeze=False).ravel()
        top.suptitle(title(table, ", "), x=0.01, ha="left", fontsize="large")
        grid = top.subplots(rows, columns, sharey=True, squeeze=False)
        for axes, (factor, data) in zip(grid.flat, factors.items(), strict=False):
            draw_means(axes, data, colour_of(data))
            axes.set_xlabel(short(factor))
            if data["level"].map(short).str.len().sum() > 30:
                axes.tick_params("x", labelrotation=90)
        for axes in grid.flat[len(factors) :]:
            axes.remove()
        for axes in grid[:, 0]:
            axes.set_ylabel("d′")
        sizes, roc, power = bottom.subplots(1, 3)
        shown = parts["effects"].head(_MOST_BARS)
        sizes.set_yticks(draw_effect_sizes(sizes, shown), shown["effect"].map(short))
        sizes.set(title="Effects; filled if significant", xlim=(0, 1))
        draw_roc(roc, parts["roc"])
        roc.set(title="Listeners and models", ylabel="Hit rate")
        draw_power(power, parts["power"], {name: f"C{at}" for at, name in enumerate(factors)})
        power.set(
            title=f"Power, {parts['power']['listeners'].max()} listeners",
            ylabel=f"Chance of p < {table['alpha'].max():g}",
        )
        for axes in (roc, power):
            keys = {short(line.get_label()): line for line in axes.lines if line.get_label()[:6] != "_child"}
            axes.legend(keys.values(), keys, loc="upper center", bbox_to_anchor=(0.5, -0.22))
    return figure


def _panels(row: Sequence[Axes], table: pd.DataFrame) -> Iterator[tuple[Axes, str, pd.DataFrame]]:
    for axes, (_, data) in zip(row, table.groupby("experiment", sort=False), strict=True):
        axes.set_title(title(data))
        yield axes, colour_of(data), data


def _draw_answers(axes: Axes, data: pd.DataFrame, column: str, colour: str, alpha: float) -> None:
    axes.plot(data[column], data["hit_rate"], "o", color=colour, alpha=alpha)
    rho = data[[column, "hit_rate"]].corr("spearman").iloc[0, 1]
    axes.set(title=title(data, f", ρ = {rho:.2f}\n"), ylim=RATE_LIMITS)
