"""Every measure that applies to a study's groups of listeners, as one table."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from earmark.hearing.settings import FEATURES
from earmark.study.listening import measures
from earmark.study.listening.groups import HUMAN, SIMULATED, Group
from earmark.study.listening.plan import PAPER_MODEL
from earmark.study.stages.weight_fit import fitted_arrays
from earmark.study.stats.bootstrap import Bootstrap

_COLUMNS = ["metric", "experiment", "model", "weights", "value", "ci_low", "ci_high", "listeners"]
_ATTRIBUTE_OF = [{"envelope": "intensity", "pitch": "pitch"}.get(feature, "timbre") for feature in FEATURES]
# An experiment, a model, its weights, the groups that were measured, and the measures.
Measured = tuple[str, str, str, Sequence[Group], measures.Measures]


def measures_table(
    groups: Mapping[str, Group], fits: pd.DataFrame | None, published: Mapping[str, Any], bootstrap: Bootstrap
) -> pd.DataFrame:
    """A measure is `human` only if every group behind it is. `fits` comes with the paper's experiments."""
    found = [*_within_groups(groups, bootstrap)]
    if fits is not None:
        found += _across_groups(groups, fits, published, bootstrap)
    rows = []
    for experiment, model, weights, sources, values in found:
        kind = HUMAN if all(group.kind == HUMAN for group in sources) else SIMULATED
        rows += [(metric, experiment, model, weights, *value, kind) for metric, value in values.items()]
    table = pd.DataFrame(rows, columns=_COLUMNS)
    # One listener cannot show how much listeners differ.
    alone = [name for name, group in groups.items() if group.panel.errors.shape[1] == 1]
    table.loc[table["experiment"].isin(alone) & (table["model"] == "none"), ["ci_low", "ci_high"]] = None
    return table


def _within_groups(groups: Mapping[str, Group], bootstrap: Bootstrap) -> Iterator[Measured]:
    for name, group in groups.items():
        yield name, "none", "none", [group], measures.of_listeners(group.panel, bootstrap)
    for name, group in groups.items():
        for (model, weights), scores in group.trial_scores.items():
            values = measures.of_model(group.panel, scores, bootstrap)
            if weights == "per_experiment":
                before = group.usual_scores[model]
                values["rho_listeners_gain"] = measures.gain_in_rho(group.panel, before, scores, bootstrap)
            yield name, model, weights, [group], values


def _across_groups(
    groups: Mapping[str, Group], fits: pd.DataFrame, published: Mapping[str, Any], bootstrap: Bootstrap
) -> Iterator[Measured]:
    for entry in published["measures"]:
        for name in entry["published"] if "against" in entry else ():
            pair = groups[name], groups[entry["against"]]
            yield name, "none", "none", pair, measures.against(*pair, bootstrap)
    pooled = {name: group for name, group in groups.items() if group.panel.experiment.pooled}
    sources, anovas = list(pooled.values()), [group.anova.table for group in pooled.values()]
    yield "all", "none", "none", sources, measures.rare_interactions(anovas)
    own = [
        fitted_arrays(fits[fits["experiment"] == name], "per_experiment")["interaction"] for name in pooled
    ]
    likeness = measures.interaction_likeness(anovas, own, _ATTRIBUTE_OF, bootstrap)
    yield "all", PAPER_MODEL, "per_experiment", sources, {"rho_interactions": likeness}
