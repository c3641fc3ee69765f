"""Relaxation oscillators, their global inhibitor z, and the attentional leaky integrator (ALI).

    dx/dt = 3x - x³ + 2 - y + I          I = input - Wz S(z) + W min(cap, Σ linked S(x)) + noise
    dy/dt = ε(γ(1 + tanh(x/β)) - y)      dz/dt = H(Σ S(x) - trigger) - z
    d(ali)/dt = H(Σ S(x) T - θali) - ali

S is a sigmoid, H the unit step, and time runs in frames.
"""

from collections import namedtuple
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earmark._support.kernel import inner, kernel
from earmark.attention.grouping import Segments
from earmark.attention.settings import NetworkSettings, OscillatorSettings
from earmark.errors import EarmarkError

# Each frame's noise is a random stretch of this many Gaussian values: fresh ones cost as much as the network.
NOISE_POOL = 1 << 15
_Constants = namedtuple("_Constants", list(NetworkSettings.model_fields))  # type: ignore[misc]
_ZERO, _HALF, _ONE, _TWO, _THREE, _SATURATED = np.array([0, 0.5, 1, 2, 3, 5], np.float32)
# Where a decaying variable stops, short of the slow subnormal floats.
_TINY = np.float32(1e-20)


@lru_cache(maxsize=16)
def _noise_pool(seed: int) -> tuple[np.ndarray, np.random.Generator]:
    random = np.random.default_rng(seed)
    return random.standard_normal(NOISE_POOL, np.float32), random


class OscillatorNetwork:
    def __init__(self, settings: OscillatorSettings) -> None:
        self._settings = settings
        self._constants = _Constants(*np.array(list(settings.network.model_dump().values()), np.float32))
        pool, random = _noise_pool(settings.network.seed)
        self._random = deepcopy(random)
        self._noises = sliding_window_view(pool, settings.periphery.channels)
        self._x = np.full(settings.periphery.channels, settings.network.start_x, np.float32)
        self._y = np.zeros_like(self._x)
        self._integrators = np.zeros(2, np.float32)  # z and the ALI

    def push(self, segments: Segments, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return x (frames, channels) and the ALI (frames,) after each frame. `weights` is T."""
        noise = self._noises[self._random.integers(len(self._noises), size=len(weights))]
        reach, age_difference = self._settings.segments.width // 2, self._settings.links.age_difference
        state = self._x, self._y, self._integrators
        activity, ali = _integrate(segments, weights, noise, reach, age_difference, self._constants, *state)
        if not np.isfinite(self._x).all():
            raise EarmarkError("the oscillators diverged: raise attention.model.network.steps")
        return activity, ali


@inner
def _sigmoid(half_argument: np.float32) -> np.float32:
    """(1 + tanh)/2 within 5e-5, by Lambert's continued fraction: unlike a library call, it vectorises."""
    v = min(max(half_argument, -_SATURATED), _SATURATED)
    square = v * v
    above = v * (np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square)))
    below = np.float32(135135) + square * (
        np.float32(62370) + square * (np.float32(3150) + square * np.float32(28))
    )
    return min(max(_HALF + _HALF * above / below, _ZERO), _ONE)


@inner
def _advanced(
    x: float, y: float, current: float, target: float, dt: float, epsilon: float
) -> tuple[Any, Any]:
    return x + dt * (x * (_THREE - x * x) - y + current), max(y + dt * epsilon * (target - y), _TINY)


@kernel(fastmath={"reassoc", "contract", "nsz", "nnan"})
def _integrate(
    segments: Segments,
    weights: np.ndarray,
    noise: np.ndarray,
    reach: int,
    age_difference: float,
    c: Any,  # _Constants
    x: np.ndarray,
    y: np.ndarray,
    integrators: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    frames, channels = weights.shape
    activity, alis = np.empty((frames, channels), np.float32), np.empty(frames, np.float32)
    drive, output = np.empty(channels, np.float32), np.empty(channels, np.float32)
    excitation = np.empty(channels, np.float32)
    centres = np.empty(channels, np.uint64)
    linked = np.empty((channels, channels), np.float32)
    z, ali = integrators
    dt, slope, sharpness = _ONE / c.steps, _HALF * c.steepness, _ONE / c.beta
    # While every x is below this, both sigmoids are 0 and need not be computed.
    silent = min(c.theta_x - _SATURATED / slope, -_SATURATED / sharpness)
    risen = np.int32(1)
    for frame in range(frames):
        count = 0
        for channel in range(channels):
            level = c.input_high if segments.member[frame, channel] else c.input_low
            drive[channel] = _TWO + level + c.noise_sd * noise[frame, channel]
            excitation[channel] = 0
        for channel in range(channels):
            if segments.centre[frame, channel]:
                centres[count] = channel
                count += 1
        harmonic, age = segments.harmonic[frame], segments.age[frame]
        for one in range(count):
            for other in range(count):
                a, b = centres[one], centres[other]
                linked[one, other] = (
                    (a != b) & harmonic[a] & harmonic[b] & (abs(age[a] - age[b]) < age_difference)
                )

        for _ in range(int(c.steps)):
            inhibition = c.inhibition * _sigmoid(slope * (z - c.theta_z))
            total = attended = _ZERO
            if risen:
                for channel in range(channels):
                    value = _sigmoid(slope * (x[channel] - c.theta_x))
                    output[channel] = value
                    total += value
                    attended += value * weights[frame, channel]
                # Each oscillator hears the rest of its segment, and a centre also the centres linked to it.
                for one in range(count):
                    first = np.int64(centres[one]) - reach
                    within = between = _ZERO
                    for offset in range(2 * reach + 1):
                        within += output[np.uint64(first + offset)]
                    for offset in range(2 * reach + 1):
                        excitation[np.uint64(first + offset)] = within - output[np.uint64(first + offset)]
                    for other in range(count):
                        between += linked[one, other] * output[centres[other]]
                    excitation[centres[one]] += between
                risen = np.int32(0)
                for channel in range(channels):
                    current = drive[channel] + c.link_weight * min(excitation[channel], c.excitation_cap)
                    target = _TWO * c.gamma * _sigmoid(sharpness * x[channel])
                    now, y[channel] = _advanced(
                        x[channel], y[channel], current - inhibition, target, dt, c.epsilon
                    )
                    x[channel], risen = now, np.int32(risen | (now > silent))
            else:
                for channel in range(channels):
                    current = drive[channel] - inhibition
                    now, y[channel] = _advanced(x[channel], y[channel], current, _ZERO, dt, c.epsilon)
                    x[channel], risen = now, np.int32(risen | (now > silent))
            z += dt * ((_ONE if total >= c.inhibitor_trigger else _TINY) - z)
            ali += dt * ((_ONE if attended >= c.theta_ali else _TINY) - ali)
        for channel in range(channels):
            activity[frame, channel] = x[channel]
        alis[frame] = ali
    integrators[0], integrators[1] = z, ali
    return activity, alis
