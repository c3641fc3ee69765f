"""Our own experiment: the notes of Experiment I, with a foreground that level does not reveal."""

from itertools import product

import numpy as np

from earmark.study.experiments.composer import LEVELS, Condition
from earmark.study.experiments.music import Notes
from earmark.study.experiments.settings import LevelMatchedDesign
from earmark.study.experiments.stimuli import Placement


class LevelMatched(Notes[LevelMatchedDesign]):
    """The foreground takes the place of a background note, with that note's onset and energy."""

    def conditions(self) -> list[Condition]:
        """Pitch × foreground timbre × background timbre."""
        design = self.design
        pitches = zip(LEVELS, design.foreground_semitones, strict=True)
        return [
            {
                "pitch": pitch,
                "timbre_fg": foreground,
                "timbre_bg": background,
                "strength": (pitch == "high") + (foreground != background),
                "semitones": semitones,
                "note": max(design.background_notes) + semitones,
            }
            for (pitch, semitones), foreground, background in product(pitches, design.timbres, design.timbres)
        ]

    def foreground(
        self, condition: Condition, background: list[Placement], rng: np.random.Generator
    ) -> Placement:
        replaced = self.take_note(background, self.onset(self.design.onset_fraction, rng))
        token = self.note(condition["timbre_fg"], condition["note"])
        matching = np.linalg.norm(self.tokens[replaced.token]) / np.linalg.norm(self.tokens[token])
        return Placement(token, replaced.start, replaced.gain * float(matching))
