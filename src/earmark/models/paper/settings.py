"""Schema of the `paper` section, and what the models that vary its deviance stage share with it."""

from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from earmark._support.resources import PROJECT
from earmark._support.yaml_files import dotted, merged, read_yaml
from earmark.hearing.settings import Feature, FeatureSettings
from earmark.settings import Settings

Size = Annotated[float, Field(gt=0, le=1e4)]
Sigma = Annotated[float, Field(ge=0, le=1e4)]
StepMs = Annotated[int, Field(ge=1, le=2000)]
StampMs = Annotated[int, Field(ge=0, le=2000)]


class ScaleSettings(Settings):
    level: Size
    envelope_level: Size
    bandwidth_level: Size | None
    group_floor: Size
    memory_s: Annotated[float, Field(ge=0.01, le=3600)]
    settle_s: Annotated[float, Field(ge=0, le=10)]
    pitch_span: Size


class Noise(Settings):
    sigma_w: Sigma
    sigma_b: Sigma
    sigma_v: Size


class KalmanSettings(Settings):
    step_ms: StepMs
    start_ms: Annotated[int, Field(ge=1, le=2000)]
    expiry_s: Annotated[float, Field(gt=0, le=30)]
    gate: Size
    scalar_noise: Noise
    spectral_noise: Noise
    idle_filters: Literal["frozen", "predicting"]
    updated_filters: Literal["nearest", "all"]
    new_filters: Literal["still", "moving"]
    stamp_ms: StampMs


class InteractionSettings(Settings):
    window_ms: Annotated[float, Field(ge=0, le=1000)]
    pairs: bool
    prior_sd: Annotated[float, Field(ge=1e-3, le=1e8)]
    left_out: Annotated[tuple[Feature, ...], Field(max_length=5)]
    combine: Literal["mean", "max", "any"]


class DevianceSettings(Settings):
    """What every DevianceModel has. All further keys belong to its deviance stage."""

    features: FeatureSettings
    interaction: InteractionSettings
    threshold: Annotated[float, Field(gt=0, lt=1)]


class PaperSettings(DevianceSettings):
    scale: ScaleSettings
    kalman: KalmanSettings

    @model_validator(mode="after")
    def _whole_steps(self) -> Self:
        if self.features.hop_ms % self.kalman.step_ms:
            raise ValueError("kalman.step_ms must divide features.hop_ms")
        return self


class VariantSettings(DevianceSettings):
    """For a model that judges whole bins. A key that it shares with `paper` has that model's default."""

    step_ms: StepMs = 10
    stamp_ms: StampMs = 90

    @model_validator(mode="before")
    @classmethod
    def _over_the_papers(cls, values: Any) -> Any:
        shared = {key: value for key, value in paper_defaults().items() if key in cls.model_fields}
        return merged(shared, dotted(values)) if isinstance(values, dict) else values

    @model_validator(mode="after")
    def _whole_steps(self) -> Self:
        if self.features.hop_ms % self.step_ms:
            raise ValueError("step_ms must divide features.hop_ms")
        return self


@cache
def paper_defaults() -> dict[str, Any]:
    return read_yaml(PROJECT / "config" / "defaults" / "paper.yaml")["paper"]
