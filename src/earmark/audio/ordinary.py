"""An ordinary WAV, FLAC or MP3 file, read by FFmpeg alone."""

import io
import re
from collections.abc import Iterator
from typing import Any

import av

from earmark.audio.metadata import wav_chunks
from earmark.audio.pieces import SLACK_S, Block, block_frames, open_container, sound_track

_MP3_START = re.compile(rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")
# A frame of sound, and not the one that counts the frames of another file.
_MP3_FRAME = re.compile(rb"\xff(?!.{12,37}(?:Xing|Info))", re.DOTALL)


class IrregularError(Exception):
    """The file is of another kind, or needs a repair. The blocks that came before this are right."""


def read_ordinary(file: io.FileIO) -> Iterator[Block]:
    """Yield the blocks of a file that can seek, or raise `IrregularError` at the first sign of trouble."""
    kind = _kind(file)
    file.seek(0)
    try:
        with open_container(file, format=kind) as container:
            held = None  # until the next block shows that its end is right
            for block in _blocks(container, kind):
                _require(not (kind == "wav" and _may_be_triggered(block)))
                if held:
                    yield held
                held = block
    except (av.FFmpegError, ValueError):
        raise IrregularError from None
    if not held:
        raise IrregularError
    yield held


def _kind(file: io.FileIO) -> str:
    file.seek(0)
    head = file.read(12)
    if head[:4] in (b"RIFF", b"RF64") and head[8:] == b"WAVE":
        # Its chunks must fill it exactly, or else its header is stale, or it was cut or added to.
        chunks = [(name, file.tell() + size) for name, size in wav_chunks(file)]
        _require(bool(chunks) and 0 <= file.seek(0, io.SEEK_END) - chunks[-1][1] <= 1)
        _require(all(re.fullmatch(rb"(?!RIFF)[\w ]{4}", name) for name, _ in chunks))
        return "wav"
    _require(head.startswith(b"fLaC") or bool(_MP3_START.match(head)))
    return "flac" if head.startswith(b"fLaC") else "mp3"


def _blocks(container: Any, kind: str) -> Iterator[Block]:
    track, waiting = sound_track(container), av.AudioFifo()
    decoder = track.codec_context
    _require(decoder.name.startswith("pcm_" if kind == "wav" else kind))
    rate, done = decoder.sample_rate, 0
    size = block_frames(rate, decoder.layout.nb_channels or 1)
    # An MP3 that states no encoder's delay has no count either, and FFmpeg only guesses its length.
    stated = track.duration and (kind != "mp3" or track.start_time)
    length = track.duration * track.time_base * rate if stated else None
    for packet in container.demux(track):
        _require(kind != "mp3" or not packet.size or bool(_MP3_FRAME.match(packet)))
        for frame in decoder.decode(packet):
            _require(kind != "flac" or frame.pts == done)
            frame.pts, done = None, done + frame.samples
            waiting.write(frame)  # which refuses another rate, or other channels
        while waiting.samples >= size:
            yield Block.of(waiting.read(size))
    _require(length is None or abs(done - length) <= SLACK_S * rate)
    if waiting.samples:
        yield Block.of(waiting.read())


def _may_be_triggered(block: Block) -> bool:
    """An AudioMoth stands in for a quiet stretch with a count and 224 zeros, which two blocks may share."""
    mono_16 = block.raw.shape[1] == 1 and block.sample_format == "s16"
    return mono_16 and bytes(12) in block.raw[::16].tobytes()


def _require(ordinary: bool) -> None:
    if not ordinary:
        raise IrregularError
