"""The features of every trial of an experiment, as the study stores them."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from earmark.hearing.channels import channel_blocks
from earmark.hearing.coordinates import feature_coordinates
from earmark.hearing.features import Binned, FeatureExtractor, extracted, feature_of_channels
from earmark.hearing.settings import FeatureSettings
from earmark.study.experiments.registry import Trials
from earmark.study.replay import Memo, Replay

_FACTS = ("experiment", "is_test", "onset_s", "offset_s", "duration_s")


class _SharingExtractor(FeatureExtractor):
    def __init__(self, settings: FeatureSettings, *, skip_silence: bool, memo: Memo) -> None:
        super().__init__(settings, skip_silence=skip_silence)
        self._replay = Replay((settings.cochlea, settings.envelope, settings.bandwidth), memo)

    def frames(self, block: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self._replay.push(super().frames, block)


def trial_features(trials: Trials, settings: Sequence[FeatureSettings]) -> list[xr.Dataset]:
    """For each of `settings`, return `features` over trial, time and channel, as `earmark.features` would.

    Bins start where a sound does, after `silence_ms`, and each is kept at the nearest `time`. Times without
    a bin are NaN. If a recording has several channels, a dimension `track` tells them apart.
    """
    found: list[list[list[Binned]]] = [[] for _ in settings]
    for trial in trials.table["trial"]:
        blocks = list(channel_blocks(trials.sound(trial), trials.rate))
        extractor = partial(_SharingExtractor, memo={}) if len(settings) > 1 else FeatureExtractor
        for heard, each in zip(found, settings, strict=True):
            heard.append(extracted(blocks, each, extractor=extractor))
    return [_store(trials.table, heard, each) for heard, each in zip(found, settings, strict=True)]


def _store(table: pd.DataFrame, heard: list[list[Binned]], settings: FeatureSettings) -> xr.Dataset:
    placed = [
        (trial, track, round(each.silence_ms / settings.hop_ms), each)
        for trial, tracks in enumerate(heard)
        for track, each in enumerate(tracks)
    ]
    length = max(first + len(each.bins) for *_, first, each in placed)
    silence_ms = np.zeros((len(table), max(map(len, heard))), np.int64)
    features = np.full((*silence_ms.shape, length, len(feature_of_channels(settings))), np.nan, np.float32)
    for trial, track, first, each in placed:
        features[trial, track, first : first + len(each.bins)] = each.bins
        silence_ms[trial, track] = each.silence_ms
    store = xr.Dataset(
        {
            "features": (("trial", "track", "time", "channel"), features),
            "silence_ms": (("trial", "track"), silence_ms),
        },
        {"trial": table["trial"].to_numpy(str)}
        | {name: ("trial", np.array(table[name].tolist())) for name in _FACTS}
        | feature_coordinates(settings, length),
    )
    return store.squeeze("track") if store.sizes["track"] == 1 else store


def stored_bins(store: xr.Dataset) -> Iterator[list[Binned]]:
    """Undo `trial_features`: yield each trial's tracks, as `extracted` gave them."""
    trials, (length, channels) = store.sizes["trial"], store["features"].shape[-2:]
    silences = store["silence_ms"].to_numpy().reshape(trials, -1)
    features = store["features"].to_numpy().reshape(*silences.shape, length, channels)
    for tracks, silence_ms in zip(features, silences, strict=True):
        yield [Binned(bins[~np.isnan(bins[:, 0])], ms) for bins, ms in zip(tracks, silence_ms, strict=True)]
