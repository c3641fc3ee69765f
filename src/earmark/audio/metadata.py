"""What recorders write beside the samples: comments, GUANO, Wildlife Acoustics' fields and Broadcast WAV."""

import os
import re
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

_MOST_BYTES = 1 << 16  # of one chunk
_MOST_CHUNKS = 100
_WAMD_TIMESTAMP, _WAMD_EXPANSION = 5, 15
# No slowed recording is saved at a higher rate, so one that is has been given its true rate back.
_FASTEST_SLOWED_HZ = 96_000


class Metadata(NamedTuple):
    comment: str = ""
    timestamps: tuple[str, ...] = ()  # a recorder's own
    origination: str = ""  # Broadcast WAV's date and time, which editors set too
    slowed: float = 1
    true_rate: float = 0

    def time_expansion(self, rate: int) -> float:
        """How many times slower than life the samples are, at the `rate` that the file gives them."""
        restored = rate > _FASTEST_SLOWED_HZ and self.true_rate in (0, rate)
        return 1 if restored else self.slowed


def read_metadata(file: BinaryIO) -> Metadata:
    """Read a file from its start. It must be able to seek, and is left anywhere."""
    file.seek(0)
    head = file.read(_MOST_BYTES)
    if head[8:12] == b"WAVE":
        chunks = {}
        for name, size in wav_chunks(file):
            content = b"" if name == b"data" else file.read(min(size, _MOST_BYTES))
            if not content.startswith(b"adtl"):  # a second LIST, of cue labels
                chunks[name] = content
    else:  # converters carry the text over into tags
        chunks = {b"LIST": head, b"guan": head.partition(b"GUANO|Version")[2]}
    guano = dict(re.findall(r"(?m)^[ \t]*([\w ]+): *([ -~]*)", chunks.get(b"guan", b"").decode("latin-1")))
    wamd = dict(_wamd_fields(chunks.get(b"wamd", b"")))
    slowed = _number(guano.get("TE", "")) or int.from_bytes(wamd.get(_WAMD_EXPANSION, b"")[:2], "little")
    return Metadata(
        comment=chunks.get(b"LIST", b"").decode("latin-1"),
        timestamps=(guano.get("Timestamp", ""), wamd.get(_WAMD_TIMESTAMP, b"").decode("latin-1")),
        origination=chunks.get(b"bext", b"")[320:338].decode("latin-1"),
        slowed=max(slowed, 1),
        true_rate=_number(guano.get("Samplerate", "")),
    )


def wav_chunks(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Yield each chunk's name and size, with the file at its content. Many recorders write theirs last."""
    at, long_size = 12, None
    end = file.seek(0, os.SEEK_END)
    for _ in range(_MOST_CHUNKS):
        if at + 8 > end:
            return
        file.seek(at)
        head = file.read(24)
        name, size = struct.unpack_from("<4sI", head)
        if name == b"ds64":  # RF64 counts its samples here
            long_size = int.from_bytes(head[16:], "little")
        elif name == b"data" and long_size is not None:
            size = long_size
        file.seek(at + 8)
        yield name, size
        at += 8 + size + size % 2


def _wamd_fields(chunk: bytes) -> Iterator[tuple[int, bytes]]:
    """Each field has a 16-bit number and a 32-bit length."""
    at = 0
    while at + 6 <= len(chunk):
        number, size = struct.unpack_from("<HI", chunk, at)
        yield number, chunk[at + 6 : at + 6 + size]
        at += 6 + size


def _number(text: str) -> float:
    return float(match[0]) if (match := re.match(r"\d{1,7}(\.\d+)?", text)) else 0
