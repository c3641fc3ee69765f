"""A file as the recordings that were joined to make it, with the tags and padding between them left out."""

import io
import re
from typing import Any

import av

from earmark.audio.metadata import read_metadata
from earmark.audio.pieces import CUT_OFF, Block, Break, Pieces, Remark, open_container
from earmark.audio.repair.chunks import read_header, riff_is_cut
from earmark.audio.repair.packets import Track
from earmark.audio.repair.pcm import Samples
from earmark.audio.repair.source import (
    ADTS,
    APE,
    FILE_STARTS,
    FLAC,
    ID3,
    ID3V1_BYTES,
    INFO,
    MP4,
    OGG,
    WAV,
    XING,
    Part,
    Signature,
    Source,
)
from earmark.errors import EarmarkError

_MPEG = Signature(b"\xff", rb"\xff[\xe2-\xff][^\xff]")
_ID3V1 = Signature(b"TAG", rb"TAG")
_XING_BYTES = re.compile(rb".{13,38}(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f]....(....)", re.DOTALL)
# What a lossy encoder adds at the ends of a file.
_CODEC_EDGE_S = 0.08
_UNREAD = Remark("damaged: what was joined on at {at:.1f} s cannot be read", damage=True)


def read_parts(source: Source, *, decode_lossy: bool = True) -> Pieces:
    _skip_tags(source)
    yield from _part(source, decode_lossy)
    while _find_next(source):
        start, certain = source.position, not source.begins(_MPEG)
        seam = [Break(0, "seam", _CODEC_EDGE_S if source.begins(_MPEG, OGG, MP4) else 0)]
        try:
            for piece in _part(source, decode_lossy):
                if seam and isinstance(piece, Block):
                    yield seam.pop()
                yield piece
        except (av.FFmpegError, EarmarkError):
            if certain:
                yield _UNREAD
        source.skip(source.position == start)


def _part(source: Source, decode_lossy: bool) -> Pieces:
    header = read_header(source)
    if header and (samples := Samples.of(source, header, decode_lossy=decode_lossy)):
        yield from samples
        yield from _late_expansion(source) if source.live else ()
        return
    part: Any
    format = "aac" if source.begins(ADTS) else None
    ogg, cut = source.begins(OGG), False
    if ogg:
        part = Part(source, [OGG], _ogg_head(source))
    elif source.begins(FLAC):
        part = Part(source, [FLAC, ID3, APE, WAV], 1)
    elif source.begins(_MPEG):
        # Unable to compare a count of bytes with the file's size, FFmpeg would distrust the count of frames.
        if counts := _XING_BYTES.match(source.peek(64)):
            source.blank(counts.start(1), 4)
        part = Part(source, [XING, INFO, ID3, APE, WAV], 1)
    elif source.size is None:
        part = Part(source, [], 0)
    else:
        cut, left = riff_is_cut(source), source.size - source.position
        part = source.detach(_mp4_length(source, left) if source.begins(MP4) else left)
    with open_container(part, live=source.live, format=format) as container:
        track = Track(container, live=source.live)
        yield from track if decode_lossy or track.lossless else track.packets()
    if cut or (ogg and _ends_within_page(part.tail)):
        yield CUT_OFF


def _late_expansion(source: Source) -> Pieces:
    """A pipe's samples have been heard by the time that the chunks after them come."""
    chunks = source.peek(1 << 12).lstrip(b"\0")
    if (slowed := read_metadata(io.BytesIO(b"RIFF....WAVE" + chunks)).slowed) > 1:
        yield Remark(f"was slowed {slowed:g} times, which a pipe shows too late: give the file itself")


def _mp4_length(source: Source, left: int) -> int:
    """An MP4 is a row of boxes, each with its size, and another file begins with its own `ftyp` box."""
    at = 0
    while at < left and (head := source.peek_far(at, 16)) and not (at and MP4.begins(head)):
        size = int.from_bytes(head[:4])
        size = int.from_bytes(head[8:]) if size == 1 else size
        at += size if size >= 8 else left
    return min(at, left)


def _ends_within_page(tail: bytes) -> bool:
    """After its signature, an Ogg page has 21 bytes of header, a count of segments, their sizes, and them."""
    _, signature, page = tail.rpartition(b"OggS\0")
    segments = sum(page[21:22])
    return bool(signature) and len(page) < 22 + segments + sum(page[22 : 22 + segments])


def _ogg_head(source: Source) -> int:
    """Each of an Ogg file's streams has a first page, and these come before all others."""
    at = 0
    while OGG.begins(page := source.peek(at + 27)[at:]) and len(page) == 27 and at < 1 << 16:
        at += 27 + page[26] + sum(source.peek(at + 27 + page[26])[at + 27 :])
    return max(at, 1)


def _skip_tags(source: Source) -> None:
    while True:
        head = source.peek(32)
        if re.match(rb"ID3[\x02-\x04]\0.[\0-\x7f]{4}", head, re.DOTALL):
            size = sum(byte << 7 * place for place, byte in enumerate(head[9:5:-1]))
            source.skip(10 + size + (10 if head[5] & 0x10 else 0))
        elif source.begins(APE) and len(head) == 32:
            leads = head[23] & 0x20  # the same 32 bytes also end the tag
            source.skip(32 + (int.from_bytes(head[12:16], "little") if leads else 0))
        elif source.position and source.begins(_ID3V1):
            source.skip(ID3V1_BYTES)
        elif source.position and head.startswith(b"\0") and not source.begins(MP4):
            padding = source.peek(1 << 12)
            # Not the last few at once, which may begin an MP4.
            source.skip(max(len(padding) - len(padding.lstrip(b"\0")) - 3, 1))
        else:
            return


def _find_next(source: Source) -> bool:
    """Move on to the next recording, if there is one."""
    while True:
        # Two bytes are all that marks a bare MP3 frame, so they count only straight after a tag.
        tagged = source.begins(ID3, APE)
        _skip_tags(source)
        if source.begins(*FILE_STARTS) or (tagged and source.begins(_MPEG)):
            return True
        while source.read(1 << 18, until=FILE_STARTS):
            pass
        if not source.begins(*FILE_STARTS):
            return False
