"""Salience of a whole sound, or of a live one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from earmark._support.memory import Buffer
from earmark.audio.blocks import Blocks, SoundLike, opened
from earmark.audio.conditioning import as_frames
from earmark.audio.gaps import Gap
from earmark.config import Changes
from earmark.events.compact import COMPACT_FRAME, compact_frames
from earmark.events.criteria import EventCriteria
from earmark.events.curves import CurveResampler, require_curve_rate
from earmark.events.picker import Event, EventPicker, event_table
from earmark.events.results import attach_source
from earmark.models.base import Frames
from earmark.models.excerpt import Excerpt
from earmark.models.runner import Runner
from earmark.models.spec import ModelLike, ModelSpec

_ROOM_FRAMES = 256


def salience(
    sound: SoundLike,
    rate: float | None = None,
    model: ModelLike | None = None,
    *,
    config: Changes = None,
    weights: str | Path | None = None,
    band: tuple[float, float] | None = None,
    skip: float = 0.0,
    every_sound: bool = False,
    curve_rate: float | None = None,
) -> xr.Dataset:
    """Return the salience of a sound over time, and what stood out at each moment.

    Parameters
    ----------
    sound : path or array_like
        A recording, which is read block by block, or samples of shape `(samples,)` or
        `(samples, channels)`. They may be floats or integers, at any level.
    rate : float, optional
        The sample rate in Hz. Give it with samples, and not with a path.
    model : str, function or subclass of Model, optional
        A name such as `"paper"`, a source such as `"mine.py:flux"`, a function `f(samples, rate)` that
        returns a curve, or a subclass of `Model`. The default is the model of `weights`, or `"adaptive"`.
    config : path or mapping, optional
        Changes to the default settings, in any form that `load_config` takes or returns.
    weights : path, optional
        A file written by `earmark fit`.
    band : pair of float, optional
        The lowest and the highest frequency to hear, in Hz. A band beyond hearing is slowed or sped into
        it, and so is a sound sampled at under 4 kHz. Times and frequencies in the result stay true.
    skip : float
        The seconds to ignore at the start, such as a calibration tone. The curve is 0 there.
    every_sound : bool
        Whether the curve is the level in dB of every distinct sound, repeats too. Only `"adaptive"` can.
    curve_rate : float, optional
        The rate of the result in Hz. The curve is low-pass filtered and resampled, so that value k
        describes the moment `k / curve_rate`. By default it has the model's own time step.

    Returns
    -------
    xarray.Dataset
        Its coordinates are `time`, in seconds from the start of the sound, and `feature`. It holds:

        - `salience` `(time,)`: 0 or more, on the model's own scale.
        - `share` `(time, feature)`: each feature's part. The parts add up to 1 where salience is above 0.
        - `low_hz`, `high_hz` `(time,)`: the edges of the band that stood out.

        Its `attrs` hold the name of the `model`, the sound's `duration_s`, the result's `step_s`, and the
        model's `threshold`, `min_gap_s`, `resolution_s`, `delay_s` and `opening_s`, which `Model` describes.
        The delay is already removed from `time`. With `curve_rate`, `model_step_s` is the model's own step.

    Raises
    ------
    EarmarkError
        If the sound cannot be read or is too short, or if another argument is not valid.

    Warns
    -----
    DamageWarning
        If the recording is cut off or damaged.

    Examples
    --------
    >>> time = np.arange(5 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.2 * np.sin(2 * np.pi * 2000 * time) * ((3 < time) & (time < 3.2))  # a beep at 3 s
    >>> curve = earmark.salience(sound, 16_000)["salience"]
    >>> round(float(curve.idxmax()))
    3
    >>> earmark.salience(sound, 16_000, curve_rate=64)["salience"].shape
    (320,)
    """
    require_curve_rate(curve_rate)
    spec, excerpt = ModelSpec.of(model, config, weights, every_sound=every_sound), Excerpt.of(band, skip)
    with opened(sound, rate) as audio:
        return _whole(spec, spec.runner(audio, excerpt), curve_rate)


class Stream:
    """Salience and events of a live sound, block by block, in bounded memory.

    The pieces that `push` and `finish` return join up to what `salience` gives for the whole sound.

    Parameters
    ----------
    rate : float
        The sample rate in Hz.
    channels : int
        The number of channels in each block.
    model, config, weights, band, skip, every_sound : optional
        As for `salience`. A plain function needs the whole sound, so all its frames come from `finish`.
    threshold, min_gap_s, min_length_s : float, optional
        As for `events`.
    gaps : sequence of earmark.audio.gaps.Gap, optional
        Stretches that hold no data, each with its `start` and `stop` in samples. The model does not hear
        them, and the curve is 0 there.
    name : str or None
        What warnings call this stream. None switches them off.

    Attributes
    ----------
    attrs : dict
        The `attrs` of a result of `salience`, apart from `duration_s`.

    Examples
    --------
    >>> time = np.arange(5 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.2 * np.sin(2 * np.pi * 2000 * time) * ((3 < time) & (time < 3.2))  # a beep at 3 s
    >>> stream = earmark.Stream(16_000)
    >>> pieces = [stream.push(block) for block in np.split(sound, 50)] + [stream.finish()]
    >>> sum(piece.sizes["time"] for piece in pieces)
    500
    >>> stream.events()["peak_s"].round().tolist()
    [3.0]
    """

    def __init__(
        self,
        rate: float,
        *,
        channels: int = 1,
        model: ModelLike | None = None,
        config: Changes = None,
        weights: str | Path | None = None,
        band: tuple[float, float] | None = None,
        skip: float = 0.0,
        every_sound: bool = False,
        threshold: float | None = None,
        min_gap_s: float | None = None,
        min_length_s: float = 0.0,
        gaps: Sequence[Gap] | None = None,
        name: str | None = "stream",
    ) -> None:
        spec = ModelSpec.of(model, config, weights, every_sound=every_sound)
        audio = Blocks(rate, channels, gaps=() if gaps is None else gaps, name=name or "")
        self._runner = spec.runner(audio, Excerpt.of(band, skip), point_above=name is not None)
        heard_by = self._runner.model
        criteria = EventCriteria(threshold, None, min_gap_s, min_length_s).with_default_gap(
            heard_by.min_gap_s
        )
        self._picker = EventPicker(criteria, heard_by.features, heard_by.step_s, heard_by.threshold)
        self._ended: list[Event] = []
        self._frames_out = self._filled = 0
        self.attrs = spec.describe(heard_by) | {"threshold": self._picker.threshold}
        self._make_room(0)
        self._nothing = self._room

    def push(self, samples: ArrayLike) -> xr.Dataset:
        """Take the next samples, and return the frames that they complete.

        Parameters
        ----------
        samples : array_like
            Any number of samples, of shape `(samples,)` or `(samples, channels)`.

        Returns
        -------
        xarray.Dataset
            The new frames, which may be none, laid out as by `salience`.
        """
        return self._labelled(self._runner.push(as_frames(samples)))

    def finish(self) -> xr.Dataset:
        """End the sound, and return its remaining frames in the same form as `push`."""
        rest = self._labelled(self._runner.finish())
        self._ended += self._picker.finish(self._runner.heard_s)
        return rest

    def events(self) -> pd.DataFrame:
        """Return the events that have ended since the last call, with the columns of `earmark.events`."""
        ended, self._ended = self._ended, []
        return event_table(ended)

    def _labelled(self, frames: Frames) -> xr.Dataset:
        # Making a Dataset takes longer than hearing a small block. Copying or slicing one does not.
        if not (count := len(frames.salience)):
            return self._nothing.copy()
        self._ended += self._picker.push(compact_frames(*frames[:3]))
        if self._filled + count > len(self._arrays[0]):
            self._make_room(max(count, _ROOM_FRAMES))
        rows = slice(self._filled, self._filled + count)
        for array, part in zip(self._arrays, frames, strict=False):
            array[rows] = part
        self._filled, self._frames_out = rows.stop, self._frames_out + count
        return self._room.isel(time=rows)

    def _make_room(self, count: int) -> None:
        """Lay out the next `count` frames, to be filled in and handed out slice by slice."""
        features = self._runner.model.features
        curve, share, band = (np.empty((count, *shape), np.float32) for shape in ((), (len(features),), (2,)))
        self._room = _dataset(curve, share, band, features, self.attrs, self._frames_out)
        self._arrays, self._filled = (curve, share, band), 0


def _whole(spec: ModelSpec, runner: Runner, rate: float | None) -> xr.Dataset:
    model = runner.model
    resampler = CurveResampler(model.step_s, rate, len(model.features))
    curve, share, band = Buffer(np.float32), Buffer(np.float32, len(model.features)), Buffer(np.float32, 2)
    source = Buffer(COMPACT_FRAME)
    for _, frames in runner:
        resampled = resampler.push(frames.salience, frames.share, runner.duration_s)
        for buffer, rows in zip((curve, share, band), (*resampled, frames.band_hz), strict=True):
            buffer.add(rows)
        if rate is not None:
            source.add(compact_frames(*frames[:3]))
    attrs = spec.describe(model) | {"step_s": resampler.step_s, "duration_s": runner.duration_s}
    if rate is None:
        return _dataset(curve.array(), share.array(), band.array(), model.features, attrs)
    nearest = np.rint(np.arange(len(curve.array())) * (resampler.step_s / model.step_s)).astype(int)
    band_hz = band.array().take(nearest, axis=0, mode="clip")
    result = _dataset(curve.array(), share.array(), band_hz, model.features, attrs)
    attach_source(result, source.array(), model.step_s)
    return result


def _dataset(
    curve: np.ndarray,
    share: np.ndarray,
    band_hz: np.ndarray,
    features: tuple[str, ...],
    attrs: dict[str, Any],
    first: int = 0,
) -> xr.Dataset:
    time = np.arange(first, first + len(curve), dtype=float)
    time *= attrs["step_s"]
    curve, share, band_hz = (array.astype(np.float32, copy=False) for array in (curve, share, band_hz))
    return xr.Dataset(
        {
            "salience": ("time", curve),
            "share": (("time", "feature"), share),
            "low_hz": ("time", band_hz[:, 0]),
            "high_hz": ("time", band_hz[:, 1]),
        },
        coords={"time": ("time", time, {"units": "s"}), "feature": list(features)},
        attrs=attrs,
    )
