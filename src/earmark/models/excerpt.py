"""A model's pass over part of a recording: one band of it, from some time on."""

import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from earmark.audio.band import AUDIBLE_RATE, HIGHEST_HEARD_HZ, Band, Passband, Transposer
from earmark.audio.conditioning import require_finite
from earmark.audio.decode import AudioReader
from earmark.audio.gaps import Gap
from earmark.errors import EarmarkError, TooShortError, naming
from earmark.models.base import Frames, Model
from earmark.models.hearing import Hearing
from earmark.models.runner import Runner
from earmark.models.seams import blank
from earmark.models.spec import ModelSpec

_SETTLING_S = 0.1  # as heard; how long the filter answers the start
_DURATIONS = ("step_s", "resolution_s", "delay_s", "shortest_s", "opening_s", "min_gap_s")
_RINGING_S = 0.01  # as heard; how long the filter and the resampler answer the edge of a gap


def top_hz(model: Model) -> float:
    """The highest frequency that a model hears."""
    return min(model.highest_hz, model.rate / 2 or math.inf)


def lists_every_sound(spec: ModelSpec, speed: float) -> bool:
    """Whether a model's curve is the level over the background, for a band that it hears at `speed`.

    Beyond hearing nothing grabs a listener's attention, and a bat's tenth call is wanted as its first is.
    So there a model that can list every sound does, unless its user has fitted it.
    """
    if "every_sound" not in spec.weights.arrays:
        return False
    asked = spec.settings.every_sound or spec.weights.arrays["every_sound"].any()
    return bool(asked or (speed != 1 and spec.weights.threshold is None))


@dataclass(frozen=True)
class Excerpt:
    """The options `--band` and `--skip`, checked."""

    band: Band | None = None
    skip_s: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.skip_s < math.inf:
            raise EarmarkError(f"the time to skip must be 0 s or more, not {self.skip_s!r}")

    def hear(self, spec: ModelSpec, audio: Any, *, point_above: bool = True) -> "tuple[Pass, Passband]":
        """Return a pass like that of `spec.hear`, in true seconds and hertz, and the band that it hears.

        `audio` is an `AudioReader`. With a band, its name, rate, channels, gaps and blocks are enough.
        """
        band = self.band or (Band() if audio.rate < AUDIBLE_RATE else None)
        if band is None and not self.skip_s:
            return Hearing(audio, spec.build, point_above=point_above), Passband(0, audio.rate / 2)
        with naming(audio.name):
            runner = ExcerptRunner(spec, audio, band, self.skip_s, point_above=point_above and not band)
        return ExcerptHearing(audio, runner), runner.passband


class ExcerptRunner:
    """As `Runner`. Its frames and its `model` are on the recording's own clock; skipped frames are zero."""

    def __init__(
        self, spec: ModelSpec, audio: AudioReader, band: Band | None, skip_s: float, *, point_above: bool
    ) -> None:
        rate, channels = audio.rate, audio.channels
        self.passband, self._transposer, heard_rate = Passband(0, rate / 2), None, rate
        if band:
            model = spec.build()
            heard_rate, self.passband = model.rate or 2 * HIGHEST_HEARD_HZ, band.at(rate, top_hz(model))
            self._transposer = Transposer(self.passband, rate, channels, heard_rate)
            if lists_every_sound(spec, self.passband.speed):
                spec = replace(spec, settings=spec.settings.model_copy(update={"every_sound": True}))
        self._given_gaps, self._gaps_seen, self._heard_rate = audio.gaps, 0, heard_rate
        self._gaps: list[Gap] = []
        name = audio.name if point_above else None
        self._runner = Runner(spec.build, heard_rate, channels, evidence=False, gaps=self._gaps, name=name)
        self.model = copy.copy(self._runner.model)
        self._unsettled = 0
        if band:
            self.model.min_gap_s = model.min_gap_s  # a call and its echoes stay one event
            self._unsettled = round(_SETTLING_S / self.model.step_s)
        for fact in _DURATIONS:
            setattr(self.model, fact, getattr(self.model, fact) * self.passband.speed)
        self._rate, self._channels, self._samples = rate, channels, 0
        self._skipped_frames = math.ceil(round(skip_s / self.model.step_s, 6))
        self._skipped_samples = round(self._skipped_frames * self.model.step_s * rate)
        self.duration_s: float | None = None

    @property
    def heard_s(self) -> float:
        return self._samples / self._rate

    def push(self, samples: np.ndarray) -> Frames:
        self._pass_on_gaps()
        kept = samples[max(self._skipped_samples - self._samples, 0) :]
        self._samples += len(samples)
        require_finite(kept, self._samples - len(kept), self._rate)
        return self._restored(self._runner.push(self._transposer.push(kept) if self._transposer else kept))

    def finish(self) -> Frames:
        missing_s = sum(gap.stop - gap.start for gap in self._gaps) / self._heard_rate * self.passband.speed
        left_s = max((self._samples - self._skipped_samples) / self._rate - missing_s, 0)
        if left_s < self.model.shortest_s:
            after = " after --skip" if self._skipped_samples else ""
            raise TooShortError(
                f"too short to judge: it lasts {left_s:.3g} s{after}, and the model needs "
                f"{self.model.shortest_s:.3g} s{' of this band' if self._transposer else ''}"
            )
        rest = np.empty((0, self._channels), np.float32)
        flushed = self._runner.push(self._transposer.push(rest, last=True) if self._transposer else rest)
        self.duration_s = self.heard_s
        return self._restored(Frames.joined([flushed, self._runner.finish()]))

    def _pass_on_gaps(self) -> None:
        scale = self._heard_rate / self._rate / self.passband.speed
        ringing = round(_RINGING_S * self._heard_rate) if self._transposer else 0
        for gap in self._given_gaps[self._gaps_seen :]:
            start, stop = (round((at - self._skipped_samples) * scale) for at in gap[:2])
            if stop > 0:
                # In a filtered sound any seam is a click, which stands out where the other bands were.
                then = "same" if self._transposer and gap.then != "other" else gap.then
                self._gaps.append(Gap(max(start - ringing, 0), stop + ringing, then))
            self._gaps_seen += 1

    def _restored(self, frames: Frames) -> Frames:
        if self._transposer:
            low_hz, high_hz, speed = self.passband
            frames = frames._replace(
                band_hz=np.clip(frames.band_hz / speed, low_hz, high_hz, dtype=np.float32)
            )
        if count := min(self._unsettled, len(frames.salience)):
            self._unsettled -= count
            frames = Frames.joined([blank(frames, count), Frames(*(part[count:] for part in frames))])
        if self._skipped_frames and len(frames.salience):
            frames, self._skipped_frames = Frames.joined([blank(frames, self._skipped_frames), frames]), 0
        return frames


@dataclass(frozen=True)
class ExcerptHearing:
    """As `Hearing`."""

    audio: AudioReader
    runner: ExcerptRunner

    def __iter__(self) -> Iterator[tuple[np.ndarray, Frames]]:
        with naming(self.audio.name):
            for block in self.audio:
                yield block, self.runner.push(block)
            yield np.empty((0, self.audio.channels), np.float32), self.runner.finish()


Pass = Hearing | ExcerptHearing
