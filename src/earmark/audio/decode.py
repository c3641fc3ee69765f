"""Audio files and piped streams as blocks of samples, on the file's own clock."""

import io
import os
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

import av
import numpy as np
import soxr

from earmark._support.memory import keep_freed_memory
from earmark.audio.gaps import Gap
from earmark.audio.ordinary import IrregularError, read_ordinary
from earmark.audio.pieces import (
    CUT_OFF,
    UNKNOWN_ENCODING,
    Block,
    Break,
    Pieces,
    Remark,
    block_frames,
    open_container,
)
from earmark.audio.repair.parts import read_parts
from earmark.audio.repair.source import Source
from earmark.errors import DamageWarning, EarmarkError, EarmarkWarning, naming

STDIN = "-"
# A file's gaps are listed this long before they come, so that a model's frames near them can be dropped.
FORESIGHT_S = 1.0
_SAME_SCENE_S = 0.5
_WHAT_FOLLOWS: dict[str, Any] = {"seam": "other", "quiet": "trigger", "drift": "next"}
_MOST_PLACES = 3

Report = Callable[[float], None]


class AudioReader:
    """The first sound track of a local file, or of standard input for `-`, decoded block by block.

    Use it in a `with` statement, and iterate over it once for float32 `(frames, channels)` blocks.
    `name` stands for the path in messages, and `report` is told what fraction has been read.

    A file that states its time expansion has its true `rate`, so that seconds and hertz are those of life.

    Where sound is missing the blocks hold zeros, and `gaps` lists the place. A file that is cut off or
    damaged gives what it holds. At the end, each of `notes` is an `EarmarkWarning`, and each of `damage`
    a `DamageWarning`.
    """

    rate: int
    channels: int
    sample_format: str  # as decoded, in FFmpeg's terms: u8, s16, s32, s64, flt or dbl

    def __init__(self, path: str | Path, *, name: str | None = None, report: Report | None = None) -> None:
        self.name = name or ("stdin" if path == STDIN else str(path))
        self.gaps: list[Gap] = []
        self.notes: list[str] = []
        self.damage: list[str] = []
        self._path, self._report = path, report
        keep_freed_memory()
        self._frames = 0
        self._places: dict[str, list[list[float]]] = {"lost": [], "damaged": []}
        self._unreadable = "not audio, or cut off before its header ends"
        with ExitStack() as stack, self._explained():
            self._source = Source(stack.enter_context(_open(path)))
            self.live = self._source.live
            if self.live:
                self._unreadable += ", or an MP4 or M4A that can only be read as a file"
            if not self._source.peek(1):
                raise EarmarkError("the file is empty")
            metadata = self._source.metadata()
            pieces: Any = _pieces(self._source)
            stack.callback(pieces.close)
            opening = []
            for piece in pieces:
                opening.append(piece)
                if isinstance(piece, Block):
                    break
            else:
                raise EarmarkError("cut off before its sound begins" if opening else "holds no samples")
            self._expansion = metadata.time_expansion(piece.rate)
            self.rate, self.sample_format = round(piece.rate * self._expansion), piece.sample_format
            self.channels = piece.raw.shape[1]
            self._pieces = (_sped_up(piece, self._expansion) for piece in chain(opening, pieces))
            self._stack = stack.pop_all()

    @cached_property
    def duration_s(self) -> float | None:
        """As far as the header tells, which may be wrong."""
        if self.live or self._path == STDIN:
            return None
        with suppress(av.FFmpegError), _open(self._path) as file, open_container(file) as container:
            return (container.duration or 0) / av.time_base / self._expansion or None
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def __iter__(self) -> Iterator[np.ndarray]:
        for block in self.blocks():
            if self._report:
                self._report(self._source.fraction_read)
            yield block
        self.warn()

    def blocks(self) -> Iterator[np.ndarray]:
        """The blocks alone, for a caller that wants no warnings."""
        waiting: deque[np.ndarray] = deque()
        behind, foresight = 0, 0 if self.live else FORESIGHT_S * self.rate
        with self._explained():
            for block in self._placed():
                self._frames += len(block)
                if len(block):
                    behind += len(block) if waiting else 0
                    waiting.append(block)
                while waiting and behind >= foresight:
                    yield waiting.popleft()
                    behind -= len(waiting[0]) if waiting else 0
        yield from waiting
        if lost := self._places["lost"]:
            self.notes.append(f"sound is missing {_listed(lost)}; later times allow for it")
        if damaged := self._places["damaged"]:
            self.damage.insert(0, f"damaged {_listed(damaged)}; the rest was read")

    def warn(self) -> None:
        for texts, category in ((self.notes, EarmarkWarning), (self.damage, DamageWarning)):
            for text in texts:
                warnings.warn(f"{self.name}: {text}", category, stacklevel=2)

    def _placed(self) -> Iterator[np.ndarray]:
        """Yield all of the file at the rate and with the channels of its start."""
        form, resampler = (self.rate, self.channels), None
        for piece in self._until_unreadable():
            changed = isinstance(piece, Block) and form != (piece.rate, piece.raw.shape[1])
            if resampler and (changed or not isinstance(piece, Block)):
                yield resampler.resample_chunk(np.empty((0, self.channels), np.float32), last=True)
                resampler = None
            if isinstance(piece, Break):
                yield from self._gap(piece)
            elif isinstance(piece, Remark):
                self._remark(piece)
            elif piece is not None:
                if changed:
                    form = piece.rate, piece.raw.shape[1]
                    yield from self._gap(Break(0, "seam"))
                    self._remark(Remark(_change(form, (self.rate, self.channels))))
                block = _with_channels(piece.samples(), self.channels)
                if piece.rate != self.rate:
                    resampler = resampler or soxr.ResampleStream(piece.rate, self.rate, self.channels)
                    block = resampler.resample_chunk(np.ascontiguousarray(block))
                yield block

    def _until_unreadable(self) -> Iterator[Block | Break | Remark | None]:
        try:
            yield from self._pieces
        except av.FFmpegError:
            yield CUT_OFF
        yield None

    def _remark(self, remark: Remark) -> None:
        texts, text = (
            self.damage if remark.damage else self.notes,
            remark.text.format(at=self._frames / self.rate),
        )
        if text not in texts and len(texts) < _MOST_PLACES:
            texts.append(text)

    def _gap(self, piece: Break) -> Iterator[np.ndarray]:
        start, count = self._frames, round(piece.missing_s * self.rate)
        blur = round(piece.blur_s * self.rate)
        then = _WHAT_FOLLOWS.get(piece.cause, "same" if piece.missing_s < _SAME_SCENE_S else "other")
        self.gaps.append(Gap(max(start - blur, 0), start + count + blur, then))
        start_s, end_s = start / self.rate, (start + count) / self.rate
        # What a damaged packet leaves missing is the same place.
        after_damage = [each for each in self._places["damaged"][-1:] if start_s - each[1] < 0.1]
        if after_damage and piece.cause in self._places:
            after_damage[0][1] = end_s
        elif piece.cause in self._places:
            self._places[piece.cause].append([start_s, end_s])
        size = block_frames(self.rate, self.channels)
        for done in range(0, count, size):
            yield np.zeros((min(size, count - done), self.channels), np.float32)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with naming(self.name):
            try:
                yield
            except av.error.PatchWelcomeError:
                raise EarmarkError(UNKNOWN_ENCODING) from None
            except av.FFmpegError:
                raise EarmarkError(self._unreadable) from None
            except OSError as error:
                raise EarmarkError(error.strerror) from None


