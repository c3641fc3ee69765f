"""The events of one recording, in every band that it holds, each with its description."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from earmark.audio.band import Band, Passband
from earmark.config import Changes
from earmark.errors import EarmarkError, TooShortError
from earmark.events.criteria import EventCriteria
from earmark.models.excerpt import Excerpt, top_hz
from earmark.models.runner import Runner
from earmark.models.spec import ModelLike, ModelSpec
from earmark.survey.band_events import Columns, Watcher, band_events, joined, selected
from earmark.survey.coverage import main_bands, side_band_detectors, spans
from earmark.survey.replay import Replay

# A survey counts familiar sounds too, so it looks down to this share of the model's threshold.
# Under the threshold for listing every sound there is only noise.
THRESHOLD_SHARE = 1 / 3
# As heard: what a model is given around a sound in a side band, and how near to it an event must lie.
_BEFORE_S, _AFTER_S, _NEAR_S = 4, 2, 0.1


@dataclass(frozen=True)
class Search:
    """All that decides which events a recording has."""

    spec: ModelSpec
    excerpt: Excerpt
    threshold: float | None = None

    @classmethod
    def of(
        cls,
        model: ModelLike | None,
        config: Changes,
        weights: str | Path | None,
        band: tuple[float, float] | None,
        skip: float,
        threshold: float | None,
    ) -> "Search":
        """Check the arguments of `earmark.survey`."""
        return cls(
            ModelSpec.of(model, config, weights), Excerpt.of(band, skip), EventCriteria(threshold).threshold
        )

    def __call__(self, replay: Replay) -> Columns:
        """Return the columns of `band_events` but `spill`, in order of time."""
        skip_s = self.excerpt.skip_s
        with replay.first() as audio:
            main, side = main_bands(self.excerpt.band, audio.rate)
            watching = side_band_detectors(self.excerpt.band, audio.rate)
            runner = self.spec.runner(audio, replace(self.excerpt, band=main), point_above=False)
            try:
                parts = [
                    self._events(runner, skip_s, [replay.push, *(each.push for each in watching.values())])
                ]
            except TooShortError as error:
                # A moment of bats is too short for the audible band, yet long enough once it is slowed.
                parts, refusal = [], error
        sounded: dict[Band, np.ndarray | None] = {side: None} if side else {}
        sounded |= {band: times_s for band, each in watching.items() if len(times_s := each.times_s())}
        for band, wanted_s in sounded.items():
            heard = band.at(audio.rate, top_hz(self.spec.build()))
            if found := list(self._side_events(replay, band, heard.speed, wanted_s)):
                events = joined(found)
                parts = [*(selected(part, ~_edges(part, events, heard)) for part in parts), events]
        if not parts:
            raise refusal
        events = joined(parts)
        del events["spill"]
        return selected(events, np.argsort(events["start_s"], kind="stable"))

    def _side_events(
        self, replay: Replay, band: Band, speed: float, times_s: np.ndarray | None
    ) -> Iterator[Columns]:
        """Yield a side band's events near `times_s`, or else all, but for wind and audible sounds' edges."""
        around = [(0.0, math.inf)] if times_s is None else spans(times_s, _BEFORE_S * speed, _AFTER_S * speed)
        around = [(max(start, self.excerpt.skip_s), min(end, replay.duration_s)) for start, end in around]
        for start_s, stretch in replay.stretches(each for each in around if each[1] > each[0]):
            try:
                events = self._events(self.spec.runner(stretch, Excerpt(band)), 0)
            except TooShortError:
                continue
            events |= {name: (events[name] + start_s).round(6) for name in ("start_s", "end_s", "peak_s")}
            own = ~events["spill"] & ~events["rumble"]
            if times_s is not None:
                reach_s = [events["start_s"] - _NEAR_S * speed, events["end_s"] + _NEAR_S * speed]
                own &= np.less(*np.searchsorted(times_s, reach_s))
            yield selected(events, own)

    def _events(self, runner: Runner, skip_s: float, watching: Iterable[Watcher] = ()) -> Columns:
        share = 1 if runner.model.every_sound else THRESHOLD_SHARE
        own = runner.model.threshold
        threshold, floor = (own, share * own) if self.threshold is None else (self.threshold, None)
        if math.isnan(threshold):
            raise EarmarkError(f"the model {self.spec.name} has no threshold of its own: give --threshold")
        return band_events(runner, threshold, floor, skip_s, watching)


def _edges(events: Columns, side: Columns, heard: Passband) -> np.ndarray:
    """Which events are only what the audible band caught of one in a side band."""
    latest = np.searchsorted(side["start_s"], events["peak_s"], "right") - 1
    during = events["peak_s"] <= np.append(side["end_s"], -1)[latest]
    return during & (events["rumble"] if heard.speed > 1 else events["low_hz"] >= 0.8 * heard.low_hz)
