"""Feeding the oscillator model any sound, in bounded memory."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, Protocol

import numpy as np
import xarray as xr

from earmark.attention.focus import Focus
from earmark.attention.model import OscillatorModel, Response
from earmark.attention.settings import OscillatorSettings
from earmark.audio.conditioning import Conditioner, require_format
from earmark.errors import EarmarkError, TooShortError

# Long enough to spread the cost of a call, short enough for the processor's cache. The model always gets
# blocks of this size, so the result does not depend on how the sound was cut up.
BLOCK_FRAMES = 600


class SalienceStream(Protocol):
    def push(self, samples: np.ndarray) -> xr.Dataset: ...

    def finish(self) -> xr.Dataset: ...


class Heard(NamedTuple):
    samples: np.ndarray  # (samples, ears), at the model's rate
    response: Response
    last: bool


def listen(
    blocks: Iterable[np.ndarray],
    rate: float,
    ears: int,
    settings: OscillatorSettings,
    focus: Focus,
    salience: SalienceStream | None = None,
    model: OscillatorModel | None = None,
) -> Iterator[Heard]:
    """Run the model over `(samples, ears)` blocks. The sound waits until salience has judged it."""
    require_format(rate, ears)
    model = model or OscillatorModel(settings, ears)
    conditioner = Conditioner(rate, model.rate, ears)
    hop = model.framing.hop
    waiting, done = np.zeros((0, ears), np.float32), 0

    def condition(block: np.ndarray, *, last: bool = False) -> np.ndarray:
        return np.ascontiguousarray(np.concatenate([waiting, conditioner.push(block, last=last)]))

    def hear() -> Heard:
        nonlocal waiting, done
        samples, waiting = np.split(waiting, [BLOCK_FRAMES * hop])
        whole = np.pad(samples, ((0, -len(samples) % hop), (0, 0))) if len(samples) % hop else samples
        time_s = (done + np.arange(len(whole) // hop)) * settings.step_s
        done += len(time_s)
        return Heard(samples, model.push(whole, focus.take(time_s)), last=not len(waiting))

    for block in blocks:
        waiting = condition(block)
        if salience is not None:
            focus.steer(salience.push(block))
        while (
            len(waiting) > BLOCK_FRAMES * hop
            and (done + BLOCK_FRAMES) * settings.step_s <= focus.known_until_s
        ):
            yield hear()
    waiting = condition(np.zeros((0, ears)), last=True)
    if not len(waiting):
        raise EarmarkError("there are no samples to attend to")
    if salience is not None:
        # A sound too short to judge has nothing salient in it, like the start of any longer one.
        with suppress(TooShortError):
            focus.steer(salience.finish())
    while len(waiting):
        yield hear()
