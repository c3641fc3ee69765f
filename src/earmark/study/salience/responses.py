"""Does each of the paper's six features respond to its own attribute, in each experiment?

A response is the feature's largest spike during an event. Every answer is the AUC with which it tells
events that have the attribute from events that lack it.
"""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd
import xarray as xr

from earmark.hearing.channels import channel_blocks
from earmark.hearing.features import extracted
from earmark.hearing.settings import FEATURES
from earmark.models.paper.deviance import SpikeTrains
from earmark.models.paper.model import KalmanDeviance
from earmark.models.paper.settings import PaperSettings
from earmark.study.experiments.registry import Trials
from earmark.study.experiments.tokens import ramped
from earmark.study.stats.bootstrap import Bootstrap
from earmark.study.stats.settings import AnalysisSettings

Contrast = tuple[str, str, np.ndarray, np.ndarray]  # feature, attribute, responses with and without it
TIMBRE = FEATURES[2:]
OTHER_TIMBRE = "a foreground of another timbre"
_PROBED_SCENES = 16
_PROBE_FROM, _PROBE_S = 0.7, 0.6  # as a share of the scene; its length


def _with_tone(hz: float) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    return lambda sound, time: sound + sound.std() * np.sin(2 * np.pi * hz * time)


def _rippled(sound: np.ndarray, time: np.ndarray) -> np.ndarray:
    octaves = np.log2(np.maximum(np.fft.rfftfreq(len(sound), time[1]), 1))
    return np.fft.irfft(np.fft.rfft(sound) * (1 + np.cos(2 * np.pi * octaves)) ** 2, len(sound))


# No experiment varies one side of timbre alone, so each is planted in the backgrounds, at the same power.
_PROBES = {
    "spectrum_low": ("a planted tone of 700 Hz", _with_tone(700)),
    "spectrum_high": ("a planted tone of 2.5 kHz", _with_tone(2500)),
    "bandwidth": ("a planted ripple of 1 cycle/octave", _rippled),
    "modulation": (
        "a planted flutter of 40 Hz",
        lambda sound, time: sound * (1 + np.sin(2 * np.pi * 40 * time)),
    ),
}


def response_table(
    experiments: Mapping[str, Trials], spikes: xr.Dataset, paper: PaperSettings, settings: AnalysisSettings
) -> pd.DataFrame:
    """Return `experiment, feature, attribute, value, ci_low, ci_high`, given the trials' `trial_spikes`."""
    bootstrap, rows = Bootstrap(settings), []
    for name, trials in experiments.items():
        for feature, attribute, present, absent in (*_varied(trials.table, spikes), *_planted(trials, paper)):
            rows.append((name, feature, attribute, *bootstrap.auc(present, absent)))
    return pd.DataFrame(rows, columns=["experiment", "feature", "attribute", "value", "ci_low", "ci_high"])


def _varied(table: pd.DataFrame, spikes: xr.Dataset) -> Iterator[Contrast]:
    """The experiment's own factors."""
    tests = table[table["is_test"]]
    trains = spikes["spikes"].sel(trial=tests["trial"].to_numpy(str))
    during = (trains["onset_s"] <= trains["time"]) & (trains["time"] <= trains["offset_s"])
    responses = (trains * during).max("time")
    other_timbre = tests["timbre_fg"] != tests["timbre_bg"]
    for feature, attribute, has in (
        ("envelope", "the louder foreground", tests["intensity"] == "high"),
        ("pitch", "the higher foreground", tests["pitch"] == "high"),
        *((feature, OTHER_TIMBRE, other_timbre) for feature in TIMBRE),
    ):
        found = responses.sel(feature=feature).to_numpy()
        yield feature, attribute, found[has], found[~has]


def _planted(trials: Trials, paper: PaperSettings) -> Iterator[Contrast]:
    controls = trials.table.loc[~trials.table["is_test"], "trial"].to_numpy()
    chosen = controls[np.unique(np.linspace(0, len(controls) - 1, _PROBED_SCENES).astype(int))]
    sounds = [trials.sound(trial).astype(float) for trial in chosen]
    trains, time = SpikeTrains(KalmanDeviance, paper), np.arange(len(sounds[0])) / trials.rate
    start_s = _PROBE_FROM * time[-1]
    during = (start_s <= time) & (time < start_s + _PROBE_S)
    gate = np.zeros(len(time))
    gate[during] = ramped(np.ones(during.sum()), trials.rate, 0.01, 0.01)
    first, last = (round(1000 * seconds / trains.step_ms) for seconds in (start_s, start_s + _PROBE_S))

    def response(sound: np.ndarray, changed: np.ndarray) -> np.ndarray:
        probed = sound + gate * (changed * sound[during].std() / changed[during].std() - sound)
        tracks = extracted(channel_blocks(probed, trials.rate), paper.features)
        return trains.of(tracks, tracks[0].duration_ms)[0][first:last].max(axis=0)

    plain = np.array([response(sound, sound) for sound in sounds])
    for feature, (attribute, change) in _PROBES.items():
        probed = np.array([response(sound, change(sound, time)) for sound in sounds])
        yield feature, attribute, probed[:, FEATURES.index(feature)], plain[:, FEATURES.index(feature)]
