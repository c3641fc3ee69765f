"""Whose answers are analysed in each experiment: people's where there are enough, else simulated ones."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from earmark.listening.anova import anova
from earmark.listening.panel import Panel
from earmark.settings.listening import StatisticsSettings

HUMAN, SIMULATED = "human", "simulated"
FEWEST_LISTENERS = 2


@dataclass(frozen=True)
class Group:
    kind: str  # HUMAN or SIMULATED
    panel: Panel
    scores: pd.DataFrame  # of the sounds that this group heard: model, weights, trial, clip, score
    alpha: float

    @cached_property
    def anova(self) -> pd.DataFrame:
        return anova(self.panel, self.alpha)

    @cached_property
    def trial_scores(self) -> dict[tuple[str, str], pd.Series]:
        """By model and weights, indexed like the panel's trials. For experiments with one clip a trial."""
        return {
            key: self.panel.trials["trial"].map(scores.set_index("trial")["score"])
            for key, scores in self.scores.groupby(["model", "weights"], sort=False)
        }

    def marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add the experiment as a table's first column, and the kind of listeners as its last."""
        table = table.assign(experiment=self.panel.experiment, listeners=self.kind)
        return table[["experiment", *table.columns.drop("experiment")]]


def roster(panel: Panel, settings: StatisticsSettings) -> pd.DataFrame:
    """Return the panel's summary, with whether each listener is `included` and, if not, the `reason`."""
    table = panel.summary()
    answered = table["answered"].astype(str) + " of " + table["trials"].astype(str) + " trials"
    too_few = table["answered"] / table["trials"] < settings.least_answered
    reason = pd.Series("", table.index).case_when(
        [
            (too_few, "incomplete: answered " + answered),
            (table["mean_condition_dprime"].isna(), "incomplete: a condition has no answer"),
        ]
    )
    if (reason == "").sum() < FEWEST_LISTENERS:
        reason = reason.replace("", f"a group needs {FEWEST_LISTENERS} complete listeners")
    return table.assign(included=reason == "", reason=reason)


def left_out(listeners: pd.DataFrame) -> list[str]:
    """Return a line for each listener in a roster who is not included."""
    rows = listeners[~listeners["included"]].itertuples()
    return [f"Listener {row.listener!r} is left out of {row.experiment} ({row.reason}).\n" for row in rows]
