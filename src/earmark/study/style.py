"""A look for each model and experiment, the same in every figure, whichever of them a study has."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from earmark._support.style import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY
from earmark.registry import MODELS
from earmark.study.experiments.registry import BUILTIN

_MODEL_COLOURS = (RED, ORANGE, GREEN, GREY, BLUE, SKY, PURPLE, BLACK)
_EXPERIMENT_COLOURS = (BLUE, PURPLE, GREEN, ORANGE, SKY, RED, GREY, BLACK)
_MARKERS = "Dvs^oPX<>h*"
_LINES = ("-", "-.", "--", ":", "-")


class Look(NamedTuple):
    colour: str
    marker: str
    line: str


def model_looks(names: Iterable[Any]) -> dict[str, Look]:
    """Return a look for each distinct name, in the order given."""
    return {
        name: Look(*(choices[at % len(choices)] for choices in (_MODEL_COLOURS, _MARKERS, _LINES)))
        for name, at in _places(names, MODELS).items()
    }


def experiment_colours(names: Iterable[Any]) -> dict[str, str]:
    """Return a colour for each distinct name, in the order given."""
    places = _places(names, BUILTIN)
    return {name: _EXPERIMENT_COLOURS[at % len(_EXPERIMENT_COLOURS)] for name, at in places.items()}


def _places(names: Iterable[Any], ours: Iterable[str]) -> dict[str, int]:
    names = list(dict.fromkeys(names))
    order = list(dict.fromkeys([*ours, *names]))
    return {name: order.index(name) for name in names}
