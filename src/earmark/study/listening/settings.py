"""Schema of the `listening` section."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from earmark.settings import LISTED, Settings
from earmark.study.listening.task_settings import TaskSettings

Group = Annotated[int, Field(ge=2, le=10_000)]
Dprime = Annotated[float, Field(gt=0, le=10)]
Noise = Annotated[float, Field(ge=0.001, le=1000)]


class PracticeSettings(Settings):
    tests: Annotated[int, Field(ge=1, le=1000)]
    controls: Annotated[int, Field(ge=1, le=1000)]
    seed_offset: Annotated[int, Field(ge=1, le=1_000_000)]


class SessionSettings(Settings):
    break_every: Annotated[int, Field(ge=1, le=100_000)]
    pause_s: Annotated[float, Field(ge=0, le=60)]
    level_db: Annotated[int, Field(ge=-50, le=0)]


class StatisticsSettings(Settings):
    alpha: Annotated[float, Field(gt=0, lt=1)]
    least_answered: Annotated[float, Field(gt=0, le=1)]


class SimulationSettings(Settings):
    model: str
    listeners: dict[str, Group]
    default_listeners: Group
    dprime: dict[str, Dprime]
    default_dprime: Dprime
    criterion_sd: Annotated[float, Field(ge=0, le=10)]
    noise_range: tuple[Noise, Noise]
    population: Annotated[int, Field(ge=20, le=20_000)]
    most_listeners: Annotated[int, Field(ge=3, le=1000)]
    seed: Annotated[int, Field(ge=0, lt=2**32)]


class ListeningSettings(Settings):
    answers: Annotated[tuple[Path, ...], LISTED]
    folder: Path
    tasks: dict[str, TaskSettings]
    training: PracticeSettings
    session: SessionSettings
    statistics: StatisticsSettings
    simulated: SimulationSettings
