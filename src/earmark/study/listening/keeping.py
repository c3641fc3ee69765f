"""Making an experiment's copy in the answers folder: once, whole, and on disk before anyone answers."""

import json
import os
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from earmark._support.files import scratch_folder
from earmark._support.resources import PROJECT
from earmark._support.tables import write_csv
from earmark.audio.encode import write_audio
from earmark.config import Config
from earmark.errors import EarmarkError, Say
from earmark.study.experiments.clip_files import clip_file, first_clips
from earmark.study.experiments.registry import BUILTIN, Experiment, Trials, configured_experiment
from earmark.study.listening.catalogue import Catalogue, experiment_named, is_as_configured
from earmark.study.listening.played import (
    ENCODINGS,
    FORMAT_VERSION,
    KINDS,
    MANIFEST,
    TRAINING,
    Played,
    copies_in,
    fingerprint,
    subtype,
)
from earmark.study.listening.settings import PracticeSettings


def copy_named(text: str, answers: Path, config: Config, say: Say) -> Played:
    """Return the copy of the experiment that `text` names. Once it is made, it needs no other file."""
    kept = {each.folder.name: each for each in copies_in(answers) if each.folder != answers}
    try:
        name = experiment_named(text, Catalogue(kept, config).names)
    except EarmarkError as error:
        path = json.dumps(text if Path(text).exists() else "sounds", ensure_ascii=False)
        raise EarmarkError(
            f"{error}. For a folder of your own sounds or a table of trials, save these lines as mine.yaml, "
            f"and give `mine --config mine.yaml` instead:\n\nexperiments: {{mine: {path}}}\n"
            "builtin_experiments: false\nlistening.tasks.mine.task: yes_no  # or rating, which, press, attend"
        ) from None
    if name not in kept:
        experiment = configured_experiment(name, config)
        say(f"Making the stimuli in {answers / name} ...")
        return kept_copy(answers, experiment, config)
    played = kept_copy(answers, replace(kept[name].experiment, name=name), config)
    if name in (*BUILTIN, *config.experiments):
        is_as_configured(played, config, say)
    return played


def kept_copy(answers: Path, experiment: Experiment, config: Config) -> Played:
    """Return the experiment's copy in the answers folder, making it from `config` if there is none yet."""
    if any(answers.resolve().is_relative_to(root.resolve() / "results") for root in (Path(), PROJECT)):
        raise EarmarkError(f"{answers}: answers cannot be recomputed, so keep them outside results/")
    folder = answers / experiment.name
    if not folder.exists():
        answers.mkdir(parents=True, exist_ok=True)
        # Not `staged`, which replaces a folder: another process may be collecting answers there by now.
        with scratch_folder(answers) as scratch:
            _write_copy(scratch / folder.name, experiment, config)
            sync(*scratch.rglob("*"))
            try:
                (scratch / folder.name).rename(folder)
            except OSError:
                if not folder.exists():
                    raise
        sync(answers, answers.resolve().parent)
    played = Played.load(folder)
    if played.experiment.name != experiment.name:
        raise EarmarkError(f"{folder}: holds the {played.experiment.name} experiment, not {experiment.name}")
    return played


def sync(*paths: Path) -> None:
    """Put files, and the names in folders, on disk: answers must not outlive their sounds in a power cut."""
    for path in paths:
        # Not every system lets a folder be opened or synced.
        with suppress(OSError) if path.is_dir() else nullcontext():
            descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _write_copy(folder: Path, experiment: Experiment, config: Config) -> None:
    trials, training = experiment.trials(config), config.listening.training
    _write_trials(folder, experiment, trials, trials.table, trials.table["trial"].tolist())
    # Feedback on a trial that comes again would give its answer away, so practice needs another seed.
    other, chosen = trials, trials.table[:0]
    if experiment.composer:
        other = experiment.trials(config, seed=config.stimuli.seed.published + training.seed_offset)
        chosen = _training_trials(other.table, training)
    names = [f"{TRAINING}-{number:02d}" for number in range(1, len(chosen) + 1)]
    _write_trials(folder / TRAINING, experiment, other, chosen, names)
    manifest = {
        "format_version": FORMAT_VERSION,
        "experiment": experiment.name,
        "fingerprint": fingerprint(trials),
        "factors": experiment.factors,
        **{kind: getattr(experiment, kind) for kind in KINDS},
        "samples": trials.sound(trials.table["trial"].iloc[0]).dtype.name,
        "design": experiment.design(config),
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1))


def _training_trials(table: pd.DataFrame, training: PracticeSettings) -> pd.DataFrame:
    """Some controls, and test trials that are each of another condition, shuffled."""
    shuffled = table.sample(frac=1, random_state=training.seed_offset)
    tests = shuffled[shuffled["is_test"]].drop_duplicates("condition").head(training.tests)
    controls = shuffled[~shuffled["is_test"]].head(training.controls)
    return pd.concat([tests, controls]).sample(frac=1, random_state=training.seed_offset)


def _write_trials(
    folder: Path, experiment: Experiment, trials: Trials, rows: pd.DataFrame, names: list[str]
) -> None:
    """Write some `rows` of the trials under new `names`."""
    (folder / "audio").mkdir(parents=True)
    firsts = set(first_clips(trials.table).values())
    for trial, name in zip(rows["trial"], names, strict=True):
        for clip in (clip for clip in range(1, experiment.clips + 1) if (trial, clip) in firsts):
            sound = trials.sound(trial, clip)
            suffix = ENCODINGS[sound.dtype.name][0]
            options = {"compression_level": 0.1} if suffix == ".flac" else {}
            path = folder / "audio" / clip_file(name, clip, suffix)
            write_audio(path, sound, trials.rate, subtype=subtype(sound), **options)
    write_csv(rows.assign(trial=names), folder / "trials.csv")
