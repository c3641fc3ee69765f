"""Feeding a model any sound: any rate, sample type and number of channels, with or without gaps."""

import math
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from earmark._support.threads import one_blas_thread
from earmark.audio.conditioning import Conditioner, FullScale, as_frames, require_audible, require_finite
from earmark.audio.gaps import Gap, Splicer
from earmark.audio.ultrasound import Ultrasound
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.models.balance import Balance
from earmark.models.base import Frames, Model
from earmark.models.channels import Chooser
from earmark.models.seams import Restorer, blank

# Keeps each stage's working arrays in the processor's cache, and memory bounded.
BLOCK_SAMPLES = 1 << 18


class Work(NamedTuple):
    """A block on its way through the stages."""

    block: np.ndarray
    each: list[Any]  # what the latest stage made, for each model
    verdicts: Any  # of `Balance`


class Runner:
    """Runs a model on a sound: on the sum of its channels, and on each where it has a sound of its own.

    `gaps` are left unheard, and the list may grow as the sound goes on. Given the sound's `name`, it warns
    at the end if the action lay above what the model hears.
    """

    def __init__(
        self,
        make_model: Callable[[], Model],
        rate: float,
        channels: int,
        *,
        evidence: bool = True,
        gaps: Sequence[Gap] | None = None,
        name: str | None = None,
    ) -> None:
        require_audible(rate, channels)
        self._models = [make_model() for _ in range(channels + (channels > 1))]
        self.model = model = self._models[0]
        self._conditioner = Conditioner(rate, model.rate, channels) if model.rate else None
        for each in self._models if not model.rate else ():
            each.rate = rate  # type: ignore[assignment]
        self._rate, self._channels, self._evidence, self._name = float(rate), channels, evidence, name
        self._full_scale = FullScale()
        self._ultrasound = None if name is None else Ultrasound.of(rate, model.rate, model.highest_hz)
        self._splicer = None if gaps is None else Splicer(gaps, rate)
        self._restorer = self._splicer and Restorer(self._splicer.seams, rate, model)
        self._balance = None
        if channels > 1:
            self._balance = Balance(model.rate, channels)
            self._chooser = Chooser(channels, model.step_s, self._balance.step_s)
        self._taken = self._sounding = self._samples = self._frames_out = 0
        self.duration_s: float | None = None  # known once it has finished
        self.notes: list[str] = []
        steps = zip(*(getattr(each, "stages", (each.push,)) for each in self._models), strict=True)
        # `push` is these in turn, then `collect`. Each has its own state, and may run on its own thread.
        self.stages: list[Callable[[Any], Work]] = [self._prepare, *(partial(_apply, step) for step in steps)]

    @property
    def heard_s(self) -> float:
        return self._samples / self._rate

    def push(self, samples: np.ndarray) -> Frames:
        """Take `(frames, channels)` samples."""
        if samples.shape[1] != self._channels:
            raise EarmarkError(f"expected samples of shape (frames, {self._channels}), not {samples.shape}")
        with one_blas_thread():
            if len(samples) <= BLOCK_SAMPLES:
                return self.collect(self._through(samples))
            starts = range(0, len(samples), BLOCK_SAMPLES)
            blocks = (samples[start : start + BLOCK_SAMPLES] for start in starts)
            return Frames.joined([self.collect(self._through(block)) for block in blocks])

    def collect(self, work: Work, *, last: bool = False) -> Frames:
        """Return the frames that a block has completed, once it has been through the `stages`."""
        self._samples += len(work.block)
        heard = work.each
        if not self._evidence:
            heard = [Frames(each[0], each[1], each[2], np.empty((len(each[0]), 0))) for each in heard]
        frames = self._chooser.push(heard, work.verdicts, last=last) if self._balance else heard[0]
        if self._restorer:
            frames = self._restorer.push(frames)
        if last and self._sounding < self._samples:
            # Gaps are rounded to whole frames, and one may end the recording.
            due = max(math.ceil(round(self.heard_s / self.model.step_s, 6)) - self._frames_out, 0)
            frames = Frames(*(part[:due] for part in Frames.joined([frames, blank(frames, due)])))
        self._frames_out += len(frames.salience)
        # The model may run at a higher rate than the sound, which holds nothing above half of its own.
        return frames._replace(band_hz=np.minimum(frames.band_hz, self._rate / 2))

    def finish(self) -> Frames:
        note = self._ultrasound and self._ultrasound.finish()
        if self._sounding / self._rate < self.model.shortest_s:
            raise EarmarkError(
                f"too short to judge: it lasts {self._sounding / self._rate:.3g} s, "
                f"and the model needs {self.model.shortest_s:.3g} s" + (f"; {note}" if note else "")
            )
        with one_blas_thread():
            work = self._through(np.empty((0, self._channels), np.float32), last=True)
            pairs = zip(work.each, self._models, strict=True)
            rest = [Frames.joined([frames, model.finish()]) for frames, model in pairs]
        self.duration_s = self.heard_s
        if note:
            self.notes.append(note)
            warnings.warn(f"{self._name}: {note}", EarmarkWarning, stacklevel=2)
        return self.collect(work._replace(each=rest), last=True)

    def _through(self, block: np.ndarray, *, last: bool = False) -> Work:
        work = self._prepare(block, last=last)
        for stage in self.stages[1:]:
            work = stage(work)
        return work

    def _prepare(self, block: np.ndarray, *, last: bool = False) -> Work:
        if self.duration_s is not None:
            raise EarmarkError("this stream has finished: start a new one")
        # Checked before anything hears it, so that a stream can go on after a refused block.
        require_finite(block, self._taken, self._rate)
        self._taken += len(block)
        sound = self._full_scale(block)
        if self._splicer:
            sound = self._splicer.push(sound)
        self._sounding += len(sound)
        if self._ultrasound:
            self._ultrasound.push(sound)
        if self._conditioner:
            rows = self._conditioner.push(sound, last=last).T
        else:
            rows = np.array(sound.T, np.float32, order="C")
        if self._balance:
            return Work(block, [self._balance.summed(rows), *rows], self._balance.push(rows))
        return Work(block, [rows[0]], None)


def _apply(step: Sequence[Callable[[Any], Any]], work: Work) -> Work:
    return Work(work.block, [call(given) for call, given in zip(step, work.each, strict=True)], work.verdicts)


def run(make_model: Callable[[], Model], samples: ArrayLike, rate: float) -> Frames:
    """Return the frames of a whole sound."""
    samples = as_frames(samples)
    runner = Runner(make_model, rate, samples.shape[1])
    return Frames.joined([runner.push(samples), runner.finish()])
