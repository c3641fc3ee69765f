"""Weights that `earmark fit` made for the networks of releases 0.1.0 and 0.2.0, as weights for this model."""

from dataclasses import replace

import numpy as np

from earmark.errors import EarmarkError
from earmark.models.adaptive.evidence import REGIONS, TRAITS
from earmark.models.adaptive.readout import Preferences
from earmark.models.weights import FORMAT_VERSION, Weights

# Thresholds then and now that equally many sounds pass, in recordings of birds and of meetings.
# Each is then a tenth lower, so that the repeats of a wanted call are not lost.
_THEN, _NOW = (0, 2, 8, 12, 30, 60), (0, 5.5, 9, 11, 16, 41)
_FAMILIAR = 11  # a curve of novelty alone left out familiar sounds, which now score up to this
_FADING = 0.05  # with so much of the habituation, as many repeats of a faint call pass as then
# The traits are the same. These parts of their old weights lower an unwanted sound about as far.
_FOR_SALIENCE, _FOR_LEVEL = 0.8, 0.35


def upgraded(weights: Weights) -> Weights:
    """Keep the user's preferences, carry the threshold over to today's scale, and drop the networks."""
    if weights.format_version > 2:
        return weights
    arrays, first = weights.arrays, weights.format_version == 1
    traits = arrays.get("taste" if first else "correction", np.zeros(0 if arrays else TRAITS))
    if traits.shape != (TRAITS,):
        raise EarmarkError("the arrays do not fit the model 'adaptive'")
    # The first release's curve did not habituate, and the second could keep such a curve.
    novelty_alone = first or bool(np.any(arrays.get("change_only", False)))
    habituation = 0 if novelty_alone else _FADING * np.any(arrays.get("habituation", True))
    every_sound = bool(np.any(arrays.get("every_sound", False)))
    threshold = weights.threshold
    if threshold is not None and not every_sound:
        threshold = float(np.interp(threshold, _THEN, _NOW)) * max(threshold / _THEN[-1], 1)
        threshold = max(threshold, _FAMILIAR * novelty_alone)
    if not every_sound:
        # A clear event was so certain that only the differences between kinds told, not what all shared.
        features, lasting = traits[REGIONS:-1], traits[-1]
        traits = np.r_[traits[:REGIONS], features - features.mean() - lasting, lasting]
    preferences = Preferences(
        traits * (_FOR_LEVEL if every_sound else _FOR_SALIENCE), habituation, every_sound
    )
    return replace(
        weights,
        arrays=preferences.arrays(),
        threshold=threshold,
        format_version=FORMAT_VERSION,
    )
