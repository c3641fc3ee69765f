"""A recording that a survey goes through several times. A small one is decoded only once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import islice

import numpy as np

from earmark.audio.decode import AudioReader, Report
from earmark.audio.gaps import Gap
from earmark.audio.recordings import Recording
from earmark.events.clips import Cutter

MOST_KEPT_BYTES = 128 << 20
_BLOCKS_AT_ONCE = 8


@dataclass(frozen=True)
class Stretch:
    """All or part of a recording, as a runner takes it."""

    name: str
    rate: int
    channels: int
    gaps: list[Gap]
    blocks: Iterable[np.ndarray]

    def __iter__(self) -> Iterator[np.ndarray]:
        """Yield several blocks as one: once sped up, a single one is too short to be worth a model's call."""
        blocks = iter(self.blocks)
        while some := list(islice(blocks, _BLOCKS_AT_ONCE)):
            yield np.concatenate(some)


class Replay:
    def __init__(self, recording: Recording, report: Report | None) -> None:
        self._recording, self._report = recording, report
        self._kept: list[np.ndarray] = []
        self._samples, self.is_silent = 0, True

    @contextmanager
    def first(self) -> Iterator[AudioReader]:
        """Yield the reader. Each of its blocks must then be given to `push`."""
        with self._reader() as self._audio:
            yield self._audio

    def push(self, block: np.ndarray) -> None:
        self._samples += len(block)
        self.is_silent = self.is_silent and not block.any()
        self._kept.append(block)
        if block.itemsize * self._samples * block.shape[1] > MOST_KEPT_BYTES:
            self._kept.clear()

    @property
    def duration_s(self) -> float:
        return self._samples / self._audio.rate

    @property
    def decoded(self) -> tuple[list[np.ndarray], int] | None:
        """All the blocks and their rate, if they were kept."""
        return (self._kept, self._audio.rate) if self._kept else None

    def stretches(self, spans_s: Iterable[tuple[float, float]]) -> Iterator[tuple[float, Stretch]]:
        """Yield the start and the sound of each span, in order. Each must be heard before the next."""
        name, rate, channels = self._audio.name, self._audio.rate, self._audio.channels
        with nullcontext(self._kept) if self._kept else self._reader() as blocks:
            cutter = Cutter(blocks, rate, 0)
            for start_s, end_s in spans_s:
                first, stop = round(start_s * rate), round(end_s * rate)
                gaps = [
                    gap._replace(start=max(gap.start - first, 0), stop=gap.stop - first)
                    for gap in self._audio.gaps
                    if gap.stop > first and gap.start < stop
                ]
                yield start_s, Stretch(name, rate, channels, gaps, cutter.pieces(start_s, end_s))

    def _reader(self) -> AudioReader:
        return AudioReader(self._recording.path, name=self._recording.name, report=self._report)
