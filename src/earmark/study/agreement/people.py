"""One experiment's answers, with the settings by which they are compared with a model."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from earmark._support.tables import header_key
from earmark.config import Config, validated
from earmark.errors import EarmarkError
from earmark.study.agreement.settings import AgreementSettings
from earmark.study.experiments.registry import Experiment, experiments
from earmark.study.experiments.studies import published
from earmark.study.listening.answer_files import COLUMNS, MEANS
from earmark.study.listening.answers import Answers
from earmark.study.listening.values import PRESS, REACTION_TIME, RESPONSE, measure_named

SPEED = "speed of pressing"
_QUICKEST_S = 0.1  # a press that comes sooner after an onset is no reaction to it


@dataclass(frozen=True)
class People:
    experiment: Experiment
    table: pd.DataFrame  # of the trials
    rows: pd.DataFrame  # as in `Answers`, of one measure; there may be none
    settings: AgreementSettings
    measure: str

    @classmethod
    def of(cls, experiment: Experiment, table: pd.DataFrame, answers: Answers, config: Config) -> "People":
        """`table` is the experiment's as configured. One that was answered has its own."""
        name = experiment.name
        settings = config.agreement.get(name, AgreementSettings())
        if experiment.source:
            values = published(name)["agreement"] | settings.model_dump(exclude_defaults=True)
            settings = validated(AgreementSettings, values, "config", "agreement", name)
            rows = table[["trial"]].assign(listener=MEANS, value=table["people"], by="")
            return cls(experiment, table, rows.reindex(columns=COLUMNS), settings, str(settings.measure))
        experiment, table = answers.experiments.get(name, experiment), answers.trials.get(name, table)
        rows = _of_one_measure(answers.rows[answers.rows["experiment"] == name], name, settings.measure)
        measure = next(iter(rows["measure"]), RESPONSE)
        if measure == PRESS and table["onset_s"].notna().any():
            rows, measure = _speeds(rows, table), SPEED
        return cls(experiment, table, rows, settings, measure)

    @cached_property
    def listeners(self) -> int:
        """0 for published means."""
        answered = self.rows if self.measure == PRESS else self.rows.dropna(subset="value")
        return len(set(answered["listener"]) - {MEANS})

    @property
    def traced(self) -> bool:
        return self.measure == PRESS or bool(self.rows["time_s"].notna().any())

    @property
    def chose(self) -> bool:
        """Whether each answer is a yes or no, or a choice between two sounds."""
        if self.measure != RESPONSE or self.traced:
            return False
        return bool((self.rows.dropna(subset="value")["response"].fillna("") != "").all())

    @property
    def inverted(self) -> bool:
        return self.measure == REACTION_TIME if self.settings.inverted is None else self.settings.inverted

    @property
    def sign(self) -> int:
        """What turns the measure into one that rises with salience."""
        return -1 if self.inverted else 1

    @property
    def readout(self) -> str:
        """In words."""
        parts = {
            "curve" if self.traced else self.settings.readout: True,
            "first less second": self.experiment.clips == 2,
            "less controls": self.settings.less_controls and not self.traced,
            "inverted": self.inverted,
        }
        return ", ".join(words for words, holds in parts.items() if holds)


def answered(answers: Answers, config: Config) -> dict[str, People]:
    """The study's experiments that have answers. A name under `agreement` that is none of them is refused."""
    known = experiments(config)
    for name in config.agreement.keys() - known.keys():
        raise EarmarkError(f"config: agreement.{name}: there is no such experiment")
    names = [name for name in known if name in answers.trials and not known[name].source]
    return {name: People.of(known[name], answers.trials[name], answers, config) for name in names}


def _of_one_measure(rows: pd.DataFrame, experiment: str, wanted: str | None) -> pd.DataFrame:
    measures = ", ".join(rows["measure"].unique())
    if wanted:
        rows = rows[rows["measure"].map(header_key) == header_key(measure_named(wanted))]
    if measures and rows["measure"].nunique() != 1:
        raise EarmarkError(
            f"config: agreement.{experiment}.measure: choose from what the answers hold: {measures}"
        )
    return rows


def _speeds(rows: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """One over the time from a trial's event to the next press. So a miss counts too, as 0."""
    onsets = rows["trial"].map(table.set_index("trial")["onset_s"])
    delays = rows["value"] - onsets
    rows = rows.assign(value=(1 / delays.where(delays >= _QUICKEST_S)).fillna(0))[onsets.notna()]
    return rows.sort_values("value").drop_duplicates(["listener", "trial", "order"], keep="last")
