"""A bank of fourth-order gammatone filters, and the way back from its bands to sound."""

import numpy as np

from earmark._support.kernel import inner, kernel

# Glasberg and Moore's equivalent rectangular bandwidth is ERB_AT_ZERO_HZ * (1 + ERB_SLOPE * f).
ERB_AT_ZERO_HZ = 24.7
ERB_SLOPE = 0.00437
ORDER = 4
# Keeps a ringing filter out of the subnormal floats, which are slow on many processors.
_BIAS = np.float32(1e-25)


def erb_spaced(low_hz: float, high_hz: float, channels: int) -> np.ndarray:
    """Return rising frequencies (Hz), evenly spaced on the ERB-rate scale."""
    return (np.geomspace(1 + ERB_SLOPE * low_hz, 1 + ERB_SLOPE * high_hz, channels) - 1) / ERB_SLOPE


def channel_of(frequency_hz: float | np.ndarray, centres_hz: np.ndarray) -> np.ndarray:
    """Return the fractional channel of a frequency; beyond the bank, its nearest end."""
    return np.asarray(np.interp(frequency_hz, centres_hz, np.arange(len(centres_hz))))


class GammatoneBank:
    """Each filter is the real part of four complex one-pole filters in a row, with gain 1 at its centre.

    That is Slaney's filter, in a form that stays accurate in float32.
    """

    def __init__(self, centres_hz: np.ndarray, rate: float, bandwidth_erb: float = 1.019) -> None:
        bandwidth_hz = bandwidth_erb * ERB_AT_ZERO_HZ * (1 + ERB_SLOPE * centres_hz)
        poles = np.exp(2 * np.pi * (1j * centres_hz - bandwidth_hz) / rate)
        delay = np.exp(-2j * np.pi * centres_hz / rate)[:, None]
        response = np.abs((1 - poles * delay) ** -ORDER + (1 - poles.conj() * delay) ** -ORDER) / 2
        gains = 1 / response.diagonal()
        self._filters = np.array([poles.real, poles.imag, gains], np.float32)
        self._state = np.zeros((2 * ORDER, len(poles)), np.float32)
        self._round_trip_gain = float(np.median(((response * gains) ** 2).sum(axis=1)))
        # By then the narrowest filter's envelope has fallen by more than 70 dB.
        self.ring_samples = int(np.ceil(16 * rate / (2 * np.pi * bandwidth_hz.min())))

    def push(self, samples: np.ndarray) -> np.ndarray:
        """Filter the next samples, and return float32 `(samples, channels)`."""
        bands = np.empty((len(samples), self._state.shape[1]), np.float32)
        _analyse(np.ascontiguousarray(samples, np.float32), self._filters, self._state, bands)
        return bands

    def synthesise(self, bands: np.ndarray) -> np.ndarray:
        """Filter each band backwards in time, which undoes its delay, and add them up.

        The sound starts `ring_samples` before the bands do, so consecutive blocks overlap and add.
        """
        backwards = np.pad(bands[::-1].astype(np.float32, copy=False), ((0, self.ring_samples), (0, 0)))
        _filter_each(backwards, self._filters, np.zeros_like(self._state))
        return backwards.sum(axis=1)[::-1] / np.float32(self._round_trip_gain)


@inner(inline="always")
def _step(sample: np.float32, channel: int, filters: np.ndarray, state: np.ndarray) -> np.float32:
    pole_real, pole_imag = filters[0, channel], filters[1, channel]
    real, imag = sample + _BIAS, np.float32(0)
    for stage in range(ORDER):
        last_real, last_imag = state[2 * stage, channel], state[2 * stage + 1, channel]
        real += pole_real * last_real - pole_imag * last_imag
        imag += pole_real * last_imag + pole_imag * last_real
        state[2 * stage, channel], state[2 * stage + 1, channel] = real, imag
    return real * filters[2, channel]


@kernel(fastmath={"contract"})
def _analyse(samples: np.ndarray, filters: np.ndarray, state: np.ndarray, bands: np.ndarray) -> None:
    for index in range(len(samples)):
        sample, row = samples[index], bands[index]
        for channel in range(len(row)):
            row[channel] = _step(sample, channel, filters, state)


@kernel(fastmath={"contract"})
def _filter_each(bands: np.ndarray, filters: np.ndarray, state: np.ndarray) -> None:
    for index in range(len(bands)):
        row = bands[index]
        for channel in range(len(row)):
            row[channel] = _step(row[channel], channel, filters, state)
