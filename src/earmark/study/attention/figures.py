"""Figures of the oscillator model."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from earmark._support.style import BLACK, BLUE, GREY, RED, new_figure
from earmark.attention.picture import AttentionPicture, add_key

MARGIN_CHANNELS = 3
MOST_COLUMNS = 1200  # no more than a panel has pixels


def attention_streaming(table: pd.DataFrame) -> Figure:
    return _stacked(table, 1.5)


def attention_capture(table: pd.DataFrame) -> Figure:
    return _stacked(table, 1.7)


def attention_mistuning(table: pd.DataFrame) -> Figure:
    return _side_by_side(table)


def attention_old_plus_new(table: pd.DataFrame) -> Figure:
    return _side_by_side(table)


def attention_pitch(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(2.8)
    looks = {
        "listeners": {"color": BLACK, "label": "Listeners (fitted curve)"},
        "model": {"color": RED, "marker": "o", "linestyle": "", "label": "Model, our weighted readout"},
        "fit": {"color": RED, "linestyle": "--", "label": "That curve, fitted to our readout"},
        "plain": {"color": GREY, "marker": "x", "linestyle": "", "label": "Model, plain readout"},
    }
    for series, look in looks.items():
        axes.plot("percent", "shift_hz", data=table[table["series"] == series], **look)
    axes.set(xlabel="Mistuning of the harmonic (%)", ylabel="Pitch shift (Hz)")
    figure.legend(loc="outside right upper")
    return figure


def attention_map(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(3.2)
    table = table.assign(repetition_ms=1000 * table["repetition_s"])
    model = table[table["series"] == "model"]
    look = {
        "cmap": "Blues_r",
        "vmin": 0,
        "vmax": 1,
        "marker": "s",
        "s": 70,
        "edgecolors": GREY,
        "linewidths": 0.5,
    }
    cells = axes.scatter(model["repetition_ms"], model["semitones"], c=model["attended"], **look)
    for series, label, style in (("coherence", "temporal coherence", "-"), ("fission", "fission", "--")):
        boundary = table[table["series"] == series]
        axes.plot(
            "repetition_ms",
            "semitones",
            data=boundary,
            color=RED,
            linestyle=style,
            label=f"Listeners' {label} boundary",
        )
    axes.set(xlabel="Tone repetition time (ms)", ylabel="Interval (semitones)")
    bar = figure.colorbar(cells, label="Attended share of the high tones")
    bar.set_ticks([0, 0.5, 1], labels=["0: two streams", "0.5", "1: one stream"])
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def attention_one_stream(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(2.6)
    label = "Listeners, ± standard error"
    axes.errorbar(
        "semitones", "listeners", "standard_error", data=table, color=BLACK, marker="s", label=label
    )
    axes.plot("semitones", "model", data=table, color=RED, marker="o", label="Model, as tuned")
    axes.set(xlabel="Interval (semitones)", ylabel="Share of the time in one stream")
    axes.set(xticks=table["semitones"], ylim=(-0.05, 1.05))
    figure.legend(loc="outside right upper")
    return figure


def attention_switch(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(2.4)
    looks = {
        "throughout": {"color": GREY, "label": "Attending throughout"},
        "switch_no_reset": {
            "color": BLUE,
            "marker": "x",
            "linestyle": "",
            "label": "After a switch, without our reset",
        },
        "switch": {"color": RED, "marker": "o", "label": "After a switch, with our reset"},
    }
    for condition, look in looks.items():
        rows = table[table["condition"] == condition]
        axes.plot(rows["time_s"], 1 - rows["attended"], **look)
    axes.axvline(
        table.loc[table["condition"] == "switch", "time_s"].min(), color=BLACK, linewidth=0.6, linestyle=":"
    )
    axes.set(xlabel="Start of the triplet (s)", ylabel="Share of high tones left out")
    figure.legend(loc="outside right upper")
    return figure


def _stacked(table: pd.DataFrame, panel_in: float) -> Figure:
    pictures = _pictures(table)
    figure, axes = new_figure(
        panel_in * len(pictures) + 0.4, 2 * len(pictures), height_ratios=[1, 9] * len(pictures)
    )
    _fill(figure, pictures, axes[::2], axes[1::2])
    for upper in axes[1:-1:2]:
        upper.set_xlabel("")
    return figure


def _side_by_side(table: pd.DataFrame) -> Figure:
    pictures = _pictures(table)
    widths = [picture.duration_s for picture in pictures.values()]
    figure, axes = new_figure(
        3.8, 2, len(pictures), height_ratios=[1, 22], width_ratios=widths, squeeze=False
    )
    _fill(figure, pictures, *axes)
    for inner in axes[:, 1:].flat:
        inner.set(ylabel="", yticklabels=[])
    return figure


def _fill(
    figure: Figure, pictures: dict[str, AttentionPicture], ali_rows: np.ndarray, panels: np.ndarray
) -> None:
    for (title, picture), ali_axes, axes in zip(pictures.items(), ali_rows, panels, strict=True):
        picture.draw(ali_axes, axes)
        ali_axes.set_title(title)
    add_key(figure)


def _pictures(table: pd.DataFrame) -> dict[str, AttentionPicture]:
    """Each panel's picture, cut to the channels in which any of them fires."""
    states = table.drop(columns=["panel", "time_s", "ali", "focus_hz"])
    used = np.flatnonzero((states > 1).any()) if (states > 1).any(axis=None) else [0, states.shape[1]]
    states = states.iloc[:, max(used[0] - MARGIN_CHANNELS, 0) : used[-1] + MARGIN_CHANNELS + 1]
    pictures = {}
    for panel, rows in table.groupby("panel", sort=False):
        state = states.loc[rows.index].to_numpy()
        pictures[panel] = AttentionPicture(
            states.columns.to_numpy(float), rows["time_s"].iloc[1], MOST_COLUMNS
        )
        pictures[panel].push(state > 0, state > 1, rows["ali"].to_numpy(), rows["focus_hz"].to_numpy())
    return pictures
