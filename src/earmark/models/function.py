"""A plain function `f(samples, rate)` as a model. Its further arguments are its settings."""

import inspect
import math
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, Field, create_model

from earmark._support.memory import Buffer
from earmark.config import Config
from earmark.errors import EarmarkError
from earmark.models.base import Frames, Model
from earmark.models.checked import checked_curve
from earmark.settings import Settings

# A default of 1 may be a count, or a duration that could as well be 0.5.
_NUMBER = Annotated[float, AfterValidator(lambda value: int(value) if value.is_integer() else value)]
_TYPE_BY_DEFAULT = {bool: bool, int: _NUMBER, float: float, str: str, tuple: tuple, list: list, dict: dict}


class Keywords(Settings, extra="allow", arbitrary_types_allowed=True):
    """The arguments that the config gives a function. The others keep their defaults."""


def keywords(function: Callable[..., Any], config: Config, section: str) -> Keywords:
    """Check a section against a function's arguments: each by its annotation, or else its default's type."""
    # The fields are numbered, since pydantic keeps some names for itself.
    named = {f"field_{index}": each for index, each in enumerate(_further_arguments(function))}
    fields: dict[str, Any] = {
        field: (_type(each), Field(... if each.default is each.empty else None, alias=each.name))
        for field, each in named.items()
    }
    schema = create_model("Keywords", __config__=Keywords.model_config | {"extra": "forbid"}, **fields)
    checked = config.section(section, schema)
    given = (field for field in named if field in checked.model_fields_set)
    return Keywords.model_validate({named[field].name: getattr(checked, field) for field in given})


def _further_arguments(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        signature = inspect.signature(function, eval_str=True)
    except ValueError:  # compiled code may have none
        return []
    except (NameError, AttributeError):  # an annotation that is only for type checkers
        signature = inspect.signature(function)
    return [
        each
        for index, each in enumerate(signature.parameters.values())
        if each.kind is each.KEYWORD_ONLY or (each.kind is each.POSITIONAL_OR_KEYWORD and index >= 2)
    ]


def _type(argument: inspect.Parameter) -> Any:
    if argument.annotation is argument.empty or isinstance(argument.annotation, str):
        return _TYPE_BY_DEFAULT.get(type(argument.default), Any)
    return argument.annotation


class FunctionModel(Model):
    """Keeps the whole channel, calls the function once, and lays its curve on the usual 10 ms steps."""

    rate = 0
    delay_s = math.inf

    def __init__(self, function: Callable[..., ArrayLike], settings: Keywords) -> None:
        self._function = partial(function, **settings.model_extra or {})
        self._samples = Buffer(np.float32)
        self.threshold = getattr(function, "threshold", math.nan)

    def push(self, block: np.ndarray) -> Frames:
        self._samples.add(block)
        return Frames.of(np.empty(0), self.rate)

    def finish(self) -> Frames:
        samples, self._samples = self._samples.array(), Buffer(np.float32)
        curve = checked_curve(self._function(samples, int(self.rate) if self.rate % 1 == 0 else self.rate))
        if len(curve) < 2:
            raise EarmarkError(f"its curve must have two values or more to span the sound, not {len(curve)}")
        steps = len(samples) / self.rate / self.step_s
        # Of a finer curve each step keeps the highest value, so that no peak is lost.
        firsts = (np.arange(math.ceil(round(steps, 6))) * (len(curve) / steps) + 1e-6).astype(int)
        return Frames.of(np.maximum.reduceat(curve, np.minimum(firsts, len(curve) - 1)), self.rate)
