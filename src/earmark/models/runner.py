"""Feeding a model any sound: any rate, sample type and number of channels, with or without gaps."""

import math
import warnings
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from earmark._support.threads import one_blas_thread
from earmark.audio.band import Passband
from earmark.audio.blocks import Audio, Blocks, split
from earmark.audio.conditioning import Conditioner, FullScale, as_frames, require_finite, require_format
from earmark.audio.gaps import Splicer
from earmark.audio.ultrasound import Ultrasound
from earmark.errors import EarmarkError, EarmarkWarning, TooShortError, naming
from earmark.models.base import Frames, Model
from earmark.models.channels import ChannelSelector
from earmark.models.excerpt import ExcerptStage
from earmark.models.seams import GapFiller


class Runner:
    """Runs a model on a sound. `ModelSpec.runner` makes one from a user's options.

    Iterate over it to read `audio`, or give it the samples with `push` and `finish`. They pass through these
    stages, and the model's frames pass back: band and skip, cutting out gaps, resampling, and channels.

    Its frames and the attributes of its `model` are in the sound's true seconds and hertz. With
    `point_above`, it warns at the end if the action lay above what the model hears.
    """

    def __init__(
        self,
        make_model: Callable[[], Model],
        audio: Audio,
        *,
        passband: Passband | None = None,
        skip_s: float = 0.0,
        evidence: bool = True,
        point_above: bool = False,
    ) -> None:
        rate, channels, gaps = audio.rate, audio.channels, audio.gaps
        require_format(rate, channels, transposed=passband is not None)
        self.audio, self.passband = audio, passband or Passband(0, rate / 2)
        self.duration_s: float | None = None  # known once it has finished
        self._skip_s, self._evidence = skip_s, evidence
        model = make_model()
        apart = channels > 1 and not model.joins_channels
        self._models = [model, *(make_model() for _ in range(channels * apart))]
        self._full_scale = FullScale()
        self._excerpt = None
        if passband or skip_s:
            self._excerpt = ExcerptStage(audio, model, passband, skip_s)
            rate, gaps = self._excerpt.rate, self._excerpt.gaps
        self._rate, self._step_s = float(rate), model.step_s
        self._splicer = Splicer(gaps, rate)
        self._gap_filler = GapFiller(self._splicer.seams, rate, model)
        # Among every sound, the filter's own start would be listed too.
        settled = model.every_sound
        self._conditioner = None
        if model.rate or model.joins_channels:
            self._conditioner = Conditioner(rate, model.rate or rate, channels, settled=settled)
        for each in self._models if not model.rate else ():
            each.rate = rate  # type: ignore[assignment]
        self._ultrasound = None
        if point_above and not passband:
            self._ultrasound = Ultrasound.of(rate, model.rate, model.highest_hz)
        self._selector = ChannelSelector(model.rate, channels, model.step_s) if apart else None
        self.model = self._excerpt.in_true_time(model) if self._excerpt else model
        # The samples that were given, that the excerpt kept, and that lay outside gaps.
        self._given = self._kept = self._sounding = 0
        self._frames_out = 0

    @property
    def heard_s(self) -> float:
        return self._given / self.audio.rate

    def __iter__(self) -> Iterator[tuple[np.ndarray, Frames]]:
        """Yield each block of samples with the frames that it completes; last, no samples with the rest."""
        with naming(self.audio.name):
            for block in self.audio:
                yield block, self.push(block)
            yield self._no_samples(), self.finish()

    def push(self, samples: np.ndarray) -> Frames:
        """Take `(frames, channels)` samples, and return the frames that they complete."""
        self._require_unfinished()
        if samples.shape[1] != (channels := self.audio.channels):
            raise EarmarkError(f"expected samples of shape (frames, {channels}), not {samples.shape}")
        # Checked before anything hears them, so that a stream can go on after a refused block.
        skipped = min(max(math.floor(self._skip_s * self.audio.rate) - self._given, 0), len(samples))
        require_finite(samples[skipped:], self._given + skipped, self.audio.rate)
        with one_blas_thread():
            return Frames.joined([self._frames(block, last=False) for block in split(samples)])

    def finish(self) -> Frames:
        """End the sound, and return its remaining frames."""
        self._require_unfinished()
        note = self._ultrasound and self._ultrasound.finish()
        sound_s = self._excerpt.sound_s if self._excerpt else self._sounding / self._rate
        if sound_s < self.model.shortest_s:
            raise TooShortError(
                f"too short to judge: it lasts {sound_s:.3g} s{' after the skip' if self._skip_s else ''}, "
                f"and the model needs {self.model.shortest_s:.3g} s"
                + (" of this band" if self.passband.speed != 1 else "")
                + (f"; {note}" if note else "")
            )
        with one_blas_thread():
            rest = self._frames(self._no_samples(), last=True)
        self.duration_s = self.heard_s
        if note:
            warnings.warn(f"{self.audio.name or 'samples'}: {note}", EarmarkWarning, stacklevel=2)
        return rest

    def _frames(self, block: np.ndarray, *, last: bool) -> Frames:
        self._given += len(block)
        sound = self._full_scale(block)
        if self._excerpt:
            sound = self._excerpt.push(sound, last=last)
        self._kept += len(sound)
        sound = self._splicer.push(sound)
        self._sounding += len(sound)
        if self._ultrasound:
            self._ultrasound.push(sound)
        frames = self._gap_filler.push(self._modelled(sound, last=last))
        if last and self._sounding < self._kept:
            # Gaps are rounded to whole frames, and one may end the recording.
            due = max(math.ceil(round(self._kept / self._rate / self._step_s, 6)) - self._frames_out, 0)
            frames = frames.resized(due)
        self._frames_out += len(frames.salience)
        # The model may run at a higher rate than the sound, which holds nothing above half of its own.
        frames = frames._replace(band_hz=np.minimum(frames.band_hz, self._rate / 2))
        return self._excerpt.restore(frames) if self._excerpt else frames

    def _modelled(self, sound: np.ndarray, *, last: bool) -> Frames:
        if self._conditioner:
            rows = self._conditioner.push(sound, last=last).T
        else:
            rows = np.array(sound.T, np.float32, order="C")
        inputs = [rows.T if self._models[0].joins_channels else rows[0]]
        if self._selector:
            inputs = self._selector.inputs(rows)
        outputs = []
        for model, samples in zip(self._models, inputs, strict=True):
            frames = model.push(samples)
            if last:
                frames = Frames.joined([frames, model.finish()])
            if not self._evidence:
                frames = frames._replace(evidence=np.empty((len(frames.salience), 0)))
            outputs.append(frames)
        return self._selector.chosen(outputs, last=last) if self._selector else outputs[0]

    def _require_unfinished(self) -> None:
        if self.duration_s is not None:
            raise EarmarkError("this stream has finished: start a new one")

    def _no_samples(self) -> np.ndarray:
        return np.empty((0, self.audio.channels), np.float32)


def run(make_model: Callable[[], Model], samples: ArrayLike, rate: float) -> Frames:
    """Return the frames of a whole sound."""
    samples = as_frames(samples)
    runner = Runner(make_model, Blocks(rate, samples.shape[1]))
    return Frames.joined([runner.push(samples), runner.finish()])
