"""Attentional interest: how strongly each oscillator drives the attentional leaky integrator."""

import numpy as np

from earmark._support.kernel import kernel
from earmark.attention.grouping import Segments
from earmark.attention.settings import OscillatorSettings


class Interest:
    """T = 1 - L(1 - A): even at first, narrowing to a Gaussian A about the focus as the build-up L grows."""

    def __init__(self, settings: OscillatorSettings) -> None:
        self._settings = settings.interest
        self._reach = settings.segments.width // 2
        # The build-up, the frames since the last segment, and the last focus (infinite at the start).
        self._state = np.array([self._settings.start, 0 if self._settings.start else np.inf, np.inf])

    def push(
        self, segments: Segments, focus: np.ndarray, firing: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return T (frames, channels) and L (frames,). `focus` is a channel for each frame, NaN for none.

        L grows while there is a segment or, if `firing` (frames, channels) is given, while anything fires.
        """
        own = self._settings
        growth, decay = own.rate * own.growth, own.rate * own.decay
        sounding = np.asarray((segments.centre if firing is None else firing).any(axis=1))
        build_up = _build_up(
            sounding, focus, growth, decay, own.hold_frames, own.width, own.reset, self._state
        )
        weights = _weights(segments.centre, focus, build_up, own.width, self._reach, own.rival_weight)
        return weights, build_up


@kernel(fastmath=False)
def _build_up(
    sounding: np.ndarray,
    focus: np.ndarray,
    growth: float,
    decay: float,
    hold: float,
    width: float,
    reset: float,
    state: np.ndarray,
) -> np.ndarray:
    build_up = np.empty(len(focus), np.float32)
    level, quiet, previous = state
    for frame, place in enumerate(focus):
        moved = abs(place - previous) > width or np.isnan(place) != np.isnan(previous)
        if moved and not np.isinf(previous):
            level *= 1 - reset
        previous = place
        quiet = 0 if sounding[frame] else quiet + 1
        level += growth * (1 - level) if quiet <= hold else -decay * level
        build_up[frame] = level
    state[0], state[1], state[2] = level, quiet, previous
    return build_up


@kernel(fastmath=False)
def _weights(
    centre: np.ndarray, focus: np.ndarray, build_up: np.ndarray, width: float, reach: int, rival_weight: float
) -> np.ndarray:
    weights, channels = np.ones(centre.shape, np.float32), centre.shape[1]
    shape = np.empty(channels, np.float32)
    for frame, place in enumerate(focus):
        if np.isnan(place):
            continue
        if frame == 0 or place != focus[frame - 1]:
            for channel in range(channels):
                shape[channel] = np.exp(-0.5 * ((channel - place) / width) ** 2)
        nearest = -2 * channels
        for channel in range(channels):
            if centre[frame, channel] and abs(channel - place) < abs(nearest - place):
                nearest = channel
        for channel in range(channels):
            # One channel more: an oscillator that the segment has just left may still be firing with it.
            share = np.float32(1 if abs(channel - nearest) <= reach + 1 else rival_weight)
            weights[frame, channel] -= build_up[frame] * (np.float32(1) - share * shape[channel])
    return weights
