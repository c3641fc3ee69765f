"""What section 3 measures of a group of listeners, alone and beside a model."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from earmark.study.listening.factors import published_name
from earmark.study.listening.groups import Group
from earmark.study.listening.panel import Panel
from earmark.study.stats.anova import eta_squared_estimate, f_test
from earmark.study.stats.bootstrap import CONTROLS, TESTS, Bootstrap
from earmark.study.stats.signal_detection import dprime, roc
from earmark.study.stats.verdicts import Estimate

Measures = dict[str, Estimate]
_ATTRIBUTES = {"pitch": ("pitch",), "intensity": ("intensity",), "timbre": ("timbre_bg", "timbre_fg")}


def of_listeners(panel: Panel, bootstrap: Bootstrap) -> Measures:
    measures = {
        "dprime": bootstrap.mean(panel.dprime),
        "mean_condition_dprime": bootstrap.mean(panel.dprimes.mean()),
        "hit_rate": bootstrap.mean(panel.hit_rate),
        "false_alarm_rate": bootstrap.mean(panel.false_alarm_rate),
        **halves(panel),
    }
    if not panel.experiment.pooled:
        return measures
    cells = panel.dprimes_by("pitch", "intensity")
    at_low, at_high = (cells.loc[pitch, "high"] - cells.loc[pitch, "low"] for pitch in ("low", "high"))
    measures["intensity_at_low_pitch"] = bootstrap.mean(at_low - at_high)
    measures |= _spearman("rho_strength", panel.conditions["strength"], panel.group_hit_rates, bootstrap)
    return measures | (build_up(panel, bootstrap) if "quadrant" in panel.conditions else {})


def halves(panel: Panel) -> Measures:
    """Error rates in the two halves of the session, for the listeners whose order of trials is known."""
    # Places repeat if a listener's sessions were numbered apart, and then their order is not known.
    ordered = panel.order.nunique() == panel.errors.count()
    if ordered.sum() < 2:
        return {}
    errors, place = panel.errors.loc[:, ordered], panel.order.loc[:, ordered].rank(pct=True)
    first, second = errors.where(place <= 0.5).mean(), errors.where(place > 0.5).mean()
    test = f_test((first - second).to_numpy()[None])
    return {
        "halves_F": Estimate.exact(test["F"]),
        "halves_eta_squared": eta_squared_estimate(test["F"], test["df_effect"], test["df_error"]),
        "halves_p": Estimate.exact(test["p"]),
    }


def build_up(panel: Panel, bootstrap: Bootstrap) -> Measures:
    """A slope is the angle of the rise in d′ over one quadrant."""
    quadrants = panel.pooled_dprimes("quadrant")
    measures = {"build_up": bootstrap.mean(quadrants.iloc[-1] - quadrants.iloc[0])}
    for name, step in {"early_slope": 1, "late_slope": -1}.items():
        slopes = np.degrees(np.arctan(bootstrap.means(quadrants.diff().iloc[step].round(10))))
        # The value itself counts as one more draw on the rarer side, so that p is never 0.
        rarer = min((slopes[1:] <= 0).sum(), (slopes[1:] >= 0).sum()) + 1
        measures |= {
            name: bootstrap.estimate(slopes),
            f"{name}_p": Estimate.exact(min(2 * rarer / len(slopes), 1)),
        }
    return measures


def of_model(panel: Panel, scores: pd.Series, bootstrap: Bootstrap) -> Measures:
    """Compare listeners with a model's `scores`, which are indexed like the panel's trials."""
    is_test = panel.trials["is_test"]
    curves = roc(bootstrap.resampled(scores[is_test], TESTS), bootstrap.resampled(scores[~is_test], CONTROLS))
    # Of thresholds that are equally near, the strictest comes first.
    nearest = np.abs(bootstrap.means(panel.hit_rate)[:, None] - curves.hits).argmin(axis=1)
    hits = curves.hits[np.arange(len(nearest)), nearest]
    false_alarms = bootstrap.rates_above(scores[~is_test], curves.thresholds[nearest], CONTROLS)
    return {
        **_spearman("rho_listeners", panel.by_condition(scores), panel.group_hit_rates, bootstrap),
        "dprime_at_hit_rate": bootstrap.estimate(dprime(hits, false_alarms, is_test.sum(), (~is_test).sum())),
    }


def gain_in_rho(panel: Panel, before: pd.Series, after: pd.Series, bootstrap: Bootstrap) -> Estimate:
    old, new = (
        bootstrap.correlations(panel.by_condition(each), panel.group_hit_rates) for each in (before, after)
    )
    return bootstrap.estimate(new - old)


def against(group: Group, other: Group, bootstrap: Bootstrap) -> Measures:
    """Compare two experiments that have the same effects."""
    name = other.panel.experiment.name
    drop = bootstrap.means(other.panel.dprime) - bootstrap.means(group.panel.dprime, stream=1)
    shared = group.anova.table["significant"][other.anova.table["significant"]].mean()
    return {f"dprime_below_{name}": bootstrap.estimate(drop), f"shared_with_{name}": Estimate.exact(shared)}


def rare_interactions(anovas: Sequence[pd.DataFrame]) -> Measures:
    significant = pd.concat(anovas).groupby("effect")["significant"].sum()
    return {
        "intensity_timbre_experiments": Estimate.exact(significant["I, Tb, Tf"]),
        "four_way_experiments": Estimate.exact(significant["P, I, Tb, Tf"]),
    }


def interaction_likeness(
    anovas: Sequence[pd.DataFrame],
    weights: Sequence[np.ndarray],
    attributes: Sequence[str],
    bootstrap: Bootstrap,
) -> Estimate:
    """ρ, over experiments and pairs of attributes, between the listeners' and the model's interactions.

    The listeners' is the largest partial η² of an effect of just that pair. The model's is the mean weight
    between features of the two attributes, relative to its mean weight. Each feature is one of `attributes`.
    """
    heard, modelled = [], []
    for table, matrix in zip(anovas, weights, strict=True):
        sizes = table.set_index("effect")["partial_eta_squared"].fillna(0)
        for one, other in combinations(_ATTRIBUTES, 2):
            factors = _ATTRIBUTES[other]
            parts = [part for n in range(len(factors)) for part in combinations(factors, n + 1)]
            heard.append(sizes[[published_name((one, *part)) for part in parts]].max())
            between = np.ix_(np.equal(attributes, one), np.equal(attributes, other))
            modelled.append((matrix + matrix.T)[between].mean() / (matrix.mean() or 1))
    return bootstrap.spearman(heard, modelled)[0]


def _spearman(name: str, one: pd.Series, other: pd.Series, bootstrap: Bootstrap) -> Measures:
    if len(one) < 3:
        return {}
    rho, p = bootstrap.spearman(one, other)
    return {name: rho, f"{name}_p": Estimate.exact(p)}
