"""The five tasks. Each says what the page asks, which responses are valid or right, and what they mean."""

import re
from abc import ABC, abstractmethod
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from earmark._support.tables.cells import seconds
from earmark.errors import EarmarkError
from earmark.study.experiments.registry import Experiment
from earmark.study.listening.responses import response_named
from earmark.study.listening.task_settings import TaskSettings

MOST_MARKS = 5000  # presses, or changes of side, in one trial
LATE_S = 1.0  # a press counts for this long after the sound's end
PROMPT_S = 2.0  # in practice and catch trials, a press is right this soon after the event
_SIDES = {"left": 1, "neither": 0, "right": -1}
Row = dict[str, Any]


class Task(ABC):
    """A response is text, or for a timed task a list. A key is a practice or catch trial's right answer."""

    sounds: ClassVar[int] = 1
    timed: ClassVar[bool] = False  # it is answered while the sound plays
    rules: ClassVar[dict[str, Any]] = {}  # that its function in page/tasks.js follows

    def __init__(self, settings: TaskSettings, options: list[tuple[str, str, str]], *counts: int) -> None:
        """An option is a value, a label and a key. `counts` are other numbers of labels that may be given."""
        labels = settings.labels or [label for _, label, _ in options]
        if len(labels) not in (allowed := sorted({len(options), *counts})):
            raise EarmarkError(f"labels: this task takes {' or '.join(map(str, allowed))}, not {len(labels)}")
        self.settings = settings
        self.options = [
            # Y and N would be no help beside other words.
            {"value": value, "label": label, "key": str(at) if label != usual and key.isalpha() else key}
            for at, ((value, usual, key), label) in enumerate(zip(options, labels, strict=False), 1)
        ]
        self.values = tuple(option["value"] for option in self.options)
        places = {usual.casefold(): at for at, (_, usual, _) in enumerate(options) if usual}
        if any(places.get(label.casefold(), at) != at for at, label in enumerate(labels)):
            raise EarmarkError(f"labels: give them in the order {', '.join(self.values)}")

    def form(self) -> dict[str, Any]:
        """All that the page is told."""
        name, question = self.settings.task, self.settings.question
        words = self.settings.wording
        usual = f"{words[f'{name}_method']}\n\n{question}" if question else words[f"{name}_instructions"]
        return {
            "kind": name,
            "instructions": self.settings.instructions or usual,
            "question": question or words[f"{name}_question"],
            "options": self.options,
            **self.rules,
        }

    def is_valid(self, response: Any, duration_s: float) -> bool:
        """Whether the page can have sent it."""
        return response in self.values

    def key(self, text: str) -> Any:
        """Read a cell of the column `answer`: one response, or several as in "4 or 5"."""
        labelled = {option["label"].casefold(): option["value"] for option in self.options}
        parts = [text] if text.casefold() in labelled else re.split(r"\s+or\s+|\s*[,;]\s*", text)
        return [labelled.get(part.casefold()) or self._named(part) for part in parts]

    def _named(self, text: str) -> str:
        if named := response_named(text, self.values):
            return named
        raise EarmarkError(f"answer {text!r} is not one of {', '.join(self.values)}")

    def is_right(self, response: Any, key: Any) -> bool:
        return response in key

    @abstractmethod
    def rows(self, response: Any) -> list[Row]:
        """The response as the analysis takes it."""

    def rows_for(self, side: int, response: Any) -> list[Row]:
        """The same for one of two trials that were set against each other, 0 the first or left."""
        raise NotImplementedError


class YesNo(Task):
    def __init__(self, settings: TaskSettings, experiment: Experiment) -> None:
        super().__init__(settings, [("yes", "Yes", "y"), ("no", "No", "n")])

    def rows(self, response: str) -> list[Row]:
        return [{"response": response}]


class Which(YesNo):
    sounds = 2

    def __init__(self, settings: TaskSettings, experiment: Experiment) -> None:
        options = [("clip1", "Clip 1", "1"), ("clip2", "Clip 2", "2"), ("equal", "Equal", "e")]
        has_equal = len(settings.labels) > 2 if settings.labels else experiment.keyed and experiment.clips > 1
        Task.__init__(self, settings, options[: 2 + has_equal], 2, 3)

    def rows_for(self, side: int, response: str) -> list[Row]:
        return [{"rating": 0.5 if response == "equal" else float(response == self.values[side])}]


