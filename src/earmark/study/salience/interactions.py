"""The paper's central claim: that features boost each other, and pitch boosts intensity most."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from earmark.hearing.settings import FEATURES
from earmark.models.paper.interaction import boost_terms, combined, fit_row, log_likelihoods
from earmark.study.salience.responses import TIMBRE
from earmark.study.stages.weight_fit import WeightFit, weight_rows
from earmark.study.stats.bootstrap import Bootstrap
from earmark.study.stats.sample import Sample
from earmark.study.stats.settings import AnalysisSettings
from earmark.study.stats.verdicts import Bound, Estimate, claim

_SOURCE = "Kaya & Elhilali 2014, 3.2, Figure 7"
_ENVELOPE, _PITCH = FEATURES.index("envelope"), FEATURES.index("pitch")
_MOST_REFITS = 200
# A weight rests on the prior if a prior this much wider moves it by more than this share.
_WIDER, _MOVED = 10, 0.1
ALL, ALONE, SQUARED = "all", "each feature alone", "each feature boosting itself"

# From a feature's `boost_terms` and its column among them, the terms of a rival without interactions. The
# features are redundant, so x_i x_j is much like x_i²: the second rival has that curve and no interaction.
_RIVALS: dict[str, Callable[[np.ndarray, int], np.ndarray]] = {
    ALONE: lambda terms, own: terms[:, [own]],
    SQUARED: lambda terms, own: terms[:, [own]] ** [1, 2],
}


def interaction_table(fit: WeightFit, settings: AnalysisSettings) -> pd.DataFrame:
    """Return what interactions gain over each `rival`, on trials that the pooled weights never saw.

    The `metric` is `likelihood`, in nats a trial, or `auc`. The experiment "all" is the mean of the others.
    """
    trials, rows = fit.trials, []
    sample = Sample(trials.assign(fit="all", score=0.0), settings)
    likelihood, score = _held_out(fit, settings.folds, lambda terms, own: terms)
    among = {name: (trials["experiment"] == name).to_numpy() for name in trials["experiment"].unique()}
    for rival, terms in _RIVALS.items():
        rival_likelihood, rival_score = _held_out(fit, settings.folds, terms)
        gains = {
            "likelihood": [
                sample.bootstrap.means((likelihood - rival_likelihood)[own], stream)
                for stream, own in enumerate(among.values())
            ],
            "auc": [
                sample.auc_draws(score, own) - sample.auc_draws(rival_score, own) for own in among.values()
            ],
        }
        rows += [
            (metric, rival, name, *sample.bootstrap.estimate(each))
            for metric, draws in gains.items()
            for name, each in zip([*among, ALL], [*draws, np.mean(draws, axis=0)], strict=True)
        ]
    return pd.DataFrame(rows, columns=["metric", "rival", "experiment", "value", "ci_low", "ci_high"])


def _held_out(
    fit: WeightFit, folds: int, terms_of: Callable[[np.ndarray, int], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Each trial's log-likelihood and score, under weights from the other folds."""
    fold, boosted = fit.folds(folds)[fit.trial], np.zeros((len(fit.trial), len(FEATURES)))
    for row in range(len(FEATURES)):
        terms = terms_of(boost_terms(fit.evidence, row, fit.settings), row)
        for held in (fold == each for each in range(folds)):
            boosted[held, row] = terms[held] @ fit_row(terms[~held], fit.inside[~held], fit.settings.prior_sd)
    # Where a feature does not spike, no weights can change its likelihood.
    frames = np.where(fit.evidence[:, : len(FEATURES)] > 0, log_likelihoods(boosted, fit.inside[:, None]), 0)
    score = np.zeros(len(fit.trials))
    np.maximum.at(score, fit.trial, combined(np.tanh(boosted / 2), fit.settings))
    return np.bincount(fit.trial, frames.sum(axis=1), len(fit.trials)), score


