"""The kinds of panel that the listeners' figures share."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from earmark._support.style import BLACK, GREY
from earmark.study.experiments.registry import title_of
from earmark.study.style import experiment_colours, model_looks

RATE_LIMITS = (-0.04, 1.04)


def draw_effect_sizes(axes: Axes, data: pd.DataFrame) -> np.ndarray:
    """Draw a bar for each effect, and return their places."""
    colour, places = colour_of(data), np.arange(len(data))
    fill = [colour if significant else "white" for significant in data["significant"]]
    axes.barh(
        places, data["partial_eta_squared"].fillna(0), 0.65, color=fill, edgecolor=colour, linewidth=0.7
    )
    axes.set(xlabel="Partial η²", ylim=(len(data) - 0.4, -0.6))
    return places


def draw_roc(axes: Axes, data: pd.DataFrame) -> None:
    axes.plot([0, 1], [0, 1], ":", color=GREY, linewidth=0.6)
    looks = model_looks(data["model"].dropna())
    for model, curve in data.groupby("model", sort=False):
        look = looks[str(model)]
        axes.plot(curve["false_alarm_rate"], curve["hit_rate"], look.line, color=look.colour, label=model)
    points = data[data["model"].isna()]
    axes.plot(
        points["false_alarm_rate"], points["hit_rate"], "o", color=BLACK, mfc="none", label="a listener"
    )
    axes.set(xlabel="False-alarm rate", xlim=RATE_LIMITS, ylim=RATE_LIMITS)


def draw_power(axes: Axes, data: pd.DataFrame, colours: dict[str, str]) -> None:
    """`colours` has the main effects."""
    other: dict[str, Any] = {
        "color": GREY,
        "linewidth": 0.5,
        "alpha": 0.6,
        "zorder": 1,
        "label": "an interaction",
    }
    for effect, curve in data.groupby("effect", sort=False):
        look = {"color": colours[effect], "label": effect} if effect in colours else other
        axes.plot(curve["group_size"], curve["power"], **look)
    # The limits are given, since too few trials leave the power unknown at every size.
    sizes = 0.85 * data["group_size"].min(), 1.15 * data["group_size"].max()
    axes.set(xlabel="Listeners", xlim=sizes, ylim=RATE_LIMITS)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_major_locator(LogLocator(subs=[1, 2, 5]))
    axes.minorticks_off()


def draw_means(axes: Axes, data: pd.DataFrame, colour: str, label: str = "") -> None:
    places = np.arange(len(data))
    axes.plot(places, data["dprime"], "o-", color=colour, label=label)
    axes.vlines(places, data["ci_low"], data["ci_high"], colour)
    axes.set_xticks(places, data["level"].map(short), fontsize=6.5)
    axes.set_xlim(-0.4, len(data) - 0.6)


def colour_of(data: pd.DataFrame) -> str:
    name = data["experiment"].iloc[0]
    return experiment_colours([name])[name]


def short(name: object) -> str:
    text = f"{name:g}" if isinstance(name, float) else str(name)
    return text if len(text) <= 28 else f"{text[:27]}…"


def title(data: pd.DataFrame, separator: str = "\n") -> str:
    return f"{title_of(data['experiment'].iloc[0])}{separator}{data['listeners'].iloc[0]} listeners"
