"""The paper's first two stages, for any sound."""

import numpy as np
import xarray as xr

from earmark._support.threads import one_blas_thread
from earmark.audio.blocks import SoundLike
from earmark.config import Changes, load_config
from earmark.errors import EarmarkError
from earmark.hearing.channels import channel_blocks
from earmark.hearing.coordinates import feature_coordinates, spike_coordinates
from earmark.hearing.features import extracted
from earmark.models.paper.base import DevianceModel
from earmark.models.paper.deviance import SpikeTrains
from earmark.models.spec import ModelSpec


@one_blas_thread()
def features(sound: SoundLike, rate: float | None = None, *, config: Changes = None) -> xr.DataArray:
    """Return the 167 features of the paper's model, averaged in blocks of 200 ms.

    Parameters
    ----------
    sound : path or array_like
        A recording, or samples of shape `(samples,)` or `(samples, channels)`. The features of its channels
        are averaged.
    rate : float, optional
        The sample rate in Hz. Give it with samples, and not with a path.
    config : path or mapping, optional
        Changes to the default settings, as for `salience`. The features' are under `paper.features`.

    Returns
    -------
    xarray.DataArray
        Its dimensions are `time` (s, the middle of each block) and `channel`, which names each of the 167.
        A channel also has the `feature` that it belongs to and, where they apply, a `frequency` (Hz), a
        bandwidth `scale` (cycles/octave) or a modulation `rate` (Hz).

        Pitch runs from 0 to 1 over `paper.features.pitch.range_hz`, on a logarithmic scale. It keeps its
        last value while the sound has no pitch, and above about 5.5 kHz it reads too high. The other values
        grow with the gain, and have no physical unit.

    Examples
    --------
    >>> time = np.arange(4 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.3 * np.sin(2 * np.pi * 2000 * time) * (time > 3)  # a tone from 3 s
    >>> features = earmark.features(sound, 16_000)
    >>> features.shape
    (20, 167)
    >>> float(features.sel(channel="envelope").diff("time").idxmax())
    3.1
    """
    settings = load_config(config).paper.features
    tracks = extracted(channel_blocks(sound, rate), settings, skip_silence=False)
    bins = np.mean([track.bins for track in tracks], axis=0)
    if not len(bins):
        raise EarmarkError(f"too short: the features need {settings.bin_ms / 1000:g} s of sound")
    return xr.DataArray(bins, feature_coordinates(settings, len(bins)), ("time", "channel"), name="features")


@one_blas_thread()
def spikes(
    sound: SoundLike, rate: float | None = None, model: str = "paper", *, config: Changes = None
) -> xr.DataArray:
    """Return the six spike trains of the paper's model, which mark where a feature defied its prediction.

    Parameters
    ----------
    sound : path or array_like
        A recording, or samples of shape `(samples,)` or `(samples, channels)`. Each spike is the largest
        among its channels.
    rate : float, optional
        The sample rate in Hz. Give it with samples, and not with a path.
    model : str
        `"paper"`, `"drex"`, or the source of a `DevianceModel` of your own, such as `"mine.py:Mine"`.
    config : path or mapping, optional
        Changes to the default settings, as for `salience`.

    Returns
    -------
    xarray.DataArray
        Its dimensions are `time` (s, every 10 ms) and `feature`. A value is 0 where there is no spike. A
        spike's height says how far the feature lay from what was expected, and does not depend on the gain.
        The coordinate `frequency` (Hz) says where the spectrum spiked, and is NaN elsewhere.

    Examples
    --------
    >>> time = np.arange(4 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.3 * np.sin(2 * np.pi * 2000 * time) * (time > 3)  # a tone from 3 s
    >>> spikes = earmark.spikes(sound, 16_000)
    >>> spikes.shape
    (400, 6)
    >>> round(float(spikes.sel(feature="spectrum_high").idxmax()), 1)
    3.1
    """
    spec = ModelSpec.of(model, config)
    code, heard_by = spec.code, spec.build()
    if not (isinstance(code, type) and issubclass(code, DevianceModel)):
        raise EarmarkError(f"the model {spec.name!r} has no spike trains: choose paper or drex")
    tracks = extracted(channel_blocks(sound, rate), spec.settings.features)
    if tracks[0].duration_ms < 1000 * heard_by.shortest_s:
        raise EarmarkError(f"too short: the spike trains need {heard_by.shortest_s:.3g} s of sound")
    trains = SpikeTrains(code.deviance, spec.settings)
    heights, frequency_hz = trains.of(tracks, tracks[0].duration_ms)
    return xr.DataArray(
        heights, spike_coordinates(trains.step_ms, frequency_hz), ("time", "feature"), name="spikes"
    )
