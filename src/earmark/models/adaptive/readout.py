"""The last stage: how the evidence about a frame becomes its salience. The fit to labels shares it."""

from typing import NamedTuple

import numpy as np

from earmark.errors import EarmarkError
from earmark.models.adaptive import evidence as column
from earmark.models.adaptive.evidence import FIRST_REGION, TRAITS
from earmark.models.adaptive.settings import AdaptiveSettings
from earmark.models.base import Arrays

_DEEPEST_DB = 30  # a gap is no more salient for being deeper
_STEEPNESS = 12  # of the passage from regular to irregular sounds


class Preferences(NamedTuple):
    """What `fit` learns from a user's labels. The weights hold each as an array of its name."""

    traits: np.ndarray = np.zeros(TRAITS)  # for each, what it adds to the log-odds that a sound is wanted
    habituation: float = 1  # the part of its strength that is wanted
    every_sound: bool = False

    @classmethod
    def of(cls, weights: Arrays) -> "Preferences":
        traits, *switches = (weights.get(name, np.empty(0)) for name in cls._fields)
        if traits.shape != (TRAITS,) or not all(each.shape == (1,) for each in switches):
            raise EarmarkError("the weights do not fit the adaptive model's preferences")
        return cls(traits.astype(np.float32), float(switches[0][0]), bool(switches[1][0]))

    def arrays(self) -> Arrays:
        return {name: np.array(value, float, ndmin=1) for name, value in self._asdict().items()}


class Terms(NamedTuple):
    presence: np.ndarray
    novelty: np.ndarray  # of what is added to the background
    gap: np.ndarray  # of what is taken from it
    deviance: np.ndarray
    regular: np.ndarray  # from 0 to 1


def terms(evidence: np.ndarray, settings: AdaptiveSettings, *, habituation: float = 1) -> Terms:
    """Return the parts of the salience of `(frames, COLUMNS)` evidence."""
    columns = np.ascontiguousarray(evidence[:, :FIRST_REGION].T)
    time, rise, usual_rise, excess, louder, softer, _, surprise, usual_surprise, distance, hearings = columns
    rise = np.maximum(rise - settings.rise.faintest, 0)
    heard = _saturated(rise, settings.rise.half)

    # Where the spectrum changes all the time, another change says little, and the level says more.
    gains = settings.novelty
    busy = _saturated(usual_rise**2, gains.busy**2)
    shape, level = gains.contrast * (1 - busy) * excess, (gains.level + gains.busy_level * busy**2) * louder
    freshness = 1 / (1 + habituation * settings.habituation.strength * hearings)
    novelty = (gains.heard * heard + np.sqrt(shape**2 + level**2)) * freshness

    own = settings.deviance
    regular = 1 / (1 + (usual_surprise / own.regular) ** _STEEPNESS)
    size = surprise * (own.near + own.far * _saturated(distance, own.distance))
    # The root keeps the expected sounds of a long pattern low, though each is a little surprising.
    odd = regular * np.sqrt(surprise / 2)
    deviance = size * np.maximum(odd, own.irregular * _saturated(rise, own.clear))

    gap = settings.gap * np.minimum(softer, _DEEPEST_DB)
    build_up = _saturated(time + 1, settings.build_up_s)
    return Terms(settings.presence * heard, build_up * novelty, build_up * gap, build_up * deviance, regular)


def _saturated(values: np.ndarray, half: float) -> np.ndarray:
    return values / (values + half)


def salience(parts: Terms, evidence: np.ndarray, preferences: Preferences) -> np.ndarray:
    """Join the terms, and weigh the result by how much a user wants such a sound."""
    if preferences.every_sound:
        curve = evidence[:, column.LEVEL].copy()
    else:
        curve = parts.presence + np.maximum(np.maximum(parts.novelty, parts.gap), parts.deviance)
    if not preferences.traits.any():
        return curve
    wanted = 1 + np.tanh(np.einsum("ft,t->f", evidence[:, FIRST_REGION:], preferences.traits) / 2)
    # A level stays a level, unless the sound is unwanted.
    return curve * (np.minimum(wanted, 1) if preferences.every_sound else wanted)
