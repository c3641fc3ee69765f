"""The table behind each figure of earmark.study.listening.figures."""

from collections.abc import Sequence

import pandas as pd

from earmark.study.listening.factors import effect_name
from earmark.study.listening.groups import Group
from earmark.study.listening.plan import PAPER_MODEL
from earmark.study.stats.bootstrap import Bootstrap
from earmark.study.stats.signal_detection import roc


def paper_tables(
    groups: Sequence[Group], published: pd.DataFrame, bootstrap: Bootstrap
) -> dict[str, pd.DataFrame]:
    """The tables of the figures that the paper's experiments share. `published` is the paper's ANOVA."""
    pooled = [group for group in groups if group.panel.experiment.pooled]
    effects = pd.concat(group.marked(group.anova.table) for group in groups)
    return {
        "fig2_effects": pd.concat(group.marked(effects_table(group, bootstrap)) for group in groups),
        "fig4_interactions": effects.drop(columns="confounded").merge(published),
        "fig6a_agreement": pd.concat(group.marked(agreement_table(group)) for group in pooled),
        "fig6c_listeners": pd.concat(group.marked(strength_table(group)) for group in pooled),
        "fig6d_listeners": pd.concat(group.marked(roc_table(group)) for group in pooled),
    }


def effects_table(group: Group, bootstrap: Bootstrap) -> pd.DataFrame:
    """Mean d′ at each level of each factor, and over time at each pitch and each intensity."""
    panel = group.panel
    lines = {(factor, "all", "all"): dprimes for factor, dprimes in panel.main_effects.items()}
    if "quadrant" in panel.conditions:
        for split in ("pitch", "intensity"):
            cells = panel.dprimes_by(split, "quadrant")
            lines |= {("quadrant", split, level): cells.loc[level] for level in ("low", "high")}
    return pd.DataFrame(
        [
            (*line, _label(level), *bootstrap.mean(values))
            for line, dprimes in lines.items()
            for level, values in dprimes.iterrows()
        ],
        columns=["factor", "split", "split_level", "level", "dprime", "ci_low", "ci_high"],
    )


def agreement_table(group: Group) -> pd.DataFrame:
    panel = group.panel
    return pd.concat(
        pd.DataFrame(
            {"weights": weights, "score": panel.by_condition(scores), "hit_rate": panel.group_hit_rates}
        )
        for (name, weights), scores in group.trial_scores.items()
        if name == PAPER_MODEL
    ).reset_index()


def strength_table(group: Group) -> pd.DataFrame:
    return group.panel.conditions[["strength"]].assign(hit_rate=group.panel.group_hit_rates).reset_index()


def roc_table(group: Group) -> pd.DataFrame:
    """A point for each listener, and a curve for each model with its ordinary weights."""
    is_test = group.panel.trials["is_test"]
    parts = [group.panel.summary()[["listener", "hit_rate", "false_alarm_rate"]]]
    for model, scores in group.usual_scores.items():
        hits, false_alarms, *_ = roc(scores[is_test].to_numpy(), scores[~is_test].to_numpy())
        parts.append(pd.DataFrame({"model": model, "hit_rate": hits, "false_alarm_rate": false_alarms}))
    return pd.concat(parts)


def experiment_table(group: Group, power: pd.DataFrame, bootstrap: Bootstrap) -> pd.DataFrame:
    """All of one experiment's figure, by `panel`. `power` holds its power curves."""
    means = effects_table(group, bootstrap)
    means["factor"] = [effect_name(group.panel.experiment, [name]) for name in means["factor"]]
    panels = {"means": means, "effects": group.anova.table, "roc": roc_table(group)}
    parts = {name: group.marked(table) for name, table in panels.items()} | {"power": power}
    return pd.concat(table.assign(panel=name) for name, table in parts.items() if len(table))


def _label(level: object) -> object:
    if pd.isna(level):
        return "(empty)"
    return f"{level:g}".replace("-", "−") if isinstance(level, float) else level