class Rating(Task):
    def __init__(self, settings: TaskSettings, experiment: Experiment) -> None:
        labels = settings.labels or ("Not at all", "Very much")
        points = settings.points or (min(len(labels), 10) if len(labels) > 2 else 7)
        if len(labels) == 2:
            labels = (labels[0], *[""] * (points - 2), labels[1])
        options = [(str(point), "", str(point % 10)) for point in range(1, points + 1)]
        super().__init__(settings.model_copy(update={"labels": labels}), options, 2)

    def rows(self, response: str) -> list[Row]:
        return [{"rating": float(response)}]


class Press(Task):
    """The response is the time of each press, and the key the time of each event."""

    timed = True
    rules: ClassVar = {"late_s": LATE_S, "most": MOST_MARKS}

    def __init__(self, settings: TaskSettings, experiment: Experiment) -> None:
        super().__init__(settings, [("press", "Now", " ")])

    def is_valid(self, response: Any, duration_s: float) -> bool:
        return isinstance(response, list) and _are_times(response, duration_s + LATE_S)

    def key(self, text: str) -> list[float]:
        if text.casefold() in ("none", "no"):
            return []
        if not (event_s := seconds(text.replace(",", "."))) >= 0:
            raise EarmarkError(f"answer {text!r} is neither the event's time in seconds nor `no`")
        return [event_s]

    def is_right(self, response: list[float], key: list[float]) -> bool:
        """One stray press is forgiven beside a hit, so that pressing all the time does not pass."""
        is_hit = any(0 <= press - event <= PROMPT_S for press in response for event in key)
        return is_hit and len(response) <= 2 if key else not response

    def rows(self, response: list[float]) -> list[Row]:
        return [{"press_s": press} for press in response or [np.nan]]


class Attend(Task):
    """The response is a time and a side at the start, at each change and at the end. Left is 1."""

    sounds = 2
    timed = True
    rules: ClassVar = {"sides": _SIDES, "most": MOST_MARKS}

    def __init__(self, settings: TaskSettings, experiment: Experiment) -> None:
        super().__init__(
            settings, [("left", "Left", "←"), ("neither", "Both or neither", " "), ("right", "Right", "→")]
        )

    def is_valid(self, response: Any, duration_s: float) -> bool:
        are_marks = all(isinstance(mark, list) and mark[1:] in ([1], [0], [-1]) for mark in response)
        return are_marks and len(response) >= 2 and _are_times([mark[0] for mark in response], duration_s)

    def is_right(self, response: list[list[float]], key: list[str]) -> bool:
        """The side was chosen for most of the trial."""
        times, sides = np.transpose(response)
        held = np.isin(sides[:-1], [_SIDES[side] for side in key])
        return bool(np.diff(times)[held].sum() > times[-1] / 2)

    def rows(self, response: list[list[float]]) -> list[Row]:
        return self.rows_for(0, response)

    def rows_for(self, side: int, response: list[list[float]]) -> list[Row]:
        return [{"time_s": time, "value": (-1) ** side * int(value)} for time, value in response]


_TASKS: dict[str, Any] = {"yes_no": YesNo, "which": Which, "rating": Rating, "press": Press, "attend": Attend}


def task_of(settings: TaskSettings, experiment: Experiment) -> Task:
    name = settings.task or ("yes_no" if experiment.clips == 1 else "which")
    if experiment.clips > 1 and name in ("yes_no", "press"):
        raise EarmarkError(f"task: `{name}` is about one sound, but these trials are pairs; choose `which`")
    return _TASKS[name](settings.model_copy(update={"task": name}), experiment)


def _are_times(times: list[Any], last_s: float) -> bool:
    if len(times) > MOST_MARKS or not all(type(time) in (int, float) for time in times):
        return False
    rounding_s = 0.01  # the browser resamples, and rounds what it sends
    return all(one <= other for one, other in pairwise([0, *times, last_s + rounding_s]))
