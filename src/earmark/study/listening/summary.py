"""What `earmark answers` prints."""

from collections.abc import Iterator

import pandas as pd

from earmark.study.listening.answers import Answers
from earmark.study.listening.panel import Panel
from earmark.study.listening.values import PRESS

_KEY = ["listener", "experiment"]
_RATES = ["hit_rate", "false_alarm_rate", "dprime"]


def summary(answers: Answers) -> pd.DataFrame:
    """A row for each listener and experiment. There are rates only where an answer is right or wrong."""
    rows, choices = answers.rows, answers.choices()
    given = rows["value"].notna() | (rows["response"] != "") | (rows["measure"] == PRESS)
    table = (
        rows.assign(answered=rows["trial"].where(given))
        .groupby(_KEY[::-1])["answered"]
        .nunique()
        .reset_index()
    )
    # Answers by condition are counted in conditions.
    counts = {
        name: answers.trials[name].groupby((by or "trial").split("\t"), dropna=False).ngroups
        for name, by in rows.groupby("experiment")["by"].first().items()
    }
    table = table[[*_KEY, "answered"]].assign(trials=table["experiment"].map(counts))
    rates = [
        Panel.of(answers.experiments[name], answers.trials[name], choices).summary()[_KEY + _RATES]
        for name in choices["experiment"].unique()
    ]
    return table.merge(pd.concat(rates), "left") if rates else table


def incomplete(table: pd.DataFrame) -> Iterator[str]:
    """Where nobody has every trial and most have as many as each other, each had a share of them."""
    for _, own in table.groupby("experiment"):
        most = own["answered"].max()
        due = most if (own["answered"] == most).sum() > max(len(own) / 2, 1) else own["trials"].max()
        for row in own[own["answered"] < due].itertuples():
            count = f"{row.answered} of {row.trials} {row.experiment} trials"
            yield f"Incomplete: {row.listener!r} answered {count}."
