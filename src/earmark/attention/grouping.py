"""Segments, and the two cues that link them: harmonicity and age."""

import math
from typing import NamedTuple

import numpy as np

from earmark._support.kernel import kernel
from earmark.attention.settings import OscillatorSettings
from earmark.hearing.correlogram import Framing, fundamental_period, harmonicity, periodicity


class Segments(NamedTuple):
    """Arrays of shape (frames, channels). A segment's own values stand at its centre."""

    member: np.ndarray
    centre: np.ndarray
    harmonic: np.ndarray
    age: np.ndarray


class Grouping:
    """Finds the segments in consecutive blocks of firing rates."""

    def __init__(self, settings: OscillatorSettings) -> None:
        self._settings = settings
        self.framing = Framing(
            settings.correlogram.hop, settings.correlogram.window, settings.correlogram.lags
        )
        self._levels = np.zeros(2)  # the reference energy, and the greatest so far
        self._ages = np.zeros(settings.periphery.channels, np.float32)

    def push(self, rates: np.ndarray) -> tuple[Segments, np.ndarray]:
        """Return the segments, and each frame's fundamental period in samples."""
        pitch, segments, links = self._settings.correlogram, self._settings.segments, self._settings.links
        energy, similarity, summary = periodicity(rates, self.framing)
        period = fundamental_period(summary, pitch.shortest_period, pitch.peak_share)
        reach = segments.width // 2
        # After the square root, energy is proportional to the sound's amplitude.
        floor = 10 ** (-segments.range_db / 20)
        fading = math.exp(-1 / segments.reference_frames)
        member, centre = _find(
            energy, energy.max(axis=1), similarity, reach, segments.threshold, fading, floor, self._levels
        )
        agrees = harmonicity(rates, self.framing, period, member) > links.harmonicity
        growth, decay = links.age_rate * links.age_growth, links.age_rate * links.age_decay
        harmonic, age = _describe(
            member, centre, agrees, reach, links.harmonic_channels, growth, decay, self._ages
        )
        return Segments(member, centre, harmonic, age), period


@kernel(fastmath=False)
def _find(
    energy: np.ndarray,
    strongest: np.ndarray,
    similarity: np.ndarray,
    reach: int,
    threshold: float,
    fading: float,
    floor: float,
    levels: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    member, centre = np.zeros(energy.shape, np.bool_), np.zeros(energy.shape, np.bool_)
    peaks = np.empty(energy.shape[1], np.int64)
    edge = max(reach, 1)
    for frame in range(len(energy)):
        row = energy[frame]
        levels[1] = max(levels[1], strongest[frame])
        levels[0] = max(strongest[frame], levels[0] * fading, levels[1] * floor)
        needed = np.float32(threshold * levels[0])
        count = 0
        for channel in range(edge, len(row) - edge):
            if row[channel] > needed and row[channel - 1] < row[channel] >= row[channel + 1]:
                # Kept in order, strongest first.
                place = count
                while place and row[peaks[place - 1]] < row[channel]:
                    peaks[place] = peaks[place - 1]
                    place -= 1
                peaks[place] = channel
                count += 1
        for peak in peaks[:count]:
            for channel in range(peak - reach, peak + reach + 1):
                if member[frame, channel] or similarity[frame, channel] * row[channel] <= needed:
                    break
            else:
                member[frame, peak - reach : peak + reach + 1] = True
                centre[frame, peak] = True
    return member, centre


@kernel(fastmath=False)
def _describe(
    member: np.ndarray,
    centre: np.ndarray,
    agrees: np.ndarray,
    reach: int,
    needed: int,
    growth: float,
    decay: float,
    ages: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    harmonic, age = np.zeros(member.shape, np.bool_), np.zeros(member.shape, np.float32)
    for frame in range(len(member)):
        for channel in range(len(ages)):
            now = ages[channel]
            # The floor keeps a long-silent channel out of the slow subnormal floats.
            ages[channel] = (
                now + growth * (1 - now) if member[frame, channel] else max(now - decay * now, 1e-20)
            )
        for channel in range(len(ages)):
            if centre[frame, channel]:
                harmonic[frame, channel] = (
                    agrees[frame, channel - reach : channel + reach + 1].sum() >= needed
                )
                age[frame, channel] = ages[channel - reach : channel + reach + 1].max()
    return harmonic, age
