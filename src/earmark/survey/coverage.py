"""The bands that together cover a recording, and a quick look at which of them hold anything."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earmark.audio.band import AUDIBLE_RATE, HIGHEST_HEARD_HZ, Band

ULTRASOUND = Band(15_000)
INFRASOUND = Band(8, 85)
# Only those who expect ultrasound record faster than this, so there it is always analysed.
_ORDINARY_RATE = 96_000
# Noise passes this multiple of its median once in 2**40 frames, and seldom does though that is estimated.
_CLEAR = 40


def main_bands(band: Band | None, rate: int) -> tuple[Band | None, Band | None]:
    """The main band, where None is the recording as it is, and any side band that is analysed throughout."""
    if band is None and rate <= _ORDINARY_RATE:
        return None, None
    band = band or Band()
    if band.low_hz < 1000 and min(band.high_hz, rate / 2) > 2 * HIGHEST_HEARD_HZ:  # too wide for one speed
        return Band(band.low_hz, ULTRASOUND.low_hz), Band(ULTRASOUND.low_hz, band.high_hz)
    return band, None


def lookouts(band: Band | None, rate: int) -> "list[Lookout]":
    """One for each side band that is analysed only where something sounds in it."""
    if band is not None or rate < AUDIBLE_RATE:
        return []
    below = Lookout(INFRASOUND, rate, window_s=1.0, step_s=0.5, averaged=rate // 500)
    above = Lookout(ULTRASOUND, rate, window_s=0.0025, step_s=0.005, averaged=1)
    return [above, below] if 2 * HIGHEST_HEARD_HZ < rate <= _ORDINARY_RATE else [below]


def spans(times_s: np.ndarray, before_s: float, after_s: float) -> list[tuple[float, float]]:
    """Return the start and end of separate stretches that hold these ordered times with their margins."""
    runs = np.split(times_s, np.flatnonzero(np.diff(times_s) > before_s + after_s) + 1)
    return [(run[0] - before_s, run[-1] + after_s) for run in runs if len(run)]


class Lookout:
    """Watches `band` for a sound of its own: not noise, and not the edge of wind or of an audible sound.

    It takes a spectrum of `window_s` every `step_s`, of the means of `averaged` samples.
    """

    _FRAMES_AT_ONCE = 64

    def __init__(self, band: Band, rate: int, *, window_s: float, step_s: float, averaged: int) -> None:
        self.band, self._rate = band, rate
        self._sounded_s: list[float] = []
        self._first = self._samples = 0  # where the held blocks begin and end
        self._averaged, self._step = averaged, round(step_s * rate / averaged)
        size = round(window_s * rate / averaged)
        self._taper, self._bins_hz, self._transform = _design(band, rate / averaged, size)
        self._spacing_hz = rate / averaged / size
        self._blocks: list[np.ndarray] = []

    def push(self, block: np.ndarray) -> None:
        """Take the next `(frames, channels)` samples."""
        self._samples += len(block)
        if len(block) < self._averaged:
            return
        block = block.T
        if self._averaged > 1:  # the few samples left over make no difference to a look
            whole = block[:, : block.shape[1] // self._averaged * self._averaged]
            # Overlapping triangles let less of the audible band alias than plain means would.
            ramp = np.linspace(0, 1, self._averaged, False, dtype=np.float32)
            halves = whole.reshape(len(block), -1, self._averaged) @ np.column_stack([ramp, 1 - ramp])
            block = halves[:, :-1, 0] + halves[:, 1:, 1]
        self._blocks.append(block)
        if sum(each.shape[1] for each in self._blocks) >= self._FRAMES_AT_ONCE * self._step:
            self._look()

    def finish(self) -> np.ndarray:
        """Return the times at which something sounded, in seconds and in order."""
        if sum(each.shape[1] for each in self._blocks) >= 8 * self._step:
            self._look()
        return np.unique(self._sounded_s)

    def _look(self) -> None:
        samples = self._blocks[0] if len(self._blocks) == 1 else np.concatenate(self._blocks, axis=1)
        edges_s = np.array([self._first, self._samples]) / self._rate
        self._blocks, self._first = [], self._samples
        for channel in np.ascontiguousarray(samples):
            pieces = sliding_window_view(channel, len(self._taper))[:: self._step]
            power = np.abs((pieces @ self._transform).view(np.complex64)) ** 2
            sparse = slice(None, None, max(len(power) // 64, 1))
            # The residue of a codec or a filter, far under the rest of the sound, does not count.
            floor = _middle(power[sparse]) + 1e-6 * len(self._taper) * channel[:: self._step].var()
            frames, places = np.nonzero(power > _CLEAR * floor)
            if len(frames):
                frames, rows = np.unique(frames, return_inverse=True)
                whole, usual = (np.abs(np.fft.rfft(pieces[at] * self._taper)) ** 2 for at in (frames, sparse))
                rivals = self._rivals(whole, _middle(usual))
                clear = np.unique(frames[rows][power[frames[rows], places] > rivals[rows, places]])
                middles = clear * self._step + len(self._taper) / 2
                self._sounded_s += np.interp(middles, [0, len(channel)], edges_s).tolist()

    def _rivals(self, whole: np.ndarray, usual: np.ndarray) -> np.ndarray:
        """Return the power that each of the band's bins must pass, given whole spectra and the usual one."""
        all_hz = np.arange(len(usual))[:, None] * self._spacing_hz
        if self.band is ULTRASOUND:
            # A harmonic is weaker than what has risen beneath it. A splash, or a band that a lossy codec
            # fills only now and then, is about level with the highest audible frequencies.
            beneath = (all_hz > 3_000) & (all_hz < 14_000) & (self._bins_hz > 0)
            highest = beneath & (all_hz > 9_000)
            risen = np.maximum(whole - _CLEAR * usual, 0) @ beneath
            return np.maximum(risen, _CLEAR * whole @ (highest / highest.sum(axis=0)))
        # A call, unlike wind, is far stronger than its flanks.
        ratio = np.maximum(all_hz / self._bins_hz, self._bins_hz / np.maximum(all_hz, 1e-9))
        flanks = (ratio > 1.5) & (ratio < 3)
        return _CLEAR * whole @ (flanks / flanks.sum(axis=0))


def _middle(power: np.ndarray) -> np.ndarray:
    return np.sort(power, axis=0)[len(power) // 2]


@lru_cache(maxsize=16)
def _design(band: Band, rate: float, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the taper, the band's bins, and the matrix that gives their real and imaginary parts in turn."""
    taper = np.sin(np.pi * np.arange(size) / size) ** 2
    bins_hz = np.fft.rfftfreq(size, 1 / rate)
    bins_hz = bins_hz[(bins_hz >= band.low_hz) & (bins_hz < min(band.high_hz, 0.499 * rate))]
    waves = np.exp(-2j * np.pi * np.outer(np.arange(size), bins_hz) / rate) * taper[:, None]
    return taper, bins_hz, waves.astype(np.complex64).view(np.float32)
