"""The paradigms' sounds."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from earmark.study.paradigms.settings import ParadigmSettings

RATE = 8000
_RAMP_S = 0.005
_TAIL_S = 1.0  # after the last sound, so that no response meets the end


@dataclass(frozen=True)
class Voice:
    """What a run draws once: its standard tone, its level and its noise."""

    hz: float
    tone_s: float
    overtone: float  # the second partial's amplitude, against the first's
    level_db: float
    noise_db: float

    @classmethod
    def drawn(cls, rng: Generator, settings: ParadigmSettings) -> "Voice":
        return cls(
            float(np.exp(rng.uniform(*np.log(settings.pitch_hz)))),
            rng.uniform(*settings.tone_s),
            rng.choice([0, 0.5]),
            rng.uniform(*settings.level_db),
            rng.uniform(*settings.noise_db),
        )

    def tone(self, ratio: float = 1, seconds: float | None = None) -> np.ndarray:
        """The standard tone, at `ratio` times its frequency."""
        return glide(np.full(round((seconds or self.tone_s) * RATE), ratio * self.hz), self.overtone)

    def played(self, rng: Generator, placed: Iterable[tuple[float, np.ndarray]]) -> np.ndarray:
        """Lay sounds on the noise, each at its onset in seconds."""
        starts = [(round(onset_s * RATE), each) for onset_s, each in placed]
        length = max(start + len(each) for start, each in starts) + round(_TAIL_S * RATE)
        noise = lfilter([1], [1, -0.7], rng.standard_normal(length))
        sound = gain(self.noise_db) / noise.std() * noise
        for start, each in starts:
            sound[start : start + len(each)] += each
        return (gain(self.level_db) * sound).astype(np.float32)


@dataclass(frozen=True)
class Call:
    """A whistle that sweeps and warbles."""

    hz: float
    seconds: float
    sweep: float  # octaves
    warble_hz: float

    @classmethod
    def drawn(cls, rng: Generator, hz: float) -> "Call":
        return cls(hz, rng.uniform(0.25, 0.5), rng.uniform(-0.5, 0.5), rng.uniform(6, 20))

    def sung(self, rng: Generator) -> np.ndarray:
        """No two renditions are the same: pitch, length and level vary a little."""
        time = np.arange(round(self.seconds * rng.uniform(0.95, 1.05) * RATE)) / RATE
        octaves = self.sweep * (time / time[-1] - 0.5) + 0.04 * np.sin(2 * np.pi * self.warble_hz * time)
        return gain(rng.uniform(-1, 1)) * glide(self.hz * rng.uniform(0.99, 1.01) * 2**octaves, 0.5)


def glide(hz: np.ndarray, overtone: float = 0) -> np.ndarray:
    """Return a tone of unit power, but for its ramps, whose frequency at each sample is `hz`."""
    phase, at = 2 * np.pi * np.cumsum(hz) / RATE, np.arange(len(hz))
    ramps = np.sin(np.pi / 2 * np.minimum(np.minimum(at, at[::-1]) / (_RAMP_S * RATE), 1)) ** 2
    return ramps * (np.sin(phase) + overtone * np.sin(2 * phase)) * np.sqrt(2 / (1 + overtone**2))


def gain(level_db: float) -> float:
    return 10 ** (level_db / 20)
