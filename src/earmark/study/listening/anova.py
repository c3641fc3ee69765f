"""The ANOVA of a group's d′ over its experiment's own factors."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from earmark.study.listening.factors import effect_name
from earmark.study.listening.panel import Panel
from earmark.study.stats.anova import Effect, effects, eta_squared, f_test

MOST_CONDITIONS = 1000
_COLUMNS = {"effect": str, "F": float, "p": float, "df_effect": int, "df_error": int, "confounded": bool}


class Anova(NamedTuple):
    table: pd.DataFrame  # a row for each effect that can be tested
    note: str  # in what ways the design is unbalanced, and what follows; "" if it is not


def anova(panel: Panel, alpha: float) -> Anova:
    """Test every effect on the listeners' d′, with Benjamini and Hochberg's correction over them all."""
    rows, untestable, epsilons = [], [], []
    for dprimes, effect in _effects(panel):
        name = effect_name(panel.experiment, effect.factors)
        if len(effect.contrasts):
            test = f_test(scores := effect.contrasts @ dprimes.to_numpy())
            epsilons.append(1 if panel.experiment.composer else _epsilon(scores))  # the paper has none
            rows.append({"effect": name, **test, "confounded": effect.confounded})
        else:
            untestable.append(name)
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    # An effect with no variance at all, as when everyone is always right, has no F and is not significant.
    corrected = stats.f.sf(table["F"], table["df_effect"] * epsilons, table["df_error"] * epsilons)
    adjusted = stats.false_discovery_control(np.nan_to_num(corrected, nan=1))
    sizes = eta_squared(table["F"], table["df_effect"], table["df_error"])
    table = table.assign(p_adjusted=adjusted, significant=adjusted <= alpha, partial_eta_squared=sizes)
    return Anova(table, " ".join(_remarks(panel, table, untestable)))


def _epsilon(scores: np.ndarray) -> float:
    """Greenhouse and Geisser's, for contrasts of shape (degrees of freedom, listeners)."""
    squares = np.linalg.svdvals(scores - scores.mean(axis=1, keepdims=True)) ** 2
    return float(squares.sum() ** 2 / (len(scores) * (squares @ squares))) if squares.any() else 1


def _effects(panel: Panel) -> Iterator[tuple[pd.DataFrame, Effect]]:
    """Yield the listeners' d′ in some cells, and an effect over those cells."""
    if panel.one_at_a_time:
        for factor, dprimes in panel.main_effects.items():
            yield dprimes, next(effects(dprimes.index.to_frame(index=False, name=factor)))
    elif panel.factors and len(panel.conditions) <= MOST_CONDITIONS:
        found = effects(panel.conditions[panel.factors])
        for effect in sorted(found, key=lambda effect: "quadrant" in effect.factors):  # Table 1, then Table 2
            yield panel.dprimes, effect


def _remarks(panel: Panel, table: pd.DataFrame, untestable: list[str]) -> Iterator[str]:
    conditions = len(panel.conditions)
    if panel.errors.shape[1] == 1:
        yield "An ANOVA needs two listeners or more, so no effect is tested."
        return
    if not panel.factors:
        yield "No factor varies among the test trials, so there is no ANOVA."
        return
    if conditions > MOST_CONDITIONS:
        yield f"There is no ANOVA, which takes at most {MOST_CONDITIONS} conditions and not {conditions}."
        return
    combinations = prod(panel.conditions[panel.factors].nunique(dropna=False))
    if conditions < combinations and not panel.one_at_a_time:
        yield (
            f"The design is unbalanced: only {conditions} of the {combinations} combinations of its factors "
            "have trials, so each effect is tested on what it adds to the others."
        )
    if confounded := ", ".join(table["effect"][table["confounded"]]):
        yield f"These go together with other factors, and are tested as if they were alone: {confounded}."
    if untestable:
        yield f"These cannot be tested: {', '.join(untestable)}."
    if not panel.one_at_a_time and len(table) + len(untestable) < 2 ** len(panel.factors) - 1:
        yield "With so many factors, the higher interactions are left out."
    sizes = panel.by_condition(panel.trials["trial"], "count")
    if sizes.nunique() > 1:
        yield (
            f"The design is unbalanced: its conditions have {sizes.min()} to {sizes.max()} trials. Each "
            "condition counts alike, so the small ones add noise."
        )
