"""Writes what the subjects hear. `inputs.py FOLDER ROWS LONGEST_S [RECORDING]`, the rows joined by commas."""

import json
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import soxr
from plan import (
    FOLDER_FILES,
    FOLDER_S,
    FORMAT_S,
    FORMATS,
    LONG_S,
    MIDDLE_S,
    ROWS,
    SHORT_S,
    TRIAL_S,
    TRIALS,
    Stage,
    format_name,
    subjects_of,
)
from subjects import sound

from earmark.audio.decode import read_audio
from earmark.config import load_config
from earmark.errors import EarmarkError
from earmark.study.experiments.bank import Bank

RATE = 44100
SEED = 1
AMBIENCE_GAIN = 0.1
CHECKED_S = 10  # of sound, for the checks of agreement
EVENT_EVERY_S, LONGEST_EVENT_S = 10, 1
_FOREGROUND = ("music", "birds", "speech", "sustained")


def write(folder, rows, longest_s, recording=None):
    """Write the files that these rows name."""
    config, entries = load_config(), [entry for row in rows for entry in ROWS[row]]
    (folder / "config.json").write_text(json.dumps(config.values()))
    words = " ".join(subject.words for entry in entries for subject in subjects_of(entry))
    generator = np.random.default_rng(SEED)

    def busy(seconds):
        return _peaked(_looped(recording, seconds) if recording else _busy(generator, seconds))

    if any(isinstance(entry, Stage) for entry in entries) or "stream" in rows:
        samples = busy(max(longest_s, CHECKED_S, ROWS["stream"][0].sound_s))
        for rate in (RATE, 16000, 8000):
            _save(folder / f"{rate}.wav", soxr.resample(samples, RATE, rate), rate)
    for name, seconds in {"short": SHORT_S, "long": LONG_S}.items():
        if name in words:
            _save(folder / f"{name}.wav", busy(seconds))
    if "formats" in rows:
        samples = busy(FORMAT_S)
        for rate, channels, kind in FORMATS:
            mono = soxr.resample(samples, RATE, rate)
            sounds = np.column_stack([np.roll(mono, 7 * rate * channel) for channel in range(channels)])
            soundfile.write(folder / f"{format_name(rate, channels, kind)}.{kind}", sounds, rate)
    if "folder" in words:
        (folder / "folder").mkdir()
        samples = busy(FOLDER_S) if recording else _sparse(generator, FOLDER_S, EVENT_EVERY_S)[0]
        for index, part in enumerate(np.array_split(samples, FOLDER_FILES)):
            _save(folder / "folder" / f"{index}.wav", part)
    if "labelled" in words:
        samples, spans_s = _sparse(generator, MIDDLE_S, EVENT_EVERY_S)
        _save(folder / "labelled.wav", samples)
        pd.DataFrame(spans_s, columns=["start_s", "end_s"]).to_csv(folder / "labelled.csv", index=False)
    if "experiment" in rows:
        _experiment(folder, generator)
    if "kalman" in rows:
        heard_s = max(min(longest_s, ROWS["kalman"][0].ours.sound_s), CHECKED_S)
        np.save(folder / "features.npy", _scaled_features(sound(folder, 16000, heard_s), config.paper))
    if "cochleagram" in rows:
        for group in ("speech", "music"):
            np.save(folder / f"{group}.npy", _in_turn(generator, _bank(16000, group), CHECKED_S * 16000))


def _save(path, samples, rate=RATE):
    soundfile.write(path, samples, rate, "PCM_16")


def _peaked(samples):
    samples *= 0.7 / max(samples.max(), -samples.min(), 1e-30)
    return samples


@cache
def _bank(rate, *groups):
    bank = Bank()
    kinds = bank.manifest[["source_group", "timbre"]].drop_duplicates().to_numpy()
    return [
        each.samples
        for group, timbre in kinds
        if group in groups
        for each in bank.recordings(group, timbre, rate)
    ]


def _in_turn(generator, sounds, length):
    """Draw sounds at random, one after another."""
    joined, filled = np.empty(length, np.float32), 0
    while filled < length:
        drawn = sounds[generator.integers(len(sounds))][: length - filled]
        joined[filled : filled + len(drawn)] = drawn
        filled += len(drawn)
    return joined


def _ambience(generator, seconds):
    ambience = _in_turn(generator, _bank(RATE, "ambience"), seconds * RATE)
    ambience *= AMBIENCE_GAIN
    return ambience


def _busy(generator, seconds):
    """One sound after another, over the ambience."""
    scene = _ambience(generator, seconds)
    scene += _in_turn(generator, _bank(RATE, *_FOREGROUND), seconds * RATE)
    return scene


def _sparse(generator, seconds, every_s):
    """Return the ambience with a sound in the second half of each `every_s`, and those sounds' spans."""
    scene, sounds, spans_s = _ambience(generator, seconds), _bank(RATE, *_FOREGROUND), []
    for first_s in range(0, seconds, every_s):
        drawn = sounds[generator.integers(len(sounds))][: LONGEST_EVENT_S * RATE]
        start = round((first_s + generator.uniform(every_s / 2, every_s - LONGEST_EVENT_S)) * RATE)
        scene[start : start + len(drawn)] += drawn
        spans_s.append((start / RATE, (start + len(drawn)) / RATE))
    return _peaked(scene), spans_s


def _experiment(folder, generator):
    """Half of the trials are the ambience alone."""
    (folder / "trials").mkdir()
    tests, spans_s = _sparse(generator, TRIALS // 2 * TRIAL_S, TRIAL_S)
    sounds = np.split(np.r_[tests, _ambience(generator, TRIALS // 2 * TRIAL_S)], TRIALS)
    for index, samples in enumerate(sounds):
        _save(folder / "trials" / f"{index}.wav", samples)
    spans_s = np.array(spans_s) - TRIAL_S * np.arange(len(spans_s))[:, None]
    table = pd.DataFrame(spans_s.round(3), columns=["onset_s", "offset_s"]).reindex(range(TRIALS))
    table = table.assign(file=[f"{index}.wav" for index in table.index], is_test=table["onset_s"].notna())
    table.to_csv(folder / "trials" / "trials.csv", index=False)
    changes = {"experiments": {"own": str(folder / "trials" / "trials.csv")}, "builtin_experiments": False}
    (folder / "experiment.yaml").write_text(json.dumps(changes))


def _looped(recording, seconds):
    samples, rate = read_audio(recording)
    return np.resize(soxr.resample(samples[: seconds * rate].mean(axis=1), rate, RATE), seconds * RATE)


def _scaled_features(samples, settings):
    from earmark.hearing.features import FeatureExtractor, feature_of_channels
    from earmark.models.paper.scaling import Scaler

    extractor = FeatureExtractor(settings.features)
    blocks = np.array_split(samples, len(samples) // 16000)
    bins = np.concatenate([extractor.push(block) for block in blocks])
    scaler = Scaler(settings.scale, feature_of_channels(settings.features), settings.features.hop_ms)
    return scaler.push(bins, last=True)


if __name__ == "__main__":
    folder, rows, longest_s, *recording = sys.argv[1:]
    try:
        write(Path(folder), rows.split(","), int(longest_s), *recording)
    except EarmarkError as error:
        sys.exit(str(error))
