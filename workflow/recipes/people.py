"""Make a folder with the experiments `chords` and `mismatch` of docs/people.md: people.py DATA FOLDER

DATA holds these tables, from the repositories that the page names:

    chord_sequences.csv   sequence, chords (MIDI notes, with | between chords)
    chord_ratings.csv     listener, sequence, rating
    mmn/order.csv         context, tone, interval_ms, feature (standard, or the kind of deviant)
    mmn/amplitudes.csv    listener, context, feature, mmn_uv
    mmn/tones/TONE.flac
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from scipy.stats import zscore

from earmark.study.experiments.sequences import RATE, note, sequence

CONFIG = """\
builtin_experiments: false
experiments: {chords: chords/trials.csv, mismatch: mismatch/trials.csv}
listening: {answers: [chords/answers.csv, mismatch/answers.csv]}
agreement:
  mismatch: {less_controls: true}
"""
DEVIANTS = ["pitch", "intensity", "timbre"]  # not location, since a model hears one channel
TONES_RATE, SETTLING_TONES = 44_100, 32


def chords(data: Path, folder: Path) -> None:
    """A chord a second. The sixth is rated, and each listener's ratings are standardised."""
    trials = pd.read_csv(data / "chord_sequences.csv")
    trials["file"] = trials["sequence"].astype(str) + ".flac"
    for number, text, file in trials.itertuples(index=False):
        sounds = [np.sum([note(int(midi), 1) for midi in chord.split()], axis=0) for chord in text.split("|")]
        soundfile.write(folder / file, sequence(sounds, 0.5 + np.arange(len(sounds)), [number]), RATE)
    trials[["file", "sequence"]].assign(start_s=5.45, end_s=6.4).to_csv(folder / "trials.csv", index=False)
    ratings = pd.read_csv(data / "chord_ratings.csv")
    ratings["rating"] = ratings.groupby("listener")["rating"].transform(zscore)
    ratings.to_csv(folder / "answers.csv", index=False)


def mismatch(data: Path, folder: Path) -> None:
    """A trial is a deviant tone. A control is a standard that follows a standard."""

    @cache
    def tone(name: str) -> np.ndarray:
        return 0.25 * soundfile.read(data / f"mmn/tones/{name}.flac", always_2d=True)[0].mean(axis=1)

    trials = []
    for number, (context, block) in enumerate(pd.read_csv(data / "mmn/order.csv").groupby("context")):
        onsets = 1 + block["interval_ms"].shift(fill_value=0).cumsum() / 1000
        sound = sequence(map(tone, block["tone"]), onsets, [number], TONES_RATE)
        soundfile.write(folder / f"{context}.flac", sound, TONES_RATE)
        standard, deviant = block["feature"] == "standard", block["feature"].isin(DEVIANTS)
        control = standard & standard.shift(fill_value=False) & (np.arange(len(block)) >= SETTLING_TONES)
        rows = block[["context", "feature"]].assign(
            file=f"{context}.flac", is_test=deviant, start_s=onsets - 0.03, end_s=onsets + 0.22
        )
        trials.append(rows[deviant | control])
    pd.concat(trials).to_csv(folder / "trials.csv", index=False)
    amplitudes = pd.read_csv(data / "mmn/amplitudes.csv")
    amplitudes[amplitudes["feature"].isin(DEVIANTS)].to_csv(folder / "answers.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data, folder = map(Path, sys.argv[1:])
    if folder.exists():
        sys.exit(f"{folder}: already exists; name a new folder")
    for make in (chords, mismatch):
        (folder / make.__name__).mkdir(parents=True)
        make(data, folder / make.__name__)
    (folder / "config.yaml").write_text(CONFIG)
