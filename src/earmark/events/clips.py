"""Cutting stretches out of the original audio."""

import errno
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from earmark._support.outputs import output

# The WAV sample type for each of the decoder's. Any other becomes FLOAT.
_SUBTYPES = {"u8": "PCM_16", "s16": "PCM_16", "s32": "PCM_24"}


class Cutter:
    """Reads stretches of a passing sound, in order. Each may overlap the one before by `overlap_s`."""

    def __init__(self, blocks: Iterable[np.ndarray], rate: int, overlap_s: float) -> None:
        self._blocks = iter(blocks)
        self._rate = rate
        self._overlap = round(overlap_s * rate) + 1
        self._held: list[tuple[int, np.ndarray]] = []
        self._end = 0

    def pieces(self, start_s: float, end_s: float) -> Iterator[np.ndarray]:
        """Yield a stretch piece by piece, so that even a long one takes little memory."""
        start, stop = max(round(start_s * self._rate), 0), round(end_s * self._rate)
        for position, block in self._until(stop):
            if position < stop and position + len(block) > start:
                yield block[max(start - position, 0) : stop - position]

    def _until(self, stop: int) -> Iterator[tuple[int, np.ndarray]]:
        yield from self._held
        while self._end < stop and (block := next(self._blocks, None)) is not None:
            self._held = [(at, held) for at, held in self._held if at + len(held) > self._end - self._overlap]
            self._held.append((self._end, block))
            self._end += len(block)
            yield self._held[-1]


def write_clip(
    path: Path,
    pieces: Iterable[np.ndarray],
    rate: int,
    channels: int,
    sample_format: str,
    records: Path | None = None,
    comment: str = "",
) -> None:
    """Save `(frames, channels)` pieces as a WAV file that holds the decoder's `sample_format`."""
    import soundfile

    subtype = _SUBTYPES.get(sample_format, "FLOAT")
    # Python opens the file, so that a failure is an OSError with its cause.
    with output(path, records) as scratch, scratch.open("wb") as file:
        try:
            with soundfile.SoundFile(
                file.fileno(), "w", rate, channels, subtype, format="WAV", closefd=False
            ) as clip:
                if comment:
                    clip.comment = comment
                for piece in pieces:
                    clip.write(piece)
        except soundfile.LibsndfileError as error:
            # libsndfile says only "System error". One more write gets the cause from the system itself.
            file.seek(0, os.SEEK_END)
            file.write(bytes(1 << 16))
            raise OSError(errno.EIO, error.error_string) from None
