"""Experiments that the poster does not have: streaming by interval, a switch of attention, and separation."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from earmark.attention.resynthesis import Resynthesis
from earmark.attention.settings import OscillatorSettings
from earmark.study.attention.outcomes import (
    MAJORITY,
    Outcome,
    Simulation,
    late,
    outcome_table,
    repeats,
    split_time,
)
from earmark.study.attention.settings import AttentionSettings
from earmark.study.attention.stimuli import Tone, render, triplets
from earmark.study.experiments.bank import Bank


def beyond_outcomes(settings: AttentionSettings) -> pd.DataFrame:
    return outcome_table(
        [*_streaming_map(settings), *_bistability(settings), *_switch(settings), *_separation(settings)]
    )


def _streaming_map(settings: AttentionSettings) -> Iterator[Outcome]:
    """The condition is the repetition time (s), and the measure the interval (semitones)."""
    design, (model, tones) = settings.beyond.map, next(repeats(settings, 1))
    for repetition_s in design.repetitions_s:
        for semitones in design.semitones:
            low, high = triplets(design, repetition_s, semitones)
            run = Simulation(render(low + high, tones, model.periphery.rate), model, design.low_hz)
            yield "map", f"{repetition_s:g}", f"{semitones:g}", late(run.attended_shares(high))


def _bistability(settings: AttentionSettings) -> Iterator[Outcome]:
    """The share of the later triplets that are one stream, at each of the listeners' intervals."""
    design = settings.beyond.bistability
    for model, tones in repeats(settings, design.runs):
        for semitones, *_ in design.listeners:
            low, high = triplets(design, design.tone_s, semitones)
            run = Simulation(render(low + high, tones, model.periphery.rate), model, design.low_hz)
            # A tone that never fires is in no stream, so its NaN is kept.
            one_stream = np.heaviside(run.attended_shares(high) - MAJORITY, 0)
            yield "bistability", f"{semitones:g}", "one_stream", late(one_stream)


def _switch(settings: AttentionSettings) -> Iterator[Outcome]:
    """Each triplet's attended share of the high tones, from when attention is on the low ones."""
    aba, design = settings.poster.streaming, settings.beyond.switch
    low, high = triplets(aba, aba.repetition_s, aba.split_semitones, design.after_triplets + aba.triplets)
    distractors = [
        Tone(design.distractor_hz, tone.start_s + 2 * aba.repetition_s, aba.tone_s) for tone in high
    ]
    triplet_s = 4 * aba.repetition_s
    switching = [(0, design.distractor_hz), (design.after_triplets * triplet_s, aba.low_hz)]
    for model, tones in repeats(settings, settings.beyond.runs):
        samples = render(low + high + distractors, tones, model.periphery.rate)
        runs = {
            "throughout": (Simulation(samples, model, aba.low_hz), 0),
            "switch": (Simulation(samples, model, switching), design.after_triplets),
            "switch_no_reset": (
                Simulation(samples, model.changed("interest.reset", 0), switching),
                design.after_triplets,
            ),
        }
        for name, (run, first) in runs.items():
            shares = run.attended_shares(high)
            yield "switch", name, "split_s", split_time(shares[design.after_triplets :], triplet_s)
            for index in range(first, len(high)):
                yield "switch_course", name, f"{index * triplet_s:g}", shares[index]


def _separation(settings: AttentionSettings) -> Iterator[Outcome]:
    design, rate = settings.beyond.separation, settings.model.periphery.rate
    for name, (target, interference, focus_hz) in _mixtures(settings).items():
        for model, _ in repeats(settings, settings.beyond.runs):
            measures = separation(target, interference, focus_hz, model, round(design.build_up_s * rate))
            yield from (("separation", name, *each) for each in measures.items())


def separation(
    target: np.ndarray, interference: np.ndarray, focus_hz: float, model: OscillatorSettings, skipped: int
) -> dict[str, float]:
    """Attend to the mixture, then pass each source alone through the bands that opened. All in dB."""
    attended = Simulation(target + interference, model, focus_hz).response.attended
    kept, leaked = (
        Resynthesis(model, 1).push(source[:, None], attended, last=True)[:, 0]
        for source in (target, interference)
    )

    def level(samples: np.ndarray) -> float:
        return 10 * np.log10(np.sum(samples[skipped:].astype(float) ** 2) + np.finfo(float).tiny)

    return {
        "sir_gain_db": level(kept) - level(leaked) - (level(target) - level(interference)),
        "target_kept_db": level(kept) - level(target),
        # Unlike the first, this counts what was lost from the target against the model.
        "sdr_gain_db": level(interference) - level(kept + leaked - target),
    }


def _mixtures(settings: AttentionSettings) -> dict[str, tuple[np.ndarray, np.ndarray, float]]:
    """Target, interference and focus. The voice and what it is mixed with have equal power."""
    aba, design, rate = settings.poster.streaming, settings.beyond.separation, settings.model.periphery.rate
    low_tones, high_tones = triplets(aba, aba.repetition_s, design.semitones, design.triplets)
    low = render(low_tones, settings.poster.tones, rate)
    high = render(high_tones, settings.poster.tones, rate, len(low))

    words = Bank().recordings("speech", design.talker, rate)[: design.words]
    voice = np.concatenate([word.samples for word in words])
    pitch_hz = float(np.median([word.pitch for word in words]))
    time = np.arange(len(voice)) / rate
    siren_hz = np.interp(np.sin(2 * np.pi * time / design.siren_period_s), [-1, 1], design.siren_hz)
    tone, siren, first, second = (
        (np.sqrt(2) * voice.std() * np.sin(2 * np.pi * cycles)).astype(np.float32)
        for cycles in (
            design.tone_hz * time,
            np.cumsum(siren_hz) / rate,
            *np.outer(design.steady_tones_hz, time),
        )
    )
    return {
        "low_tones_from_high": (low, high, low_tones[0].hz),
        "high_tones_from_low": (high, low, high_tones[0].hz),
        "voice_from_tone": (voice, tone, pitch_hz),
        "voice_from_siren": (voice, siren, pitch_hz),
        "tone_from_voice": (tone, voice, design.tone_hz),
        "steady_tone_from_another": (first, second, design.steady_tones_hz[0]),
    }
