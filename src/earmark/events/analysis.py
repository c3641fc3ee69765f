"""One recording, from its first sample to everything that was asked of it."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from earmark._support.outputs import output
from earmark.audio.clock import start_time
from earmark.audio.decode import AudioReader, Report
from earmark.audio.pipes import readable
from earmark.audio.recordings import Recording
from earmark.events.curve_files import curve_writer
from earmark.events.curves import CurveResampler
from earmark.events.event_clips import clip_name, write_clips
from earmark.events.found import Found
from earmark.events.moments import Buffer, moments
from earmark.events.overview import Overview, Picture
from earmark.events.picker import Event, EventPicker
from earmark.events.rules import Rules
from earmark.models.excerpt import Excerpt
from earmark.models.runner import Runner
from earmark.models.spec import ModelSpec


@dataclass(frozen=True)
class Analysis:
    """Outputs are named as for a single recording; `Recording.output` tells those of a batch apart."""

    spec: ModelSpec
    rules: Rules
    check_outputs: Callable[[list[Path]], None]  # sees the clips' names before they are written
    announce: Callable[[list[Event]], None] | None = None  # sees events as soon as they have ended
    curve: Path | None = None
    curve_rate: float | None = None
    plot: Path | None = None
    html: Path | None = None
    write_page: Callable[[Path, Picture, AudioReader, Rules, str], None] | None = None  # which `html` needs
    clips: Path | None = None
    clip_margin_s: float = 0.0
    excerpt: Excerpt = field(default_factory=Excerpt)

    def __call__(self, recording: Recording, report: Report) -> Found:
        with readable(recording.path, again=bool(self.html or self.clips)) as path:

            def reader() -> AudioReader:
                return AudioReader(path, name=recording.name, report=report)

            with reader() as audio:
                runner = self.spec.runner(audio, self.excerpt)
                rules = self.rules.with_default_gap(runner.model.min_gap_s)
                speed = runner.passband.playback_speed
                overview = Overview(audio.rate, speed) if self.plot or self.html else None
                found, picture = self._hear(recording, runner, rules, overview)
            if self.clips and found.events:
                with reader() as audio:
                    self._cut(self.clips, recording, found, audio, speed)
            if picture and self.plot:
                from earmark._support.style import save_figure
                from earmark.events.plot import drawn

                with output(recording.output(self.plot)) as scratch, drawn(picture) as figure:
                    save_figure(figure, scratch)
            if picture and self.html and self.write_page:
                with reader() as audio:
                    self.write_page(recording.output(self.html), picture, audio, rules, recording.path)
        return found

    def _hear(
        self, recording: Recording, runner: Runner, rules: Rules, overview: Overview | None
    ) -> tuple[Found, Picture | None]:
        model = runner.model
        picker = EventPicker(rules, model.features, model.step_s, model.threshold)
        resampler = CurveResampler(model.step_s, self.curve_rate, len(model.features))
        curve = Buffer(np.float32)
        events: list[Event] = []
        with ExitStack() as stack:
            attrs = self.spec.describe(model) | {"step_s": resampler.step_s, "file": recording.name}
            write = self.curve and stack.enter_context(
                curve_writer(recording.output(self.curve), model.features, attrs)
            )
            for block, frames in runner:
                ended = picker.push(moments(*frames[:3]))
                if runner.duration_s is not None:
                    ended += picker.finish(runner.duration_s)
                if ended and self.announce:
                    self.announce(ended)
                events += ended
                if write:
                    write(*resampler.push(frames.salience, frames.share, runner.duration_s))
                if overview:
                    curve.add(frames.salience)
                    overview.push(block)
            if math.isnan(model.threshold):
                attrs["threshold"] = picker.threshold
        found = Found(recording.name, events, runner.heard_s)
        if overview is None:
            return found, None
        return found, Picture(found, overview, curve.array(), model.step_s, picker.threshold, self.spec.name)

    def _cut(
        self, folder: Path, recording: Recording, found: Found, audio: AudioReader, speed: float
    ) -> None:
        began = start_time(recording.path)
        spans_s = {
            folder / clip_name(recording.stem, event.start_s, found.duration_s, began, speed): event[:2]
            for event in found.events
        }
        self.check_outputs(list(spans_s))
        write_clips(audio, spans_s, self.clip_margin_s, speed)
