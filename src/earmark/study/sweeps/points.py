"""A sweep file, and the points that it describes."""

import math
import random
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from earmark._support.yaml_files import dotted
from earmark.settings import Settings

MOST_POINTS = 10_000
_FIXED = ("models", "experiments", "builtin_experiments", "agreement")
AGREEMENT = "agreement"  # the metric of agreement with people
Point = dict[str, Any]
Choices = Annotated[list[Any], Field(min_length=1)]


class Range(Settings):
    low: float
    high: float
    log: bool = False
    whole: bool = False

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if self.low > self.high or (self.log and self.low <= 0):
            raise ValueError("low must not exceed high, and must be above 0 on a log scale")
        return self

    def drawn(self, rng: random.Random) -> float:
        ends = (math.log(self.low), math.log(self.high)) if self.log else (self.low, self.high)
        value = math.exp(rng.uniform(*ends)) if self.log else rng.uniform(*ends)
        return round(value) if self.whole else float(f"{value:.4g}")


class RandomSample(Settings):
    count: Annotated[int, Field(ge=1, le=MOST_POINTS)]
    seed: NonNegativeInt = 0
    keys: dict[str, Range | Choices]

    def points(self) -> list[Point]:
        """Each value has a generator of its own, so a larger count keeps the points already run."""
        return [{key: self._value(key, index) for key in self.keys} for index in range(self.count)]

    def _value(self, key: str, index: int) -> Any:
        rng, values = random.Random(f"{self.seed} {key} {index}"), self.keys[key]
        return values.drawn(rng) if isinstance(values, Range) else rng.choice(values)


class Sweep(Settings):
    """Every combination of one of `points`, one cell of `grid` and one draw of `random`."""

    points: list[Point] = Field([{}], min_length=1)
    grid: dict[str, Choices] = Field({})
    random: RandomSample | None = None
    measures: list[str] | None = None  # by default, every table of metrics that the swept keys affect
    metric: str | None = None  # to plot and to choose the winner by; the default depends on the study
    best: Literal["highest", "lowest"] | None = None  # by default highest, unless less is plainly better

    @model_validator(mode="after")
    def _sized(self) -> Self:
        size = (
            len(self.points)
            * math.prod(map(len, self.grid.values()))
            * (self.random.count if self.random else 1)
        )
        if size > MOST_POINTS:
            raise ValueError(f"{size} points, but the limit is {MOST_POINTS}")
        if not (any(self.points) or self.grid or self.random):
            raise ValueError("nothing to sweep: give `grid`, `random` or `points`")
        for key in {key for point in self.changes() for key in point}:
            if key.partition(".")[0] in _FIXED:
                raise ValueError(
                    f"{key} cannot be swept: every point has the same models, experiments and readouts"
                )
        return self

    def changes(self) -> list[Point]:
        """Return each point's changes to the config, with dotted keys."""
        cells = [dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values())]
        draws = self.random.points() if self.random else [{}]
        return [
            dotted(point) | dotted(cell) | dotted(draw)
            for point, cell, draw in product(self.points, cells, draws)
        ]
