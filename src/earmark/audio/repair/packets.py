"""The sound of a compressed file or a video, on the clock that its packets' time stamps give."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

import av

from earmark.audio.pieces import (
    CUT_OFF,
    LIVE_BLOCK_S,
    LONGEST_GAP_S,
    SLACK_S,
    Block,
    Break,
    Pieces,
    Remark,
    block_frames,
    sound_track,
)
from earmark.audio.repair.flac import leading_frame
from earmark.audio.repair.source import ADTS, ID3V1_BYTES

# Time stamps are rounded, and they jitter. A jump counts if the next few frames bear it out.
_JUMP_S, _WITNESSES = 0.008, 8
# The sound's clock may run this far from the stamps' before it is set right.
_DRIFT_S = 0.05
# A longer step back is the start of another recording.
_OVERLAP_S = 1.0
# These have no time stamps: FFmpeg counts their frames.
_UNSTAMPED = ("mp3", "aac")
_TAGS = re.compile(rb"\0*(?:ID3|TAG|APETAGEX|LYRICSBEGIN)")
_CLOCK = re.compile(r"(\d+):(\d+):(\d+\.\d+)")
_ADRIFT = Remark("damaged at {at:.1f} s: what follows cannot be placed in time", damage=True)


class Track:
    """The first sound track of an open container."""

    def __init__(self, container: Any, *, live: bool) -> None:
        self._container, self._live = container, live
        self._track = sound_track(container)
        self._kind = container.format.name.split(",")[0]
        self._frames = self._decoded()
        self._ahead: deque[Any] = deque()
        self._waiting = av.AudioFifo()
        self._form: tuple[Any, ...] | None = None
        self._origin = self._clock = self._offset = 0.0
        self._spoilt = False  # since the latest good frame
        self._last_samples = self._most_samples = 0

    @property
    def lossless(self) -> bool:
        codec = self._track.codec_context.codec
        return codec.name.startswith("pcm_") or codec.name in ("flac", "alac")

    def packets(self) -> Iterator[bytes]:
        """Yield the sound as it is stored, without any tag or padding that FFmpeg takes for a packet."""
        for packet in map(bytes, self._container.demux(self._track)):
            if self._kind not in _UNSTAMPED or not _TAGS.match(packet):
                yield packet if packet.strip(b"\0") else b""

    def __iter__(self) -> Pieces:
        while (frame := self._ahead.popleft() if self._ahead else next(self._frames, None)) is not None:
            if isinstance(frame, Break):
                # Junk can pass for a frame or two, but not for several.
                following = self._following()
                if len(following) > 2 and self._form:
                    self._clock += frame.missing_s
                    yield from self._flushed()
                    yield frame
                elif self._kind in _UNSTAMPED:
                    for _ in following:
                        self._ahead.popleft()
                    if self._ahead and isinstance(self._ahead[0], Break):
                        self._ahead[0] = self._ahead[0]._replace(
                            missing_s=self._ahead[0].missing_s
                            + frame.missing_s
                            + sum(map(_seconds, following))
                        )
                continue
            if (form := _form(frame)) != self._form:
                if self._form is None:
                    yield from self._begin(frame)
                elif sum(_form(each) == form for each in self._following()) < 3:
                    continue
                yield from self._flushed()
                self._form, self._waiting = form, av.AudioFifo()
            jump = self._jump(frame)
            if jump > LONGEST_GAP_S:
                yield from self._flushed()
                yield _ADRIFT
                return
            if jump:
                yield from self._flushed()
                yield (leap := self._leap(jump, frame))
                if leap.cause == "overlap":
                    continue
                self._origin += min(jump, 0)
                self._clock += jump
                self._offset = 0
            self._clock += _seconds(frame)
            self._last_samples, frame.pts = frame.samples, None
            self._most_samples = max(self._most_samples, frame.samples)
            self._waiting.write(frame)
            if self._waiting.samples >= (LIVE_BLOCK_S * form[0] if self._live else block_frames(*form[:2])):
                yield from self._flushed()
        yield from self._flushed()
        if self._form and self._cut_off():
            yield CUT_OFF

    def _decoded(self) -> Iterator[Any]:
        """Yield frames, and a `Break` for each stretch of bytes that makes no sense."""
        decoder, unstamped = self._track.codec_context, self._kind in _UNSTAMPED
        sizes = _FrameSizes()
        try:
            for packet in self._container.demux(self._track):
                try:
                    frames = decoder.decode(packet)
                except av.FFmpegError:
                    frames = leading_frame(decoder, packet) if self._kind == "flac" else None
                skipped = sizes.skipped(packet) if self._kind == "aac" else 0
                if unstamped and packet.size and (frames is None or skipped or memoryview(packet)[0] != 0xFF):
                    self._spoilt = self._kind == "aac" and _adts_bytes(bytes(packet)) > packet.size
                    yield sizes.lost(packet, skipped, decoded=bool(frames))
                elif frames is None:
                    self._spoilt = True
                    yield Break(0, "damaged")
                elif frames:
                    self._spoilt = False
                    if unstamped:
                        sizes.add(packet.size, frames[0])
                yield from frames or ()
        except av.FFmpegError:
            self._spoilt = True

    def _following(self) -> list[Any]:
        """The next few frames, up to any break."""
        self._ahead += islice(self._frames, max(_WITNESSES - len(self._ahead), 0))
        count = next((at for at, each in enumerate(self._ahead) if isinstance(each, Break)), len(self._ahead))
        return list(islice(self._ahead, count))

    def _begin(self, frame: Any) -> Pieces:
        """A film's clock starts with its picture or its sound, whichever is first."""
        self._origin = self._clock = frame.time or 0.0
        pictures = [
            float(track.start_time * track.time_base)
            for track in self._container.streams.video
            if track.start_time is not None and not track.disposition & av.stream.Disposition.attached_pic
        ]
        if pictures and 0 < (late := self._clock - min(pictures)) <= LONGEST_GAP_S:
            yield Break(late, "seam", _seconds(frame) * (late > _JUMP_S))
        # A FLAC file that counts its samples numbers them from 0.
        elif self._kind == "flac" and self._track.duration and 0 < self._clock <= LONGEST_GAP_S:
            self._origin = 0
            yield Break(self._clock, "damaged")

    def _jump(self, frame: Any) -> float:
        """How far ahead of the sound so far a frame belongs; 0 if it carries on."""
        if frame.pts is None or self._kind in _UNSTAMPED:
            return 0
        offset = frame.time - self._clock
        least = self._least_jump_s(frame)
        if abs(offset) > _DRIFT_S or min(abs(offset), abs(offset - self._offset)) > least:
            offsets, clock = [offset], self._clock + _seconds(frame)
            for each in self._following():
                offsets += [] if each.pts is None else [each.time - clock]
                clock += _seconds(each)
            if min(offsets) > _JUMP_S:
                return min(offsets)
            if max(offsets) < -max(_JUMP_S, _seconds(frame) / 2) and len(offsets) > 2:
                return max(offsets)
        else:
            self._offset = offset
        return 0

    def _leap(self, jump: float, frame: Any) -> Break:
        if jump < 0:
            return Break(0, "overlap") if jump > -_OVERLAP_S else Break(0, "seam", _seconds(frame))
        lost = min(jump, jump - self._offset) > self._least_jump_s(frame)
        return Break(jump, "lost", _seconds(frame)) if lost else Break(jump, "drift")

    def _least_jump_s(self, frame: Any) -> float:
        """Packets go missing whole."""
        return max(_JUMP_S, 0.75 * min(frame.samples, self._last_samples) / frame.sample_rate)

    def _flushed(self) -> Pieces:
        if self._waiting.samples:
            yield Block.of(self._waiting.read())

    def _cut_off(self) -> bool:
        """FFmpeg reads most cut-off files to the cut without a word."""
        promised_s = self._promised_s()
        if promised_s is None:
            return self._spoilt
        # Only the last frame of a FLAC file is short, so after one it is the header that is wrong.
        if self._kind == "flac" and not self._spoilt and self._last_samples < self._most_samples:
            return False
        # A camera's sound and picture run on clocks of their own.
        least_s = promised_s * (0.99 if self._container.streams.video else 1) - SLACK_S
        return self._clock - self._origin < least_s

    def _promised_s(self) -> float | None:
        """The length that the header states; None where FFmpeg's is a guess from the bit rate."""
        track = self._track
        # An MP3 with a header that counts its frames also states its encoder's delay.
        counted = self._kind in ("flac", "aiff", "caf", "mov", "wv") or (
            self._kind == "mp3" and track.start_time
        )
        if counted and track.duration:
            return float(track.duration * track.time_base)
        if self._kind == "matroska" and (end := _CLOCK.fullmatch(track.metadata.get("DURATION", ""))):
            hours, minutes, seconds = map(float, end.groups())
            return 3600 * hours + 60 * minutes + seconds - float((track.start_time or 0) * track.time_base)
        return None


