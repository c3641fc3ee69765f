"""The last stage: how the evidence about a frame becomes its salience. The fit to labels shares it."""

from typing import NamedTuple

import numpy as np

from earmark.errors import EarmarkError
from earmark.models.adaptive import evidence as column
from earmark.models.adaptive.evidence import FIRST_REGION, TRAITS
from earmark.models.adaptive.settings import AdaptiveSettings
from earmark.models.base import Arrays

_MARGIN_DB = 3.5  # by which the whole level may fall under its range, as when a sound changes channels
_UNNOTICED = 2  # is taken off each term, so that faint sounds are ranked by their presence alone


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
    time, rise, excess, louder, softer, _, clarity, surprise, usual, distance, hearings = columns
    presence = settings.presence * rise / (rise + 0.8)

    # At first the ceiling has seen little, and is too low.
    new = excess + np.clip((louder - 5) / 6, 0, 0.7) - 0.18 / (time + 1)
    freshness = 1 / (1 + habituation * settings.habituation.strength * hearings)
    novelty = settings.novelty_gain * new * (1 + np.log1p(rise) / 4) * freshness
    gap = settings.gap_gain * (softer - _MARGIN_DB)

    irregular = np.square(usual / settings.regular_surprise)
    regular = 1 / (1 + irregular * irregular * irregular)
    clear = 0.5 * np.minimum(rise / settings.clear_rise, 1) * clarity
    size = surprise * (1 + 0.5 * distance / (distance + 40)) / (1 + 0.4 * usual)
    deviance = settings.deviance_gain * size * np.maximum(regular, clear)

    build_up = (time + 0.7) / (time + 0.7 + settings.build_up_s)
    novelty, gap, deviance = (
        np.maximum(build_up * each - _UNNOTICED, 0) for each in (novelty, gap, deviance)
    )
    return Terms(presence, novelty, gap, deviance, regular)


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
