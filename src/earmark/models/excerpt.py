"""Band and skip: the runner's stage that lets a model hear one band of a sound, from some time on."""

import copy
import math
from dataclasses import dataclass
from numbers import Real

import numpy as np

from earmark.audio.band import HIGHEST_HEARD_HZ, Band, Passband, Transposer
from earmark.audio.blocks import Audio
from earmark.audio.gaps import Gap
from earmark.errors import EarmarkError
from earmark.models.base import Frames, Model

_SETTLING_S = 0.1  # as heard; how long the filter answers the start
_RINGING_S = 0.01  # as heard; how long the filter and the resampler answer the edge of a gap
_DURATIONS = ("step_s", "resolution_s", "delay_s", "shortest_s", "opening_s", "min_gap_s")


def top_hz(model: Model) -> float:
    """The highest frequency that a model hears."""
    return min(model.highest_hz, model.rate / 2 or math.inf)


@dataclass(frozen=True)
class Excerpt:
    """The part of a sound that a user asks for. By default it is all."""

    band: Band | None = None
    skip_s: float = 0.0

    @classmethod
    def of(cls, band: tuple[float, float] | None = None, skip: float = 0.0) -> "Excerpt":
        """Check the arguments `band`, in Hz, and `skip`, in seconds."""
        if not (isinstance(skip, Real) and 0 <= skip < math.inf):
            raise EarmarkError(f"the time to skip must be 0 s or more, not {skip!r}")
        if band is None:
            return cls(None, float(skip))
        edges = list(band) if np.iterable(band) else []
        if len(edges) != 2 or not all(isinstance(hz, Real) for hz in edges):
            raise EarmarkError(f"a band is a pair of frequencies, (low, high) in Hz, not {band!r}")
        return cls(Band(*map(float, edges)), float(skip))


WHOLE = Excerpt()


class ExcerptStage:
    """Takes the excerpt out of a sound, and puts the model's frames back in true seconds and hertz.

    The model hears samples at `rate`, with `gaps`. Skipped frames are zero.
    """

    def __init__(self, audio: Audio, model: Model, passband: Passband | None, skip_s: float) -> None:
        self._audio, self._passband = audio, passband
        self.rate, self._speed, self._transposer = audio.rate, 1.0, None
        self.gaps: list[Gap] = []
        self._samples = self._gaps_seen = self._unsettled_frames = 0
        if passband:
            self.rate, self._speed = model.rate or 2 * HIGHEST_HEARD_HZ, passband.speed
            self._transposer = Transposer(passband, audio.rate, audio.channels, self.rate)
            self._unsettled_frames = round(_SETTLING_S / model.step_s)
        step_s = model.step_s * self._speed
        self._skipped_frames = math.ceil(round(skip_s / step_s, 6))
        self._skipped_samples = round(self._skipped_frames * step_s * audio.rate)

    @property
    def sound_s(self) -> float:
        """The true duration of the excerpt so far, without its gaps."""
        missing_s = sum(gap.stop - gap.start for gap in self.gaps) / self.rate * self._speed
        return max((self._samples - self._skipped_samples) / self._audio.rate - missing_s, 0)

    def in_true_time(self, model: Model) -> Model:
        """Return a copy of the model whose attributes describe the restored frames."""
        model = copy.copy(model)
        if self._transposer:
            model.opening_s = max(model.opening_s, self._transposer.opening_s)
        for fact in _DURATIONS:
            setattr(model, fact, getattr(model, fact) * self._speed)
        return model

    def push(self, block: np.ndarray, *, last: bool) -> np.ndarray:
        """Take `(frames, channels)` floats, and return those that the model hears."""
        self._pass_on_gaps()
        kept = block[max(self._skipped_samples - self._samples, 0) :]
        self._samples += len(block)
        return self._transposer.push(kept, last=last) if self._transposer else kept

    def restore(self, frames: Frames) -> Frames:
        if self._passband:
            low_hz, high_hz, speed = self._passband
            band_hz = np.clip(frames.band_hz / speed, low_hz, high_hz, dtype=np.float32)
            frames = frames._replace(band_hz=band_hz)
        if count := min(self._unsettled_frames, len(frames.salience)):
            self._unsettled_frames -= count
            frames = frames.at(slice(count, None)).delayed(count)
        if self._skipped_frames and len(frames.salience):
            frames, self._skipped_frames = frames.delayed(self._skipped_frames), 0
        return frames

    def _pass_on_gaps(self) -> None:
        scale = self.rate / self._audio.rate / self._speed
        ringing = round(_RINGING_S * self.rate) if self._transposer else 0
        for gap in self._audio.gaps[self._gaps_seen :]:
            start, stop = (round((at - self._skipped_samples) * scale) for at in gap[:2])
            if stop > 0:
                # In a filtered sound any seam is a click, which stands out where the other bands were.
                then = "same" if self._transposer and gap.then != "other" else gap.then
                self.gaps.append(Gap(max(start - ringing, 0), stop + ringing, then))
            self._gaps_seen += 1
