"""The bytes of a file or a pipe, read forwards, and the signatures with which files and tags begin."""

import io
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earmark.audio.metadata import Metadata, read_metadata

ID3V1_BYTES = 128  # the old tag at the end of a file, which begins with TAG
_LONGEST_SIGNATURE = 48


class Signature(NamedTuple):
    """Bytes that sound does not hold by chance. `key` is quick to find, at most `lead` bytes into them."""

    key: bytes
    pattern: bytes
    lead: int = 0

    def begins(self, data: bytes) -> bool:
        return bool(re.match(self.pattern, data, re.DOTALL))

    def find(self, data: bytes) -> int:
        at = -1
        while (at := data.find(self.key, at + 1)) >= 0:
            pattern = re.compile(self.pattern, re.DOTALL)
            if match := pattern.search(data, max(at - self.lead, 0), at + _LONGEST_SIGNATURE):
                return match.start()
        return len(data)


WAV = Signature(b"WAVE", rb"(?:RIF[FX]|RF64|BW64)....WAVE", 8)
W64 = Signature(b"riff.", rb"riff\.\x91\xcf\x11")
AIFF = Signature(b"AIF", rb"FORM....AIF[FC]", 8)
CAF = Signature(b"caff", rb"caff\0\x01\0\0")
AU = Signature(b".snd", rb"\.snd\0\0.{6}\0\0\0")
FLAC = Signature(b"fLaC", rb"fLaC[\0\x80]\0\0\x22")
OGG = Signature(b"OggS\0\x02", rb"OggS\0\x02")
ID3 = Signature(
    b"ID3", rb"ID3[\x02-\x04]\0[\0\x10\x20\x40\x80][\0-\x0f][\0-\x7f]{3}(?:[A-Z][A-Z0-9]{2}|\0\0\0)"
)
APE = Signature(b"APETAGEX", rb"APETAGEX")
# The frame of an MP3 that holds no sound, and counts those that follow.
XING, INFO = (Signature(key, rb"\xff[\xe2-\xfb]..(?:..)?\0{7,32}" + key, 38) for key in (b"Xing", b"Info"))
MP4 = Signature(b"ftyp", rb"\0\0\0.ftyp", 4)
ADTS = Signature(b"\xff", rb"\xff[\xf0\xf1\xf8\xf9]")  # a frame of raw AAC
FILE_STARTS = (MP4, WAV, W64, AIFF, CAF, AU, FLAC, OGG, ID3, XING, INFO)


def first_signature(data: bytes, signatures: Sequence[Signature]) -> int:
    """Return where the first of these signatures begins, or else the length of `data`."""
    if signatures and len(data) > 1 << 13:
        # Every key begins with three bytes of text. One pass for those is quicker than a search for each key.
        values = np.frombuffer(data, np.uint8)
        text = values - np.uint8(ord(".")) <= ord("z") - ord(".")
        at = np.flatnonzero(text[:-2] & text[1:-1] & text[2:])
        triples = (values[at].astype(np.int32) << 8 | values[at + 1]) << 8 | values[at + 2]
        signatures = [
            signature for signature in signatures if (triples == int.from_bytes(signature.key[:3])).any()
        ]
    return min((signature.find(data) for signature in signatures), default=len(data))


class Source:
    def __init__(self, file: io.FileIO) -> None:
        self.file = file
        self.live = not file.seekable()
        self._origin = 0 if self.live else file.tell()
        self.size = None if self.live else os.fstat(file.fileno()).st_size - self._origin
        self.whole = not self.live and self._origin == 0  # a file, from its start
        self.position = 0
        self._ahead = b""

    @property
    def fraction_read(self) -> float:
        return min((self.file.tell() - self._origin) / self.size, 1) if self.size else 0

    def metadata(self) -> Metadata:
        """Of a pipe, only what precedes the samples can be known."""
        if self.whole:
            return read_metadata(self.file)
        self.peek(_LONGEST_SIGNATURE)
        while self.begins(WAV) and b"data" not in self._ahead and len(self._ahead) < 1 << 16:
            if self._fill(len(self._ahead) + 1, 1 << 16):
                break
        return read_metadata(io.BytesIO(self._ahead))

    def peek(self, count: int) -> bytes:
        """Return the next `count` bytes, or all that are left, without moving on."""
        self._fill(count, count)
        return self._ahead[:count]

    def peek_far(self, distance: int, count: int) -> bytes:
        """The same from further on, which a pipe cannot do."""
        self.file.seek(self._origin + self.position + distance)
        return self.file.read(count)

    def read(self, most: int, *, least: int = 1, until: Sequence[Signature] = ()) -> bytes:
        """Return up to `most` bytes, waiting for `least`. There are none at the end or at a signature."""
        spare = 2 * _LONGEST_SIGNATURE if until else 0
        ended = self._fill(min(least, most) + spare, most + spare)
        window = self._ahead[: most + spare]
        count = min(most, len(window) - (0 if ended else spare), first_signature(window, until))
        data, self._ahead = self._ahead[:count], self._ahead[count:]
        self.position += count
        return data

    def skip(self, count: int) -> None:
        while count > 0 and (data := self.read(min(count, 1 << 20))):
            count -= len(data)

    def begins(self, *signatures: Signature) -> bool:
        head = self.peek(_LONGEST_SIGNATURE)
        return any(signature.begins(head) for signature in signatures)

    def blank(self, start: int, count: int) -> None:
        """Let bytes that have been peeked at read as zeros."""
        self._ahead = self._ahead[:start] + bytes(count) + self._ahead[start + count :]

    def detach(self, length: int) -> "Window":
        """Move past the next `length` bytes of a file, and return them for FFmpeg to seek in."""
        window = Window(self.file, self._origin + self.position, length)
        self.position, self._ahead = self.position + length, b""
        return window

    def _fill(self, least: int, most: int) -> bool:
        """Return whether the end came first."""
        pieces, held = [self._ahead] if self._ahead else [], len(self._ahead)
        if held < least and not self.live:
            self.file.seek(self._origin + self.position + held)
        while held < least and (data := self.file.read(most - held)):
            pieces.append(data)
            held += len(data)
        self._ahead = b"".join(pieces)
        return held < least


class Window:
    """A stretch of a file, as FFmpeg reads a whole one."""

    def __init__(self, file: io.FileIO, start: int, length: int) -> None:
        self._file, self._start, self._length = file, start, length
        self._at = 0

    def read(self, count: int) -> bytes:
        if self._at >= self._length:
            return b""
        self._file.seek(self._start + self._at)
        data = self._file.read(min(count, self._length - self._at))
        self._at += len(data)
        return data

    def seek(self, offset: int, whence: int) -> int:
        at = offset + (0, self._at, self._length)[whence & 3]
        if at < 0:  # a damaged index points anywhere
            return -1
        self._at = at
        return at

    def tell(self) -> int:
        return self._at


class Part:
    """The next of the files that were joined end to end, as FFmpeg reads a pipe."""

    _KEPT = 1 << 16

    def __init__(self, source: Source, until: Sequence[Signature], head: int) -> None:
        """Its own signatures lie within the first `head` bytes."""
        self._source, self._until = source, until
        self._body = source.position + head
        self.tail = b""

    def read(self, count: int) -> bytes:
        head = self._body - self._source.position
        data = (
            self._source.read(min(count, head)) if head > 0 else self._source.read(count, until=self._until)
        )
        self.tail = self.tail[-self._KEPT :] + data
        return data
