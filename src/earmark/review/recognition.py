"""What a page knows a recording by, where it cannot use the recording's `sound_id`."""

import hashlib
import io
import warnings
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from earmark.audio.decode import AudioReader
from earmark.errors import EarmarkWarning

_FORMER_SAMPLES = 1 << 16
_CHECKED_BYTES = 4096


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
