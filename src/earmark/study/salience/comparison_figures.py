"""Every model side by side: on all experiments, and on each by condition."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from earmark._support.style import GREY, WIDTH_IN, new_figure
from earmark.study.experiments.registry import title_of
from earmark.study.style import Look, model_looks
from earmark.study.words import words

_MOST_LEVELS = 40


def models_compared(table: pd.DataFrame) -> Figure:
    figure, panels = new_figure(3.0, 1, 2)
    experiments, looks = list(table["experiment"].unique()), model_looks(table["model"])
    shown = {"dprime_unseen": ("d′, threshold from other trials", 0), "auc_unseen": ("AUC", 0.5)}
    for axes, (metric, (label, chance)) in zip(panels, shown.items(), strict=True):
        rows = table[table["metric"] == metric]
        axes.axhline(chance, color=GREY, linewidth=0.5)
        for gap in range(1, len(experiments)):
            axes.axvline(gap - 0.5, color="0.9", linewidth=0.5)
        model_points(axes, rows, rows["experiment"].map(experiments.index), looks)
        axes.set(ylabel=label, xlim=(-0.5, len(experiments) - 0.5))
        tilt = {"rotation": 30, "ha": "right"} if len(experiments) > 4 else {}
        axes.set_xticks(range(len(experiments)), map(title_of, experiments), **tilt)
    figure.suptitle("Detection among sounds that no model was trained on", fontsize="large")
    model_legend(figure, panels[0])
    return figure


def experiment(table: pd.DataFrame) -> Figure:
    """ROC curves, and AUC and d′ at each level of each factor."""
    curves, measured = table[table["metric"] == "roc"], table[table["metric"] != "roc"]
    looks = model_looks(table["model"])
    labels = (measured["factor"].map(words) + ": " + measured["level"].astype(str)).replace(
        "all: all", "all trials"
    )
    levels = list(labels.unique())[:_MOST_LEVELS]
    height = max(2.9, 1 + len(levels) * (0.1 + 0.045 * len(looks)))
    figure = Figure(figsize=(WIDTH_IN, height))
    panels = figure.subplots(1, 3, width_ratios=[1.2, 1, 1])
    roc_curves(panels[0], curves, looks)
    panels[0].set(xlabel="False-alarm rate", ylabel="Hit rate", anchor="N")
    shown = {"auc": ("AUC", 0.5), "dprime_cv": ("d′, held-out trials", 0)}
    for axes, (metric, (label, chance)) in zip(panels[1:], shown.items(), strict=True):
        rows = measured[(measured["metric"] == metric) & labels.isin(levels)]
        axes.axvline(chance, color=GREY, linewidth=0.5)
        for band in range(0, len(levels), 2):
            axes.axhspan(band - 0.5, band + 0.5, color="0.95", linewidth=0)
        model_points(axes, rows, labels[rows.index].map(levels.index), looks, sideways=True)
        axes.set(xlabel=label, ylim=(len(levels) - 0.5, -0.5), yticks=[])
    names = [level[:40] for level in levels]
    panels[1].set_yticks(np.arange(len(levels)), names, parse_math=False)
    model_legend(figure, panels[1])
    return figure


def roc_curves(axes: Axes, curves: pd.DataFrame, looks: Mapping[str, Look]) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.4)
    for model, look in looks.items():
        rows = curves[curves["model"] == model]
        axes.plot(rows["false_alarms"], rows["hits"], look.line, color=look.colour, label=model)
    axes.set_aspect("equal")


def model_points(
    axes: Axes, rows: pd.DataFrame, places: pd.Series, looks: Mapping[str, Look], *, sideways: bool = False
) -> None:
    """Draw each model's values and intervals, side by side around their `places`."""
    for index, (model, look) in enumerate(looks.items()):
        own = rows[rows["model"] == model]
        at = places[own.index] + 0.8 * ((index + 0.5) / len(looks) - 0.5)
        (axes.hlines if sideways else axes.vlines)(
            at, own["ci_low"], own["ci_high"], look.colour, linewidth=0.8
        )
        points = (own["value"], at) if sideways else (at, own["value"])
        axes.plot(*points, look.marker, color=look.colour, label=model, markersize=3.5)


def model_legend(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=7, columnspacing=1.2)
