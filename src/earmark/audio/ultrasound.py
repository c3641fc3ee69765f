"""Noticing that what happens in a recording lies above the frequencies that a model hears."""

import math

import numpy as np

from earmark.audio.fourier import BandPowers
from earmark.audio.spectrogram import Spectrogram, hann

# The share of a model's sample rate that is left once the sound has been resampled to it.
HEARD = 0.47
_WINDOW_S, _STRETCH_S = 0.003, 1.0
_BANDS_ABOVE = 8
_FIRST_BIN = 3  # a DC offset leaks into those below
_BATCH_WINDOWS = 1024
# At these rates little fits above a model's range, and an eighth of the sound is enough to find it.
_SPARSE_UP_TO_HZ = 50_000
# Ratios of power. A band stands out 12 dB over its median, if that is 6 dB more than any heard band does.
_RISE, _MORE = 16.0, 4.0
# It must also hold half as much as the heard bands together, or the fringe of any crackle would count.
_FAINT = 0.5 / _RISE
# A splash, or a band that a lossy codec fills only at times, is about level with the top heard bands.
_OVER_EDGE = 16.0
_RESIDUE = 1e-4  # of the heard power, which a codec or a filter may leave above it
_FEWEST_WINDOWS, _LEAST_SHARE = 3, 0.25


class Ultrasound:
    """Counts the moments at which something stands out above `top_hz` and nothing as much below it.

    A glance tells whether they are plain. To find faint calls over a steady chorus, it must be `thorough`.
    """

    def __init__(self, rate: float, top_hz: float, *, thorough: bool = False) -> None:
        self._top_hz, self._thorough = top_hz, thorough
        sparse = rate <= _SPARSE_UP_TO_HZ and not thorough
        size = 64 if sparse else 2 ** round(math.log2(_WINDOW_S * rate))
        hop = size * (8 if sparse else 1)
        self._stretch = round(_STRETCH_S * rate / hop)
        self._bin_hz, bins = rate / size, size // 2
        top = min(max(math.ceil(top_hz / self._bin_hz), _FIRST_BIN + 1), bins - 1)
        # Bands of several bins, whose power in noise is steady enough.
        below = np.linspace(_FIRST_BIN, top, min(max((top - _FIRST_BIN) // 6, 1), 4) + 1)[:-1]
        above = np.geomspace(top, bins, min(max((bins - top) // (3 if thorough else 8), 1), _BANDS_ABOVE) + 1)
        self._edges, self._heard = np.r_[below, above].round().astype(int), len(below)
        bin_of = np.arange(bins + 1)
        bands = (bin_of >= self._edges[:-1, None]) & (bin_of < self._edges[1:, None])
        self._spectrogram = Spectrogram(BandPowers(hann(size) ** 2, bands / size), hop)
        self._waiting: list[np.ndarray] = []
        self._count = self._below = 0
        self._above = np.zeros(len(above) - 1, int)

    @classmethod
    def of(cls, rate: float, model_rate: float, highest_hz: float) -> "Ultrasound | None":
        """None where the model hears nearly all that the recording can hold."""
        top_hz = min(HEARD * model_rate, highest_hz)
        return cls(rate, top_hz) if rate / 2 > 1.25 * top_hz else None

    def push(self, block: np.ndarray) -> None:
        """Take `(frames, channels)` float samples."""
        self._waiting.append(self._spectrogram.push(block).sum(axis=1))
        self._count += len(self._waiting[-1])
        if self._count >= max(self._stretch, _BATCH_WINDOWS):
            self._look(self._count // self._stretch, self._stretch)

    def finish(self) -> str | None:
        """Return what to tell the user, if anything."""
        if self._count >= 8:
            stretches = max(self._count // self._stretch, 1)
            self._look(stretches, self._count // stretches)
        fewest = 1 if self._thorough and not self._below else _FEWEST_WINDOWS  # nothing audible is at stake
        if self._above.sum() < max(fewest, _LEAST_SHARE * self._below):
            return None
        busy = self._heard + np.flatnonzero(self._above >= 0.1 * self._above.max())
        low = math.floor((self._edges[busy[0]] - 2) * self._bin_hz / 1000)
        high = math.floor(min(self._edges[busy[-1] + 1] + 2, self._edges[-1]) * self._bin_hz / 1000)
        return (
            f"the model hears only up to {self._top_hz / 1000:.3g} kHz, and there is action above that, "
            f"at about {low} to {high} kHz: to hear it, give `band=({low}000, {high}000)`"
        )

    def _look(self, stretches: int, windows: int) -> None:
        used = stretches * windows
        powers = np.concatenate(self._waiting)
        self._waiting, self._count = [powers[used:]], len(powers) - used
        bands = np.ascontiguousarray(powers[:used].T).reshape(-1, stretches, windows)
        median = np.sort(bands)[..., [windows // 2]]
        rivals = bands[: self._heard]
        if self._thorough:  # a call must outweigh what has risen beneath it, but not a steady chorus
            residue = _RESIDUE * rivals.mean(axis=2, keepdims=True)
            rivals = np.maximum(_MORE * (rivals - _MORE * median[: self._heard]), residue)
        rise = bands / (median + _FAINT * rivals.sum(axis=0) + 1e-30)
        below, above = rise[: self._heard].max(axis=0), rise[self._heard :]
        unheard = above.max(axis=0) > np.maximum(_RISE, _MORE * below)
        if self._thorough:
            density = np.maximum(bands, median) / np.diff(self._edges).astype(np.float32)[:, None, None]
            edge = density[max(self._heard - 2, 0) : self._heard].min(axis=0)
            unheard &= ((density[self._heard :] > _OVER_EDGE * edge) & (above > _RISE)).any(axis=0)
        self._above += np.bincount(above[:, unheard].argmax(axis=0), minlength=len(self._above))
        self._below += int(np.count_nonzero((below > _RISE) & ~unheard))
