"""Saving short sounds."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from earmark._support.files import blaming


def write_audio(path: Path, samples: np.ndarray, rate: int, **options: Any) -> None:
    """Save `(frames,)` or `(frames, channels)` samples in the format that the name's ending gives.

    `options` go to `soundfile.write`. Python writes the file, so that a full disk is an OSError that says so.
    """
    encoded = io.BytesIO()
    soundfile.write(encoded, samples, rate, format=path.suffix[1:], **options)
    with blaming(path):
        path.write_bytes(encoded.getbuffer())
