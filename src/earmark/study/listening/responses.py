"""The possible responses, and how people and programs spell them."""

import re

import pandas as pd

from earmark._support.tables.cells import MISSING
from earmark.errors import EarmarkError
from earmark.study.experiments.registry import Experiment

_SPELLINGS = {
    "yes": ["y", "1", "1.0", "true", "t"],
    "no": ["n", "0", "0.0", "false", "f"],
    "clip1": ["1", "1.0", "first"],
    "clip2": ["2", "2.0", "second"],
    "equal": ["e", "0", "0.0", "same"],
}
RESPONSES = tuple(_SPELLINGS)
# These name a clip in a column of responses, but do not mark a column as one: keys have many uses.
_SIDES = {"left": "clip1", "a": "clip1", "right": "clip2", "b": "clip2"}


def choices(experiment: Experiment) -> tuple[str, ...]:
    """The possible responses, by the clip that holds the event: none, the first, the second."""
    return ("no", "yes") if experiment.clips == 1 else ("equal", "clip1", "clip2")


def right_responses(experiment: Experiment, trials: pd.DataFrame) -> dict[str, str]:
    """By trial, if the experiment has any."""
    clips = trials.set_index("trial")["event_clip"].items() if experiment.keyed else []
    return {str(trial): choices(experiment)[clip] for trial, clip in clips}


def is_response(text: str, choices: tuple[str, ...] = RESPONSES) -> bool:
    return bool(_meanings(text, choices))


def is_blank(text: str) -> bool:
    return text.casefold() in (*MISSING, "[]", "undefined")


def response_named(text: str, choices: tuple[str, ...]) -> str:
    """Return the one of `choices` that `text` spells, or "" if it says that there was no response."""
    for choice in _meanings(text, choices):
        return choice
    if (side := _SIDES.get(text.casefold(), "")) in choices:
        return side
    if is_blank(text):
        return ""
    raise EarmarkError(f"response {text!r} is not one of {', '.join(choices)}")


def _meanings(text: str, choices: tuple[str, ...]) -> list[str]:
    # PsychoPy writes ['y'] when it stores all keys, and num_1 for the keypad.
    words = set(re.sub(r"^\[|]$|num_|[\s_'\"]|(?<=[a-z])-", "", text.casefold()).split(","))
    return [choice for choice in choices if words <= {choice, *_SPELLINGS.get(choice, [])}]
