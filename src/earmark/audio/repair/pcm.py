"""The samples of an uncompressed file. Its header's length is a hint: the bytes decide where they end."""

import io
import math
import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import av
import numpy as np

from earmark.audio.pieces import (
    BLOCK_SAMPLES,
    CUT_OFF,
    LIVE_BLOCK_S,
    LONGEST_GAP_S,
    Block,
    Break,
    Pieces,
    Remark,
    block_frames,
    open_container,
    sound_track,
)
from earmark.audio.repair.chunks import SLACK_BYTES, Header
from earmark.audio.repair.source import (
    AIFF,
    APE,
    AU,
    CAF,
    FLAC,
    ID3,
    ID3V1_BYTES,
    W64,
    WAV,
    Signature,
    Source,
    first_signature,
)

_FILES = (WAV, W64, AIFF, CAF, AU, FLAC)
_ENDS = (
    *_FILES,
    APE,
    Signature(b"LIST", rb"LIST...\0(?:INFO|adtl)"),
    Signature(b"ID3", rb"(?:(?:id3|ID3) ....)?" + ID3.pattern, 8),
)
_STALE = Remark("its header counts only the first {at:.1f} s; the rest was read too")
_JUNK_WINDOW, _JUNK_LEVEL = 256, 0.2
_SECTOR_BYTES = 512


