"""Schema of the `adaptive` section."""

from pydantic import Field

from earmark.settings import Settings


class BackgroundSettings(Settings):
    memory_s: float = Field(ge=0.1, le=60)
    recent_s: float = Field(ge=0.01, le=60)
    lag_s: float = Field(ge=0.08, le=1)
    spread: float = Field(ge=0, le=100)
    inhibition: float = Field(ge=0, le=2)
    brevity: float = Field(ge=0, le=1)


class OnsetSettings(Settings):
    threshold: float = Field(gt=0, le=1)
    over_flicker: float = Field(ge=0, le=100)


class MemorySettings(Settings):
    sounds: float = Field(ge=0.1, le=1000)
    context: float = Field(ge=0, le=1000)
    depth: float = Field(ge=0, le=1)
    unheard: float = Field(ge=1e-6, le=1)
    spectrum: float = Field(ge=1e-3, le=1e6)
    shape: float = Field(ge=1e-3, le=1e6)
    level_db: float = Field(ge=1e-3, le=1e6)
    centre: float = Field(ge=1e-3, le=1e6)
    interval: float = Field(ge=1e-3, le=1e6)


class HabituationSettings(Settings):
    memory_s: float = Field(ge=1, le=3600)
    spectrum: float = Field(ge=1e-3, le=1e6)
    strength: float = Field(ge=0, le=10)


class CheckSettings(Settings):
    noise_s: float = Field(ge=1, le=3600)


class AdaptiveSettings(Settings):
    background: BackgroundSettings
    onsets: OnsetSettings
    memory: MemorySettings
    habituation: HabituationSettings
    presence: float = Field(ge=0, le=1000)
    novelty_gain: float = Field(ge=0, le=1000)
    gap_gain: float = Field(ge=0, le=1000)
    deviance_gain: float = Field(ge=0, le=1000)
    clear_rise: float = Field(ge=0.01, le=1e6)
    regular_surprise: float = Field(ge=1e-3, le=100)
    build_up_s: float = Field(ge=0, le=10)
    warm_up_s: float = Field(ge=0, le=10)
    threshold: float = Field(gt=0, le=10_000)
    every_sound: bool
    every_sound_db: float = Field(gt=0, le=200)
    checks: CheckSettings
