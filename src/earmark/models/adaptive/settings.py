"""Schema of the `adaptive` section."""

from typing import Annotated

from pydantic import Field

from earmark.settings import Settings

Gain = Annotated[float, Field(ge=0, le=1000)]
Unit = Annotated[float, Field(ge=1e-3, le=1e6)]


class ContrastSettings(Settings):
    masking_db: float = Field(ge=0, le=100)
    surround: float = Field(ge=0.1, le=100)
    corner_hz: float = Field(ge=0, le=10_000)


class CeilingSettings(Settings):
    window_s: float = Field(ge=0.01, le=0.2)
    lag_s: float = Field(ge=0.01, le=10)
    memory_s: float = Field(ge=0.01, le=600)
    corner_hz: float = Field(ge=0, le=10_000)


class RiseSettings(CeilingSettings):
    level: float = Field(ge=0, le=1)
    faintest: Gain
    half: Unit
    usual_s: float = Field(ge=0.01, le=600)


class OpeningSettings(Settings):
    left_out_s: float = Field(ge=0.01, le=2)
    margin: float = Field(ge=0, le=10)
    most_db: Gain


class OnsetSettings(Settings):
    threshold: float = Field(gt=0, le=1)
    over_flicker: float = Field(ge=0, le=100)
    sure: Unit


class MemorySettings(Settings):
    sounds: float = Field(ge=0.1, le=1000)
    context: Gain
    depth: float = Field(ge=0, le=1)
    unheard: float = Field(ge=1e-6, le=1)
    spectrum: Unit
    shape: Unit
    level_db: Unit
    centre: Unit
    interval: Unit


class HabituationSettings(Settings):
    memory_s: float = Field(ge=1, le=3600)
    spectrum: Unit
    strength: float = Field(ge=0, le=10)


class NoveltySettings(Settings):
    heard: Gain
    contrast: Gain
    level: Gain
    busy_level: Gain
    busy: Unit


class DevianceSettings(Settings):
    near: Gain
    far: Gain
    distance: Unit
    regular: Unit
    irregular: float = Field(ge=0, le=1)
    clear: Unit


class CheckSettings(Settings):
    noise_s: float = Field(ge=1, le=3600)


class AdaptiveSettings(Settings):
    contrast: ContrastSettings
    background: CeilingSettings
    rise: RiseSettings
    opening: OpeningSettings
    onsets: OnsetSettings
    memory: MemorySettings
    habituation: HabituationSettings
    presence: Gain
    novelty: NoveltySettings
    gap: Gain
    deviance: DevianceSettings
    build_up_s: float = Field(ge=0, le=10)
    warm_up_s: float = Field(ge=0, le=10)
    threshold: float = Field(gt=0, le=10_000)
    every_sound: bool
    every_sound_db: float = Field(gt=0, le=200)
    checks: CheckSettings
