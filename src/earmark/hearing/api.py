"""The auditory spectrogram of a whole sound."""

import numpy as np
import xarray as xr

from earmark._support.memory import Buffer
from earmark.audio.blocks import SoundLike
from earmark.config import Changes, load_config
from earmark.hearing.channels import channel_blocks
from earmark.hearing.cochlea import FRAME_RATE, Cochlea, centre_frequencies


def cochleagram(samples: SoundLike, rate: float | None = None, *, config: Changes = None) -> xr.DataArray:
    """Return the auditory spectrogram of Chi, Ru & Shamma (2005), which the paper's model starts from.

    Parameters
    ----------
    samples : path or array_like
        A recording, or samples of shape `(samples,)` or `(samples, channels)`. The spectrograms of its
        channels are averaged.
    rate : float, optional
        The sample rate in Hz. Give it with samples, and not with a path.
    config : path or mapping, optional
        Changes to the default settings, as for `salience`. The cochlea's are under `paper.features.cochlea`.

    Returns
    -------
    xarray.DataArray
        Its dimensions are `time` (s, every millisecond) and `frequency` (Hz, 24 channels an octave). The
        values grow with the gain, and have no physical unit.

    Examples
    --------
    >>> tone = np.sin(2 * np.pi * 1000 * np.arange(16_000) / 16_000)
    >>> spectrogram = earmark.cochleagram(tone, 16_000)
    >>> spectrogram.shape
    (1000, 128)
    >>> round(float(spectrogram.mean("time").idxmax()), -2)
    1000.0
    """
    settings = load_config(config).paper.features.cochlea
    cochleas: list[Cochlea] = []
    values = Buffer(np.float32, settings.channels)
    for blocks in channel_blocks(samples, rate):
        cochleas = cochleas or [Cochlea(settings) for _ in blocks]
        first, *others = (cochlea.push(block) for cochlea, block in zip(cochleas, blocks, strict=True))
        values.add(sum(others, first) / len(cochleas) if others else first)
    spectrogram = values.array()
    coords = {
        "time": ("time", np.arange(1, len(spectrogram) + 1) / FRAME_RATE, {"units": "s"}),
        "frequency": ("frequency", centre_frequencies(settings), {"units": "Hz"}),
    }
    return xr.DataArray(spectrogram, coords, ("time", "frequency"), name="cochleagram")
