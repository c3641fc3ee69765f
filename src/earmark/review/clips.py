"""Events' sounds, packed for a page to load. Beside a page opened from a disk, only scripts can be read."""

import base64
import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import soundfile
import soxr

from earmark._support.files import staged
from earmark.audio.decode import AudioReader
from earmark.review.sound import Sound, sounds_in

CLIPS_A_PACK = 16
_PACK = re.compile(r"([0-9a-f]{16})-\d+\.js")
_FINGERPRINT_SAMPLES = 1 << 16
_MP3_RATES = (8_000, 16_000, 22_050, 24_000, 32_000, 48_000)


class Clips(NamedTuple):
    sound: str  # the same for a recording wherever it is moved; a browser keeps its marks under this
    pack: str  # begins the names of its clips' files


def cut_clips(
    path: str | Path, events: pd.DataFrame, folder: Path, decoded: tuple[list[np.ndarray], int] | None = None
) -> Clips:
    """Write the sounds of all of a recording's `events`, as `event_sounds` takes them, into `folder`.

    `decoded` is all the recording's blocks and its rate, if they are still at hand.
    """
    with ExitStack() as stack:
        whole, rate = decoded or (audio := stack.enter_context(AudioReader(path)), audio.rate)
        sound, blocks = fingerprinted(whole, Path(path).name)
        times = b"".join(events[name].to_numpy(float).tobytes() for name in ("start_s", "end_s", "low_hz"))
        pack = hashlib.sha256(f"{sound} {Path(path).resolve()!r}".encode() + times).hexdigest()[:16]
        for number, clips in enumerate(packs(sounds_in(blocks, rate, events))):
            with staged(folder / f"{pack}-{number}.js") as scratch:
                scratch.write_text(f'earmarkClips("{pack}-{number}", {json.dumps(clips)})\n')
    return Clips(sound, pack)


def has_clips(folder: Path, clips: Clips, count: int) -> bool:
    """Whether `folder` still holds what `cut_clips` wrote for `count` events."""
    return all((folder / f"{clips.pack}-{each}.js").is_file() for each in range(-(-count // CLIPS_A_PACK)))


def prune(folder: Path, wanted: Iterable[Clips]) -> None:
    """Remove the clips of other recordings and earlier runs, and nothing else."""
    names = {clips.pack for clips in wanted}
    for path in folder.glob("*.js"):
        if (match := _PACK.fullmatch(path.name)) and match[1] not in names:
            path.unlink()


def fingerprinted(audio: Iterable[np.ndarray], name: str) -> tuple[str, Iterator[np.ndarray]]:
    """Return a digest of a recording's name and first sound, whatever its metadata, and all its blocks."""
    blocks, read = iter(audio), []
    digest, missing = hashlib.sha256(ascii(name).encode()), _FINGERPRINT_SAMPLES
    while missing and (block := next(blocks, None)) is not None:
        sounding = block[block != 0][:missing]
        digest.update(sounding.tobytes())
        missing -= len(sounding)
        read.append(block if len(sounding) else np.broadcast_to(np.float32(0), block.shape))
    return digest.hexdigest()[:16], chain(read, blocks)


def packs(sounds: Iterable[Sound], *, small: bool = False) -> Iterator[list[dict[str, Any]]]:
    """Yield the sounds, encoded, `CLIPS_A_PACK` at a time. `small` ones take ten times as long to make."""
    clips = (
        sound._asdict() | {"samples": len(sound.samples), "url": _mp3(sound) if small else _flac(sound)}
        for sound in sounds
    )
    while pack := list(islice(clips, CLIPS_A_PACK)):
        yield pack


def data_url(kind: str, content: io.BytesIO) -> str:
    return f"data:{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def _mp3(sound: Sound) -> str:
    encoded = io.BytesIO()
    rate = next(each for each in _MP3_RATES if each >= sound.rate)
    soundfile.write(
        encoded, soxr.resample(sound.samples, sound.rate, rate), rate, format="MP3", compression_level=0.5
    )
    return data_url("audio/mpeg", encoded)


def _flac(sound: Sound) -> str:
    """FLAC stores no low bits that are all zero, so those that the background would mask are rounded off."""
    steps = np.abs(np.diff(np.pad(sound.samples, (2, 0)), 2))
    background = np.median(np.add.reduceat(steps, np.arange(0, len(steps), 256))) / 256
    step = 2 ** int(np.clip(np.log2(background * 2**15 / 8 + 1), 2, 8))
    samples = (np.rint(sound.samples * (2**15 / step)) * step).astype(np.int16)
    encoded = io.BytesIO()
    soundfile.write(encoded, samples, sound.rate, format="FLAC", compression_level=0)
    return data_url("audio/flac", encoded)
