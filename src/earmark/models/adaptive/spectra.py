"""Band powers at two resolutions: sharp in time every frame, and sharp in frequency every step."""

from functools import cache
from typing import NamedTuple

import numpy as np

from earmark.audio.fourier import BandPowers
from earmark.audio.spectrogram import Spectrogram, band_weights, ear_edges, hann

RATE = 44_100  # the commonest rate, which so needs no resampling
FRAME = 441  # samples from one output frame to the next
FRAMES_A_STEP = 4  # the network makes one judgement a step
STEP = FRAME * FRAMES_A_STEP
FRAME_S, STEP_S = FRAME / RATE, STEP / RATE
SHORT_WINDOW, LONG_WINDOW = 1024, 4096
_FIRST_END = (FRAMES_A_STEP - 1) * FRAME + SHORT_WINDOW // 2

BANDS, QUICK_BANDS = 192, 96
EDGES_HZ = ear_edges(40, 15_500, BANDS, knee_hz=250)
CENTRES_HZ = (EDGES_HZ[:-1] + EDGES_HZ[1:]) / 2
# Rumble is louder in the air than in the ear. Unweighted, it would hide everything else.
LOW_CUT_HZ = 200.0
SILENCE_DB = -300.0


class Spectra(NamedTuple):
    """The band powers of consecutive steps."""

    quick: np.ndarray  # (steps, FRAMES_A_STEP, QUICK_BANDS), through the short window
    sharp: np.ndarray  # (steps, BANDS), through the long window that ends with the step's last short one

    def at(self, steps: slice | np.ndarray) -> "Spectra":
        return Spectra(self.quick[steps], self.sharp[steps])

    def then(self, later: "Spectra") -> "Spectra":
        return Spectra(*map(np.concatenate, zip(self, later, strict=True)))


NO_SPECTRA = Spectra(np.empty((0, FRAMES_A_STEP, QUICK_BANDS), np.float32), np.empty((0, BANDS), np.float32))


def heard_s(steps: np.ndarray) -> np.ndarray:
    """Return how much sound has been heard when each of these steps is judged."""
    return (_FIRST_END + steps * STEP) / RATE


def decibels(power: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    levels = np.add(power, np.float32(10 ** (SILENCE_DB / 10)), out=out)
    np.log(levels, out=levels)
    levels *= np.float32(10 / np.log(10))
    return levels


class Analyser:
    """Turns samples into spectra. It shares no state with the rest of the model."""

    def __init__(self) -> None:
        self._quick = Spectrogram(_design(SHORT_WINDOW, QUICK_BANDS), FRAME, -SHORT_WINDOW // 2)
        self._sharp = Spectrogram(_design(LONG_WINDOW, BANDS), STEP, _FIRST_END - LONG_WINDOW)
        self._waiting = np.empty((0, QUICK_BANDS), np.float32)  # the frames of a step that has not ended
        self._latest = np.empty(0, np.float32)
        self.samples = 0

    def last_db(self) -> float:
        """Return the level of the latest frame's samples."""
        return float(decibels(np.square(self._latest).mean(keepdims=True))[0])

    def push(self, block: np.ndarray) -> Spectra:
        """Return the spectra of the steps that `block` completes."""
        self.samples += len(block)
        self._latest = np.concatenate([self._latest, block[-FRAME:]], dtype=np.float32)[-FRAME:]
        sharp = self._sharp.push(block[:, None])[:, 0]
        frames = np.concatenate([self._waiting, self._quick.push(block[:, None])[:, 0]])
        quick, self._waiting = np.split(frames, [len(sharp) * FRAMES_A_STEP])
        return Spectra(quick.reshape(-1, FRAMES_A_STEP, QUICK_BANDS), sharp)


@cache
def _design(size: int, bands: int) -> BandPowers:
    taper, edges = hann(size), EDGES_HZ[:: BANDS // bands]
    centres = (edges[:-1] + edges[1:]) / 2
    ear = centres**2 / (centres**2 + LOW_CUT_HZ**2)
    return BandPowers(taper, band_weights(edges, RATE, taper) * ear[:, None])
