"""Bandwidth and temporal modulation, from the auditory spectrogram."""

from functools import cache

import numpy as np

from earmark.audio.fourier import BandPowers
from earmark.hearing.settings import BandwidthSettings, CochleaSettings, ModulationSettings


def bandwidth(spectrogram: np.ndarray, settings: BandwidthSettings, cochlea: CochleaSettings) -> np.ndarray:
    """Return `(frames, scales)`: the RMS over frequency of each slice after each Gabor filter."""
    starts = cochlea.channels * np.arange(len(spectrogram))
    powers = _gabor_powers(settings, cochlea)(np.ravel(spectrogram).astype(np.float32, copy=False), starts)
    return np.sqrt(powers, out=powers)


def modulation(windows: np.ndarray, settings: ModulationSettings) -> np.ndarray:
    """From `(windows, channels, frames)`, return `(windows, rates)`: the channels' mean Fourier magnitude."""
    parts = _fourier_basis(settings) @ windows.swapaxes(1, 2)
    return np.sqrt(parts[:, : settings.rates] ** 2 + parts[:, settings.rates :] ** 2).mean(axis=2)


@cache
def _gabor_powers(settings: BandwidthSettings, cochlea: CochleaSettings) -> BandPowers:
    # By Parseval's theorem the RMS needs no inverse transform. Padding keeps the ends from wrapping round.
    length = 1 << (2 * cochlea.channels - 1).bit_length()
    densities = np.fft.rfftfreq(length, 1 / cochlea.channels_per_octave)
    scales = np.geomspace(*settings.cycles_per_octave, settings.scales)[:, None]
    gains = np.exp(-0.5 * ((densities / scales - 1) / settings.relative_width) ** 2)
    power = np.where(gains > 1e-6, gains, 0) ** 2  # denormals are slow
    return BandPowers(np.ones(cochlea.channels), power * 2 / (length * cochlea.channels))


@cache
def _fourier_basis(settings: ModulationSettings) -> np.ndarray:
    length = settings.window_ms
    taper = np.hamming(length) if settings.taper == "hamming" else np.ones(length)
    phases = 2 * np.pi * np.outer(np.arange(1, settings.rates + 1), np.arange(length)) / length
    return (np.vstack([np.cos(phases), np.sin(phases)]) * taper / taper.sum()).astype(np.float32)
