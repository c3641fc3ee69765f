"""The poster's experiments: two-tone streaming, a mistuned harmonic, and old-plus-new."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from earmark.attention.model import OscillatorModel
from earmark.attention.settings import OscillatorSettings
from earmark.hearing.correlogram import correlogram, fundamental_period
from earmark.study.attention.outcomes import (
    MAJORITY,
    Outcome,
    Simulation,
    late,
    outcome_table,
    repeats,
    split_time,
)
from earmark.study.attention.settings import (
    AttentionSettings,
    ComplexSettings,
    StreamingSettings,
    ToneSettings,
)
from earmark.study.attention.stimuli import Complex, Tone, captured, led, mistuned, render, triplets
from earmark.study.replay import Memo

# Synchrony is scored over SCORED_S, once the complex has lasted FORMING_S, or just before it ends.
FORMING_S, SCORED_S = 0.04, 0.06
PITCH_S = 0.04  # the pitch is read from this much of the complex's end


class Poster:
    """One run of each experiment."""

    def __init__(self, model: OscillatorSettings, tones: ToneSettings, memo: Memo | None = None) -> None:
        self._model, self._tones = model, tones
        self._memo = {} if memo is None else memo

    def hear_triplets(
        self, design: StreamingSettings, semitones: float, focus: str
    ) -> tuple[Simulation, list[Tone], list[Tone]]:
        """Return the run, and the focused and unfocused tones, one for each triplet."""
        low, high = triplets(design, design.repetition_s, semitones)
        focused, other = (low[::2], high) if focus == "low" else (high, low[::2])
        return (
            Simulation(self._render(low + high), self._model, focused[0].hz, memo=self._memo),
            focused,
            other,
        )

    def hear_complex(self, design: ComplexSettings, sound: Complex, focus_hz: float) -> Simulation:
        # A complex is over before attention could narrow by itself.
        model = self._model.changed("interest.start", 1) if design.narrowed_start else self._model
        return Simulation(self._render(sound.probe + sound.others), model, focus_hz, memo=self._memo)

    def streaming(self, design: StreamingSettings) -> Iterator[Outcome]:
        for name, semitones in (("near", design.coherent_semitones), ("far", design.split_semitones)):
            for focus in ("low", "high"):
                run, focused, other = self.hear_triplets(design, semitones, focus)
                shares = run.attended_shares(other)
                measures = {
                    "focused_late": late(run.attended_shares(focused)),
                    "other_late": late(shares),
                    "split_s": split_time(shares, 4 * design.repetition_s),
                }
                yield from (("streaming", f"{name}_{focus}", *each) for each in measures.items())

    def mistuning(self, design: ComplexSettings) -> Iterator[Outcome]:
        scored = FORMING_S, FORMING_S + SCORED_S
        in_tune = self._pitches(design, mistuned(design, 0))
        for percent in design.mistunings_percent:
            sound = mistuned(design, percent)
            probe_hz = sound.probe[0].hz
            run = self.hear_complex(design, sound, probe_hz)
            shift, plain_shift = self._pitches(design, sound) - in_tune
            measures = {
                "synchrony": run.synchrony(probe_hz, sound.others, *scored),
                "probe_attended": run.attended_share(probe_hz, *scored),
                "complex_attended": run.attended_share(sound.others, *scored),
                "pitch_shift_hz": shift,
                "plain_pitch_shift_hz": plain_shift,
            }
            yield from (("mistuning", f"{percent:g}", *each) for each in measures.items())

    def old_plus_new(self, design: ComplexSettings) -> Iterator[Outcome]:
        for name, sound in (("captors", captured(design)), ("lead", led(design))):
            run = self.hear_complex(design, sound, design.f0_hz)
            probe_hz, (_, start_s, duration_s, _) = sound.probe[0].hz, sound.others[0]
            formed_s, end_s = start_s + FORMING_S, start_s + duration_s
            scored = {"synchrony": (formed_s, formed_s + SCORED_S)}
            if name == "lead":
                scored["late_synchrony"] = end_s - SCORED_S, end_s
            for measure, span in scored.items():
                yield "old_plus_new", name, measure, run.synchrony(probe_hz, sound.others, *span)

    def _render(self, tones: list[Tone]) -> np.ndarray:
        return render(tones, self._tones, self._model.periphery.rate)

    def _pitches(self, design: ComplexSettings, sound: Complex) -> np.ndarray:
        """The pitch (Hz) of the attended channels: weighted by their periodicity, and plainly added."""
        run = self.hear_complex(design, sound, design.f0_hz)
        frames = run.frames(design.tone_s - PITCH_S, design.tone_s)
        present = run.response.segment[frames.stop - 1] & (run.centres_hz < design.pitch_below_hz)
        channels = [
            channel
            for channel in np.flatnonzero(present)
            if run.attended_share(run.centres_hz[channel], FORMING_S, FORMING_S + SCORED_S) > MAJORITY
        ]
        if not channels:
            return np.full(2, math.nan)
        model = OscillatorModel(self._model)
        samples = self._render(sound.probe + sound.others)[: frames.stop * model.framing.hop]
        model.segment(samples[:, None])
        lags = correlogram(model.rates[:, channels], model.framing)[frames]
        summaries = np.array([lags * lags / lags[..., :1], lags]).sum(axis=(1, 2))
        pitch = self._model.correlogram
        return model.rate / fundamental_period(summaries, pitch.shortest_period, pitch.peak_share)


def poster_outcomes(settings: AttentionSettings, memo: Memo | None = None) -> pd.DataFrame:
    memo = {} if memo is None else memo
    rows: list[Outcome] = []
    for model, tones in repeats(settings, settings.poster.runs):
        poster = Poster(model, tones, memo)
        rows += poster.streaming(settings.poster.streaming)
        rows += poster.mistuning(settings.poster.complex)
        rows += poster.old_plus_new(settings.poster.complex)
    return outcome_table(rows)


def poster_pictures(settings: AttentionSettings) -> dict[str, pd.DataFrame]:
    """The first run's pseudo-spectrograms, by figure."""
    poster = Poster(*next(repeats(settings, 1)))
    aba, design = settings.poster.streaming, settings.poster.complex
    streams = [(aba.coherent_semitones, "low"), (aba.split_semitones, "low"), (aba.split_semitones, "high")]
    streaming = {
        f"{semitones:g} semitones, focus on the {focus} tones": poster.hear_triplets(aba, semitones, focus)[0]
        for semitones, focus in streams
    }
    mistuning = {
        f"{percent:g}%": poster.hear_complex(design, mistuned(design, percent), design.f0_hz)
        for percent in design.shown_percent
    }
    last = mistuned(design, design.shown_percent[-1])
    mistuning[f"{design.shown_percent[-1]:g}%, focus on it"] = poster.hear_complex(
        design, last, last.probe[0].hz
    )
    old_plus_new = {
        "Captor tones": poster.hear_complex(design, captured(design), design.f0_hz),
        "Early onset": poster.hear_complex(design, led(design), design.f0_hz),
    }
    figures = {"streaming": streaming, "mistuning": mistuning, "old_plus_new": old_plus_new}
    return {
        name: pd.concat(run.picture(panel) for panel, run in runs.items()) for name, runs in figures.items()
    }
