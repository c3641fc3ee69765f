"""What a listener attends to in a sound, by the oscillator model."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import xarray as xr

from earmark._support.memory import Buffer
from earmark.attention.focus import Focus, FocusLike
from earmark.attention.listener import Heard, listen
from earmark.attention.model import centres_hz
from earmark.attention.settings import OscillatorSettings
from earmark.audio.blocks import Audio, SoundLike, opened
from earmark.config import Changes, Config, load_config
from earmark.errors import EarmarkError
from earmark.models.spec import ModelLike, section_name


def attend(
    samples: SoundLike,
    rate: float | None = None,
    focus_hz: FocusLike = None,
    *,
    sound: bool = False,
    config: Changes = None,
    model: ModelLike | None = None,
    weights: str | Path | None = None,
) -> xr.Dataset:
    """Return what a listener attends to in a mixture, by Wrigley & Brown's oscillator model.

    The model hears 50 to 2500 Hz. The result takes about 1.5 GB for an hour of sound, so use the command
    `earmark attend` for long recordings.

    Parameters
    ----------
    samples : path or array_like
        A recording, or samples of shape `(samples,)` or `(samples, channels)`, at any level.
    rate : float, optional
        The sample rate in Hz. Give it with samples, and not with a path.
    focus_hz : float, None or list of pairs
        The frequency to attend to, in Hz. With None, salient events steer the focus. A list of
        `(seconds, Hz)` pairs, such as `[(0, 440), (5, None)]`, is a schedule of either.
    sound : bool
        Whether to return the attended stream as sound too.
    config : path or mapping, optional
        Changes to the default settings, as for `salience`. This model's are under `attention.model`.
    model, weights : optional
        The salience model that steers the focus, as for `salience`.

    Returns
    -------
    xarray.Dataset
        Its coordinates are `time` (s, every millisecond) and `frequency` (Hz). It holds:

        - `segment` `(time, frequency)`: whether the channel belongs to a segment.
        - `active` `(time, frequency)`: whether its oscillator is firing as well.
        - `attended` `(time, frequency)`: whether it is firing while `ali` is over 0.5.
        - `ali` `(time,)`: the attentional leaky integrator, from 0 to 1.
        - `f0` `(time,)`: the fundamental frequency in Hz, or NaN where no segment fits one.
        - `focus_hz` `(time,)`: the focus, or NaN where there is none.
        - `build_up` `(time,)`: how far attention has narrowed on the focus, from 0 to 1.
        - `sound` `(sample, channel)`, if asked for: the attended stream. Its attribute `rate` is in Hz.

    Examples
    --------
    Low and high tones alternate, and the listener follows the high ones.

    >>> time = np.arange(4 * 8000) / 8000
    >>> hz = np.where(time // 0.1 % 2, 1400, 500)
    >>> tones = np.sin(np.pi * time / 0.1) ** 2 * np.sin(2 * np.pi * hz * time)
    >>> attended = earmark.attend(tones, 8000, focus_hz=1400)["attended"]
    >>> round(float(attended.sel(time=slice(2, None)).sum("time").idxmax()), -2)
    1400.0
    """
    settings = load_config(config, models=[] if model is None else [section_name(model)])
    with opened(samples, rate) as audio:
        heard = attend_blocks(audio, focus_hz, settings, model, weights)
        return _dataset(heard, settings.attention.model, audio.channels, sound=sound)


def _dataset(
    heard: Iterator[Heard], oscillators: OscillatorSettings, channels: int, *, sound: bool
) -> xr.Dataset:
    if sound:
        from earmark.attention.resynthesis import Resynthesis

        resynthesis = Resynthesis(oscillators, channels)
    planes = {
        name: Buffer(bool, oscillators.periphery.channels) for name in ("segment", "active", "attended")
    }
    curves = {name: Buffer(np.float32) for name in ("ali", "f0", "focus_hz", "build_up")}
    stream = Buffer(np.float32, channels)
    for part in heard:
        for name, buffer in (planes | curves).items():
            buffer.add(getattr(part.response, name))
        if sound:
            stream.add(resynthesis.push(part.samples, part.response.attended, last=part.last))

    time = np.arange(len(curves["ali"].array())) * oscillators.step_s
    result = xr.Dataset(
        {name: (("time", "frequency"), buffer.array()) for name, buffer in planes.items()}
        | {name: (("time",), buffer.array()) for name, buffer in curves.items()},
        coords={
            "time": ("time", time, {"units": "s"}),
            "frequency": centres_hz(oscillators.periphery).copy(),
        },
        attrs={"step_s": oscillators.step_s},
    )
    for name in ("frequency", "f0", "focus_hz"):
        result.variables[name].attrs["units"] = "Hz"
    if sound:
        result["sound"] = ("sample", "channel"), stream.array(), {"rate": oscillators.periphery.rate}
    return result


def attend_blocks(
    audio: Audio,
    focus_hz: FocusLike,
    config: Config,
    model: ModelLike | None = None,
    weights: str | Path | None = None,
) -> Iterator[Heard]:
    """The same for a sound of any length, block by block and in bounded memory."""
    rate, channels = audio.rate, audio.channels
    focus, salience = Focus(focus_hz, config.attention.model), None
    if focus.needs_salience:
        from earmark.api import Stream

        salience = Stream(
            rate, channels=channels, model=model, config=config, weights=weights, gaps=audio.gaps, name=None
        )
        if np.isnan(salience.attrs["threshold"]):
            raise EarmarkError(
                f"the model {salience.attrs['model']} cannot steer the focus, since it has no threshold: "
                "set one in its code, or give weights from `earmark fit`"
            )
    return listen(audio, rate, channels, config.attention.model, focus, salience)
