"""Schema of the `kayser` section."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from earmark.settings import Settings


class SpectrogramSettings(Settings):
    rate: int = Field(ge=8000, le=48000)
    window_s: float = Field(ge=0.005, le=0.2)
    hop_s: float = Field(ge=0.0005, le=0.005)
    fft_size: int = Field(ge=128, le=8192)
    high_hz: float = Field(ge=2000, le=24000)
    range_db: float = Field(ge=20, le=120)
    release_db_per_s: float = Field(ge=0, le=20)

    @model_validator(mode="after")
    def _fits_the_transform(self) -> Self:
        if round(self.window_s * self.rate) > self.fft_size:
            raise ValueError("window_s must be at most fft_size samples long")
        if self.fft_size & (self.fft_size - 1):
            raise ValueError("fft_size must be a power of 2")
        if self.high_hz > self.rate / 2:
            raise ValueError("high_hz must be at most half of rate")
        return self


class FilterSettings(Settings):
    scales: int = Field(ge=2, le=6)
    surround_steps: tuple[Annotated[int, Field(ge=1)], ...] = Field(min_length=1)
    period_hz: float = Field(ge=1, le=1e5)
    reach_hz: float = Field(gt=0, le=2000)
    width_hz: float = Field(ge=1, le=1e5)
    sideband_width_hz: float = Field(ge=1, le=1e5)
    excitation_s: float = Field(ge=0.001, le=0.05)
    inhibition_s: float = Field(ge=0.001, le=0.05)
    inhibition_lag_s: float = Field(ge=0, le=0.2)
    inhibition_strength: float = Field(ge=0, le=2)
    taper_cells: int = Field(ge=0, le=50)

    @model_validator(mode="after")
    def _has_surrounds(self) -> Self:
        if max(self.surround_steps) >= self.scales:
            raise ValueError("surround_steps must be less than scales")
        return self


class NormalisationSettings(Settings):
    block_s: float = Field(ge=0.01, le=5)
    before_s: float = Field(ge=0, le=5)
    after_s: float = Field(ge=0, le=5)
    exponent: float = Field(ge=0, le=4)
    least_contrast_db: float = Field(ge=0.1, le=60)


class KayserSettings(Settings):
    spectrogram: SpectrogramSettings
    filters: FilterSettings
    normalisation: NormalisationSettings
    step_s: float = Field(ge=0.001, le=0.1)
    threshold: float = Field(ge=0, le=1000)
