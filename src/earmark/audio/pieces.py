"""What the reader of a format hands on, in the order of time, and how it calls FFmpeg."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import av
import numpy as np

from earmark.errors import EarmarkError

BLOCK_SAMPLES = 1 << 20  # of all channels together
_BLOCK_S = 24  # a sound at a low rate grows when it is resampled
LIVE_BLOCK_S = 0.1
_PACKET_BYTES = 1 << 16  # of a WAV; FFmpeg takes long to search a longer one
_SAMPLE_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}
LONGEST_GAP_S = 24 * 3600
SLACK_S = 0.1  # by which a sound may miss its stated length, since encoders pad and trim
UNKNOWN_ENCODING = "its sound is in an encoding that FFmpeg does not read"
# FFmpeg reads the open file and nothing else: a playlist cannot send it to another file or to a URL.
_LOCAL_ONLY = {"protocol_whitelist": "none"}
# Before version 19, PyAV refuses a file whose tags are not UTF-8 unless it is told otherwise.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


class Block(NamedTuple):
    raw: np.ndarray  # (frames, channels), of the decoder's own type
    rate: int
    sample_format: str

    @classmethod
    def of(cls, frame: Any) -> "Block":
        kind, channels = frame.format.packed.name, frame.layout.nb_channels
        if frame.format.is_planar and channels > 1:
            return cls(frame.to_ndarray().T, frame.sample_rate, kind)
        raw = np.frombuffer(frame.planes[0], _SAMPLE_TYPES[kind], frame.samples * channels)  # not a copy
        return cls(raw.reshape(-1, channels), frame.sample_rate, kind)

    def samples(self) -> np.ndarray:
        """Return float32 `(frames, channels)`, with full scale at 1."""
        samples = self.raw.astype(np.float32, copy=False)
        if self.raw.dtype.kind != "f":
            samples *= 2.0 ** (1 - 8 * self.raw.itemsize)
        if self.raw.dtype.kind == "u":
            samples -= 1
        return samples


class Break(NamedTuple):
    """The sound does not carry on from what came before."""

    missing_s: float
    # A late start or a join; absent packets; packets that make no sense; a triggered recorder's pause;
    # a stretch that came twice; a sound whose clock has run slow.
    cause: Literal["seam", "lost", "damaged", "quiet", "overlap", "drift"]
    blur_s: float = 0.0  # a codec spoils this much sound on each side


class Remark(NamedTuple):
    text: str  # `{at}` stands for the time so far, in seconds
    damage: bool = False


CUT_OFF = Remark("cut off or damaged: only {at:.1f} s of it can be read", damage=True)
# Bytes are a lossy codec's packets, for a caller that asked not to have them decoded.
Pieces = Iterator[Block | Break | Remark | bytes]


def block_frames(rate: int, channels: int) -> int:
    """Return how many frames of a file to hand on at once."""
    return max(min(BLOCK_SAMPLES // channels, _BLOCK_S * rate), 1)


def open_container(file: Any, *, live: bool = False, format: str | None = None) -> Any:
    options = dict(_LOCAL_ONLY)
    if format in ("wav", "w64"):
        # One packet, or FFmpeg searches the samples for a hidden, compressed stream.
        options |= {"max_probe_packets": "1", "max_size": str(_PACKET_BYTES)}
    if format == "aac":
        options["fflags"] = "+noparse+nofillin"  # the parser hides where each frame lay
    if live:
        options["analyzeduration"] = str(round(LIVE_BLOCK_S * av.time_base))
    size = 1 << 10 if live else 1 << 16
    return av.open(file, "r", format, container_options=options, buffer_size=size, **_ANY_TAGS)


def sound_track(container: Any) -> Any:
    if not container.streams.audio:
        raise EarmarkError("has no sound track")
    if container.streams.audio[0].codec_context is None:
        raise EarmarkError(UNKNOWN_ENCODING)
    return container.streams.audio[0]
