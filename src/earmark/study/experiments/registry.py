"""Every experiment of a study: ours, which are synthesised, and the user's tables of recordings."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol

from earmark.config import Config
from earmark.errors import EarmarkError
from earmark.study.experiments.composers import COMPOSERS

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from earmark.study.experiments.recorded import RecordedTrials
    from earmark.study.experiments.stimuli import Stimuli

PUBLISHED, EVALUATION = "published", "evaluation"


class Trials(Protocol):
    """An experiment's trials and their sounds, which are `(frames,)` or `(frames, channels)` at one rate.

    `table` has `trial, experiment, is_test, event_clip, condition, onset_s, offset_s, duration_s` and the
    factors. `event_clip` and `condition` count from 1, and are 0 for a control. With windows it has
    `start_s` and `end_s`.
    """

    @property
    def table(self) -> "pd.DataFrame": ...
    @property
    def rate(self) -> int: ...
    def sound(self, trial: str, clip: int = 1) -> "np.ndarray": ...


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    factors: tuple[str, ...]  # columns of the trial table
    composer: str = ""  # what makes one of ours
    table: Path | None = None  # the user's
    clips: int = 1  # sounds in a trial
    keyed: bool = True  # each trial has a right answer, in `event_clip`
    windows: bool = False  # a trial is part of a sound
    source: str = ""  # of a study whose listeners' means are published
    pooled: bool = False  # one of the three to which the paper fits its pooled weights

    @property
    def detection(self) -> bool:
        """Whether it is a matter of finding which whole sounds hold an event."""
        return self.keyed and self.clips == 1 and not self.windows

    @property
    def trial_sets(self) -> tuple[str, ...]:
        """`published` is the experiment as designed; `evaluation` a larger set from another seed."""
        return (PUBLISHED, EVALUATION) if self.pooled else (PUBLISHED,)

    def trials(
        self, config: Config, trial_set: str = PUBLISHED, *, seed: int | None = None
    ) -> "RecordedTrials | Stimuli":
        """Make or read the trials. Only a synthesised experiment has other sets and seeds."""
        if self.table:
            from earmark.study.experiments.recorded import RecordedTrials

            return RecordedTrials.read(self.name, self.table)
        if self.source:
            return resolve_name(self.composer)(config.stimuli)
        from earmark.study.experiments.synthesis import synthesise

        return synthesise(config.stimuli, self.name, trial_set, seed=seed)

    def design(self, config: Config) -> dict[str, Any]:
        """Plain values that change when the trials do."""
        if self.table:
            from earmark.study.experiments.trial_table import fingerprint

            return {"table": fingerprint(self.table)}
        values = config.stimuli.model_dump(mode="json")
        return {"bank": values["bank"], "seed": values["seed"][PUBLISHED], **values[self.name]}


def _ours(name: str, title: str, factors: str, **facts: Any) -> tuple[str, Experiment]:
    return name, Experiment(name, title, tuple(factors.split()), COMPOSERS[name], **facts)


_FACTORIAL = "pitch intensity timbre_bg timbre_fg"
BUILTIN = dict(
    [
        _ours("music", "Music", _FACTORIAL, pooled=True),
        _ours("music2", "Music I-2", "dimension timbre_bg timbre_fg", clips=2),
        _ours("nature", "Nature", _FACTORIAL, pooled=True),
        _ours("speech", "Speech", f"quadrant {_FACTORIAL}", pooled=True),
        _ours("level_matched", "Level-matched", "pitch timbre_bg timbre_fg"),
    ]
)
_STUDY = {"keyed": False, "windows": True}
STUDIES = dict(
    [
        _ours("p300", "P300", "p_a", source="Squires, Wickens, Squires & Donchin 1976", **_STUDY),
        _ours("melodies", "Melodies", "fragment", source="Schellenberg 1996", **_STUDY),
        _ours(
            "regularity",
            "Regularity",
            "cycle tone_ms",
            source="Harrison, Bianco, Chait & Pearce 2020",
            **_STUDY,
        ),
    ]
)
POOLED = [name for name, experiment in BUILTIN.items() if experiment.pooled]


def experiments(config: Config) -> dict[str, Experiment]:
    """Return the study's experiments by name: ours unless they are switched off, then the user's.

    A user's may take the name, and so the place, of one of the STUDIES.
    """
    ours = BUILTIN | STUDIES if config.builtin_experiments else {}
    return ours | {name: configured_experiment(name, config) for name in config.experiments}


def configured_experiment(name: str, config: Config) -> Experiment:
    """Return one experiment, without reading any other's table."""
    if name not in config.experiments:
        return BUILTIN[name]
    from earmark.study.experiments.trial_table import read_trial_table

    others = config.experiments.keys() - {name}
    if name.lower() in map(str.lower, (*BUILTIN, *others, "all", "pooled")):
        raise EarmarkError(f"config: experiments.{name}: this name is taken; choose another")
    table = config.experiments[name]
    rows, factors, _, keyed = read_trial_table(table)
    pairs, windows = "file_2" in rows, "start_s" in rows
    return Experiment(
        name, name, factors, table=table, clips=1 + pairs, keyed=keyed and not pairs, windows=windows
    )


def title_of(name: str) -> str:
    ours = BUILTIN | STUDIES
    return ours[name].title if name in ours else name


def load_trials(folder: str | Path) -> Trials:
    """Open what `Trials.save` wrote."""
    from earmark.study.experiments.recorded import MANIFEST, RecordedTrials
    from earmark.study.experiments.stimuli import Stimuli

    return (RecordedTrials if Path(folder, MANIFEST).exists() else Stimuli).load(folder)
