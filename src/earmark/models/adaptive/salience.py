"""How the evidence about a frame becomes its salience. The model and the fit to labels share it."""

from typing import NamedTuple

import numpy as np

from earmark.errors import EarmarkError
from earmark.models.adaptive.change import FEATURES
from earmark.models.adaptive.focus import REGIONS
from earmark.models.adaptive.settings import AdaptiveSettings
from earmark.models.base import Arrays

# The columns of the evidence. Traits follow them: where a change lies, its feature, and how long it lasts.
ODDS, SIZE, FRESHNESS, PART, SURPRISE, PRESENCE, LEVEL, FIRST_TRAIT = range(8)
TRAITS = REGIONS + len(FEATURES) + 1
# The line that takes the quantiles of these log-odds to those of format 1's network, and its `certain_odds`.
_FORMAT_1 = (0.6, -0.3, 3.0)
_HALVING_ODDS = 4.0  # a correction of minus this much halves the terms that have no log-odds


class Preferences(NamedTuple):
    """What `fit` learns from a user's labels. The weights hold each as an array of its name."""

    correction: np.ndarray = np.zeros(TRAITS)  # for each trait, what it adds to the log-odds
    habituation: bool = True
    every_sound: bool = False
    change_only: bool = False  # the scale on which the thresholds of weights of format 1 were fitted

    @classmethod
    def of(cls, weights: Arrays) -> "Preferences":
        correction, *switches = (weights.get(name, np.empty(0)) for name in cls._fields)
        if correction.shape != (TRAITS,) or not all(each.shape == (1,) for each in switches):
            raise EarmarkError("the weights do not fit the adaptive model's preferences")
        return cls(correction.astype(np.float32), *(bool(each[0]) for each in switches))

    def arrays(self) -> Arrays:
        return {name: np.array(value, float, ndmin=1) for name, value in self._asdict().items()}


def novelty(
    odds: np.ndarray,
    shift: np.ndarray,
    size_db: np.ndarray,
    freshness: np.ndarray,
    preferences: Preferences,
    settings: AdaptiveSettings,
) -> np.ndarray:
    """Return what a change scores. Certainty levels off, and then size tells clear events apart."""
    if preferences.change_only:
        slope, offset, certain_odds = _FORMAT_1
        certainty = np.tanh(np.logaddexp(0, slope * odds + offset + shift) / certain_odds)
        return certainty * (settings.base_db + size_db)
    # The odds are limited before the shift, so that a user's correction tells on the clearest event too.
    limited = np.minimum(odds, settings.certain_odds) + shift
    certainty = np.minimum(np.logaddexp(0, limited) / settings.certain_odds, 1)
    return (
        certainty
        * (settings.base_db + certainty**2 * size_db)
        * (freshness if preferences.habituation else 1)
    )


def salience(evidence: np.ndarray, preferences: Preferences, settings: AdaptiveSettings) -> np.ndarray:
    """Return the salience of `(frames, columns)` evidence."""
    odds, size_db, freshness, part, surprise, presence, level_db = evidence[:, :FIRST_TRAIT].T
    shift = np.einsum("ft,t->f", evidence[:, FIRST_TRAIT:], preferences.correction)
    wanted = np.exp2(np.minimum(shift, 0) / _HALVING_ODDS)
    if preferences.every_sound:
        return wanted * level_db
    new = part * novelty(odds, shift, size_db, freshness, preferences, settings)
    if preferences.change_only:
        return new
    return wanted * presence + np.maximum(new, wanted * surprise)
