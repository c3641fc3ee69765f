"""Schemas of `experiments` and `builtin_experiments`, which say where the study's trials come from."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, RootModel

from earmark.settings import usable_name


class ExperimentTables(RootModel):
    root: dict[Annotated[str, AfterValidator(usable_name)], Path]


class Switch(RootModel):
    root: bool
