"""Events' sounds, packed for a page to load. Beside a page opened from a disk, only scripts can be read."""

import base64
import hashlib
import io
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import soundfile
import soxr

from earmark._support.files import staged
from earmark.audio.decode import AudioReader
from earmark.errors import EarmarkWarning
from earmark.review.sound import Playback, event_sounds, sounds_in

CLIPS_A_PACK = 16
_PACK = re.compile(r"([0-9a-f]{16})-\d+\.js")
_FORMER_SAMPLES = 1 << 16
_MP3_RATES = (8_000, 16_000, 22_050, 24_000, 32_000, 48_000)


def cut_clips(
    path: str | Path,
    events: pd.DataFrame,
    folder: Path,
    pack: str,
    decoded: tuple[list[np.ndarray], int] | None = None,
) -> None:
    """Write the sounds of all of a recording's `events`, as `event_sounds` takes them, into `folder`.

    The files' names begin with `pack`, which is 16 hexadecimal digits. `decoded` is all the recording's
    blocks and its rate, if they are still at hand.
    """
    sounds = sounds_in(*decoded, events) if decoded else event_sounds(path, events)
    for number, clips in enumerate(packs(sounds)):
        with staged(folder / f"{pack}-{number}.js") as scratch:
            scratch.write_text(f'earmarkClips("{pack}-{number}", {json.dumps(clips)})\n')


def has_clips(folder: Path, pack: str, count: int) -> bool:
    """Whether `folder` still holds what `cut_clips` wrote for `count` events."""
    return all((folder / f"{pack}-{each}.js").is_file() for each in range(-(-count // CLIPS_A_PACK)))


def prune(folder: Path, wanted: Iterable[str]) -> None:
    """Remove the packs of other recordings and earlier runs, and nothing else."""
    names = set(wanted)
    for path in folder.glob("*.js"):
        if (match := _PACK.fullmatch(path.name)) and match[1] not in names:
            path.unlink()


def former_id(path: str | Path) -> str:
    """Return what version 1 of the marks knew a recording by: a digest of its name and its first sound."""
    digest, missing = hashlib.sha256(ascii(Path(path).name).encode()), _FORMER_SAMPLES
    with warnings.catch_warnings(action="ignore", category=EarmarkWarning), AudioReader(path) as audio:
        for block in audio:
            sounding = block[block != 0][:missing]
            digest.update(sounding.tobytes())
            if not (missing := missing - len(sounding)):
                break
    return f"v1-{digest.hexdigest()[:16]}"


def packs(sounds: Iterable[Playback], *, small: bool = False) -> Iterator[list[dict[str, Any]]]:
    """Yield the sounds, encoded, `CLIPS_A_PACK` at a time. `small` ones take ten times as long to make."""
    clips = (
        sound._asdict() | {"samples": len(sound.samples), "url": _mp3(sound) if small else _flac(sound)}
        for sound in sounds
    )
    while pack := list(islice(clips, CLIPS_A_PACK)):
        yield pack


def data_url(kind: str, content: io.BytesIO) -> str:
    return f"data:{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def _mp3(sound: Playback) -> str:
    encoded = io.BytesIO()
    rate = next(each for each in _MP3_RATES if each >= sound.rate)
    soundfile.write(
        encoded, soxr.resample(sound.samples, sound.rate, rate), rate, format="MP3", compression_level=0.5
    )
    return data_url("audio/mpeg", encoded)


def _flac(sound: Playback) -> str:
    """FLAC stores no low bits that are all zero, so those that the background would mask are rounded off."""
    steps = np.abs(np.diff(np.pad(sound.samples, (2, 0)), 2))
    background = np.median(np.add.reduceat(steps, np.arange(0, len(steps), 256))) / 256
    step = 2 ** int(np.clip(np.log2(background * 2**15 / 8 + 1), 2, 8))
    samples = (np.rint(sound.samples * (2**15 / step)) * step).astype(np.int16)
    encoded = io.BytesIO()
    soundfile.write(encoded, samples, sound.rate, format="FLAC", compression_level=0)
    return data_url("audio/flac", encoded)
