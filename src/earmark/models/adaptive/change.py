"""How large a step's change is, and in which feature."""

import numpy as np

from earmark.models.adaptive.background import NOW, PEAK, TROUGH, Comparison

FEATURES = ("loudness", "pitch", "timbre", "gap")
_FLANK = 4  # bands from a partial to the valley beside it
_RIPPLE_DB = 3  # by which noise alone makes partials
_DB_A_BAND = 0.8  # moving the whole spectrum by one band counts as this many dB


def described(views: dict[str, Comparison], falling: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each feature's share of the change, and its size in dB beyond the background's extremes."""
    instant, brief, tone, note = (views[name].bands for name in ("instant", "brief", "tone", "note"))
    loudness = np.maximum(views["brief"].total[:, NOW] - views["brief"].total[:, PEAK], 0)
    # A partial that stands where the background had none.
    new_partial = _prominence(note[:, NOW]) - np.maximum(_prominence(note[:, PEAK]), 0) - _RIPPLE_DB
    pitch = np.minimum(new_partial, (note[:, NOW] - note[:, PEAK])[:, _FLANK:-_FLANK]).max(axis=1).clip(0)
    timbre = 1.5 * _rms(brief[:, NOW] - brief[:, PEAK] - loudness[:, None])
    lost = falling * _rms(instant[:, TROUGH] - instant[:, NOW])
    # A loss in some bands that others make up for is no gap.
    gap = np.clip(views["instant"].total[:, TROUGH] - views["instant"].total[:, NOW], 0, lost)
    emphasis = np.column_stack([loudness, pitch, timbre, gap]) ** 2 + np.float32(1e-6)
    # A partial can only stand so far out of its valley, but the spectrum can always move further.
    levels = tone[:, [NOW, PEAK]]
    powers = np.exp(np.float32(np.log(10) / 10) * (levels - levels.max(axis=(1, 2), keepdims=True)))
    new_part = np.maximum(powers[:, 0] - powers[:, 1], 0).sum(axis=1) / powers.sum(axis=2).max(axis=1)
    moved = _DB_A_BAND * np.sqrt(new_part) * _moved(powers[:, 0], powers[:, 1])
    size = loudness + 0.5 * lost + 0.15 * (pitch + timbre) + moved
    return emphasis / emphasis.sum(axis=1, keepdims=True), size


def _prominence(levels: np.ndarray) -> np.ndarray:
    return levels[:, _FLANK:-_FLANK] - (levels[:, : -2 * _FLANK] + levels[:, 2 * _FLANK :]) / 2


def _rms(excess: np.ndarray) -> np.ndarray:
    return np.sqrt(np.square(np.maximum(excess, 0)).mean(axis=1))


def _moved(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Return how many bands the power must travel, on average, to turn one spectrum into the other."""
    surplus = now / now.sum(axis=1, keepdims=True) - before / before.sum(axis=1, keepdims=True)
    return np.abs(surplus.cumsum(axis=1)).sum(axis=1)
