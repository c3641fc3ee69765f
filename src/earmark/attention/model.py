"""The whole oscillator model, from samples at its own rate to what is attended, block by block."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cache
from typing import NamedTuple

import numpy as np

from earmark.attention.grouping import Grouping, Segments
from earmark.attention.interest import Interest
from earmark.attention.network import OscillatorNetwork
from earmark.attention.settings import OscillatorSettings, PeripherySettings
from earmark.hearing.correlogram import write_firing_rates
from earmark.hearing.gammatone import GammatoneBank, channel_of, erb_spaced

ALI_ON = 0.5


class Response(NamedTuple):
    """The model's state after each of some consecutive frames."""

    segment: np.ndarray  # (frames, channels): the channel belongs to a segment
    centre: np.ndarray  # (frames, channels): it is a segment's centre
    active: np.ndarray  # (frames, channels): it belongs to a segment, and its oscillator has x > 0
    ali: np.ndarray
    f0: np.ndarray  # Hz; NaN where no segment is harmonic
    focus_hz: np.ndarray  # NaN where there is no focus
    build_up: np.ndarray

    @property
    def attended(self) -> np.ndarray:
        return self.active & (self.ali > ALI_ON)[:, None]

    @classmethod
    def joined(cls, parts: Sequence["Response"]) -> "Response":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


@cache
def centres_hz(periphery: PeripherySettings) -> np.ndarray:
    return erb_spaced(periphery.low_hz, periphery.high_hz, periphery.channels)


def filterbank(periphery: PeripherySettings) -> GammatoneBank:
    return deepcopy(_filterbank_at_rest(periphery))


@cache
def _filterbank_at_rest(periphery: PeripherySettings) -> GammatoneBank:
    return GammatoneBank(centres_hz(periphery), periphery.rate, periphery.bandwidth_erb)


class OscillatorModel:
    """Hears a recording with `ears` channels. After a push, `rates` holds that block's firing rates."""

    def __init__(self, settings: OscillatorSettings, ears: int = 1) -> None:
        periphery = settings.periphery
        self.rate = periphery.rate
        self.centres_hz = centres_hz(periphery)
        self._banks = [filterbank(periphery) for _ in range(ears)]
        self._grouping = Grouping(settings)
        self._interest = Interest(settings)
        self._network = OscillatorNetwork(settings)
        # Interest moves only the integrator, so a twin with the same noise tells when the network will fire.
        self._twin = OscillatorNetwork(settings) if settings.interest.follows_firing else None
        self.framing = self._grouping.framing
        self.rates = np.zeros((ears, periphery.channels, self.framing.history), np.float32)

    def segment(self, samples: np.ndarray) -> tuple[Segments, np.ndarray]:
        """The first half of `push`, which attention does not affect: the segments and each frame's period."""
        history = self.framing.history
        rates = np.empty((*self.rates.shape[:2], history + len(samples)), np.float32)
        rates[..., :history] = self.rates[..., -history:]
        for bank, ear, ear_rates in zip(self._banks, samples.T, rates, strict=True):
            write_firing_rates(bank.push(ear), ear_rates, history)
        self.rates = rates
        return self._grouping.push(rates)

    def push(self, samples: np.ndarray, focus_hz: np.ndarray) -> Response:
        """Take `(samples, ears)`, a whole number of frames, and each frame's focus."""
        segments, period = self.segment(samples)
        firing = None
        if self._twin:
            firing = self._twin.push(segments, np.ones(segments.member.shape, np.float32))[0] > 0
        weights, build_up = self._interest.push(segments, channel_of(focus_hz, self.centres_hz), firing)
        x, ali = self._network.push(segments, weights)
        f0 = np.where(segments.harmonic.any(axis=1), self.rate / period, np.nan)
        return Response(
            segments.member, segments.centre, segments.member & (x > 0), ali, f0, focus_hz, build_up
        )
