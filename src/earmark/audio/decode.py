"""Audio files and piped streams as blocks of samples."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import Any, Self

import av
import numpy as np

from earmark.audio.integrity import HEAD_BYTES, promised_s, require_whole
from earmark.errors import EarmarkError, naming

STDIN = "-"
BLOCK_FRAMES = 1 << 17
LIVE_BLOCK_S = 0.1
# FFmpeg reads the open file and nothing else: a playlist cannot send it to another file or to a URL.
_LOCAL_ONLY = {"protocol_whitelist": "none"}
# Before version 19, PyAV refuses a file whose tags are not UTF-8 unless it is told otherwise.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
_MP3_TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICSBEGIN")

Report = Callable[[float], None]


class AudioReader:
    """The first sound track of a local file, or of standard input for `-`, decoded block by block.

    Use it in a `with` statement, and iterate over it once for float32 `(frames, channels)` blocks.
    `name` stands for the path in messages, and `report` is told what fraction has been read.
    """

    rate: int
    channels: int
    sample_format: str  # as decoded, in FFmpeg's terms: u8, s16, s32, s64, flt or dbl
    duration_s: float | None  # as far as the header tells

    def __init__(self, path: str | Path, *, name: str | None = None, report: Report | None = None) -> None:
        self.name = name or ("stdin" if path == STDIN else str(path))
        self._report = report
        self._decoded_s = 0.0
        unreadable = "not audio, or cut off before its header ends"
        if path == STDIN:
            unreadable += ", or an MP4 or M4A that can only be read as a file"
        with ExitStack() as stack, self._explained(unreadable):
            file = stack.enter_context(_open(path))
            head = file.peek(HEAD_BYTES)
            if not head:
                raise EarmarkError("the file is empty")
            self._live = not file.seekable()
            self._container = stack.enter_context(_demuxer(file, head))
            if not self._container.streams.audio:
                raise EarmarkError("has no sound track")
            self._promised_s = promised_s(self._container)
            self._frames = self._decode(big_endian=head.startswith(b"RIFX"))
            first = next(self._frames, None)
            if first is None:
                raise EarmarkError("holds no samples")
            self._first = first
            self.rate, self.channels = first.sample_rate, first.layout.nb_channels
            self.sample_format = first.format.packed.name
            self.duration_s = None if self._live else (self._container.duration or 0) / av.time_base or None
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def __iter__(self) -> Iterator[np.ndarray]:
        size = round(LIVE_BLOCK_S * self.rate) if self._live else BLOCK_FRAMES // (1 + self.channels // 8)
        yield from self._lead_in(size)
        with self._explained("damaged or cut off at {:.1f} s"):
            waiting = av.AudioFifo()
            for frame in chain([self._first], self._frames):
                frame.pts = None
                try:
                    waiting.write(frame)
                except ValueError:
                    raise EarmarkError(
                        f"damaged, or changes its sample rate or channels, at {self._decoded_s:.1f} s"
                    ) from None
                if waiting.samples >= size:
                    yield self._as_float(waiting.read())
            if waiting.samples:
                yield self._as_float(waiting.read())
            if self._decoded_s < self._promised_s:
                raise EarmarkError(f"damaged or cut off: only {self._decoded_s:.1f} s of it can be read")

    def _decode(self, *, big_endian: bool) -> Iterator[av.AudioFrame]:
        track = self._container.streams.audio[0]
        decoder: Any = track.codec_context
        if decoder is None:
            raise EarmarkError("its sound is in an encoding that FFmpeg does not read")
        if big_endian and decoder.name.endswith("le"):  # FFmpeg would take the samples for little-endian
            wrong, decoder = decoder, av.CodecContext.create(f"{decoder.name[:-2]}be", "r")
            decoder.sample_rate, decoder.layout = wrong.sample_rate, wrong.layout
        for packet in self._container.demux(track):
            try:
                yield from decoder.decode(packet)
            except av.InvalidDataError:
                if not bytes(packet).startswith(_MP3_TAGS):  # as left between files joined end to end
                    raise

    def _lead_in(self, size: int) -> Iterator[np.ndarray]:
        """The silence before a sound track that starts after its picture."""
        pictures = [
            float(track.start_time * track.time_base)
            for track in self._container.streams.video
            if track.start_time is not None and not track.disposition & av.stream.Disposition.attached_pic
        ]
        late = round((self._first.time - min(pictures)) * self.rate) if pictures and self._first.time else 0
        for start in range(0, late, size):
            yield np.zeros((min(size, late - start), self.channels), np.float32)

    def _as_float(self, frame: Any) -> np.ndarray:
        self._decoded_s += frame.samples / self.rate
        if self._report:
            self._report(min(self._decoded_s / self.duration_s, 1) if self.duration_s else 0)
        raw = frame.to_ndarray()
        raw = raw.T if frame.format.is_planar else raw.reshape(-1, self.channels)
        block = raw.astype(np.float32, copy=False)
        if raw.dtype.kind != "f":
            block *= 2.0 ** (1 - 8 * raw.itemsize)
            block -= raw.dtype.kind == "u"
        return block

    @contextmanager
    def _explained(self, unreadable: str) -> Iterator[None]:
        with naming(self.name):
            try:
                yield
            except av.error.PatchWelcomeError:
                raise EarmarkError("its sound is in an encoding that FFmpeg does not read") from None
            except av.FFmpegError:
                raise EarmarkError(unreadable.format(self._decoded_s)) from None
            except OSError as error:
                raise EarmarkError(error.strerror) from None


def read_audio(path: str | Path) -> tuple[np.ndarray, int]:
    """Return a whole file as float32 `(frames, channels)`, and its sample rate."""
    with AudioReader(path) as audio:
        return np.concatenate(list(audio)), audio.rate


def _open(path: str | Path) -> BufferedReader:
    # Opened by descriptor, so that FFmpeg sees no name and goes by the content alone.
    with ExitStack() as stack:
        file = sys.stdin if path == STDIN else stack.enter_context(Path(path).open("rb"))
        return os.fdopen(os.dup(file.fileno()), "rb")


def _demuxer(file: BufferedReader, head: bytes) -> Any:
    options = dict(_LOCAL_ONLY)
    if head[8:12] == b"WAVE":
        options["max_probe_packets"] = "1"  # or FFmpeg searches the samples for a hidden, compressed stream
    if not file.seekable():
        options["analyzeduration"] = str(round(LIVE_BLOCK_S * av.time_base))
    elif require_whole(file, head) > 1 << 32 and head.startswith(b"RIFF"):
        options["ignore_length"] = "1"  # the length in its header has wrapped round
    buffer_size = 1 << 16 if file.seekable() else 1 << 10
    return av.open(file, "r", container_options=options, buffer_size=buffer_size, **_ANY_TAGS)