class _FrameSizes:
    """Tells from their number how long bytes that cannot be decoded would have lasted."""

    def __init__(self) -> None:
        self._count = self._bytes = self._largest = self._end = 0
        self._seconds = 0.0

    def add(self, size: int, frame: Any) -> None:
        self._count, self._bytes, self._largest = (
            self._count + 1,
            self._bytes + size,
            max(self._largest, size),
        )
        self._seconds = _seconds(frame)

    def skipped(self, packet: Any) -> int:
        """Return how many bytes lay between this packet and the one before."""
        if packet.pos is None:
            return 0
        end, self._end = self._end, packet.pos + packet.size
        return packet.pos - end if end else 0

    def lost(self, packet: Any, skipped: int, *, decoded: bool) -> Break:
        """FFmpeg skips what lies between two frames of AAC. In an MP3 it joins that to the second."""
        if _TAGS.match(bytes(packet)) or skipped == ID3V1_BYTES or not self._count:
            return Break(self._seconds * (not decoded), "seam", 3 * self._seconds)
        mean, size = self._bytes / self._count, packet.size + skipped
        frames = max(round(size / mean), 1)
        # At a constant bit rate, overwritten bytes fill whole frames, and inserted ones do not.
        if self._largest - mean < 1 and abs(size - frames * mean) > 2 + frames / self._count:
            frames = 1
        return Break((frames - decoded) * self._seconds, "damaged", 3 * self._seconds)


def _adts_bytes(packet: bytes) -> int:
    """The length that a raw AAC frame states; 0 if this is none."""
    return int.from_bytes(packet[3:6]) >> 5 & 0x1FFF if ADTS.begins(packet) else 0


def _form(frame: Any) -> tuple[int, int, str]:
    return frame.sample_rate, frame.layout.nb_channels, frame.format.name


def _seconds(frame: Any) -> float:
    return frame.samples / frame.sample_rate
