"""Sequences of tones and notes, for studies whose own sounds are described but not published."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

RATE = 16_000
_NOISE = 0.0005  # of a quiet room, so that no model meets digital silence
_TAIL_S = 1.5  # from the last onset
_ATTACK_S = 0.005
_PARTIALS, _HIGHEST_HZ = 10, 7500


def sequence(
    sounds: Iterable[np.ndarray], onsets_s: ArrayLike, seed: Iterable[int], rate: int = RATE
) -> np.ndarray:
    """Return float32 samples with each of `sounds` at its onset, over faint noise."""
    starts = np.rint(rate * np.asarray(onsets_s)).astype(int)
    length = starts[-1] + round(_TAIL_S * rate)
    mixed = _NOISE * np.random.default_rng(list(seed)).standard_normal(length, np.float32)
    for start, sound in zip(starts, sounds, strict=True):
        mixed[start : start + len(sound)] += sound[: length - start]
    return mixed


@lru_cache(256)
def pip(hz: float, duration_s: float) -> np.ndarray:
    return _faded(0.1 * np.sin(2 * np.pi * hz * _times(duration_s)), 0.005)


@lru_cache(512)
def note(midi: float, duration_s: float, slope: float = 1, decay: float = 1) -> np.ndarray:
    """A struck string. Partial h starts at 1 / h ** `slope`, and fades at the rate `decay` (3 + h) / 2."""
    hz, times = 440 * 2 ** ((midi - 69) / 12), _times(duration_s)
    h = np.arange(1.0, min(_PARTIALS, _HIGHEST_HZ // hz) + 1)[:, None]
    partials = h**-slope * np.exp(-decay * (3 + h) / 2 * times) * np.sin(2 * np.pi * hz * h * times)
    return _faded(0.05 * partials.sum(axis=0), 0.03)


def _faded(samples: np.ndarray, release_s: float) -> np.ndarray:
    """With linear ramps."""
    times = np.arange(len(samples)) / RATE
    return (samples * np.minimum(times / _ATTACK_S, times[::-1] / release_s).clip(max=1)).astype(np.float32)


def _times(duration_s: float) -> np.ndarray:
    return np.arange(round(duration_s * RATE)) / RATE