def weight_table(fit: WeightFit) -> pd.DataFrame:
    """Return Figure 7: `trained_on, feature, by, value`, its `coincidences`, and whether it rests `on_prior`.

    A coincidence is a frame in which `feature` spikes and `by` does within the window.
    """
    experiment, parts = fit.trials["experiment"].to_numpy(), []
    for name in ("pooled", *dict.fromkeys(experiment)):
        frames = ((experiment == name) | (name == "pooled"))[fit.trial]
        terms = [boost_terms(fit.evidence[frames], row, fit.settings) for row in range(len(FEATURES))]
        value, wider = (
            np.array([fit_row(each, fit.inside[frames], width * fit.settings.prior_sd) for each in terms])
            for width in (1, _WIDER)
        )
        counts = np.count_nonzero(terms, axis=1)
        moved = ~np.isclose(wider, value, rtol=_MOVED, atol=1e-3)
        rows = weight_rows(value, "", "", [name])[["feature", "by", "value"]]
        parts.append(
            rows.assign(
                trained_on=name, coincidences=counts.ravel(), on_prior=(moved | (counts == 0)).ravel()
            )
        )
    return pd.concat(parts, ignore_index=True)


def pitch_boosts(fit: WeightFit, settings: AnalysisSettings) -> tuple[Estimate, Estimate]:
    """Return the weight with which pitch boosts the envelope, and its excess over the reverse one.

    The intervals come from fitting again to resampled trials.
    """
    bootstrap = Bootstrap(settings)
    terms = {row: boost_terms(fit.evidence, row, fit.settings) for row in (_ENVELOPE, _PITCH)}

    def weight(row: int, by: int, trials: np.ndarray) -> float:
        repeats = np.bincount(trials, minlength=len(fit.trials))[fit.trial] * (terms[row][:, row] > 0)
        return fit_row(terms[row].repeat(repeats, axis=0), fit.inside.repeat(repeats), fit.settings.prior_sd)[
            by
        ]

    resamples = bootstrap.resampled(np.arange(len(fit.trials)))[: 1 + _MOST_REFITS]
    boost, reverse = (
        np.array([weight(*pair, trials) for trials in resamples])
        for pair in ((_ENVELOPE, _PITCH), (_PITCH, _ENVELOPE))
    )
    return bootstrap.estimate(boost), bootstrap.estimate(boost - reverse)


def interaction_claims(
    gains: pd.DataFrame, weights: pd.DataFrame, boosts: tuple[Estimate, Estimate]
) -> Iterator[dict[str, object]]:
    """Judge the results of `interaction_table`, `weight_table` and `pitch_boosts`."""
    pooled = gains[gains["experiment"] == ALL].set_index(["metric", "rival"])[["value", "ci_low", "ci_high"]]
    # The rival that does better is the one to beat.
    likelihood, auc = (pooled.loc[metric].sort_values("ci_low").iloc[0] for metric in ("likelihood", "auc"))
    for text, ours, central, part_of in (
        ("Interactions explain the events better (held-out nats a trial)", likelihood, True, "interactions"),
        ("Interactions improve detection (gain in held-out AUC)", auc, True, "interactions"),
        ("Pitch boosts intensity (weight)", boosts[0], True, "pitch boosts intensity"),
        (
            "Intensity boosts pitch less (difference of the weights)",
            boosts[1],
            False,
            "pitch boosts intensity",
        ),
    ):
        yield claim(text, Bound(above=0), Estimate(*ours), source=_SOURCE, central=central, part_of=part_of)
    timbre = weights.query("trained_on != 'pooled' and feature != by and not on_prior and value > 0")
    timbre = timbre[np.isin(timbre[["feature", "by"]], TIMBRE).all(axis=1)]
    strongest = timbre.sort_values("value").groupby("trained_on")[["feature", "by"]].last()
    text = "Timbre's interactions depend on the experiment (number of different strongest pairs)"
    yield claim(text, Bound(above=1), Estimate.exact(len(strongest.drop_duplicates())), source=_SOURCE)
