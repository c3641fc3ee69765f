"""A step of a session: something that is played, and answered once."""

from typing import Any, NamedTuple

TRIAL, PRACTICE, CATCH, HEADPHONES = "trial", "practice", "catch", "headphones"
# How a step is stored: one of the copy's trials by its name alone, and any other by its fields.
Entry = str | dict[str, Any]


class Step(NamedTuple):
    role: str
    # In the order of playing, or left and right: a trial of the copy and its clip, or else the name of one
    # of the experimenter's extra sounds, or a headphone check's seed, and 0.
    sounds: list[tuple[Any, int]]
    key: Any = None  # the right answer, where the listener is told it or judged by it
    feedback: str = ""

    def entry(self) -> Entry:
        return {name: value for name, value in self._asdict().items() if value not in (None, "")}
