"""Schema of the `attention` section."""

from collections.abc import Mapping
from functools import reduce
from itertools import pairwise
from operator import getitem
from typing import Annotated, Self

from pydantic import Field, model_validator

from earmark.attention.settings import OscillatorSettings, Share
from earmark.settings import Settings

Percent = Annotated[float, Field(ge=0, le=12)]
Decibels = Annotated[float, Field(ge=-120, le=120)]
Hertz = Annotated[float, Field(ge=1, le=24000)]
Semitones = Annotated[float, Field(gt=0, le=72)]
Fundamental = Annotated[float, Field(ge=80, le=300)]
ToneSeconds = Annotated[float, Field(ge=0.04, le=1)]


class ToneSettings(Settings):
    amplitude: float = Field(gt=0, le=1000)
    ramp_s: float = Field(ge=0, le=0.02)


class TripletSettings(Settings):
    low_hz: Hertz
    tone_s: ToneSeconds
    triplets: int = Field(ge=2, le=200)


class StreamingSettings(TripletSettings):
    repetition_s: ToneSeconds
    coherent_semitones: Semitones
    split_semitones: Semitones


class ComplexSettings(Settings):
    f0_hz: Fundamental
    harmonics: int = Field(ge=7, le=30)
    probe: int = Field(ge=2, le=7)
    tone_s: float = Field(ge=0.09, le=2)
    mistunings_percent: list[Percent] = Field(min_length=3)
    segregated_from_percent: Percent
    captors: int = Field(ge=1, le=50)
    captor_repetition_s: float = Field(gt=0, le=5)
    lead_s: float = Field(ge=0, le=2)
    led_tone_s: float = Field(ge=0.2, le=5)
    shown_percent: list[Percent] = Field(min_length=1)
    narrowed_start: bool
    weighted_pitch: bool
    pitch_below_hz: Hertz
    peak_percent: Percent
    listeners_slope: float = Field(gt=0, le=100)
    listeners_width_hz: Hertz

    @model_validator(mode="after")
    def _spans_the_boundary(self) -> Self:
        if not min(self.mistunings_percent) < self.segregated_from_percent <= max(self.mistunings_percent):
            raise ValueError("mistunings_percent must lie on both sides of segregated_from_percent")
        return self


class PosterSettings(Settings):
    runs: int = Field(ge=1, le=1000)
    first_seed: int = Field(ge=0, lt=2**32)
    gains_db: list[Decibels] = Field(min_length=1)
    tones: ToneSettings
    streaming: StreamingSettings
    complex: ComplexSettings


class MapSettings(TripletSettings):
    repetitions_s: list[ToneSeconds] = Field(min_length=2)
    semitones: list[Semitones] = Field(min_length=2)
    listeners_repetitions_s: list[ToneSeconds] = Field(min_length=2)
    listeners_fission: list[Semitones]
    listeners_coherence: list[Semitones]

    @model_validator(mode="after")
    def _one_value_each(self) -> Self:
        if (
            not len(self.listeners_repetitions_s)
            == len(self.listeners_fission)
            == len(self.listeners_coherence)
        ):
            raise ValueError("the three listeners_ lists must be equally long")
        return self


class ElsewhereSettings(Settings):
    sounds_hz: list[tuple[Hertz, Fundamental]] = Field(min_length=1)


class BistabilitySettings(TripletSettings):
    runs: int = Field(ge=1, le=1000)
    listeners: list[tuple[Semitones, Share, Share]] = Field(min_length=2)

    @model_validator(mode="after")
    def _intervals_rise(self) -> Self:
        if any(first[0] >= second[0] for first, second in pairwise(self.listeners)):
            raise ValueError("listeners must be in order of rising interval")
        return self


class SwitchSettings(Settings):
    distractor_hz: Hertz
    after_triplets: int = Field(ge=1, le=200)


class CaptureSettings(Settings):
    semitones: Semitones
    triplets: int = Field(ge=4, le=200)
    steered_from_triplet: int = Field(ge=1, le=200)
    deviant_triplet: int = Field(ge=1, le=200)
    deviant_gains_db: list[Decibels]
    shown_gain_db: Decibels

    @model_validator(mode="after")
    def _is_an_experiment(self) -> Self:
        if not self.steered_from_triplet <= self.deviant_triplet < self.triplets - 2:
            raise ValueError("deviant_triplet must lie between steered_from_triplet and triplets - 3")
        if not {0, self.shown_gain_db} <= set(self.deviant_gains_db):
            raise ValueError("deviant_gains_db must include 0 and shown_gain_db")
        return self


class SeparationSettings(Settings):
    semitones: Semitones
    triplets: int = Field(ge=2, le=200)
    talker: str
    words: int = Field(ge=1, le=200)
    tone_hz: Hertz
    steady_tones_hz: tuple[Hertz, Hertz]
    siren_hz: tuple[Hertz, Hertz]
    siren_period_s: float = Field(ge=0.01, le=60)
    build_up_s: float = Field(ge=0, le=60)


class BeyondSettings(Settings):
    runs: int = Field(ge=1, le=1000)
    undone_runs: int = Field(ge=1, le=1000)
    elsewhere: ElsewhereSettings
    bistability: BistabilitySettings
    map: MapSettings
    switch: SwitchSettings
    capture: CaptureSettings
    separation: SeparationSettings


class AttentionSettings(Settings):
    model: OscillatorSettings
    poster: PosterSettings
    beyond: BeyondSettings

    def changed(self, changes: Mapping[str, float]) -> Self:
        """A copy with some values changed, by keys such as "model.interest.width"."""
        values = self.model_dump()
        for key, value in changes.items():
            *sections, name = key.split(".")
            reduce(getitem, sections, values)[name] = value
        return self.model_validate(values)
