"""Salience of a whole sound, or of a live one."""

from functools import partial
from pathlib import Path

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from earmark.audio.conditioning import as_frames
from earmark.config import Changes, load_config
from earmark.models.base import Frames
from earmark.models.registry import DEFAULT_MODEL, model_class
from earmark.models.runner import Runner
from earmark.models.weights import Weights


class Stream:
    """Salience block by block. The pieces add up to what `salience` gives for the whole sound."""

    def __init__(
        self,
        rate: float,
        *,
        channels: int = 1,
        model: str = DEFAULT_MODEL,
        config: Changes = None,
        weights: str | Path | None = None,
    ) -> None:
        kind = model_class(model)
        fitted = Weights.shipped(model) if weights is None else Weights.load(weights)
        self._runner = Runner(
            partial(kind, getattr(load_config(config), model), fitted.arrays), rate, channels
        )
        self._model = self._runner.models[0]
        self._frames_out = 0
        self.attrs = {
            "model": model,
            "threshold": self._model.threshold if fitted.threshold is None else fitted.threshold,
            "step_s": self._model.step_s,
            "resolution_s": self._model.resolution_s,
            "delay_s": self._model.delay_s,
        }

    def push(self, samples: ArrayLike) -> xr.Dataset:
        return self._labelled(self._runner.push(as_frames(samples)))

    def finish(self) -> xr.Dataset:
        return self._labelled(self._runner.finish())

    def _labelled(self, frames: Frames) -> xr.Dataset:
        time = (self._frames_out + np.arange(len(frames.salience))) * self._model.step_s
        self._frames_out += len(time)
        return xr.Dataset(
            {
                "salience": ("time", frames.salience),
                "share": (("time", "feature"), frames.share),
                "low_hz": ("time", frames.band_hz[:, 0]),
                "high_hz": ("time", frames.band_hz[:, 1]),
            },
            coords={"time": ("time", time, {"units": "s"}), "feature": list(self._model.features)},
            attrs=self.attrs,
        )


def salience(
    samples: ArrayLike,
    rate: float,
    model: str = DEFAULT_MODEL,
    *,
    config: Changes = None,
    weights: str | Path | None = None,
) -> xr.Dataset:
    """Return `salience` over `time` (s), each feature's `share` of it, and the band that stood out."""
    samples = as_frames(samples)
    stream = Stream(rate, channels=samples.shape[1], model=model, config=config, weights=weights)
    return xr.concat([stream.push(samples), stream.finish()], "time")
