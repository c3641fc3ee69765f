"""Every sound of one recording, with its description and its salience."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from earmark._support.memory import Buffer
from earmark.audio.band import HIGHEST_HEARD_HZ, ULTRASOUND_HZ, Band
from earmark.audio.decode import AudioReader
from earmark.config import Changes, load_config
from earmark.errors import TooShortError
from earmark.events.compact import COMPACT_FRAME, compact_frames
from earmark.events.criteria import EventCriteria
from earmark.models.excerpt import Excerpt
from earmark.models.runner import Runner
from earmark.models.spec import ModelLike, ModelSpec, section_name
from earmark.survey.columns import Columns, selected
from earmark.survey.embedding import Embedding
from earmark.survey.finding import Finder
from earmark.survey.ranges import merged, playback_speeds, ranges
from earmark.survey.rereader import Rereader
from earmark.survey.songs import song_spans

_REACH_STEPS = 3  # a model may answer this many of its frames before or after a sound
_TIMES = ("start_s", "end_s", "peak_s")


@dataclass(frozen=True)
class Search:
    """All that decides which events a recording has."""

    spec: ModelSpec
    excerpt: Excerpt
    threshold: float | None = None
    embedding: Embedding | None = None

    @classmethod
    def of(
        cls,
        model: ModelLike | None,
        config: Changes,
        weights: str | Path | None,
        band: tuple[float, float] | None,
        skip: float,
        threshold: float | None,
        descriptor: ModelLike | None = None,
    ) -> "Search":
        """Check the arguments of `earmark.survey`."""
        embedding = None
        if descriptor is not None:
            config = load_config(config, models=[section_name(each) for each in (descriptor, model) if each])
            embedding = Embedding.of(descriptor, config)
        spec = ModelSpec.of(model, config, weights)
        return cls(spec, spec.heard(Excerpt.of(band, skip)), EventCriteria(threshold).threshold, embedding)

    def __call__(self, rereader: Rereader) -> Columns:
        """Return the recording's events in order of time.

        They have the fields of `Event`, and `snr_db`, `level_db`, `rumble`, the playback `speed`,
        `song_start_s`, `song_end_s` and `descriptor`.
        """
        with rereader.first() as audio:
            band = _modelled(self.excerpt.band, audio.rate)
            runner = self.spec.runner(audio, replace(self.excerpt, band=band), point_above=False)
            events, curve = self._heard(audio, runner, rereader)
        events["speed"] = playback_speeds(events, runner.passband, audio.rate)
        events |= _salience(events, curve, runner)
        events |= song_spans(events)
        if self.threshold is not None:
            events = selected(events, events["score"] > self.threshold)
        if self.embedding:
            events["descriptor"] = self.embedding(rereader, events)
        del events["channel"], events["peak_hz"]
        return events

    def _heard(self, audio: AudioReader, runner: Runner, rereader: Rereader) -> tuple[Columns, np.ndarray]:
        """Go through the recording once. Return its sounds, and the model's `compact_frames`."""
        skipped = round(self.excerpt.skip_s * audio.rate)
        finders = [
            Finder(audio.rate, audio.channels, *each, audio.gaps, skipped)
            for each in ranges(self.excerpt.band, audio.rate)
        ]
        curve = Buffer(COMPACT_FRAME)
        try:
            for block, frames in runner:
                curve.add(compact_frames(*frames[:3]))
                if len(block):
                    rereader.push(block)
                    for finder in finders:
                        finder.push(block)
        except TooShortError:
            # A moment of bats is too short for the model, yet long enough once it is slowed.
            if finders[-1].heard.speed >= 1 or rereader.duration_s <= self.excerpt.skip_s:
                raise
        events = merged({finder.heard.speed: finder.finish() for finder in finders})
        times = {
            name: np.minimum(events[name] + skipped / audio.rate, rereader.duration_s) for name in _TIMES
        }
        return events | {name: column.round(6) for name, column in times.items()}, curve.array()


def _modelled(band: Band | None, rate: float) -> Band | None:
    """Of a band that is too wide for one speed, the model hears the audible part."""
    if band and band.low_hz < 1000 and min(band.high_hz, rate / 2) > 2 * HIGHEST_HEARD_HZ:
        return Band(band.low_hz, ULTRASOUND_HZ)
    return band


def _salience(events: Columns, curve: np.ndarray, runner: Runner) -> Columns:
    """Return each event's `score` and `feature`. One that the model did not hear scores its `snr_db`."""
    score, features = events["snr_db"].copy(), np.array([*runner.model.features, "level"])
    feature = np.full(len(score), -1)
    edges = np.rint(np.column_stack([events["start_s"], events["end_s"]]) / runner.model.step_s).astype(int)
    for row in np.flatnonzero(events["speed"] == runner.passband.playback_speed):
        own = curve[max(edges[row, 0] - _REACH_STEPS, 0) : edges[row, 1] + _REACH_STEPS]
        if len(own):
            score[row], _, _, feature[row] = own[own["salience"].argmax()]
    return {"score": score, "feature": features[feature]}
