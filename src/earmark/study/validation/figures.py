"""The adaptive model: how it responds to simple probes."""

import pandas as pd
from matplotlib.figure import Figure

from earmark._support.style import GREY, RED, WIDTH_IN

_PANELS = {
    "level": ("A  Graded in level", "Deviant note's rise (dB)"),
    "pitch": ("B  Graded in pitch", "Deviant note's rise (semitones)"),
    "timbre": ("C  Graded in timbre", "Deviant note's tilt (dB/octave)"),
    "build_up": ("D  Builds up", "Noise before the beep (s)"),
    "gap": ("E  Notices a gap", "Time (s)"),
    "steady": ("F  Ignores steady noise", ""),
    "habituation": ("G  Habituates, and notices a deviant", "Time (s)"),
    "change": ("H  Settles in a new scene", "Time (s)"),
}


def adaptive_behaviour(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(WIDTH_IN, 5.4))
    mosaic = figure.subplot_mosaic("ABC;DEF;GGH")
    axes = {panel: mosaic[title[0]] for panel, (title, _) in _PANELS.items()}
    for panel, (title, x_label) in _PANELS.items():
        axis, rows = axes[panel], table[table["panel"] == panel]
        if panel == "steady":
            axis.bar_label(axis.bar(rows["series"], rows["salience"], color=RED), fmt="%.1f")
            x_label = f"Highest salience in {rows['x'].iloc[0] / 60:g} min"
        else:
            for (series, line), style in zip(rows.groupby("series", sort=False), ("-", ":"), strict=False):
                marker = "" if series == "curve" else "o"
                axis.plot(
                    line["x"], line["salience"], color=RED, linestyle=style, marker=marker, label=series
                )
        axis.axhline(table["threshold"].iloc[0], color=GREY, linestyle="--", linewidth=0.8)
        axis.set_title(title, loc="left")
        axis.set(xlabel=x_label, ylim=(0, None))
    axes["build_up"].legend(loc="center left", bbox_to_anchor=(0, 0.55))
    figure.supylabel("Salience", fontsize="medium")
    return figure
