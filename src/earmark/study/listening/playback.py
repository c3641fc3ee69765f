"""Kept sounds, as a browser can play them."""

import io

import numpy as np
import soundfile
import soxr

from earmark.study.listening.played import Played, subtype

_BROWSER_RATES = range(8000, 96_001)  # all that a browser has to accept
_USUAL_RATE = 48_000
_NEARLY_SILENT = 0.01  # of a test trial's peak


def as_wav(samples: np.ndarray, rate: int) -> bytes:
    """Uncompressed, because the size of a FLAC file would hint at whether it holds an event."""
    if samples.ndim > 1 and samples.shape[1] > 2:  # a browser would drop some of the channels
        samples = np.column_stack([samples[:, side::2].mean(axis=1) for side in (0, 1)])
    if rate not in _BROWSER_RATES:
        samples, rate = soxr.resample(samples, rate, _USUAL_RATE), _USUAL_RATE
    wav = io.BytesIO()
    soundfile.write(wav, samples, rate, subtype(samples), format="WAV")
    return wav.getvalue()


def level_sound(played: Played) -> np.ndarray:
    """What to set the volume by: a practice control, or else a real one backwards, to give nothing away."""
    for trial in played.training.query("is_test == False")["trial"]:
        return played.sound(trial)
    firsts = played.table.groupby("is_test")["trial"].first()
    control, test = (played.sound(trial) for trial in firsts.iloc[[0, -1]])
    return (control if np.abs(control).max() > _NEARLY_SILENT * np.abs(test).max() else test)[::-1]
