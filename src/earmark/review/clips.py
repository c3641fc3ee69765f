"""Clips for a page to play. Beside a page opened from a disk, only scripts can be read, so each is one."""

import base64
import io
import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import av
import numpy as np
import soundfile
import soxr

from earmark._support.files import staged
from earmark.review.sound import PlayedSound

_CLIP = re.compile(r"[0-9a-f]{16}(-\w+)+\.js")
_MP3_RATES = (8_000, 16_000, 22_050, 24_000, 32_000, 48_000)


def encoded(sound: PlayedSound, *, small: bool = False) -> dict[str, Any]:
    """Return a sound as the page takes it. A `small` one takes longer to make."""
    return sound._asdict() | {"samples": len(sound.samples), "url": _mp3(sound) if small else _flac(sound)}


def save_clip(folder: Path, name: str, clip: dict[str, Any]) -> None:
    """Write an `encoded` sound. `name` is 16 hexadecimal digits and then words, joined by hyphens."""
    with staged(folder / f"{name}.js") as scratch:
        scratch.write_text(f'earmarkClip("{name}", {json.dumps(clip)})\n')


def load_clip(folder: Path, name: str) -> PlayedSound:
    clip = argument_of(folder / f"{name}.js")
    content = io.BytesIO(base64.b64decode(clip.pop("url").partition(",")[2]))
    return PlayedSound(**clip | {"samples": soundfile.read(content, dtype="float32")[0]})


def argument_of(script: Path) -> Any:
    """What a script in the clips' folder gives to the page."""
    return json.loads(script.read_text().partition(",")[2].rstrip().removesuffix(")"))


def clips_in(folder: Path) -> set[str]:
    return {path.stem for path in folder.glob("*.js") if _CLIP.fullmatch(path.name)}


def prune(folder: Path, wanted: Collection[str]) -> None:
    """Remove all other clips, and nothing else."""
    for name in clips_in(folder).difference(wanted):
        (folder / f"{name}.js").unlink()


def data_url(kind: str, content: io.BytesIO) -> str:
    return f"data:{kind};base64,{base64.b64encode(content.getvalue()).decode()}"


def _mp3(sound: PlayedSound) -> str:
    """At two bits a sample, and with the encoder's quick search, which soundfile cannot ask for."""
    content, rate = io.BytesIO(), next(each for each in _MP3_RATES if each >= sound.rate)
    samples = soxr.resample(sound.samples.astype(np.float32), sound.rate, rate)
    frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
    frame.sample_rate = rate
    with av.open(content, "w", "mp3") as file:
        track: Any = file.add_stream(
            "mp3", rate, {"compression_level": "7"}, layout="mono", bit_rate=2 * rate
        )
        track.metadata["encoder"] = "Lavc"  # or Firefox would not take off the encoder's delay
        file.mux(track.encode(frame) + track.encode(None))
    return data_url("audio/mpeg", content)


def _flac(sound: PlayedSound) -> str:
    """FLAC stores no low bits that are all zero, so those that the background would mask are rounded off."""
    steps = np.abs(np.diff(np.pad(sound.samples, (2, 0)), 2))
    background = np.median(np.add.reduceat(steps, np.arange(0, len(steps), 256))) / 256
    step = 2 ** int(np.clip(np.log2(background * 2**15 / 8 + 1), 2, 8))
    samples = (np.rint(sound.samples * (2**15 / step)) * step).astype(np.int16)
    content = io.BytesIO()
    soundfile.write(content, samples, sound.rate, format="FLAC", compression_level=0)
    return data_url("audio/flac", content)
