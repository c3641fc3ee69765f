"""Clips for a page to play. Beside a page opened from a disk, only scripts can be read, so each is one."""

import base64
import hashlib
import io
import json
import re
import warnings
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr

from earmark._support.files import staged
from earmark.audio.decode import AudioReader
from earmark.errors import EarmarkWarning
from earmark.review.sound import Playback

_CLIP = re.compile(r"[0-9a-f]{16}(-\w+)+\.js")
_FORMER_SAMPLES = 1 << 16
_CHECKED_BYTES = 4096
_MP3_RATES = (8_000, 16_000, 22_050, 24_000, 32_000, 48_000)


def encoded(sound: Playback, *, small: bool = False) -> dict[str, Any]:
    """Return a sound as the page takes it. A `small` one takes ten times as long to make."""
    return sound._asdict() | {"samples": len(sound.samples), "url": _mp3(sound) if small else _flac(sound)}


def save_clip(folder: Path, name: str, clip: dict[str, Any]) -> None:
    """Write an `encoded` sound. `name` is 16 hexadecimal digits and then words, joined by hyphens."""
    with staged(folder / f"{name}.js") as scratch:
        scratch.write_text(f'earmarkClip("{name}", {json.dumps(clip)})\n')


def load_clip(folder: Path, name: str) -> Playback:
    clip = argument_of(folder / f"{name}.js")
    content = io.BytesIO(base64.b64decode(clip.pop("url").partition(",")[2]))
    return Playback(**clip | {"samples": soundfile.read(content, dtype="float32")[0]})


def argument_of(script: Path) -> Any:
    """What a script in the clips' folder gives to the page."""
    return json.loads(script.read_text().partition(",")[2].rstrip().removesuffix(")"))


def clips_in(folder: Path) -> set[str]:
    return {path.stem for path in folder.glob("*.js") if _CLIP.fullmatch(path.name)}


def prune(folder: Path, wanted: Collection[str]) -> None:
    """Remove all other clips, and nothing else."""
    for name in clips_in(folder).difference(wanted):
        (folder / f"{name}.js").unlink()


def file_check(path: str | Path) -> str:
    """Return what tells a page that a file which it is given is this one: its size and its middle's CRC."""
    with Path(path).open("rb") as file:
        size = file.seek(0, io.SEEK_END)
        file.seek(size // 2)
        return f"{size} {zlib.crc32(file.read(_CHECKED_BYTES))}"


def former_id(path: str | Path, blocks: Iterable[np.ndarray] | None = None) -> str:
    """Return what version 1 of the marks knew a recording by: a digest of its name and its first sound."""
    if blocks is None:
        with warnings.catch_warnings(action="ignore", category=EarmarkWarning), AudioReader(path) as audio:
            return former_id(path, audio)
    digest, missing = hashlib.sha256(ascii(Path(path).name).encode()), _FORMER_SAMPLES
    for block in blocks:
        sounding = block[block != 0][:missing]
        digest.update(sounding.tobytes())
        if not (missing := missing - len(sounding)):
            break
    return f"v1-{digest.hexdigest()[:16]}"


def data_url(kind: str, content: io.BytesIO) -> str:
    return f"data:{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def _mp3(sound: Playback) -> str:
    content = io.BytesIO()
    rate = next(each for each in _MP3_RATES if each >= sound.rate)
    soundfile.write(
        content, soxr.resample(sound.samples, sound.rate, rate), rate, format="MP3", compression_level=0.5
    )
    return data_url("audio/mpeg", content)


def _flac(sound: Playback) -> str:
    """FLAC stores no low bits that are all zero, so those that the background would mask are rounded off."""
    steps = np.abs(np.diff(np.pad(sound.samples, (2, 0)), 2))
    background = np.median(np.add.reduceat(steps, np.arange(0, len(steps), 256))) / 256
    step = 2 ** int(np.clip(np.log2(background * 2**15 / 8 + 1), 2, 8))
    samples = (np.rint(sound.samples * (2**15 / step)) * step).astype(np.int16)
    content = io.BytesIO()
    soundfile.write(content, samples, sound.rate, format="FLAC", compression_level=0)
    return data_url("audio/flac", content)
