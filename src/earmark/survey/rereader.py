"""A recording that a survey may go through again. A small one is decoded only once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext

import numpy as np

from earmark.audio.decode import AudioReader, Report
from earmark.audio.recordings import Recording

MOST_KEPT_BYTES = 128 << 20


class Rereader:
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
    def blocks(self) -> list[np.ndarray] | None:
        """All of them, if they were kept."""
        return self._kept or None

    @contextmanager
    def again(self) -> Iterator[tuple[Iterable[np.ndarray], int]]:
        """Yield all the blocks once more, and their rate."""
        with nullcontext(self._kept) if self._kept else self._reader() as blocks:
            yield blocks, self._audio.rate

    def _reader(self) -> AudioReader:
        return AudioReader(self._recording.path, name=self._recording.name, report=self._report)
