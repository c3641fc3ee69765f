"""Learning from a user's labels: which kinds of event they want, and whether they want every sound."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import binary_dilation, find_objects, label
from scipy.optimize import minimize

from earmark.models.adaptive.evidence import HEARINGS, RISE
from earmark.models.adaptive.readout import Preferences, salience, terms
from earmark.models.adaptive.settings import AdaptiveSettings

_MARGIN = 30  # frames beside a label, which count as neither event nor background
_STRETCH = 100  # frames of background that are judged together
_SPREAD = 4.0  # of the prior on each weight, in log-odds
_ROUNDS = 4
_FAMILIAR = 0.5  # hearings
_SHARPNESS = 4.0  # log-odds of a label for each factor of e in salience
# Another way of listing must explain the labels this much better: a ratio of costs, and then a difference.
_CLEARLY_BETTER = (0.9, 1.0)


def fitted(
    evidence: Sequence[np.ndarray],
    inside: Sequence[np.ndarray],
    start: Preferences,
    settings: AdaptiveSettings,
) -> Preferences:
    """Return the traits' weights, and whether the labels ask for recurring sounds, or for every sound.

    Only the highest frame of each label, and of each second of background, has to be right. A prior keeps
    the weights near those of `start` unless the labels insist.
    """
    events, stretches = [], []
    for rows, labelled in zip(evidence, inside, strict=True):
        events += [rows[span] for span in find_objects(label(labelled)[0])]
        background = rows[~binary_dilation(labelled, iterations=_MARGIN)]
        stretches += [background[first:][:_STRETCH] for first in range(0, len(background), _STRETCH)]
    bags, signs = events + stretches, np.repeat([1, -1], [len(events), len(stretches)])
    # Whoever labels a familiar sound wants its later repeats too, which would fade under the threshold.
    wants_repeats = any(rows[rows[:, RISE].argmax(), HEARINGS] > _FAMILIAR for rows in events)
    usual, unusual = (0.0, start.habituation) if wants_repeats else (start.habituation, 0.0)
    best, least = _best(bags, signs, start._replace(habituation=usual), settings)
    ratio, difference = _CLEARLY_BETTER
    for other in (
        [] if start.every_sound else [start._replace(habituation=unusual), start._replace(every_sound=True)]
    ):
        preferences, cost = _best(bags, signs, other, settings)
        if cost < ratio * least - difference:
            best, least = preferences, cost
    return best


def _best(
    bags: list[np.ndarray], signs: np.ndarray, start: Preferences, settings: AdaptiveSettings
) -> tuple[Preferences, float]:
    """Return `start` with its best weights, and the cost of that."""
    frames, edges = np.concatenate(bags), np.cumsum([len(bag) for bag in bags])[:-1]
    threshold = settings.every_sound_db if start.every_sound else settings.threshold

    def changed(values: np.ndarray) -> Preferences:
        return start._replace(traits=start.traits + values[:-1])

    def curve(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return salience(terms(rows, settings, habituation=start.habituation), rows, changed(values))

    def cost(values: np.ndarray, rows: np.ndarray) -> float:
        # A level has no natural threshold, so there the last value moves it.
        log_threshold = np.log(threshold) + start.every_sound * values[-1]
        heights = curve(values, rows).reshape(-1, len(bags)).max(axis=0)
        margins = _SHARPNESS * signs * (np.log(heights + 0.05 * threshold) - log_threshold)
        return float(np.logaddexp(0, -margins).sum() + values @ values / (2 * _SPREAD**2))

    # A little under 0, where the weights begin to tell on a level too.
    values, chosen = np.full(len(start.traits) + 1, -0.01), []
    for _ in range(_ROUNDS):
        # Earlier choices stay in, or a stretch's second-highest frame would simply take over.
        heights = np.split(curve(values, frames), edges)
        chosen += [bag[part.argmax()] for bag, part in zip(bags, heights, strict=True)]
        result = minimize(cost, values, (np.array(chosen, float),), method="L-BFGS-B")
        values = result.x
    return changed(values), result.fun
