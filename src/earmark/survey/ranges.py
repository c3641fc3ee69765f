"""The ranges of frequency in which sounds are sought, each at a speed that brings it within hearing."""

import math
from typing import NamedTuple

import numpy as np

from earmark.audio.band import HIGHEST_HEARD_HZ, SLOW_PLAYBACK, ULTRASOUND_HZ, Band, Passband
from earmark.events.foreground import TOP_HZ, WIND_HZ
from earmark.survey.columns import Columns, joined, selected

LOWEST_HZ, LOWEST_AUDIBLE_HZ = 8, 200
LOW_SPEED, HIGH_SPEED = 32, 1 / 16
INFRASOUND_HZ, INFRASOUND_PLAYBACK = 85, 16  # a sound under the first is played this much faster
_EDGE = 1.15  # how far a sound outside a user's band leaks into it
_CLICK_S, _SMEAR_S = 0.07, 0.015  # how long a click lasts in the audible range, and how far its peak strays


class FrequencyRange(NamedTuple):
    heard: Passband
    rival_hz: tuple[float, float]  # a sound that is stronger between these belongs elsewhere


def ranges(band: Band | None, rate: float) -> list[FrequencyRange]:
    """Return the low, the audible and the high range, as far as the recording and `band` hold them."""
    low, high = (
        (band.low_hz or min(LOWEST_HZ, band.high_hz / 8), band.high_hz) if band else (LOWEST_HZ, math.inf)
    )
    high = min(high, rate / 2)
    # What little ultrasound an ordinary recording holds fits into the audible range.
    seam = HIGHEST_HEARD_HZ if high > 1.05 * TOP_HZ else high
    low_speed = max(
        LOW_SPEED,
        2.0 ** math.ceil(math.log2(500 / high)),
        2.0 ** math.ceil(math.log2(64 / max(low, high / 100))),
    )
    whole = [
        FrequencyRange(Passband(0, WIND_HZ, low_speed), (WIND_HZ, 3 * WIND_HZ)),
        FrequencyRange(Passband(LOWEST_AUDIBLE_HZ if high > WIND_HZ else high, seam), (math.inf, 0)),
        FrequencyRange(Passband(seam, TOP_HZ / HIGH_SPEED, HIGH_SPEED), (seam / 2, seam)),
    ]
    found = []
    for heard, (rival_low, rival_high) in whole:
        own = heard._replace(low_hz=max(low, heard.low_hz), high_hz=min(high, heard.high_hz))
        if own.low_hz < own.high_hz:
            beneath = low / _EDGE if band and low > heard.low_hz else min(rival_low, own.low_hz)
            above = high * _EDGE if high < heard.high_hz else max(rival_high, own.high_hz)
            found.append(FrequencyRange(own, (beneath, above)))
    return found


def merged(found: dict[float, Columns]) -> Columns:
    """Join the sounds of each speed's range, in order of time. One that two ranges caught is listed once."""
    if audible := found.get(1):
        twice = np.zeros(len(audible["peak_s"]), bool)
        for speed, other in found.items():
            if speed > 1:
                near = (audible["peak_hz"] < 1.5 * WIND_HZ) & _during(
                    audible, selected(other, ~other["rumble"])
                )
                twice |= near | (audible["rumble"] & _during(audible, other))
            elif speed < 1:
                brief = audible["end_s"] - audible["start_s"] < _CLICK_S
                twice |= (brief | (audible["peak_hz"] > HIGHEST_HEARD_HZ / 2)) & _during(audible, other)
        found = found | {1: selected(audible, ~twice)}
    sounds = joined(list(found.values()))
    return selected(sounds, np.argsort(sounds["start_s"], kind="stable"))


def playback_speeds(sounds: Columns, asked: Passband, rate: float) -> np.ndarray:
    """The speed at which each sound is heard well. A band that is transposed sets it for all."""
    if asked.speed != 1:
        return np.full(len(sounds["peak_hz"]), asked.playback_speed)
    slow = Band(min(ULTRASOUND_HZ, rate / 4)).at(rate, HIGHEST_HEARD_HZ)
    beyond = [sounds["peak_hz"] > ULTRASOUND_HZ, (sounds["peak_hz"] < INFRASOUND_HZ) & ~sounds["rumble"]]
    return np.select(beyond, [min(slow.speed, SLOW_PLAYBACK), INFRASOUND_PLAYBACK], 1.0)


def _during(sounds: Columns, others: Columns) -> np.ndarray:
    latest = np.searchsorted(others["start_s"], sounds["peak_s"] + _SMEAR_S, "right") - 1
    return sounds["peak_s"] <= np.append(others["end_s"] + _SMEAR_S, -1)[latest]
