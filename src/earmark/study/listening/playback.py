"""Kept sounds, as a browser can play them."""

import io
from functools import cached_property
from typing import Any

import numpy as np
import soundfile
import soxr

from earmark.audio.decode import read_audio
from earmark.study.experiments.trial_table import trial_windows
from earmark.study.listening import extras, headphones
from earmark.study.listening.played import subtype
from earmark.study.listening.procedure import Procedure
from earmark.study.listening.steps import HEADPHONES, Step

_BROWSER_RATES = range(8000, 96_001)  # all that a browser has to accept
_USUAL_RATE = 48_000
_NEARLY_SILENT = 0.01  # of a test trial's peak
_LEVEL_S = 10
_LEVEL_TRIALS = 12
_NOISE_RMS = (0.005, 0.05)
_RAMP_S = 0.005


class Playback:
    """Samples are `(frames,)` or `(frames, channels)`, at the copy's rate unless said otherwise."""

    def __init__(self, procedure: Procedure) -> None:
        self._played, self._task = procedure.played, procedure.task

    def clips(self, step: Step) -> int:
        """How many sounds the page plays in turn."""
        return 1 if self._task.timed and step.role != HEADPHONES else len(step.sounds)

    def wav(self, step: Step, clip: int) -> bytes:
        if step.role == HEADPHONES:
            noise = headphones.noises(step, np.clip(_rms(self._level), *_NOISE_RMS))[clip - 1]
            return _as_wav(_ramped(noise, headphones.RATE), headphones.RATE)
        return _as_wav(self._samples(step, clip), self._played.rate)

    def duration_s(self, step: Step) -> float:
        return len(self._samples(step, 1)) / self._played.rate

    def level_wav(self) -> bytes:
        return _as_wav(self._level, self._played.rate)

    def _samples(self, step: Step, clip: int) -> np.ndarray:
        if self.clips(step) == len(step.sounds):
            return self.sound(*step.sounds[clip - 1])
        ears = [_floats(self.sound(*sound)).mean(axis=1) for sound in step.sounds]
        length = min(map(len, ears))  # a scene that played on alone would hold attention by default
        return _ramped(np.column_stack([ear[:length] for ear in ears]), self._played.rate)

    def sound(self, name: str, clip: int) -> np.ndarray:
        played = self._played
        if not clip:  # in the experiment's own encoding, so that a catch trial is not known by it
            samples, rate = read_audio(played.folder / extras.FOLDER / name)
            samples = soxr.resample(samples, rate, played.rate) if rate != played.rate else samples
            is_whole = played.samples == "int16"
            return (
                np.rint(samples * 2**15).clip(-(2**15), 2**15 - 1).astype(np.int16) if is_whole else samples
            )
        samples = played.sound(name, clip)
        return _ramped(samples[self._windows[name]], played.rate) if name in self._windows else samples

    @cached_property
    def _windows(self) -> dict[str, slice]:
        """A question after the sound is about the trial's window, so only that is played."""
        if self._task.timed or not self._played.experiment.windows:
            return {}
        frames = trial_windows(self._played.table) * self._played.rate
        return {
            trial: slice(*(None if np.isnan(frame) else round(frame) for frame in window))
            for trial, *window in frames.dropna(how="all").itertuples()
        }

    @cached_property
    def _level(self) -> np.ndarray:
        """What to set the volume by: a practice control, or else a trial backwards, to give nothing away."""
        played = self._played
        for trial in played.training.query("is_test == False")["trial"]:
            return played.sound(trial)
        if played.table["is_test"].all():
            trials = played.table["trial"][:: -(-len(played.table) // _LEVEL_TRIALS)]
            sound = max(map(played.sound, trials), key=_rms)
        else:
            control, test = map(played.sound, played.table.groupby("is_test")["trial"].first())
            sound = control if np.abs(control).max() > _NEARLY_SILENT * np.abs(test).max() else test
        length = _LEVEL_S * played.rate
        parts = np.array_split(sound, -(-len(sound) // length))
        return max(parts, key=_rms)[::-1].copy()


def _floats(samples: np.ndarray) -> np.ndarray:
    """As float32 `(frames, channels)`, with full scale at 1."""
    return samples.reshape(len(samples), -1) / np.float32(2**15 if samples.dtype == np.int16 else 1)


def _rms(samples: np.ndarray) -> Any:
    return np.sqrt(np.mean(_floats(samples) ** 2))


def _ramped(samples: np.ndarray, rate: int) -> np.ndarray:
    """A sound that is cut would otherwise click."""
    from_edge = np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1])
    return _floats(samples) * np.minimum(from_edge / (_RAMP_S * rate), 1).astype(np.float32)[:, None]


def _as_wav(samples: np.ndarray, rate: int) -> bytes:
    """Uncompressed, because the size of a FLAC file would hint at whether it holds an event."""
    if samples.ndim > 1 and samples.shape[1] > 2:  # a browser would drop some of the channels
        samples = np.column_stack([samples[:, side::2].mean(axis=1) for side in (0, 1)])
    if rate not in _BROWSER_RATES:
        samples, rate = soxr.resample(samples, rate, _USUAL_RATE), _USUAL_RATE
    wav = io.BytesIO()
    soundfile.write(wav, samples, rate, subtype(samples), format="WAV")
    return wav.getvalue()
