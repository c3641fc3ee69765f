"""Schema of the `agreement` section, which says how each experiment's answers are compared with a model."""

from typing import Annotated, Literal, Self

from pydantic import Field, RootModel, model_validator

from earmark.settings import LISTED, Settings

Columns = Annotated[tuple[str, ...], LISTED]
Lag = Annotated[float, Field(ge=-10, le=30)]


class AgreementSettings(Settings):
    measure: str | None = None  # the column of the answers; by default the first known one
    inverted: bool | None = None  # the measure falls as salience rises; by default only a reaction time does
    readout: Literal["peak", "mean"] = "peak"
    less_controls: bool = False
    by: Columns = ()  # average over the trials that are alike in these
    correlation: Literal["pearson", "ranks"] = "pearson"
    within: Columns = ()  # rank only trials that are alike in these
    lags_s: tuple[Lag, Lag] = (0, 3)  # by which a trace may follow the model

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.within and self.correlation != "ranks":
            raise ValueError("within needs `correlation: ranks`")
        if self.lags_s[0] > self.lags_s[1]:
            raise ValueError("lags_s is the least lag and then the greatest")
        return self


class AgreementSection(RootModel):
    root: dict[str, AgreementSettings]
