"""Telling a cut-off file from a whole one. FFmpeg reads most of them to the cut without a word."""

import os
import re
from typing import Any, BinaryIO

from earmark.errors import EarmarkError

HEAD_BYTES = 32
# Encoders pad and trim, and some writers miscount their header.
SLACK_S = 0.1
SLACK_BYTES = 64
# What recorders write for a length that they do not know yet: about 2 or 4 GiB.
_UNKNOWN_SIZES = (range(0x7FFF_0000, 0x8001_0000), range(0xFFFF_0000, 0x1_0000_0000))
# By a file's first bytes: where its header gives its size, and in which byte order.
_SIZE_FIELDS: dict[bytes, tuple[slice, Any]] = {
    b"RIFF": (slice(4, 8), "little"),
    b"RIFX": (slice(4, 8), "big"),
    b"RF64": (slice(20, 28), "little"),
    b"riff": (slice(16, 24), "little"),
}
_LONGEST_OGG_PAGE = 65_307
_CLOCK = re.compile(r"(\d+):(\d+):(\d+\.\d+)")


def require_whole(file: BinaryIO, head: bytes) -> int:
    """Refuse a WAV or Ogg file that ends early, and return the size of any other."""
    start = file.tell()
    size = file.seek(0, os.SEEK_END) - start
    if head[:4] in _SIZE_FIELDS:
        field, order = _SIZE_FIELDS[head[:4]]
        declared = int.from_bytes(head[field], order)
        if size < declared - SLACK_BYTES and not any(declared in sizes for sizes in _UNKNOWN_SIZES):
            raise EarmarkError(f"cut off: it holds {size:,} of the {declared:,} bytes that its header states")
    elif head.startswith(b"OggS"):
        file.seek(-min(size, _LONGEST_OGG_PAGE), os.SEEK_END)
        # After its mark, a page has 21 bytes of header, the number of its segments, their sizes, and them.
        page = file.read().rpartition(b"OggS\0")[2]
        if len(page) < 22 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]]):
            raise EarmarkError("cut off in the middle of an Ogg page")
    file.seek(start)
    return size


def promised_s(container: Any) -> float:
    """The least sound that a whole file yields: 0 where FFmpeg's duration is a guess from the bit rate."""
    track, kind = container.streams.audio[0], container.format.name.split(",")[0]
    # An MP3 with a header that counts its frames also states its encoder's delay.
    counted = kind in ("flac", "aiff", "au", "ogg", "mov") or (kind == "mp3" and track.start_time)
    if counted and track.duration:
        stated = float(track.duration * track.time_base)
    elif kind == "matroska" and (end := _CLOCK.fullmatch(track.metadata.get("DURATION", ""))):
        hours, minutes, seconds = map(float, end.groups())
        stated = 3600 * hours + 60 * minutes + seconds - float((track.start_time or 0) * track.time_base)
    else:
        return 0.0
    # A camera's sound and picture run on clocks of their own.
    return stated * (0.99 if container.streams.video else 1) - SLACK_S
