"""The whole analysis of the listening experiments, as named tables."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from earmark.study.experiments.registry import Experiment
from earmark.study.listening import figure_data
from earmark.study.listening.anova import anova
from earmark.study.listening.claims import listener_claims, published_anova
from earmark.study.listening.groups import HUMAN, SIMULATED, Group, roster
from earmark.study.listening.measures_table import measures_table
from earmark.study.listening.panel import Panel
from earmark.study.listening.settings import ListeningSettings
from earmark.study.listening.simulation import SimulatedListeners
from earmark.study.results import read_result, without_moments
from earmark.study.stats.anova import power
from earmark.study.stats.bootstrap import Bootstrap
from earmark.study.stats.settings import AnalysisSettings

ANOVA_COLUMNS = ["experiment", "effect", "F", "p", "significant", "published_F", "listeners"]
_FEWEST_FOR_POWER = 4  # listeners; with fewer, an F has no mean
Tables = dict[str, pd.DataFrame]
Published = Mapping[str, Any]


class ScoredTrials(NamedTuple):
    """An experiment's trials, and the models' scores of those very sounds."""

    experiment: Experiment
    trials: pd.DataFrame
    scores: pd.DataFrame  # model, weights, trial, clip, score
    share: float = 1  # of the trials that each listener was given


def read_scores(models: Sequence[str], files: Sequence[str]) -> pd.DataFrame:
    """Read each model's file, for its scores under its ordinary weights."""
    tables = (read_result(path).assign(model=model) for model, path in zip(models, files, strict=True))
    return without_moments(pd.concat(tables).query("fit == 'all'"))


def analyse(
    study: Mapping[str, ScoredTrials],
    played: Mapping[str, ScoredTrials],
    answers: pd.DataFrame,
    fits: pd.DataFrame | None,
    published: Published,
    listening: ListeningSettings,
    analysis: AnalysisSettings,
) -> Tables:
    """`study` has each experiment as it is now; `played` those with `answers`, as they were heard.

    `fits` is the table of the paper model's weights, if the study fits them.
    """
    statistics, bootstrap = listening.statistics, Bootstrap(analysis)
    groups, rosters, simulations, curves = {}, [], [], {}
    for name, heard in study.items():
        groups[name], row, curves[name] = _simulate(heard, published, listening)
        simulations.append(row)
        if name in played:
            people = Panel.of(played[name].experiment, played[name].trials, answers)
            rosters.append(roster(people, statistics, played[name].share).assign(listeners=HUMAN))
            if len(included := rosters[-1].query("included")["listener"]):
                groups[name] = Group(HUMAN, people.only(included), played[name].scores, statistics.alpha)
                if len(included) >= _FEWEST_FOR_POWER:
                    curves[name] = _power(groups[name], groups[name].anova.table, listening)
        if groups[name].kind == SIMULATED:
            rosters.append(roster(groups[name].panel, statistics).assign(listeners=SIMULATED))
    tables = _group_tables(groups, fits, published, bootstrap)
    tables |= {"listeners": pd.concat(rosters), "simulated_listeners": pd.concat(simulations)}
    papers = [name for name in groups if name in published["anova"]]
    for name in groups.keys() - papers:
        tables[f"listeners-{name}"] = figure_data.experiment_table(groups[name], curves[name], bootstrap)
    if papers:
        tables |= figure_data.paper_tables(
            [groups[name] for name in papers], published_anova(published), bootstrap
        )
        tables["listener_power"] = pd.concat(curves[name] for name in papers)
        tables["listener_claims"] = listener_claims(
            published, tables["listener_effects"], tables["listener_measures"]
        )
    return tables


def _simulate(
    heard: ScoredTrials, published: Published, listening: ListeningSettings
) -> tuple[Group, pd.DataFrame, pd.DataFrame]:
    """Return a group of simulated listeners, a row on how they were made, and their power curves."""
    settings, alpha, name = listening.simulated, listening.statistics.alpha, heard.experiment.name
    targets = next(entry["published"] for entry in published["measures"] if entry["metric"] == "dprime")
    target = (targets | settings.dprime).get(name, settings.default_dprime)
    size = settings.listeners.get(name, settings.default_listeners)
    scores = heard.scores.query("model == @settings.model and weights != 'per_experiment'")
    simulation = SimulatedListeners(heard.experiment, heard.trials, scores, target, settings)
    noise = simulation.noise()
    population = simulation.panel(simulation.population, noise)
    group = Group(SIMULATED, simulation.panel(size, noise), heard.scores, alpha)
    row = {"model": settings.model, "group_size": size, "noise": noise, "target_dprime": target}
    return (
        group,
        group.marked(pd.DataFrame([row | {"expected_dprime": population.dprime.mean()}])),
        _power(group, anova(population, alpha).table, listening).assign(model=settings.model),
    )


def _power(group: Group, effects: pd.DataFrame, listening: ListeningSettings) -> pd.DataFrame:
    # A small group's F is too large on average, by this factor.
    effects = effects.assign(F=effects["F"] * (1 - 2 / effects["df_error"]))
    sizes = range(2, listening.simulated.most_listeners + 1)
    return group.marked(power(effects, sizes, group.alpha).assign(alpha=group.alpha))


def _group_tables(
    groups: Mapping[str, Group], fits: pd.DataFrame | None, published: Published, bootstrap: Bootstrap
) -> Tables:
    every = groups.values()
    effects = pd.concat(group.marked(group.anova.table) for group in every)
    return {
        "anova": effects.merge(published_anova(published), "left")[ANOVA_COLUMNS],
        "listener_effects": effects,
        "listener_measures": measures_table(groups, fits, published, bootstrap),
        "listener_groups": pd.concat(
            group.marked(
                pd.DataFrame([{"group_size": group.panel.errors.shape[1], "note": group.anova.note}])
            )
            for group in every
        ),
        "listener_conditions": pd.concat(
            group.marked(group.panel.by_listener_and_condition()) for group in every
        ),
    }
