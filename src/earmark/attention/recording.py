"""Attending to one recording: its table, its plot and its sound, in one pass and in bounded memory."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from earmark._support.outputs import output
from earmark.attention.api import attend_blocks
from earmark.attention.focus import FocusLike
from earmark.attention.listener import Heard
from earmark.attention.model import ALI_ON, Response, centres_hz
from earmark.audio.decode import AudioReader, Report
from earmark.audio.pipes import readable
from earmark.audio.recordings import Recording
from earmark.config import Config
from earmark.errors import EarmarkError, naming
from earmark.events.clips import write_clip

MOST_WAV_BYTES = 2**32 - 2**16
PLOT_COLUMNS = 2048


class FocusIntervals:
    """Sums up each stretch over which the focus stays put."""

    def __init__(self, centres_hz: np.ndarray, step_s: float) -> None:
        self._centres_hz, self._step_s = centres_hz, step_s
        self._rows: list[tuple[float, ...]] = []
        self._start = self._frames = 0
        self._focus_hz = math.nan
        self._bursts = np.zeros((2, len(centres_hz)), int)  # all of them, and the attended
        self._last = np.zeros((2, 1, len(centres_hz)), bool)

    def push(self, response: Response) -> None:
        # A burst is judged in its last frame, since the integrator takes a frame to follow it.
        firing = np.concatenate([self._last, [response.active, response.attended]], axis=1)
        ends, self._last = firing[:, :-1] & ~response.active, firing[:, -1:]
        focus = np.nan_to_num([self._focus_hz, *response.focus_hz])
        moves = np.flatnonzero(np.diff(focus))
        for move, stretch in zip([None, *moves], np.split(ends, moves, axis=1), strict=True):
            if move is not None:
                self._close()
                self._focus_hz = response.focus_hz[move]
            self._bursts += stretch.sum(axis=1)
            self._frames += stretch.shape[1]

    def table(self) -> pd.DataFrame:
        self._close()
        columns = {"start_s": 3, "end_s": 3, "focus_hz": 1, "attended_share": 2, "low_hz": 0, "high_hz": 0}
        return pd.DataFrame(self._rows, columns=list(columns)).round(columns)

    def _close(self) -> None:
        (bursts, followed), band = self._bursts.sum(axis=1), np.full(2, math.nan)
        if followed:
            band = np.quantile(self._centres_hz, [0.1, 0.9], weights=self._bursts[1], method="inverted_cdf")
        if self._frames > self._start:
            span = self._start * self._step_s, self._frames * self._step_s
            self._rows.append((*span, self._focus_hz, followed / bursts if bursts else math.nan, *band))
        self._start, self._bursts[:] = self._frames, 0


@dataclass(frozen=True)
class Attending:
    focus_hz: FocusLike
    config: Config
    model: str | None
    weights: Path | None
    plot: Path | None
    audio: Path | None

    def __call__(self, recording: Recording, report: Report) -> pd.DataFrame:
        settings = self.config.attention.model
        axes = centres_hz(settings.periphery), settings.step_s
        stays = FocusIntervals(*axes)
        if self.plot:
            from earmark.attention.picture import AttentionPicture

            picture = AttentionPicture(*axes, PLOT_COLUMNS)

        def heard(audio: AudioReader) -> Iterator[Heard]:
            for part in attend_blocks(audio, self.focus_hz, self.config, self.model, self.weights):
                response = part.response
                stays.push(response)
                if self.plot:
                    picture.push(response.segment, response.active, response.ali > ALI_ON, response.focus_hz)
                yield part

        with (
            readable(recording.path) as path,
            AudioReader(path, name=recording.name, report=report) as audio,
            naming(audio.name),
        ):
            if self.audio:
                sound = self._sound(heard(audio), audio.channels)
                write_clip(
                    recording.output(self.audio), sound, settings.periphery.rate, audio.channels, "flt"
                )
            else:
                for _ in heard(audio):
                    pass
        if self.plot:
            with output(recording.output(self.plot)) as scratch:
                picture.save(scratch, recording.name)
        table = stays.table()
        table.insert(0, "file", recording.name)
        return table

    def _sound(self, heard: Iterable[Heard], channels: int) -> Iterator[np.ndarray]:
        from earmark.attention.resynthesis import Resynthesis

        resynthesis, size = Resynthesis(self.config.attention.model, channels), 0
        for samples, response, last in heard:
            size += samples.nbytes
            if size > MOST_WAV_BYTES:
                raise EarmarkError("its attended sound would pass the 4 GB that a WAV file can hold")
            yield resynthesis.push(samples, response.attended, last=last)
