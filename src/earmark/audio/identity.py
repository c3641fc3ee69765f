"""The one identity of a recording, which the survey's store, the marks and the study all use.

Marks keep it for years, so what goes into the digest must never change.
"""

import hashlib
import io
import os
import time
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from platformdirs import user_cache_path

from earmark.audio.pieces import Block, Break
from earmark.audio.repair.parts import read_parts
from earmark.audio.repair.source import Source
from earmark.errors import EarmarkError

_DIGITS = 32
_WORTH_REMEMBERING_BYTES = 1 << 15
# A file could change again within one tick of the clock that dates it.
_SETTLED_S = 2
_CARD_TICK_NS = 10_000_000  # FAT and exFAT, whose dates come from the recorder


def sound_id(path: str | Path) -> str:
    """Return 32 hexadecimal digits that identify a recording, whatever its name, place, date or tags.

    They digest its rate and samples, so a WAV and its FLAC have the same. Lossy decoders differ in their last
    bits, so there they digest the packets. A file that holds no sound is known by its bytes.
    """
    with io.FileIO(path) as file:
        memo = _memo(file)
        with suppress(OSError, ValueError):
            if memo and len(known := memo.read_text()) == _DIGITS:
                return bytes.fromhex(known).hex()
        found = (_sound_digest(file) or _bytes_digest(file))[:_DIGITS]
    if memo:
        with suppress(OSError):
            memo.parent.mkdir(parents=True, exist_ok=True)
            memo.write_text(found)
    return found


def _memo(file: io.FileIO) -> Path | None:
    """Where the identity of exactly these bytes is remembered."""
    status = os.fstat(file.fileno())
    if status.st_size < _WORTH_REMEMBERING_BYTES:
        return None
    # No program can set the time of a file's last change of status, but Windows and cards do not keep one.
    dated = os.name == "posix" and status.st_ino and status.st_ctime_ns % _CARD_TICK_NS
    if dated and time.time() - status.st_ctime > _SETTLED_S:
        facts = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        key = hashlib.sha256(ascii(facts).encode()).hexdigest()
    else:
        key = _bytes_digest(file)
    return user_cache_path("earmark", appauthor=False) / "sounds" / key[:2] / key[2:_DIGITS]


def _bytes_digest(file: io.FileIO) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()


def _sound_digest(file: io.FileIO) -> str | None:
    file.seek(0)
    source = Source(file)
    metadata, digest, form = source.metadata(), hashlib.sha256(), ""
    try:
        for piece in read_parts(source, decode_lossy=False):
            if isinstance(piece, Block):
                rate = round(piece.rate * metadata.time_expansion(piece.rate))
                if form != (form := f"{rate} {piece.raw.shape[1]} {piece.sample_format}"):
                    digest.update(form.encode())
                digest.update(np.ascontiguousarray(piece.raw, piece.raw.dtype.newbyteorder("<")).data)
            elif isinstance(piece, bytes):
                if form != (form := f"packets {metadata.slowed:g}"):
                    digest.update(form.encode())
                digest.update(piece)
            elif isinstance(piece, Break) and piece.missing_s:
                digest.update(f"gap {piece.missing_s:.3f}".encode())
    except (av.FFmpegError, EarmarkError):
        return None
    return digest.hexdigest() if form else None
