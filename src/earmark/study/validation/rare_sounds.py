"""How many rare sounds, hidden in a site's recordings among louder wind, a survey ranks first."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import soxr
from scipy.signal import butter, sosfilt

from earmark.audio.decode import read_audio
from earmark.errors import EarmarkError
from earmark.study.experiments.composer import amplitude
from earmark.study.validation.labelled import sets_of
from earmark.study.validation.real import RATE, event_excerpts
from earmark.survey.api import survey

RARE, GUSTS, GUST_DB, FIRST_RANKS, TRIALS = 8, 24, 15, 20, 10
_SLOT_S = 3  # each added sound gets this long to itself, and is level with as long on either side
_EARLY_S, _LATE_S = 0.1, 0.7  # from a hidden sound's onset, where an event may peak
_MOST_S = 1200  # of a site


def benchmark(sites: str | Path, clips: str | Path) -> pd.DataFrame:
    """Return a row for each set of `sites` that is long enough. The rare sounds are ESC-10's `clips`."""
    if not (sounds := event_excerpts(Path(clips).expanduser())):
        raise EarmarkError(f"{clips}: found no clips of ESC-10 with a bark, cry, sneeze or crow")
    rows = []
    for name, recordings in sets_of(Path(sites).expanduser()).items():
        site, left = [], _MOST_S * RATE
        for recording in recordings:
            if left > 0:
                samples, rate = read_audio(recording.path)
                site.append(soxr.resample(samples[: _MOST_S * rate, 0], rate, RATE)[:left])
                left -= len(site[-1])
        if len(_slots(site)) >= RARE + GUSTS:
            found, wind = np.sum([trial(site, sounds, seed) for seed in range(TRIALS)], axis=0)
            rows.append((name, (_MOST_S - left / RATE) / 60, RARE * TRIALS, found, wind / TRIALS))
    return pd.DataFrame(rows, columns=["site", "minutes", "hidden", "found", "gusts"])


def trial(site: Sequence[np.ndarray], sounds: Sequence[np.ndarray], seed: int) -> tuple[int, int]:
    """Return how many hidden sounds, and how many gusts, are among the first ranks."""
    rng = np.random.default_rng(seed)
    rare = [sounds[each] for each in rng.choice(len(sounds), RARE, replace=len(sounds) < RARE)]
    added = [*((sound, 0) for sound in rare), *((_gust(rng), GUST_DB) for _ in range(GUSTS))]
    mixes, places = [samples.copy() for samples in site], []
    for (sound, level_db), (number, slot) in zip(added, rng.permutation(_slots(site)), strict=False):
        at = slot + rng.integers(RATE // 2)
        around = site[number][max(at - _SLOT_S * RATE, 0) : at + _SLOT_S * RATE]
        mixes[number][at : at + len(sound)] += amplitude(level_db) * around.std() / sound.std() * sound
        places.append((str(number), at / RATE, len(sound) / RATE))
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.wav") for number in range(len(mixes))]
        for path, mix in zip(paths, mixes, strict=True):
            soundfile.write(path, mix, RATE, "FLOAT")
        first = survey(paths, Path(folder, "out"), jobs=1).head(FIRST_RANKS)
    names, peaks_s, low = (
        first["file"].map(lambda file: Path(file).stem),
        first["peak_s"],
        first["low_hz"] < 250,
    )
    found = [
        (names.eq(name) & peaks_s.between(at - _EARLY_S, at + _LATE_S)).any() for name, at, _ in places[:RARE]
    ]
    wind = [
        (names.eq(name) & low & peaks_s.between(at, at + lasts)).any() for name, at, lasts in places[RARE:]
    ]
    return sum(found), sum(wind)


def _slots(site: Sequence[np.ndarray]) -> list[tuple[int, int]]:
    """Each recording's number with the samples at which a sound may begin, 2 s or more from its ends."""
    return [
        (number, at)
        for number, samples in enumerate(site)
        for at in range(2 * RATE, len(samples) - 2 * RATE, _SLOT_S * RATE)
    ]


def _gust(rng: np.random.Generator) -> np.ndarray:
    swell = np.hanning(round(rng.uniform(0.4, 1.5) * RATE))
    return swell * sosfilt(
        butter(2, rng.uniform(80, 200), fs=RATE, output="sos"), rng.normal(size=len(swell))
    )
