"""The base of every schema in the configuration. The values are in config/defaults/."""

import re
from pathlib import Path

from pydantic import BaseModel, BeforeValidator, ConfigDict

# For a list, where the config may also give just one entry, or leave the value blank.
LISTED = BeforeValidator(lambda one: [] if one is None else [one] if isinstance(one, str | Path) else one)


class Settings(BaseModel):
    """The base class for a model's settings. Declare each as an attribute, with its type and default.

    It is a pydantic model that cannot be changed, and refuses unknown keys, infinity and NaN. To give a
    `Model` settings, annotate the `settings` argument of its `__init__` with your subclass.

    Examples
    --------
    >>> class RiseSettings(earmark.Settings):
    ...     memory_s: float = 1.0
    >>> RiseSettings(memory_s=2)
    RiseSettings(memory_s=2.0)
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def usable_name(name: str) -> str:
    """A name is part of file names and of dotted keys, and stands alone in a table's cell."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", name):
        raise ValueError("a name is a letter and up to 39 more letters, digits, _ or -")
    if name in ("NA", "NULL", "NaN", "None", "nan", "null"):
        raise ValueError(f"a table would read {name} as an empty cell: choose another name")
    return name
