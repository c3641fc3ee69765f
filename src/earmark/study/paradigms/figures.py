"""Every model on the classic paradigms."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from earmark._support.style import GREY, WIDTH_IN
from earmark.study.style import model_looks

_RATE, _THRESHOLDS = "Time from tone to tone (s)", "Median response (thresholds)"
# Each panel's title, axis labels, and the level of its dashed line.
_PANELS = {
    "deviant": ("A  Oddball: deviants", _RATE, "Share that are events", 0.8),
    "standard": ("B  Oddball: standards", _RATE, "Share that are events", 0.05),
    "recurring": ("C  A recurring call", "Hearing", "Response over the first", 1),
    "rarer": ("D  Rarer deviants", "Deviants (% of tones)", _THRESHOLDS, 1),
    "larger": ("E  Larger deviants", "Rise in frequency (%)", _THRESHOLDS, 1),
    "auc": ("F  Kinds of deviant", "", "AUC against standards", 0.9),
}
_SHORT = {"alternation": "ABAB"}


def paradigms(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(WIDTH_IN, 5))
    axes = dict(zip(_PANELS, figure.subplots(2, 3).flat, strict=True))
    looks = model_looks(table["model"])
    for shift, (model, look) in zip(np.linspace(-0.3, 0.3, len(looks)), looks.items(), strict=True):
        marks = {"color": look.colour, "marker": look.marker, "clip_on": False}
        own = table[table["model"] == model]
        for (panel, _), rows in own.groupby(["panel", own["series"].eq("new")]):
            # Models often tie at 0 or 1, so their marks are set side by side.
            x = rows["x"] * 1.3**shift if panel in ("deviant", "standard") else rows["x"]
            x = np.arange(len(rows)) + shift if panel == "auc" else x
            line = "" if panel == "auc" else look.line
            axes[panel].plot(x, rows["y"], linestyle=line, label=model, **marks)
    for panel, (title, x_label, y_label, level) in _PANELS.items():
        axis = axes[panel]
        _mark_conditions(axis, panel, table[table["panel"] == panel])
        axis.axhline(level, color=GREY, linestyle="--", linewidth=0.8, zorder=0)
        axis.set_title(title, loc="left")
        top = 1.03 if panel in ("deviant", "standard", "auc") else None
        axis.set(xlabel=x_label, ylabel=y_label, ylim=(0, top))
    axes["rarer"].invert_xaxis()
    figure.legend(handles=axes["deviant"].lines[:-1], loc="outside upper center", ncols=min(len(looks), 6))
    return figure


def _mark_conditions(axis: Axes, panel: str, rows: pd.DataFrame) -> None:
    if panel == "auc":
        names = [_SHORT.get(name, name) for name in rows["series"].unique()]
        axis.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
        for at in range(0, len(names), 2):
            axis.axvspan(at - 0.5, at + 0.5, color=GREY, alpha=0.12, linewidth=0)
        axis.set_xlim(-0.5, len(names) - 0.5)
        return
    ticks = np.unique(rows["x"])
    labels = [f"{tick:g}" for tick in ticks]
    if panel == "recurring":
        labels[-1] = "new"
    elif ticks[0] > 0:
        axis.set_xscale("log")
        axis.minorticks_off()
    axis.set_xticks(ticks, labels)
