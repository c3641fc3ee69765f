"""Where the samples lie in WAV, RF64, Wave64, AIFF, CAF and AU files, and how many the header claims."""

import math
import re
from typing import Any, NamedTuple

from earmark.audio.repair.source import AIFF, AU, CAF, W64, WAV, Source

# Some writers miscount by a few bytes.
SLACK_BYTES = 64
_LONGEST_HEADER = 1 << 26
# What programs write for a length that they do not know yet: about 2 or 4 GiB, or 2^63 or 2^64.
_OPEN_SIZES = (range(0x7EFF_0000, 0x8001_0000), range(0xFFFF_0000, 0x1_0000_0001), range(1 << 62, 1 << 65))


class Container(NamedTuple):
    """How a kind of file is divided into chunks, each with a name and a size."""

    format: str  # FFmpeg's name
    first: int  # where its first chunk begins
    name_bytes: int
    size_bytes: int
    order: Any
    align: int
    data: bytes = b"data"
    preamble: int = 0  # bytes of the data chunk before the samples

    @property
    def chunk_head(self) -> int:
        return self.name_bytes + self.size_bytes

    def size_of(self, head: bytes) -> int:
        """The length of what follows a chunk's name and size."""
        size = int.from_bytes(head[self.name_bytes : self.chunk_head], self.order)
        return max(size - self.chunk_head, 0) if self.format == "w64" else size

    def is_chunk(self, head: bytes, room: int) -> bool:
        named = len(head) >= self.chunk_head and re.match(rb"[\w ]{4}", head)
        return bool(named) and self.size_of(head) <= room


_WAV = Container("wav", 12, 4, 4, "little", 2)
_CONTAINERS = {
    WAV: _WAV,
    W64: Container("w64", 40, 16, 8, "little", 8),
    AIFF: Container("aiff", 12, 4, 4, "big", 2, b"SSND", 8),
    CAF: Container("caf", 8, 4, 8, "big", 1, preamble=4),
}


class Header(NamedTuple):
    container: Container
    length: int  # of all that precedes the samples
    content: bytes  # as FFmpeg accepts it
    claimed: int | None  # bytes of samples; None if left open
    block_bytes: int = 0  # of a WAV's compressed blocks


def read_header(source: Source) -> Header | None:
    """Return the header of the file that begins here, without moving on; None if it is of another kind."""
    if source.begins(AU):
        start, size = (int.from_bytes(source.peek(12)[at : at + 4]) for at in (4, 8))
        content = source.peek(min(start, _LONGEST_HEADER))
        content = content[:8] + b"\xff" * 4 + content[12:]
        return Header(_WAV._replace(format="au"), len(content), content, _claim(size))
    container = next((each for signature, each in _CONTAINERS.items() if source.begins(signature)), None)
    if container is None:
        return None
    if source.peek(4) == b"RIFX":
        container = container._replace(order="big")
    at = container.first
    places: dict[bytes, int] = {}
    while at < _LONGEST_HEADER and len(places) < 1000:
        body = at + container.chunk_head
        head = source.peek(body)[at:]
        if len(head) < container.chunk_head or not head[:4].strip(b"\0"):
            break
        if head[:4] == container.data:
            return _header(source, container, body, container.size_of(head), places)
        places[head[:4]] = body
        at = body + container.size_of(head)
        at += -at % container.align
    return None


def _header(source: Source, container: Container, body: int, size: int, places: dict[bytes, int]) -> Header:
    start = body + container.preamble
    if container.format == "aiff":
        start += min(int.from_bytes(source.peek(body + 4)[body:]), _LONGEST_HEADER)
    content = bytearray(source.peek(start))

    def number(at: int, count: int) -> int:
        return int.from_bytes(content[at : at + count], container.order)

    whole = number(4, 4) + 8 if container.format in ("wav", "aiff") else None
    if b"ds64" in places:
        whole, size = number(places[b"ds64"], 8) + 8, number(places[b"ds64"] + 8, 8)
        content[places[b"ds64"] : places[b"ds64"] + 16] = (1 << 30).to_bytes(8, "little") * 2
    ample = (1 << 64) - 1 if container.format == "caf" else 1 << 30
    content[body - container.size_bytes : body] = ample.to_bytes(container.size_bytes, container.order)
    claimed = _claim(size)
    if claimed is not None:
        claimed = max(claimed - (start - body), 0)
        # A file that is as long as its outer size says has not been cut, whatever the inner one claims.
        if whole and whole == source.size and start + claimed > whole:
            claimed = None
    block_bytes = number(places[b"fmt "] + 12, 2) if b"fmt " in places else 0
    if content.startswith(b"RIFX") and (at := places.get(b"fmt ")):
        # Of a big-endian file's format, FFmpeg reads only the short form.
        tag = content[at + 26 : at + 28] if number(at, 2) == 0xFFFE else content[at : at + 2]
        content[12:-8] = b"fmt \0\0\0\x10" + tag + content[at + 2 : at + 16]
    if container.format == "caf" and b"kuki" not in places:
        del content[52:-16]  # all but the description, since FFmpeg skips none of its chunks in a pipe
    return Header(container, start, bytes(content), claimed, block_bytes)


def riff_is_cut(source: Source) -> bool:
    """Whether an AVI or a compressed WAV, not yet read, is shorter than its header says."""
    head = source.peek(8)
    claimed = _claim(int.from_bytes(head[4:], "little")) if head.startswith(b"RIFF") else None
    return (source.size or math.inf) < (claimed or 0) - SLACK_BYTES


def _claim(size: int) -> int | None:
    return None if any(size in sizes for sizes in _OPEN_SIZES) else size
