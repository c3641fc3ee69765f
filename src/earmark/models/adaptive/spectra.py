"""Band powers at two resolutions: sharp in time every frame, and sharp in frequency every step."""

from functools import cache
from typing import NamedTuple

import numpy as np

from earmark.audio.fourier import BandPowers

RATE = 44_100  # the commonest rate, which so needs no resampling
FRAME = 441  # samples from one output frame to the next
FRAMES_A_STEP = 4  # the network makes one judgement a step
STEP = FRAME * FRAMES_A_STEP
FRAME_S, STEP_S = FRAME / RATE, STEP / RATE
SHORT_WINDOW, LONG_WINDOW = 1024, 4096
_FIRST_END = (FRAMES_A_STEP - 1) * FRAME + SHORT_WINDOW // 2
_SEAM = 16 * STEP

BANDS, QUICK_BANDS = 192, 96
# Bands widen as the ear's do: evenly spaced below the knee, and in equal ratios well above it.
_KNEE_HZ = 250.0
EDGES_HZ = np.geomspace(40 + _KNEE_HZ, 15_500 + _KNEE_HZ, BANDS + 1) - _KNEE_HZ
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
        self._kept = np.empty(0, np.float32)
        self._end = _FIRST_END  # of the next step, from the start of what is kept
        self.samples = 0

    def last_db(self) -> float:
        """Return the level of the latest frame's samples."""
        return float(decibels(np.square(self._kept[-FRAME:]).mean(keepdims=True))[0])

    def push(self, block: np.ndarray) -> Spectra:
        """Return the spectra of the steps that `block` completes."""
        # Only the windows that begin before the block need it joined to what was kept.
        block, kept = np.require(block, np.float32, ["C", "W"]), len(self._kept)
        seam = np.concatenate([self._kept, block[:_SEAM]])
        self.samples += len(block)
        if kept + len(block) < max(self._end, LONG_WINDOW):
            self._kept = seam
            return NO_SPECTRA
        ends = np.arange(self._end, kept + len(block) + 1, STEP)
        spectra = Spectra(*(np.empty((len(ends), *part.shape[1:]), np.float32) for part in NO_SPECTRA))
        early = np.searchsorted(ends, len(seam), "right")
        _analyse(seam, ends[:early], spectra.at(slice(early)))
        if early < len(ends):
            _analyse(block, ends[early:] - kept, spectra.at(slice(early, None)))
        rest = kept + len(block) - (int(ends[-1]) + STEP - LONG_WINDOW)
        self._kept, self._end = (block if len(block) > _SEAM else seam)[-rest:].copy(), LONG_WINDOW
        return spectra


def _analyse(signal: np.ndarray, ends: np.ndarray, out: Spectra) -> None:
    frame_ends = (ends[:, None] - FRAME * np.arange(FRAMES_A_STEP)[::-1]).ravel()
    # The first windows are moved inside the sound: padding it would make a click.
    quick = out.quick.reshape(-1, QUICK_BANDS)
    _design(SHORT_WINDOW, QUICK_BANDS)(signal, np.maximum(frame_ends - SHORT_WINDOW, 0), quick)
    _design(LONG_WINDOW, BANDS)(signal, np.maximum(ends - LONG_WINDOW, 0), out.sharp)


@cache
def _design(size: int, bands: int) -> BandPowers:
    window = np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2
    edges = EDGES_HZ[:: BANDS // bands]
    centres, widths = (edges[:-1] + edges[1:]) / 2, np.diff(edges)
    bins_hz, spacing = np.fft.rfftfreq(size, 1 / RATE), RATE / size
    triangles = np.maximum(0, 1 - abs(bins_hz - centres[:, None]) / np.maximum(widths, spacing)[:, None])
    ear = centres**2 / (centres**2 + LOW_CUT_HZ**2)
    gain = ear * widths / spacing / triangles.sum(axis=1) * 2 / (size * np.sum(window**2))
    return BandPowers(window, triangles * gain[:, None])
