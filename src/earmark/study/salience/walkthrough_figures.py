"""Figures 1 and 3: a scene, and its way through the paper's model."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from earmark._support.style import BLUE, ORANGE, WIDTH_IN, new_figure
from earmark.hearing.settings import FEATURES


def fig1_scene(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(2.8)
    level = table.pivot_table("level_db", "frequency_hz", "time_s")
    mesh = axes.pcolormesh(level.columns, level.index, level, vmin=-36, vmax=0, rasterized=True)
    trial = table.iloc[0]
    low, high = trial["note_hz"] * 0.92, trial["note_hz"] * 1.09
    box = (trial["onset_s"], low), trial["offset_s"] - trial["onset_s"], high - low
    axes.add_patch(Rectangle(*box, fill=False, edgecolor="white", linewidth=1.5))
    axes.text(
        trial["onset_s"] - 0.05,
        trial["note_hz"],
        "foreground",
        color="white",
        ha="right",
        va="center",
        weight="bold",
    )
    ticks = [250, 500, 1000, 2000, 4000]
    axes.set(yscale="log", xlabel="Time (s)", ylabel="Frequency (Hz)", title=f"Trial {trial['trial']}")
    axes.set_yticks(ticks, map(str, ticks))
    axes.minorticks_off()
    figure.colorbar(mesh, label="Level (dB)", pad=0.01)
    return figure


def fig3_stages(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(WIDTH_IN, 6.4))
    stages = {"feature": "Binned, scaled features", "spike": "Spikes x", "probability": "Probabilities α"}
    layout: list[Any] = [[f"{stage} {feature}" for stage in stages] for feature in FEATURES] + [
        ["salience all"] * 3
    ]
    panels = figure.subplot_mosaic(layout, sharex=True, height_ratios=[1] * len(FEATURES) + [1.6])
    for (stage, feature), rows in table.groupby(["stage", "feature"]):
        axes = panels[f"{stage} {feature}"]
        _draw_stage(axes, str(stage), rows)
        if stage == "feature":
            axes.set_ylabel(str(feature).replace("_", "\n"))
        if feature == FEATURES[0]:
            axes.set_title(stages[str(stage)])
    panels["salience all"].set(
        xlabel="Time (s); the foreground is shaded", ylabel="Salience", xlim=(0, table["time_s"].max())
    )
    figure.align_ylabels()
    return figure


def _draw_stage(axes: Axes, stage: str, rows: pd.DataFrame) -> None:
    if rows["channel"].nunique() > 1:
        values = rows.pivot_table("value", "channel", "time_s")
        axes.pcolormesh(values.columns, values.index, values, rasterized=True)
        axes.set_yticks([])
        return
    axes.axvspan(rows["onset_s"].iloc[0], rows["offset_s"].iloc[0], color=ORANGE, alpha=0.25, linewidth=0)
    if stage == "feature":
        axes.step(rows["time_s"], rows["value"], where="mid", color=BLUE)
    else:
        spikes = rows[rows["value"] > 0]
        axes.vlines(spikes["time_s"], 0, spikes["value"], color=BLUE)
        axes.set_ylim(0, 1 if stage == "probability" or spikes.empty else None)
