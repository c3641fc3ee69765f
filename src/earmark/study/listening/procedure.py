"""An experiment's task and trials together: which steps a listener gets, and what each answer is about."""

import json
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from earmark.errors import EarmarkError
from earmark.study.listening.feedback import feedback
from earmark.study.listening.headphones import check_steps
from earmark.study.listening.played import Played
from earmark.study.listening.responses import choices
from earmark.study.listening.steps import HEADPHONES, PRACTICE, TRIAL, Entry, Step
from earmark.study.listening.task_settings import TaskSettings
from earmark.study.listening.tasks import Attend, Row, Task, task_of

MOST_STEPS = 200_000
_random = random.SystemRandom()


@dataclass(frozen=True)
class Procedure:
    played: Played
    settings: TaskSettings = field(default_factory=TaskSettings)
    practice: Sequence[Entry] = ()  # from the experimenter's tables
    catch: Sequence[Entry] = ()

    @classmethod
    def loads(cls, played: Played, text: str) -> "Procedure":
        kept = json.loads(text)
        return cls(played, TaskSettings(**kept["settings"]), kept["practice"], kept["catch"])

    def dumps(self) -> str:
        settings = self.settings.model_dump(mode="json")
        return json.dumps({"settings": settings, "practice": self.practice, "catch": self.catch})

    @cached_property
    def task(self) -> Task:
        return task_of(self.settings, self.played.experiment)

    @property
    def meaning(self) -> str:
        """Answers can be pooled only while this stays the same."""
        name = str(self.task.settings.task)
        return f"{name} with {len(self.task.values)} points" if name == "rating" else name

    @property
    def is_usual(self) -> bool:
        """Whether this is the task that the trials' right answers, and feedback on them, are for."""
        return self.meaning == Procedure(self.played).meaning

    def check(self) -> None:
        if self.pairs_up and len(self._rows) < 2:
            raise EarmarkError("task: this one needs at least two sounds")
        each = self.settings.partners // 2 if self.pairs_up else 1
        if (steps := self._dealt * each * self.settings.repeats) > MOST_STEPS:
            raise EarmarkError(f"a listener would get {steps} trials, but the limit is {MOST_STEPS}")

    def step(self, entry: Entry) -> Step:
        if isinstance(entry, dict):
            return Step(**entry)
        return self._training.get(entry) or Step(TRIAL, [(entry, clip) for clip in self.played.clips])

    def deal(self, covered: Iterable[Entry]) -> list[Entry]:
        """Return a new listener's steps. Their share is of the trials that `covered` holds least often."""
        trials = _random.sample(list(self._rows), len(self._rows))
        if self._dealt < len(trials):
            steps = (step for step in map(self.step, covered) if step.role == TRIAL)
            counts = Counter(trial for step in steps for trial, _ in step.sounds)
            # Among those covered alike, each condition gets its part, since d′ needs some of every one.
            conditions = self.played.table.set_index("trial")["condition"][trials]
            alike = conditions.groupby([conditions, conditions.index.map(counts.__getitem__)])
            parts = alike.transform(lambda each: np.arange(len(each)) / len(each))
            trials = sorted(trials, key=lambda trial: (counts[trial], parts[trial]))[: self._dealt]
        main: list[Entry] = []
        block = self._entries(trials)
        for _ in range(self.settings.repeats):
            _random.shuffle(block)
            main += block[::-1] if main[-1:] == block[:1] else block  # never twice in a row
        # One catch trial falls in each equal part of the session.
        count, part = len(self.catch), len(main) / max(len(self.catch), 1)
        for at, entry in reversed(list(enumerate(_random.sample(self.catch, count)))):
            main.insert(math.ceil(part * (at + _random.random())), entry)
        is_checked = self.settings.address if self.settings.headphones is None else self.settings.headphones
        checks = check_steps(self.settings.wording) if is_checked else []
        return [*(step.entry() for step in checks), *self._practice(), *main]

    def is_right(self, step: Step, response: Any) -> bool | None:
        if step.key is None:
            return None
        return response in step.key if step.role == HEADPHONES else self.task.is_right(response, step.key)

    def rows(self, step: Step, response: Any) -> Iterator[Row]:
        """The answer to one of the experiment's own trials, for each row of its table that this is about."""
        (first, clip), (second, _) = step.sounds[0], step.sounds[-1]
        is_dichotic = isinstance(self.task, Attend)
        sides = ("left", "right") if is_dichotic else ("first", "second")
        if first == second:
            is_swapped = clip == 2
            rows = self.task.rows_for(1, response) if is_swapped else self.task.rows(response)
            side = {"side": sides[is_swapped]} if is_dichotic else {}
            yield from ({"trial": trial} | row | side for trial in self._rows[first] for row in rows)
            return
        for at, (own, other) in enumerate([(first, second), (second, first)]):
            facts, rows = {"side": sides[at], "against": other}, self.task.rows_for(at, response)
            yield from ({"trial": trial} | row | facts for trial in self._rows[own] for row in rows)

    @property
    def pairs_up(self) -> bool:
        return self.task.sounds > len(self.played.clips)

    @property
    def _dealt(self) -> int:
        return max(math.ceil(round(self.settings.share * len(self._rows), 6)), 1 + self.pairs_up)

    @cached_property
    def _rows(self) -> dict[str, list[str]]:
        """Each trial that is played, and all that it answers: a timed task plays a file's windows as one."""
        table = self.played.table
        files = list(table.filter(["file", "file_2"]))
        is_shared = self.task.timed and self.played.experiment.windows
        groups = table.groupby(files, sort=False)["trial"].agg(list) if is_shared else zip(table["trial"])
        return {trials[0]: list(trials) for trials in groups}

    def _entries(self, trials: list[str], role: str = TRIAL) -> list[Entry]:
        if self.pairs_up:
            # In a ring, each meets its nearest neighbours: from the left those after it, and from the right
            # those before. A short ring meets the same ones again from the other side.
            ring = _random.sample(trials, len(trials))
            gaps = range(1, min(self.settings.partners // 2, len(ring) - 1) + 1)
            pairs = (pair for gap in gaps for pair in zip(ring, ring[gap:] + ring[:gap], strict=True))
            return [Step(role, [(one, 1), (other, 1)]).entry() for one, other in pairs]
        clips, is_dichotic = list(self.played.clips), isinstance(self.task, Attend)
        if role == TRIAL and not is_dichotic:
            return list(trials)
        orders = [clips, clips[::-1]] if is_dichotic else [clips]
        return [Step(role, [(trial, clip) for clip in order]).entry() for trial in trials for order in orders]

    def _practice(self) -> list[Entry]:
        wanted, training = self.settings.practice, list(self._training)
        if self.practice:
            return list(self.practice)
        if wanted is None:
            wanted = len(training)
        assert isinstance(wanted, int)
        if training and self.is_usual:
            return list(training[:wanted])
        entries = self._entries(training or list(self._rows), PRACTICE) if wanted else []
        return _random.sample(entries, min(wanted, len(entries)))

    @cached_property
    def _training(self) -> dict[str, Step]:
        played, words, steps = self.played, self.settings.wording, {}
        for row in played.training.to_dict("records"):
            sounds = [(row["trial"], clip) for clip in played.clips]
            key = [choices(played.experiment)[row["event_clip"]]]
            steps[row["trial"]] = Step(PRACTICE, sounds, key, feedback(row, len(sounds), words))
        return steps
