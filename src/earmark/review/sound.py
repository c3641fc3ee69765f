"""An event as it is played: with some sound around it, from one channel, at one loudness."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import soxr

from earmark.audio.decode import AudioReader
from earmark.audio.fourier import BandPowers
from earmark.audio.spectrogram import band_weights, hann, powers_at
from earmark.events.clips import Cutter
from earmark.labels.marks import DECIMALS

# Seconds and hertz here are as heard, which for a bat or a whale is not as recorded.
MOST_PLAYED_S = 12.0
MARGIN_S = 0.5
LOUDNESS_S = 0.4
FADE_S = 0.02
LEVEL = 10 ** (-23 / 20)  # RMS of an event's loudest stretch; clicks need this much room for their peaks
RUMBLE_HZ = 120
_WINDOW_S = 0.046

Events: TypeAlias = pd.DataFrame | Mapping[str, np.ndarray]


class PlayedSound(NamedTuple):
    samples: np.ndarray  # mono, float32
    rate: int  # to play them at
    start_s: float  # of the first sample, in the recording
    speed: float  # seconds of the recording in one of playing
    channel: int  # from 0
    top_hz: float  # the highest frequency that it holds, as recorded
    gains: list[tuple[int, float]]  # the corners, as (sample, gain), of the line by which it was turned down


class PlayedSpan(NamedTuple):
    """What is played of an event, but for the margins. Of a long one it is the part around the peak."""

    from_s: float
    to_s: float
    peak_s: float
    low_hz: float
    high_hz: float
    speed: float


def in_playing_order(events: pd.DataFrame) -> pd.DataFrame:
    """Return events in the order of their sounds, with the columns of `PlayedSpan`."""
    order, played = _played(events)
    return events.iloc[order].assign(**dict(zip(PlayedSpan._fields, played.T, strict=True)))


def _played(events: Events) -> tuple[np.ndarray, np.ndarray]:
    """Return the places of `events` in the order of their sounds, and each sound's `PlayedSpan` as a row."""
    start_s, end_s, peak_s, low_hz, high_hz = (
        np.asarray(events[name], np.float64) for name in ("start_s", "end_s", "peak_s", "low_hz", "high_hz")
    )
    speed = np.asarray(events["speed"], np.float64) if "speed" in events else np.ones(len(start_s))
    most_s = MOST_PLAYED_S * speed
    from_s = np.maximum(start_s, np.minimum(peak_s - most_s / 2, end_s - most_s))
    to_s = np.minimum(end_s, from_s + most_s)
    order = np.lexsort([low_hz, to_s.round(DECIMALS), from_s.round(DECIMALS)])
    return order, np.column_stack([from_s, to_s, peak_s, low_hz, high_hz, speed])[order]


def event_sounds(path: str | Path, events: Events) -> Iterator[PlayedSound]:
    """Yield the sounds of a recording's events, as `in_playing_order` sorts them.

    `events` has `start_s`, `end_s`, `peak_s`, `low_hz` and `high_hz`. It may have `speed`, at which an
    event is audible.
    """
    with AudioReader(path) as audio:
        yield from sounds_in(audio, audio.rate, events)


def sounds_in(blocks: Iterable[np.ndarray], rate: int, events: Events) -> Iterator[PlayedSound]:
    """As `event_sounds`, for a recording that passes as `(frames, channels)` blocks."""
    if not len(events["start_s"]):
        return
    played = list(map(PlayedSpan._make, _played(events)[1].tolist()))
    cutter = Cutter(blocks, rate, (MOST_PLAYED_S + 3 * MARGIN_S) * max(each.speed for each in played))
    for event in played:
        start_s = max(event.from_s - MARGIN_S * event.speed, 0)
        samples = np.concatenate(list(cutter.pieces(start_s, event.to_s + MARGIN_S * event.speed)))
        edges_s = np.array([event.from_s, event.to_s]) - start_s
        channel = _clearest(samples, rate, edges_s, event)
        heard_rate = rate * event.speed
        new_rate = round(
            min(max(heard_rate, 8_000), 48_000 if event.high_hz * event.speed > 14_000 else 32_000)
        )
        mono = samples[:, channel] - samples[:, channel].mean()
        if new_rate != heard_rate:
            mono = soxr.resample(mono, heard_rate, new_rate, "MQ")
        mono = _without_rumble(mono, new_rate, min(RUMBLE_HZ, max(event.low_hz * event.speed, 40) / 2))
        mono, gains = _levelled(mono, new_rate, edges_s / event.speed)
        yield PlayedSound(
            mono, new_rate, start_s, event.speed, channel, min(rate, new_rate / event.speed) / 2, gains
        )


