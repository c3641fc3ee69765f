"""A benchmark on real sound: the animals and people of ESC-10, mixed into its weather and machines."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import soxr

from earmark.audio.decode import read_audio
from earmark.errors import EarmarkError
from earmark.labels.curves import LabelledCurve
from earmark.labels.scoring import trial_measures
from earmark.models.runner import run
from earmark.models.spec import ModelSpec
from earmark.study.experiments.composer import amplitude
from earmark.study.validation import pcen

RATE = 44_100
# A word of each class's folder name in ESC-10, and its number in the file names of ESC-50.
_EVENTS = {"baby": 20, "dog": 0, "sneeze": 21, "rooster": 1}
_BACKGROUNDS = {"chainsaw": 41, "clock": 38, "fire": 12, "helicopter": 40, "rain": 10, "sea": 11}
_NAME = re.compile(r"\d-\d+-[a-z](-(?P<number>\d+))?\.(ogg|wav|flac)", re.IGNORECASE)
_LEVELS_DB = (-6, 0)  # of a background's test scenes
_SCENE_S, _EVENT_S, _FADE_S, _GRACE_S = 5, 0.5, 0.01, 0.2
_ONSETS_S = (1, 4.2)
_STEADY = 0.15  # the least RMS of a background's quarter seconds, against the greatest
_RMS = 0.05
_SEED = 0
_TUNED_ON = "1-"  # a clip's name begins with its fold


def benchmark(folder: str | Path, specs: Mapping[str, ModelSpec]) -> pd.DataFrame:
    """Return the figures of each model, and then of PCEN, on the scenes that `folder`'s clips make.

    `unseen_auc` is for scenes made without the fold on which the default model's settings were chosen.
    """
    pcen.require_librosa()
    every, unseen = (
        _measured(scenes(Path(folder).expanduser(), unseen=each), specs) for each in (False, True)
    )
    return every.assign(unseen_backgrounds=unseen["backgrounds"], unseen_auc=unseen["auc"])


def _measured(sounds: Iterator[tuple[np.ndarray, float]], specs: Mapping[str, ModelSpec]) -> pd.DataFrame:
    models = {name: spec.build() for name, spec in specs.items()}
    trials: dict[str, list[LabelledCurve]] = {name: [] for name in (*specs, pcen.NAME)}
    for sound, onset_s in sounds:
        spans = np.array([] if np.isnan(onset_s) else [onset_s, onset_s + _EVENT_S + _GRACE_S]).reshape(-1, 2)
        for name, model in models.items():
            curve = run(specs[name].build, sound, RATE).salience
            trials[name].append(
                LabelledCurve(curve, model.step_s, _SCENE_S, spans, threshold=model.threshold)
            )
        curve = pcen.curve(sound, RATE)[: -pcen.CUT_FRAMES]
        trials[pcen.NAME].append(LabelledCurve(curve, pcen.STEP_S, _SCENE_S, spans))
    return pd.DataFrame({"model": name, **trial_measures(own)} for name, own in trials.items())


def scenes(folder: Path, *, unseen: bool = False) -> Iterator[tuple[np.ndarray, float]]:
    """Yield each scene's samples at `RATE`, and its event's onset in seconds, which is NaN in a control."""
    events = event_excerpts(folder, unseen=unseen)
    whole = (
        np.pad(clip, (0, _SCENE_S * RATE))[: _SCENE_S * RATE] for clip in _clips(folder, _BACKGROUNDS, unseen)
    )
    backgrounds = [_RMS / clip.std() * clip for clip in whole if _is_steady(clip)]
    if not (events and backgrounds):
        if unseen:
            return
        lacking = "a steady background" if events else "an event, such as '001 - Dog bark/1-100032-A.ogg'"
        raise EarmarkError(f"{folder}: found no clips of ESC-10 with {lacking}")
    rng = np.random.default_rng(_SEED)
    for background in backgrounds:
        yield background, np.nan
        for level_db in _LEVELS_DB:
            onset_s, event = rng.uniform(*_ONSETS_S), events[rng.integers(len(events))]
            sound = background.copy()
            sound[int(onset_s * RATE) :][: len(event)] += amplitude(level_db) * event
            yield sound, onset_s


def event_excerpts(folder: Path, *, unseen: bool = False) -> list[np.ndarray]:
    """Return the loudest half second of each bark, cry, sneeze and crow, at `RATE`."""
    excerpts = map(_loudest, _clips(folder, _EVENTS, unseen))
    return [_faded(each) for each in excerpts if len(each) == _EVENT_S * RATE and each.std()]


def _clips(folder: Path, classes: Mapping[str, int], unseen: bool) -> Iterator[np.ndarray]:
    """Class by class and then by name, so that every layout of the same clips gives the same scenes."""
    paths = sorted(folder.rglob("*"), key=lambda path: path.name)
    paths = [path for path in paths if not (unseen and path.name.startswith(_TUNED_ON))]
    named = [(path, name["number"]) for path in paths if (name := _NAME.fullmatch(path.name))]
    for word, wanted in classes.items():
        for path, number in named:
            if int(number) == wanted if number else word in path.parent.name.lower():
                samples, rate = read_audio(path)
                yield soxr.resample(samples.mean(axis=1), rate, RATE)


def _loudest(clip: np.ndarray) -> np.ndarray:
    """Half a second that opens 0.15 s before the loudest twentieth of a second."""
    size = RATE // 20
    levels = np.pad(clip, (0, -len(clip) % size)).reshape(-1, size).std(axis=1)
    return clip[max(levels.argmax() - 3, 0) * size :][: round(_EVENT_S * RATE)]


def _faded(event: np.ndarray) -> np.ndarray:
    at = np.arange(len(event))
    return _RMS / event.std() * event * np.minimum(np.minimum(at, at[::-1]) / (_FADE_S * RATE), 1)


def _is_steady(clip: np.ndarray) -> bool:
    levels = clip.reshape(4 * _SCENE_S, -1).std(axis=1)
    return bool(levels.min() > _STEADY * levels.max())