class Samples:
    """One file's samples, decoded by FFmpeg from the bytes that prove to be sound."""

    def __init__(self, source: Source, header: Header, decoder: Any, decode_lossy: bool) -> None:
        self._source, self._header, self._decoder = source, header, decoder
        self._plain = decoder.name.startswith("pcm_")
        bits = re.search(r"\d+", decoder.name)
        width = int(bits[0]) // 8 if bits else 1
        self._unit = width * decoder.layout.nb_channels if self._plain else header.block_bytes
        self._second = decoder.sample_rate * self._unit if self._plain else decoder.sample_rate
        channels = decoder.layout.nb_channels
        block_bytes = block_frames(decoder.sample_rate, channels) * channels * width
        self._most = max(block_bytes // self._unit, 1) * self._unit
        self._latest: Block | None = None
        self._decode = self._plain or decode_lossy

    @classmethod
    def of(cls, source: Source, header: Header, *, decode_lossy: bool) -> "Samples | None":
        """Return None if the samples are compressed in packets that only FFmpeg can tell apart."""
        pipe = SimpleNamespace(read=io.BytesIO(header.content + bytes(1 << 14)).read)
        try:
            with open_container(pipe, live=True, format=header.container.format) as container:
                found = sound_track(container).codec_context
                name = found.name
                if header.container.format == "wav" and header.container.order == "big":
                    name = re.sub("le$", "be", name)  # FFmpeg would take the samples for little-endian
                if not name.startswith("pcm_") and (header.block_bytes < 2 or name.startswith("mp")):
                    return None
                if name.startswith("pcm_"):
                    decoder: Any = av.CodecContext.create(name, "r")
                    decoder.sample_rate, decoder.layout = found.sample_rate, found.layout
                else:
                    decoder = found
                decoder.open(strict=False)
                return cls(source, header, decoder, decode_lossy)
        except av.FFmpegError:
            return None

    def __iter__(self) -> Pieces:
        self._source.skip(self._header.length)
        is_audiomoth = self._decoder.name == "pcm_s16le" and self._unit == 2 and self._header.length % 2 == 0
        at, rest = self._header.length, b""
        for data in self._bytes():
            if isinstance(data, Remark):
                yield from self._sounds(rest[: len(rest) - len(rest) % self._unit])
                at, rest = at + len(rest) - len(rest) % self._unit, rest[len(rest) - len(rest) % self._unit :]
                yield data
                continue
            data = rest + data
            count = max(
                len(data) - ((at + len(data)) % _SECTOR_BYTES if is_audiomoth else len(data) % self._unit), 0
            )
            yield from (
                self._expanded(data[:count], -at % _SECTOR_BYTES)
                if is_audiomoth
                else self._sounds(data[:count])
            )
            at, rest = at + count, data[count:]
        yield from self._sounds(rest[: len(rest) - len(rest) % self._unit])

    def _bytes(self) -> Iterator[bytes | Remark]:
        source, claimed = self._source, self._header.claimed
        if claimed is None:
            yield from self._read(math.inf, _ENDS)
            return
        start = source.position
        pad = -(self._header.length + claimed) % self._header.container.align
        room = (source.size or 0) - start - claimed
        sure = not source.live and room >= 0 and self._ends(source.peek_far(claimed, 256), pad, room)
        yield from self._read(claimed, () if sure else _ENDS)
        if source.position - start < claimed - SLACK_BYTES:
            # Tags after the samples show that the writer finished. Another file does not.
            if not source.peek(1) or source.begins(*_FILES):
                yield CUT_OFF
        elif not (
            sure or self._ends(source.peek(256), pad, room if source.size else 1 << 24) or self._junk()
        ):
            for index, data in enumerate(_unpadded(self._read(math.inf, _ENDS), self._unit, claimed)):
                if claimed and not index:
                    yield _STALE
                yield data

    def _read(self, count: float, until: tuple[Signature, ...]) -> Iterator[bytes]:
        source = self._source
        least = max(round(LIVE_BLOCK_S * self._second), 1) if source.live else self._most
        while count > 0:
            # Ending on a multiple of the block spares copying what is left over.
            most = int(min(self._most - source.position % _SECTOR_BYTES * (self._unit == 2), count))
            if not (data := source.read(most, least=least, until=until)):
                return
            count -= len(data)
            if until and len(rest := source.peek(ID3V1_BYTES + 1)) <= ID3V1_BYTES:
                tag = len(data) + len(rest) - ID3V1_BYTES
                if tag >= 0 and (data + rest).startswith(b"TAG", tag):
                    data, count = data[:tag], 0
            yield data

    def _ends(self, following: bytes, pad: int, room: int) -> bool:
        """Whether these bytes, after the claimed end, are something else than samples."""
        return len(following) <= SLACK_BYTES or any(
            self._header.container.is_chunk(head, room)
            or (head.startswith(b"TAG") and len(head) <= ID3V1_BYTES)
            or any(signature.begins(head) for signature in _ENDS)
            for head in (following, following[pad:])
        )

    def _junk(self) -> bool:
        """Whether what follows is text, or would be a roar from end to end, unlike the sound before it."""
        data = self._source.peek(min(2 * self._second, 1 << 22))
        data = data[-(self._header.claimed or 0) % self._unit : first_signature(data, _ENDS)]
        if not self._plain or not self._latest or not data.strip(b"\0"):
            return False
        if re.fullmatch(rb"[\s -~]+", data.strip(b"\0")):
            return True
        sounds = list(self._decoded(data[: len(data) - len(data) % self._unit]))
        samples = sounds[0].samples().ravel() if sounds else np.zeros(1)
        with np.errstate(all="ignore"):
            if not np.abs(samples).max() < 1e10:
                return True
        windows = np.array_split(samples, max(len(samples) // _JUNK_WINDOW, 1))
        levels = [np.abs(each[each != 0]).mean() for each in windows if each.any()]
        before = np.abs(self._latest.samples()[-_JUNK_WINDOW:]).mean()
        return bool(min(levels, default=0) > max(_JUNK_LEVEL, 2 * before))

    def _expanded(self, data: bytes, first: int) -> Pieces:
        """For a quiet stretch, an AudioMoth writes one block: a count of blocks as 32 of ±1, then zeros."""
        count, done = max(len(data) - first, 0) // _SECTOR_BYTES, 0
        blocks = np.frombuffer(data, "<i2", count * 256, first if count else 0).reshape(count, 256)
        for index in np.flatnonzero((np.abs(blocks[:, 0]) == 1) & (blocks[:, 31] == -1)):
            bits = blocks[index, :32]
            seconds = 256 * int((bits == 1) @ 2 ** np.arange(32)) / self._decoder.sample_rate
            if 0 < seconds <= LONGEST_GAP_S and (np.abs(bits) == 1).all() and not blocks[index, 32:].any():
                yield from self._sounds(data[done : first + index * _SECTOR_BYTES])
                yield Break(seconds, "quiet")
                done = first + (int(index) + 1) * _SECTOR_BYTES
        yield from self._sounds(data[done:])

    def _sounds(self, data: bytes) -> Pieces:
        if not self._decode:
            yield data
            return
        for sound in self._decoded(data):
            self._latest = sound
            yield sound

    def _decoded(self, data: bytes) -> Iterator[Block]:
        size = max(len(data), 1) if self._plain else self._unit
        packets = (av.Packet(data[at : at + size]) for at in range(0, len(data), size))
        sounds = [Block.of(frame) for packet in packets for frame in self._decoder.decode(packet)]
        if len(sounds) > 1:
            sounds = [sounds[0]._replace(raw=np.concatenate([each.raw for each in sounds]))]
        yield from sounds


def _unpadded(blocks: Iterator[bytes], unit: int, before: int) -> Iterator[bytes]:
    """Leave out the run of one byte with which a recorder fills the space that it has not used."""
    byte, run, sent = b"\0", 0, 0

    def filler(count: int) -> Iterator[bytes]:
        return (byte * min(count - at, BLOCK_SAMPLES) for at in range(0, count, BLOCK_SAMPLES))

    for data in blocks:
        if not run:
            byte = data[:1]
        if data.strip(byte):
            yield from filler(run)
            byte = data[-1:]
            yield (kept := data.rstrip(byte))
            sent, run = sent + run + len(kept), -len(kept)
        run += len(data)
    yield from filler(run if sent and run <= SLACK_BYTES else min(-(before + sent) % unit, run))
