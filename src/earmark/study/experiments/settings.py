"""Schema of the `stimuli` section."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from earmark.settings import Settings

Fraction = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, le=120)]
Decibels = Annotated[float, Field(ge=-120, le=120)]
Hertz = Annotated[float, Field(ge=20, le=48_000)]
Semitones = Annotated[int, Field(ge=-48, le=48)]
Shift = Annotated[float, Field(ge=-48, le=48)]  # in semitones
Count = Annotated[int, Field(ge=1, le=1000)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Design(Settings):
    group: str
    timbres: Annotated[tuple[str, ...], Field(min_length=2)]
    rate: Annotated[int, Field(ge=8000, le=96000)]
    duration_s: Annotated[float, Field(ge=2, le=120)]
    edge_ramp_s: Seconds
    gain_db: Decibels
    rove_db: Annotated[float, Field(ge=0, le=40)]
    sequences: Annotated[int, Field(ge=1, le=64)]
    token_s: Annotated[float, Field(ge=0.05, le=120)]
    ramps_s: tuple[Seconds, Seconds]
    reference_percentile: Annotated[float, Field(ge=50, le=100)]
    repetitions: Count
    controls: Annotated[int, Field(ge=4, le=100_000)]


class NotesDesign(Design):
    background_notes: Annotated[tuple[Annotated[int, Field(ge=0, le=127)], ...], Field(min_length=1)]
    onset_fraction: tuple[Fraction, Fraction]


class MusicDesign(NotesDesign):
    foreground_semitones: tuple[Semitones, Semitones]
    foreground_db: tuple[Decibels, Decibels]


class Music2Design(NotesDesign):
    foreground_added: bool
    foreground_semitones: tuple[Semitones, ...]
    foreground_db: tuple[Decibels, Decibels]


class LevelMatchedDesign(NotesDesign):
    foreground_semitones: tuple[Semitones, Semitones]


class NatureDesign(Design):
    pitch_hz: Hertz
    most_uses: Count
    ambience: tuple[str, ...]
    ambience_db: Decibels
    foreground_semitones: tuple[Shift, Shift]
    foreground_db: tuple[Decibels, Decibels]
    onset_fraction: tuple[Fraction, Fraction]


class SpeechDesign(Design):
    most_uses: Count
    foreground_words: Count
    foreground_s: Annotated[float, Field(ge=0.05, le=120)]
    foreground_hz: tuple[Hertz, Hertz]
    foreground_db: tuple[Decibels, Decibels]
    quadrants: Annotated[int, Field(ge=2, le=100)]
    control_shares: tuple[Annotated[float, Field(gt=0, le=1000)], ...]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.control_shares) != len(self.timbres):
            raise ValueError("control_shares needs one share for each of timbres")
        if self.foreground_s > self.duration_s / self.quadrants:
            raise ValueError("foreground_s must fit in one of the quadrants")
        return self


class P300Design(Settings):
    tones_hz: tuple[Hertz, Hertz]
    tone_s: Annotated[float, Field(ge=0.01, le=1)]
    interval_s: Annotated[float, Field(ge=0.7, le=10)]
    tones: Annotated[int, Field(ge=10, le=1000)]
    unequal_blocks: Count
    equal_blocks: Count


class MelodiesDesign(Settings):
    fragments: Annotated[int, Field(ge=1, le=8)]
    beat_s: Annotated[float, Field(ge=0.1, le=2)]
    semitones: Annotated[int, Field(ge=-12, le=12)]
    slope: Annotated[float, Field(ge=0.5, le=10)]
    decay: Annotated[float, Field(ge=0, le=10)]


class RegularityDesign(Settings):
    repetitions: Count


class Seeds(Settings):
    published: Seed
    evaluation: Seed


def _has_manifest(folder: Path) -> Path:
    if not (folder / "manifest.csv").is_file():
        raise ValueError(f"{folder} has no manifest.csv")
    return folder


class StimuliSettings(Settings):
    bank: Annotated[Path, AfterValidator(_has_manifest)] | None
    seed: Seeds
    music: MusicDesign
    music2: Music2Design
    nature: NatureDesign
    speech: SpeechDesign
    level_matched: LevelMatchedDesign
    p300: P300Design
    melodies: MelodiesDesign
    regularity: RegularityDesign
