"""Simple sounds that show whether a model behaves as a listener does."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.fft import irfft, rfft

from earmark.models.base import Model
from earmark.models.runner import run
from earmark.study.experiments.composer import amplitude
from earmark.study.experiments.tokens import ramped

RATE = 44_100
COLOURS = {"blue": 1, "white": 0, "pink": -1, "brown": -2}  # the power of frequency that each follows
_BEAT_S, _BEATS = 0.4, 10
_SEED = 20
Point = tuple[str, str, float, float]  # panel, series, x, salience


def samples(seconds: float) -> int:
    return round(seconds * RATE)


def unit(sound: np.ndarray) -> np.ndarray:
    return (sound / sound.std()).astype(np.float32)


def gains(decibels: np.ndarray) -> np.ndarray:
    return 10 ** (decibels / 20)


def coloured(rng: Generator, seconds: float, colour: str = "pink") -> np.ndarray:
    length = samples(seconds)
    hz = np.maximum(np.fft.rfftfreq(length, 1 / RATE), 20).astype(np.float32)
    return unit(irfft(rfft(rng.standard_normal(length, np.float32)) * hz ** (COLOURS[colour] / 2), length))


def note(hz: float, seconds: float, partials: int = 1, tilt_db: float = -6) -> np.ndarray:
    """Return a tone whose partials fall by `tilt_db` an octave."""
    numbers = np.arange(1, partials + 1)
    phases = 2 * np.pi * hz * np.outer(np.arange(samples(seconds)) / RATE, numbers)
    return ramped(unit(np.sin(phases) @ gains(tilt_db * np.log2(numbers))), RATE, 0.01, 0.01)


def mixed(background: np.ndarray, *placed: tuple[float, np.ndarray]) -> np.ndarray:
    sound = background.copy()
    for onset_s, each in placed:
        place = sound[samples(onset_s) :][: len(each)]
        place += each[: len(place)]
    return sound


class Probes:
    def __init__(self, make_model: Callable[[], Model]) -> None:
        self._make_model = make_model
        self._step_s = make_model().step_s
        self._pink = coloured(np.random.default_rng(_SEED), 16)

    def table(self, noise_s: float) -> pd.DataFrame:
        points = [*self.graded(), *self.build_up(), *self.courses(), *self.steady(noise_s)]
        table = pd.DataFrame(points, columns=["panel", "series", "x", "salience"])
        return table.assign(threshold=self._make_model().threshold)

    def graded(self) -> Iterator[Point]:
        """One of a row of like notes differs, by more and more."""
        standard = note(440, 0.15, 8, -12)
        for level_db in (0, 2, 4, 8, 16, 24, 32):
            yield "level", "note", level_db, self._deviant(standard, amplitude(level_db) * standard)
        for semitones in (0, 0.5, 1, 2, 4, 7, 12, 18, 24):
            deviant = note(440 * 2 ** (semitones / 12), 0.15, 8, -12)
            yield "pitch", "note", semitones, self._deviant(standard, deviant)
        for tilt_db in (0, 1.5, 3, 6, 9, 12, 15):
            yield "timbre", "note", tilt_db, self._deviant(standard, note(440, 0.15, 8, tilt_db - 12))

    def build_up(self) -> Iterator[Point]:
        """The same beep on the same noise, with more and more of that noise before it."""
        for level_db in (-12, 0):
            sound = mixed(self._pink[: samples(9)], (8, amplitude(level_db) * note(1000, 0.3)))
            for before_s in (0.5, 1, 2, 4, 8):
                yield (
                    "build_up",
                    f"{level_db} dB",
                    before_s,
                    self._peak(sound[samples(8 - before_s) :], before_s),
                )

    def courses(self) -> Iterator[Point]:
        """Whole curves: beeps each second from 3 s, the tenth higher; a gap at 4 s; a new scene at 6 s."""
        beeps = [(3 + count, note(1260 if count == 9 else 1000, 0.2)) for count in range(12)]
        broken = self._pink[: samples(8)].copy()
        broken[samples(4) : samples(4.2)] = 0
        room = 2 * coloured(np.random.default_rng(_SEED + 1), 10, "brown") + note(120, 10, 20)
        sounds = {
            "habituation": mixed(self._pink, *beeps),
            "gap": broken,
            "change": np.r_[self._pink[: samples(6)], room],
        }
        for panel, sound in sounds.items():
            for frame, value in enumerate(self._curve(sound)):
                yield panel, "curve", round(frame * self._step_s, 6), value

    def steady(self, seconds: float) -> Iterator[Point]:
        """The highest salience in steady noise, and in pink noise that drifts by 20 dB every half minute."""
        rng = np.random.default_rng(_SEED + 2)
        for colour in COLOURS:
            yield "steady", colour, seconds, self._curve(coloured(rng, seconds, colour)).max()
        drift_db = 10 * np.sin(np.linspace(0, 2 * np.pi * seconds / 60, samples(seconds), dtype=np.float32))
        yield "steady", "drift", seconds, self._curve(coloured(rng, seconds) * gains(drift_db)).max()

    def _deviant(self, standard: np.ndarray, deviant: np.ndarray) -> float:
        notes = [(beat * _BEAT_S, standard) for beat in range(_BEATS)]
        onset_s = _BEATS * _BEAT_S
        return self._peak(
            mixed(0.01 * self._pink[: samples(onset_s + 1)], *notes, (onset_s, deviant)), onset_s
        )

    def _peak(self, sound: np.ndarray, onset_s: float) -> float:
        return self._curve(sound)[round(onset_s / self._step_s) :][: round(0.3 / self._step_s)].max()

    def _curve(self, sound: np.ndarray) -> np.ndarray:
        return run(self._make_model, sound, RATE).salience
