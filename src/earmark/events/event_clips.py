"""Events as WAV files, named by when they happened, and audible whatever their band."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import soxr

from earmark.audio.clock import clip_comment
from earmark.audio.decode import AudioReader
from earmark.events.clips import Cutter, write_clip

# Not every player takes a rate outside these.
_LOWEST_RATE, _HIGHEST_RATE = 8_000, 48_000


def clip_name(stem: str, start_s: float, duration_s: float, began: datetime | None, speed: float) -> str:
    """NAME_START.wav. The wall-clock time follows if `began` is known, and then the speed if it is not 1."""
    decimals = 3 if speed >= 1 else 4
    parts = [stem, f"{start_s:0{len(str(int(duration_s))) + 1 + decimals}.{decimals}f}s"]
    if began:
        parts.append(f"{began + timedelta(seconds=start_s):%Y%m%d_%H%M%S}")
    if speed != 1:
        parts.append(f"{speed:g}x-faster" if speed > 1 else f"{1 / speed:g}x-slower")
    return "_".join(parts) + ".wav"


def write_clips(
    audio: AudioReader,
    spans_s: Mapping[Path, tuple[float, float]],
    margin_s: float,
    speed: float,
    began: datetime | None,
) -> None:
    """Cut each file's stretch, in order of time. It plays at `speed`, with `margin_s` as heard."""
    heard_rate = audio.rate * speed
    rate = audio.rate if speed == 1 else round(min(max(heard_rate, _LOWEST_RATE), _HIGHEST_RATE))
    cutter = Cutter(audio, audio.rate, 2 * margin_s * speed)
    for path, (start_s, end_s) in spans_s.items():
        pieces = cutter.pieces(start_s - margin_s * speed, end_s + margin_s * speed)
        if rate != heard_rate:
            pieces = _resampled(pieces, heard_rate, rate, audio.channels)
        comment = clip_comment(began, max(start_s - margin_s * speed, 0))
        write_clip(path, pieces, rate, audio.channels, audio.sample_format, comment=comment)


def _resampled(
    pieces: Iterable[np.ndarray], rate: float, new_rate: int, channels: int
) -> Iterator[np.ndarray]:
    stream = soxr.ResampleStream(rate, new_rate, channels)
    for piece in pieces:
        yield stream.resample_chunk(np.ascontiguousarray(piece, np.float32))
    yield stream.resample_chunk(np.empty((0, channels), np.float32), last=True)
