"""Whose answers are analysed in each experiment: people's if anyone has finished, else simulated ones."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from earmark.study.listening.anova import Anova, anova
from earmark.study.listening.panel import Panel
from earmark.study.listening.settings import StatisticsSettings

HUMAN, SIMULATED = "human", "simulated"


@dataclass(frozen=True)
class Group:
    kind: str  # HUMAN or SIMULATED
    panel: Panel
    scores: pd.DataFrame  # of the sounds that this group heard: model, weights, trial, clip, score
    alpha: float

    @cached_property
    def anova(self) -> Anova:
        return anova(self.panel, self.alpha)

    @cached_property
    def trial_scores(self) -> dict[tuple[str, str], pd.Series]:
        """By model and weights, indexed like the panel's trials. A pair's is that of its higher clip."""
        return {
            key: self.panel.trials["trial"].map(scores.groupby("trial")["score"].max())
            for key, scores in self.scores.groupby(["model", "weights"], sort=False)
        }

    @cached_property
    def usual_scores(self) -> dict[str, pd.Series]:
        """Each model's, under the weights that it has for any sound: pooled ones, or none."""
        return {
            model: each for (model, weights), each in self.trial_scores.items() if weights != "per_experiment"
        }

    def marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add the experiment as a table's first column, and the kind of listeners as its last."""
        table = table.assign(experiment=self.panel.experiment.name, listeners=self.kind)
        return table[["experiment", *table.columns.drop("experiment")]]


def roster(panel: Panel, settings: StatisticsSettings, share: float = 1) -> pd.DataFrame:
    """Return the panel's summary, with whether each listener is `included` and, if not, a `note` on why."""
    table = panel.summary()
    is_short = table["answered"] / table["trials"] < settings.least_answered * share - 1e-9
    incomplete = is_short | table["mean_condition_dprime"].isna()
    notes = [
        f"Listener {row.listener!r} is left out of the d′ of {row.experiment}: answered "
        + (f"only {row.answered} of {row.trials} trials." if short else "no trial of some condition.")
        for row, short in zip(table.itertuples(), is_short, strict=True)
    ]
    return table.assign(included=~incomplete, note=pd.Series(notes, table.index, str).where(incomplete))
