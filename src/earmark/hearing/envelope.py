"""The temporal envelope: the magnitude of the analytic signal, low-pass filtered."""

from functools import cache

import numpy as np
import scipy  # which loads scipy.signal, slowly, at its first use

from earmark._support.kernel import kernel
from earmark.hearing.cochlea import FRAME, FRAME_RATE
from earmark.hearing.settings import EnvelopeSettings

# A Hilbert transformer of finite length can stream. This one is within 1% from 120 Hz up, and 8 ms late.
_REACH = 128
_LAGS = np.arange(1, _REACH, 2)
_TAPS = (2 / (np.pi * _LAGS) * np.hamming(2 * _REACH + 1)[_REACH + _LAGS]).astype(np.float32)
_MEAN = np.full(FRAME, 1 / FRAME)


class Envelope:
    def __init__(self, settings: EnvelopeSettings) -> None:
        self._sections = _low_pass(settings)
        self._state = np.zeros((len(self._sections), 2))
        self._kept = np.zeros(2 * _REACH, np.float32)

    def push(self, block: np.ndarray) -> np.ndarray:
        """Take samples at the cochlea's rate; return one value for each of its frames."""
        samples = np.concatenate([self._kept, block])
        magnitudes = _magnitudes(samples, _TAPS).reshape(-1, FRAME) @ _MEAN
        self._kept = samples[len(magnitudes) * FRAME :]
        if len(magnitudes):
            magnitudes, self._state = scipy.signal.sosfilt(self._sections, magnitudes, zi=self._state)
            self._state[np.abs(self._state) < 1e-30] = 0  # denormals are slow
        return np.maximum(magnitudes, 0).astype(np.float32)


@cache
def _low_pass(settings: EnvelopeSettings) -> np.ndarray:
    return scipy.signal.butter(settings.order, settings.cutoff_hz, fs=FRAME_RATE, output="sos")


@kernel
def _magnitudes(samples: np.ndarray, taps: np.ndarray) -> np.ndarray:
    """Return the analytic signal's magnitude at each sample of the whole frames."""
    frames = (len(samples) - 2 * _REACH) // FRAME
    quadrature = np.zeros(frames * FRAME, np.float32)
    for start in range(0, len(quadrature), 2048):  # pieces that stay in the cache
        piece = quadrature[start : start + 2048]
        for tap in range(len(taps)):
            before, after = samples[start + _REACH - 2 * tap - 1 :], samples[start + _REACH + 2 * tap + 1 :]
            for index in range(len(piece)):
                piece[index] += taps[tap] * (before[index] - after[index])
    for index in range(len(quadrature)):
        sample = samples[np.uint64(_REACH + index)]
        quadrature[index] = np.sqrt(quadrature[index] * quadrature[index] + sample * sample)
    return quadrature
