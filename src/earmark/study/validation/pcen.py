"""The peer on real recordings: librosa's per-channel energy normalisation, at its highest band."""

from importlib.util import find_spec

import numpy as np

from earmark.errors import EarmarkError
from earmark.labels.scoring import SETTLING_S

NAME = "PCEN"
_RATE, _HOP = 22_050, 220
CUT_FRAMES = 5  # the last, in which a recording's abrupt end spreads over all bands
STEP_S = _HOP / _RATE


def require_librosa() -> None:
    if find_spec("librosa") is None:
        raise EarmarkError("the comparison with PCEN needs librosa: install it with `pip install librosa`")


def curve(samples: np.ndarray, rate: float) -> np.ndarray:
    """Return a value every `STEP_S` for mono samples. It is 0 for the first `SETTLING_S`."""
    import librosa

    sound = librosa.resample(samples, orig_sr=rate, target_sr=_RATE)
    bands = librosa.feature.melspectrogram(y=sound, sr=_RATE, n_fft=1024, hop_length=_HOP, n_mels=96, power=1)
    # Its default settings suit the range of 32-bit integers.
    highest = librosa.pcen(bands * 2**31, sr=_RATE, hop_length=_HOP).max(axis=0)
    # Its gain control starts from near silence, so every recording opens with a burst.
    return np.where(np.arange(len(highest)) * STEP_S < SETTLING_S, 0, highest)
