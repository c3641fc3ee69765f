"""One pass over a sound, for its events and, if they are asked for, its curve's file and its picture."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from earmark._support.memory import Buffer
from earmark.audio.blocks import Audio
from earmark.events.compact import compact_frames
from earmark.events.criteria import EventCriteria
from earmark.events.curve_files import curve_writer
from earmark.events.curves import CurveResampler
from earmark.events.event_list import EventList
from earmark.events.overview import Overview, Picture
from earmark.events.picker import Event, EventPicker
from earmark.models.excerpt import WHOLE, Excerpt
from earmark.models.spec import ModelSpec


class AnalysisResult(NamedTuple):
    found: EventList
    picture: Picture | None
    criteria: EventCriteria  # with the model's gap, if they gave none
    speed: float  # at which the sound is audible


@dataclass(frozen=True)
class Analysis:
    spec: ModelSpec
    criteria: EventCriteria
    excerpt: Excerpt = WHOLE
    curve_rate: float | None = None
    announce: Callable[[list[Event]], None] | None = None  # sees events as soon as they have ended

    def __call__(
        self, audio: Audio, name: str, *, curve: Path | None = None, pictured: bool = False
    ) -> AnalysisResult:
        runner = self.spec.runner(audio, self.excerpt)
        model, speed = runner.model, runner.passband.playback_speed
        criteria = self.criteria.with_default_gap(model.min_gap_s)
        picker = EventPicker(criteria, model.features, model.step_s, model.threshold)
        resampler = CurveResampler(model.step_s, self.curve_rate, len(model.features))
        overview = Overview(audio.rate, speed) if pictured else None
        salience = Buffer(np.float32)
        events: list[Event] = []
        with ExitStack() as stack:
            attrs = self.spec.describe(model) | {"step_s": resampler.step_s, "file": name}
            write = curve and stack.enter_context(curve_writer(curve, model.features, attrs))
            for block, frames in runner:
                ended = picker.push(compact_frames(*frames[:3]))
                if runner.duration_s is not None:
                    ended += picker.finish(runner.duration_s)
                if ended and self.announce:
                    self.announce(ended)
                events += ended
                if write:
                    write(*resampler.push(frames.salience, frames.share, runner.duration_s))
                if overview:
                    salience.add(frames.salience)
                    overview.push(block)
            if math.isnan(model.threshold):
                attrs["threshold"] = picker.threshold
        found, picture = EventList(name, events, runner.heard_s), None
        if overview:
            picture = Picture(
                found, overview, salience.array(), model.step_s, picker.threshold, self.spec.name
            )
        return AnalysisResult(found, picture, criteria, speed)