def read_audio(path: str | Path) -> tuple[np.ndarray, int]:
    """Return a whole file as float32 `(frames, channels)`, and its sample rate. A damaged one is refused."""
    with AudioReader(path) as audio:
        samples = np.concatenate(list(audio.blocks()))
    if audio.damage:
        raise EarmarkError(f"{audio.name}: {audio.damage[0].removesuffix('; the rest was read')}")
    audio.warn()
    return samples, audio.rate


def _open(path: str | Path) -> io.FileIO:
    # Opened by descriptor, so that FFmpeg sees no name and goes by the content alone.
    with ExitStack() as stack:
        file = sys.stdin if path == STDIN else stack.enter_context(Path(path).open("rb"))
        return io.FileIO(os.dup(file.fileno()))


def _pieces(source: Source) -> Pieces:
    """FFmpeg reads a file for as long as it is ordinary, and the repairs carry on from where it is not."""
    done = 0
    with suppress(IrregularError):
        if source.whole:
            for block in read_ordinary(source.file):
                done += len(block.raw)
                yield block
            return
    for piece in read_parts(source):
        if isinstance(piece, Block) and done:
            piece, done = piece._replace(raw=piece.raw[done:]), max(done - len(piece.raw), 0)
        yield piece


def _sped_up(piece: Any, factor: float) -> Block | Break | Remark:
    if isinstance(piece, Block):
        return piece._replace(rate=round(piece.rate * factor))
    if isinstance(piece, Break):
        return piece._replace(missing_s=piece.missing_s / factor, blur_s=piece.blur_s / factor)
    return piece


def _with_channels(samples: np.ndarray, channels: int) -> np.ndarray:
    """Repeat channels to make more, or average them to make fewer."""
    given = samples.shape[1]
    if given <= channels:
        return samples if given == channels else samples[:, np.arange(channels) % given]
    return np.stack([samples[:, first::channels].mean(axis=1) for first in range(channels)], axis=1)


def _change(new: tuple[int, int], first: tuple[int, int]) -> str:
    to, kept = (f"{rate} Hz and {count} channel{'s' * (count > 1)}" for rate, count in (new, first))
    return f"changes to {to} at {{at:.1f}} s" + (f", and is read on with {kept}" if new != first else "")


def _listed(places: list[list[float]]) -> str:
    spans = [f"from {a:.1f} to {b:.1f} s" if b - a >= 0.1 else f"at {a:.1f} s" for a, b in places]
    others = len(spans) - _MOST_PLACES
    return ", ".join(spans[:_MOST_PLACES]) + (f" and in {others} more places" if others > 0 else "")