def silenced(sound: PlayedSound, spans_s: Iterable[tuple[float, float]]) -> PlayedSound:
    """Return a sound with nothing left of these stretches of its recording."""
    at_s = sound.start_s + np.arange(len(sound.samples)) * sound.speed / sound.rate
    samples = sound.samples.copy()
    for start_s, end_s in spans_s:
        samples *= np.clip(np.maximum(start_s - at_s, at_s - end_s) / (FADE_S * sound.speed), 0, 1)
    return sound._replace(samples=samples)


def _clearest(samples: np.ndarray, rate: int, edges_s: np.ndarray, event: PlayedSpan) -> int:
    """The channel where the event's band differs most from what precedes it. A mix could cancel it."""
    if samples.shape[1] == 1:
        return 0
    first, stop = (edges_s * rate).astype(int)
    size = max(min(first or stop, stop - first), 16)
    peak = first + int((event.peak_s - event.from_s) * rate)
    during = max(min(peak - size // 2, stop - size), first)
    taper = hann(min(size, max(round(_WINDOW_S * event.speed * rate), 16)))
    bin_hz = rate / len(taper)
    edges_hz = np.array([max(event.low_hz / 1.2 - bin_hz, 0), event.high_hz * 1.2 + bin_hz])
    band = BandPowers(taper, band_weights(edges_hz, rate, taper))
    starts = np.arange(0, size - len(taper) + 1, len(taper) // 2)
    before, within = (
        powers_at(band, np.pad(part - part.mean(axis=0), ((0, size - len(part)), (0, 0))).T, starts).sum(
            (0, 2)
        )
        for part in (
            samples[:size] if first else samples[-size:],
            samples[min(during, len(samples) - 1) :][:size],
        )
    )
    floor = 1e-5 * max(before.max(), within.max()) + 1e-30
    return int(np.abs(np.log((within + floor) / (before + floor))).argmax())


def _without_rumble(samples: np.ndarray, rate: int, cutoff_hz: float) -> np.ndarray:
    """Wind that no small loudspeaker can play must not set the level."""
    reach = round(0.3 * rate / cutoff_hz)
    sums = np.cumsum(np.pad(samples, (reach + 1, reach), "edge"), dtype=float)
    return samples - ((sums[2 * reach + 1 :] - sums[: len(samples)]) / (2 * reach + 1)).astype(np.float32)


def _levelled(
    samples: np.ndarray, rate: int, edges_s: np.ndarray
) -> tuple[np.ndarray, list[tuple[int, float]]]:
    """Bring the event to `LEVEL`, and turn down whatever is louder around it."""
    hop = round(FADE_S * rate)
    power = np.add.reduceat(np.square(samples, dtype=float), np.arange(0, len(samples), hop)) / hop
    first = min(max(int(edges_s[0] * rate / hop) - 1, 0), len(power) - 1)
    stop = int(edges_s[1] * rate / hop) + 2
    window = np.ones(round(LOUDNESS_S / FADE_S))

    def loudest(part: np.ndarray) -> float:
        return float(np.sqrt(np.convolve(part, window).max() / len(window))) if len(part) else 0

    # The loudest stretch that is centred within the event.
    centred = np.convolve(power, window)[len(window) // 2 :][: len(power)] / len(window)
    level = max(float(np.sqrt(centred[first:stop].max())), 1e-3 * loudest(power)) or 1
    gain = np.full(len(power), LEVEL / level)
    for side in (slice(0, first), slice(stop, None)):
        gain[side] = LEVEL / max(level, loudest(power[side]))
    edges = np.concatenate([[0], np.minimum(gain[:-1], gain[1:]), [0]]).astype(np.float32)
    ramps = edges[:-1, None] + np.diff(edges)[:, None] * np.linspace(0, 1, hop, dtype=np.float32)
    samples = samples * ramps.ravel()[: len(samples)]
    sharp = np.flatnonzero(np.abs(samples) > 0.6)
    samples[sharp] = np.sign(samples[sharp]) * (0.6 + 0.35 * np.tanh((np.abs(samples[sharp]) - 0.6) / 0.35))
    shares = np.pad(edges[1:-1] * level / LEVEL, 1, "edge") if len(gain) > 1 else np.ones(2)
    corners = np.unique(np.clip([0, first, first + 1, stop - 1, stop, len(gain)], 0, len(gain)))
    return samples, [(int(at * hop), float(f"{shares[at]:.3g}")) for at in corners]
