"""Schema of the `adaptive` section."""

from pydantic import Field

from earmark.settings import Settings


class BackgroundSettings(Settings):
    memory_s: float = Field(ge=2, le=30)
    lag_s: float = Field(ge=0.08, le=0.6)
    range_db: float = Field(ge=10, le=80)


class AdaptiveSettings(Settings):
    background: BackgroundSettings
    warm_up_s: float = Field(ge=0.3, le=10)
    threshold: float = Field(gt=0)
