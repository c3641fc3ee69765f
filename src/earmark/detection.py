"""The work of `earmark detect`: each recording, from its first sample to everything that was asked of it."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from earmark._support.output_check import OutputCheck, Paths
from earmark._support.outputs import is_own, output, superseding
from earmark._support.pool import as_finished
from earmark.audio.band import HIGHEST_HEARD_HZ, ULTRASOUND_HZ, Band
from earmark.audio.clock import start_time
from earmark.audio.decode import STDIN, AudioReader, Report
from earmark.audio.pipes import readable
from earmark.audio.recordings import Recording, find_recordings
from earmark.audio.ultrasound import Ultrasound
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.events.analysis import Analysis
from earmark.events.criteria import CLIP_MARGIN_S
from earmark.events.curve_files import checked_stores
from earmark.events.event_clips import clip_name, write_clips
from earmark.events.event_list import EventList

_BAT_DETECTOR_RATE = 192_000  # a recorder is set to this or more to catch ultrasound


@dataclass(frozen=True)
class Detection:
    """Outputs are named as for a single recording; `Recording.output` tells those of a batch apart."""

    analysis: Analysis
    curve: Path | None = None
    plot: Path | None = None
    html: Path | None = None
    clips: Path | None = None
    clip_margin_s: float = CLIP_MARGIN_S

    def recordings(self, paths: Sequence[str]) -> list[Recording]:
        """The recordings in `paths`, without what a search finds among the clips."""
        found = find_recordings(paths)
        if not self.clips:
            return found
        folder, named = _real(self.clips), {_real(path) for path in paths}
        within = [
            each for each in found if (path := _real(each.path)) not in named and folder in path.parents
        ]
        left_out = {each for each in within if is_own(Path(each.path))}
        asked_for = {path for path in named if path.is_relative_to(folder)}
        others = [
            each for each in within if each not in left_out and asked_for.isdisjoint(_real(each.path).parents)
        ]
        if others:
            count = f", and {len(others) - 1} more there" * (len(others) > 1)
            text = f"{others[0].name} is left out, because it is in the folder for clips{count}"
            warnings.warn(text, EarmarkWarning, 2)
        left_out.update(others)
        if len(left_out) == len(found):
            raise EarmarkError(f"there are no recordings but those in {self.clips}, the folder for clips")
        return [each for each in found if each not in left_out]

    def run(
        self, recordings: Sequence[Recording], jobs: int | None, inputs: Paths, outputs: Sequence[Path]
    ) -> Iterator[tuple[Recording, EventList]]:
        """Yield each recording's events once its files are written. `inputs` and `outputs` are the caller's.

        An output that cannot be written, or that would replace an input, is refused before any work.
        """
        check = OutputCheck([*inputs, *(each.path for each in recordings)])
        own = [
            each.output(path) for each in recordings for path in (self.curve, self.plot, self.html) if path
        ]
        own += [self.clips / "NAME_START.wav"] if self.clips else []
        check(
            [*own, *outputs], checked_stores([each.output(self.curve) for each in recordings if self.curve])
        )
        return as_finished(partial(self.detect, check), recordings, jobs, {path.parent for path in own})

    def detect(self, check: OutputCheck, recording: Recording, report: Report) -> EventList:
        with readable(recording.path, again=bool(self.html or self.clips)) as path:
            reader = partial(AudioReader, path, name=recording.name, report=report)
            with reader() as audio:
                curve = self.curve and recording.output(self.curve)
                analysis = self.analysis if path == STDIN or audio.live else self._suited_to(audio, path)
                result = analysis(audio, recording.name, curve=curve, pictured=bool(self.plot or self.html))
            if self.clips:
                self._cut(self.clips, check, recording, reader, result.found, result.speed)
            if result.picture and self.plot:
                from earmark.events.plot import save_plot  # each of these takes long to load

                with output(recording.output(self.plot)) as scratch:
                    save_plot(result.picture, scratch)
            if result.picture and self.html:
                from earmark.review.single import write_single

                with reader() as audio:
                    write_single(
                        recording.output(self.html), result.picture, audio, result.criteria, recording.path
                    )
        return result.found

    def _suited_to(self, audio: AudioReader, path: str | Path) -> Analysis:
        """Unless the user chose a band, a bat detector's file is heard in ultrasound if it has any."""
        excerpt = self.analysis.spec.heard(self.analysis.excerpt)
        if excerpt.band or audio.rate < _BAT_DETECTOR_RATE:
            return self.analysis
        ultrasound = Ultrasound(audio.rate, HIGHEST_HEARD_HZ, thorough=True)
        with AudioReader(path, name=audio.name) as again:
            for block in again.blocks():
                ultrasound.push(block)
        if not ultrasound.finish():
            return self.analysis
        note = (
            "a bat detector's recording with calls in ultrasound is heard there, slowed down; "
            f"for its audible sounds, give `band=(0, {ULTRASOUND_HZ})`"
        )
        warnings.warn(note, EarmarkWarning, 2)
        return replace(self.analysis, excerpt=replace(excerpt, band=Band(ULTRASOUND_HZ)))

    def _cut(
        self,
        folder: Path,
        check: OutputCheck,
        recording: Recording,
        reader: Callable[[], AudioReader],
        found: EventList,
        speed: float,
    ) -> None:
        began = start_time(recording.path)
        spans_s = {
            folder / clip_name(recording.stem, event.start_s, found.duration_s, began, speed): event[:2]
            for event in found.events
        }
        check(spans_s)
        # An earlier stream's clips are of another sound, which cannot be cut again.
        is_file = recording.path != STDIN and Path(recording.path).is_file()
        with superseding(folder, recording.path, spans_s) if is_file else nullcontext(), reader() as audio:
            write_clips(audio, spans_s, self.clip_margin_s, speed, began)


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))
