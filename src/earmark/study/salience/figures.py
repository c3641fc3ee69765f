"""The paper's Figures 5, 6C and 6D."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from earmark._support.style import BLACK, new_figure
from earmark.hearing.settings import FEATURES
from earmark.study.experiments.registry import POOLED
from earmark.study.salience.comparison_figures import model_legend, roc_curves
from earmark.study.style import experiment_colours, model_looks

_FEATURE_NAMES = [feature.replace("_", " ") for feature in FEATURES]
_COLOURS = experiment_colours(POOLED)
_TRIAL_SETS = {"published": "Published trial counts", "evaluation": "Evaluation set"}


def fig5a_peak_times(table: pd.DataFrame) -> Figure:
    figure, panels = new_figure(2.1, 1, 3)
    for axes, (experiment, colour) in zip(panels, _COLOURS.items(), strict=True):
        rows = table[table["experiment"] == experiment]
        if len(rows):
            axes.hist(rows["after_onset_s"], np.arange(0, rows["event_s"].max() + 0.049, 0.05), color=colour)
        axes.set(title=experiment.title(), xlabel="Peak after the event's onset (s)")
    panels[0].set_ylabel("Trials")
    return figure


def fig5b_features(table: pd.DataFrame) -> Figure:
    figure, panels = new_figure(1.9, 1, 3, sharex=True, sharey=True)
    for axes, (experiment, colour) in zip(panels, _COLOURS.items(), strict=True):
        shares = table[table["experiment"] == experiment].set_index("feature")["share"]
        axes.barh(_FEATURE_NAMES, shares.reindex(FEATURES, fill_value=0), color=colour)
        axes.set(title=experiment.title(), xlabel="Share of peaks that it leads")
    panels[0].invert_yaxis()
    return figure


def fig6c_strength(table: pd.DataFrame) -> Figure:
    figure, panels = new_figure(2.2, 1, 3)
    for axes, (experiment, colour) in zip(panels, _COLOURS.items(), strict=True):
        rows = table[table["experiment"] == experiment]
        spread = 0.3 * (rows["condition"] / rows["condition"].max() - 0.5)
        axes.plot(rows["strength"] + spread, rows["score"], "o", color=colour, alpha=0.6, markeredgewidth=0)
        axes.plot(rows.groupby("strength")["score"].mean(), "_-", color=BLACK, markersize=14)
        axes.set(title=experiment.title(), xlabel="Salience strength", xticks=range(4))
    panels[0].set_ylabel("Mean score of a condition")
    return figure


def fig6d_roc(table: pd.DataFrame) -> Figure:
    figure, grid = new_figure(5.2, 2, 3, sharex=True, sharey=True)
    for panels, (trials, title) in zip(grid, _TRIAL_SETS.items(), strict=True):
        for axes, experiment in zip(panels, _COLOURS, strict=True):
            rows = table[(table["trials"] == trials) & (table["experiment"] == experiment)]
            roc_curves(axes, rows, model_looks(table["model"]))
            axes.set_title(experiment.title())
        panels[0].set_ylabel(f"{title}\nHit rate")
    grid[1, 1].set_xlabel("False-alarm rate")
    model_legend(figure, grid[0, 0])
    return figure
