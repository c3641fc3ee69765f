"""Audio files as blocks of samples."""

from pathlib import Path

import av
import numpy as np

from earmark.errors import EarmarkError


def read_audio(path: str | Path) -> tuple[np.ndarray, int]:
    """Return a whole file as float32 `(frames, channels)`, and its sample rate."""
    try:
        with av.open(str(path)) as container:
            to_float = av.AudioResampler(format="fltp")
            frames = [out for frame in container.decode(audio=0) for out in to_float.resample(frame)]
    except av.FFmpegError as error:
        raise EarmarkError(f"{path}: {error.strerror}") from None
    return np.concatenate([frame.to_ndarray().T for frame in frames]), frames[0].sample_rate
