"""Experiments I and I-2: overlapping notes."""

from typing import TypeVar

import numpy as np

from earmark.errors import EarmarkError
from earmark.study.experiments.bank import Bank
from earmark.study.experiments.composer import LEVELS, Composer, Condition, amplitude, dealt, factorial
from earmark.study.experiments.settings import Music2Design, MusicDesign, NotesDesign
from earmark.study.experiments.stimuli import Placement

N = TypeVar("N", bound=NotesDesign)
A = TypeVar("A", MusicDesign, Music2Design)


class Notes(Composer[N]):
    def prepare(self, bank: Bank) -> None:
        for timbre in self.design.timbres:
            for recording in bank.recordings(self.design.group, timbre, self.design.rate):
                self.add_token(f"{timbre} {recording.pitch:g}", recording.samples)

    def background(self, timbre: str, rng: np.random.Generator) -> list[Placement]:
        deck = dealt([self.note(timbre, midi) for midi in self.design.background_notes], rng)
        return [self.roved(next(deck), start, rng) for start in self.slot_starts()]

    def note(self, timbre: str, midi: int) -> str:
        if (name := f"{timbre} {midi}") not in self.tokens:
            raise EarmarkError(f"the bank has no {timbre} at MIDI note {midi}")
        return name

    def take_note(self, background: list[Placement], onset: int) -> Placement:
        """Remove and return the background note that starts nearest to `onset`."""
        nearest = min(background, key=lambda placed: abs(placed.start - onset))
        background.remove(nearest)
        return nearest


class _OddNote(Notes[A]):
    def foreground(
        self, condition: Condition, background: list[Placement], rng: np.random.Generator
    ) -> Placement:
        token = self.note(condition["timbre_fg"], condition["note"])
        return Placement(token, self.onset(self.design.onset_fraction, rng), amplitude(condition["level_db"]))


class Music(_OddNote[MusicDesign]):
    def conditions(self) -> list[Condition]:
        semitones = dict(zip(LEVELS, self.design.foreground_semitones, strict=True))
        top = max(self.design.background_notes)
        return [
            condition
            | {"semitones": semitones[condition["pitch"]], "note": top + semitones[condition["pitch"]]}
            for condition in factorial(self.design.timbres, self.design.foreground_db)
        ]


class Music2(_OddNote[Music2Design]):
    """The foreground differs in one dimension only, and is in one of two clips."""

    clips = 2

    def foreground(
        self, condition: Condition, background: list[Placement], rng: np.random.Generator
    ) -> Placement:
        note = super().foreground(condition, background, rng)
        if self.design.foreground_added:
            return note
        return note._replace(start=self.take_note(background, note.start).start)

    def conditions(self) -> list[Condition]:
        design = self.design
        middle = sorted(design.background_notes)[len(design.background_notes) // 2]
        conditions = []
        for timbre in design.timbres:
            same = {"timbre_fg": timbre, "timbre_bg": timbre, "semitones": 0, "level_db": 0.0, "note": middle}
            changes: list[Condition] = [
                *(
                    {"dimension": "pitch", "semitones": by, "note": middle + by}
                    for by in design.foreground_semitones
                ),
                *({"dimension": "intensity", "level_db": level} for level in design.foreground_db),
                *({"dimension": "timbre", "timbre_fg": other} for other in design.timbres if other != timbre),
            ]
            conditions += [same | change for change in changes]
        return conditions
