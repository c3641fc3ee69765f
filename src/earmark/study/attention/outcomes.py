"""Outcomes, read from when the oscillators fire and from the attentional integrator, never from the links."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

import numpy as np
import pandas as pd

from earmark.attention.focus import Focus, FocusLike
from earmark.attention.grouping import Segments
from earmark.attention.listener import SalienceStream, listen
from earmark.attention.model import ALI_ON, OscillatorModel, Response, centres_hz
from earmark.attention.settings import OscillatorSettings
from earmark.hearing.gammatone import channel_of
from earmark.study.attention.settings import AttentionSettings, ToneSettings
from earmark.study.attention.stimuli import Tone
from earmark.study.replay import Memo, Replay

# A component's segment has its centre within this many channels of the component.
NEAR_CHANNELS = 2
# Bursts this many frames apart count as simultaneous.
TOLERANCE_FRAMES = 2
# A complex fires when this many of its lowest six other harmonics do.
REFERENCE_HARMONICS, REFERENCE_QUORUM = 6, 3
# Until then a tone's segment is still forming, or shares the window with the tone before.
SETTLING_S = 0.02
# Above this share of its bursts, a component is fused, or attended.
MAJORITY = 0.5

Source = float | Sequence[Tone]  # one component's frequency, or a complex's harmonics
Outcome = tuple[str, str, str, float]  # experiment, condition, measure, value


class _SharingModel(OscillatorModel):
    def __init__(self, settings: OscillatorSettings, memo: Memo) -> None:
        super().__init__(settings)
        behind = (settings.periphery, settings.correlogram, settings.segments, settings.links)
        self._replay = Replay(behind, memo)

    def segment(self, samples: np.ndarray) -> tuple[Segments, np.ndarray]:
        return self._replay.push(super().segment, samples)


class Simulation:
    """The model's response to one sound. Those with one `memo` compute a sound's correlograms once."""

    def __init__(
        self,
        samples: np.ndarray,
        settings: OscillatorSettings,
        focus_hz: FocusLike,
        salience: SalienceStream | None = None,
        *,
        memo: Memo | None = None,
    ) -> None:
        rate, model = settings.periphery.rate, None if memo is None else _SharingModel(settings, memo)
        heard = listen([samples[:, None]], rate, 1, settings, Focus(focus_hz, settings), salience, model)
        self.response = Response.joined([part.response for part in heard])
        self.step_s = settings.step_s
        self.centres_hz = centres_hz(settings.periphery)
        self._firing = self.response.centre & self.response.active

    def frames(self, start_s: float, end_s: float) -> slice:
        return slice(round(start_s / self.step_s), round(end_s / self.step_s))

    def firing(self, source: Source) -> np.ndarray:
        if isinstance(source, Sequence):
            votes = np.sum([self.firing(tone.hz) for tone in source[:REFERENCE_HARMONICS]], axis=0)
            return votes >= REFERENCE_QUORUM
        channel = round(float(channel_of(source, self.centres_hz)))
        return self._firing[:, max(channel - NEAR_CHANNELS, 0) : channel + NEAR_CHANNELS + 1].any(axis=1)

    def bursts(self, source: Source, start_s: float, end_s: float) -> np.ndarray:
        """The frames, within a stretch, in which a source starts to fire."""
        onsets, within = _onsets(self.firing(source)), self.frames(start_s, end_s)
        return onsets[(onsets >= within.start) & (onsets < within.stop)]

    def synchrony(self, hz: float, harmonics: Sequence[Tone], start_s: float, end_s: float) -> float:
        """The share of a component's bursts that coincide with the complex's; NaN if it never fires."""
        apart = np.abs(self.bursts(hz, start_s, end_s)[:, None] - _onsets(self.firing(harmonics)))
        return _share(np.asarray((apart <= TOLERANCE_FRAMES).any(axis=1)))

    def attended_share(self, source: Source, start_s: float, end_s: float) -> float:
        """The share of a source's bursts that the integrator follows; NaN if it never fires."""
        ali = self.response.ali
        bursts = self.bursts(source, start_s, end_s)
        return _share([ali[burst : burst + TOLERANCE_FRAMES + 1].max() > ALI_ON for burst in bursts])

    def attended_shares(self, tones: Sequence[Tone]) -> np.ndarray:
        spans = ((tone.hz, tone.start_s + SETTLING_S, tone.start_s + tone.duration_s) for tone in tones)
        return np.array([self.attended_share(*span) for span in spans])

    def picture(self, panel: str) -> pd.DataFrame:
        """A row for each frame. Each channel's column holds 1 in a segment, and 2 if it also fires."""
        response = self.response
        state = response.segment.astype(int) + response.active
        time_s = np.arange(len(state)) * self.step_s
        frames = {
            "panel": panel,
            "time_s": time_s,
            "ali": response.ali > ALI_ON,
            "focus_hz": response.focus_hz,
        }
        return pd.DataFrame(frames).round(4).join(pd.DataFrame(state, columns=self.centres_hz.round(2)))


def split_time(shares: np.ndarray, triplet_s: float) -> float:
    """The start of the first triplet in which the unfocused tone is no longer attended; NaN if none."""
    lost = np.flatnonzero(shares <= MAJORITY)
    return lost[0] * triplet_s if len(lost) else math.nan


def late(shares: np.ndarray) -> float:
    """The mean over the second half of a sequence."""
    return float(shares[len(shares) // 2 :].mean())


def repeats(settings: AttentionSettings, runs: int) -> Iterator[tuple[OscillatorSettings, ToneSettings]]:
    """Yield the model with one noise seed after another, and the tones at one gain after another."""
    poster = settings.poster
    for run, gain_db in zip(range(runs), cycle(poster.gains_db)):
        tones = poster.tones.model_copy(update={"amplitude": poster.tones.amplitude * 10 ** (gain_db / 20)})
        yield settings.model.changed("network.seed", poster.first_seed + run), tones


def outcome_table(rows: Iterable[Outcome]) -> pd.DataFrame:
    """One row for each run and outcome."""
    table = pd.DataFrame(rows, columns=["experiment", "condition", "measure", "value"])
    return table.assign(run=table.groupby(["experiment", "condition", "measure"]).cumcount())


def read_outcomes(path: str) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"condition": str, "measure": str})


def by_run(outcomes: pd.DataFrame, experiment: str, measure: str) -> pd.DataFrame:
    """One measure, with a row for each run and a column for each condition."""
    rows = outcomes[(outcomes["experiment"] == experiment) & (outcomes["measure"] == measure)]
    return rows.pivot(index="run", columns="condition", values="value")[rows["condition"].unique()]


def _onsets(firing: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(firing, prepend=False) & firing)


def _share(outcomes: Sequence[bool] | np.ndarray) -> float:
    return float(np.mean(outcomes)) if len(outcomes) else math.nan
