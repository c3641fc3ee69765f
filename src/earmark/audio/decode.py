"""Audio files and piped streams as blocks of samples."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Self

import av
import numpy as np

from earmark.errors import EarmarkError

STDIN = "-"
BLOCK_FRAMES = 1 << 16
# FFmpeg reads the open file and nothing else: a playlist cannot send it to another file or to a URL.
_OPTIONS = {"protocol_whitelist": "none"}


class AudioReader:
    """The first sound track of a local file, or of standard input for `-`, decoded block by block.

    with AudioReader(path) as audio:
        for block in audio:  # float32 (frames, audio.channels) at audio.rate
            ...
    """

    rate: int
    channels: int
    duration_s: float | None  # as far as the header tells

    def __init__(self, path: str | Path, block_frames: int = BLOCK_FRAMES) -> None:
        self.path = path
        self._block_frames = block_frames
        with ExitStack() as stack, self._named_errors():
            file = stack.enter_context(_open(path))
            self._container = stack.enter_context(
                av.open(file, "r", container_options=_OPTIONS, metadata_errors="replace")
            )
            if not self._container.streams.audio:
                raise EarmarkError("has no sound track")
            self._frames = self._container.decode(audio=0)
            first = next(self._frames, None)
            if first is None:
                raise EarmarkError("holds no samples")
            self._first = first
            self.rate, self.channels = first.sample_rate, first.layout.nb_channels
            self.duration_s = self._container.duration and self._container.duration / av.time_base
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def __iter__(self) -> Iterator[np.ndarray]:
        with self._named_errors():
            to_float = av.AudioResampler("flt", frame_size=self._block_frames)
            for frame in chain([self._first], self._frames, [None]):
                for block in to_float.resample(frame):
                    yield block.to_ndarray().reshape(-1, self.channels)

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, OSError) as error:
            raise EarmarkError(f"{self.path}: {error.strerror}") from None
        except EarmarkError as error:
            raise EarmarkError(f"{self.path}: {error}") from None


def read_audio(path: str | Path) -> tuple[np.ndarray, int]:
    """Return a whole file as float32 `(frames, channels)`, and its sample rate."""
    with AudioReader(path) as audio:
        return np.concatenate(list(audio)), audio.rate


def _open(path: str | Path) -> BinaryIO:
    # Opened by descriptor, so that FFmpeg sees no name and goes by the content alone.
    with ExitStack() as stack:
        file = sys.stdin if str(path) == STDIN else stack.enter_context(Path(path).open("rb"))
        return os.fdopen(os.dup(file.fileno()), "rb", buffering=0)
