"""People's answers and the models' readouts, side by side for each trial or condition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from earmark.errors import EarmarkError
from earmark.study.agreement.people import People
from earmark.study.listening.matching import shared_columns
from earmark.study.results import without_moments

READOUTS = {"peak": "score", "mean": "mean_score"}


@dataclass(frozen=True)
class Items:
    """What is compared: trials, conditions, or the moments of traces."""

    answers: np.ndarray  # (listeners, items), NaN where there is none. One listener's repeats are a row each
    readouts: pd.DataFrame  # (items, models)
    labels: pd.DataFrame  # what each item is
    units: np.ndarray  # items with the same number are not independent, and are resampled together
    strata: np.ndarray  # ranks are compared only among items with the same number
    lags_s: Mapping[str, float]  # by model, for traces

    def only(self, chosen: np.ndarray) -> "Items":
        parts = {name: getattr(self, name)[chosen] for name in ("readouts", "labels", "units", "strata")}
        return replace(self, answers=self.answers[:, chosen], **parts)


def trial_readouts(people: People, scores: pd.DataFrame) -> pd.Series:
    """A model's number for each trial. For a pair, it is that of the first sound less that of the second."""
    table, settings = people.table, people.settings
    clips = without_moments(scores).pivot(index="trial", columns="clip", values=READOUTS[settings.readout])
    clips = clips.reindex(table["trial"]).set_axis(table.index)
    values = clips[1] - clips.get(2, 0)
    return values - _controls(values, people) if settings.less_controls else values


def trial_items(people: People, scores: Mapping[str, pd.DataFrame]) -> Items:
    """An item is a trial, or the mean of those that the answers or the settings do not tell apart."""
    settings, rows = people.settings, people.rows.dropna(subset="value")
    table = people.table[people.table["is_test"]] if settings.less_controls else people.table
    groupings = [grouping.split("\t") if grouping else ["trial"] for grouping in rows["by"].unique()]
    if len(groupings) > 1:
        raise EarmarkError(f"the answers are by {' and also by '.join(map(', '.join, groupings))}")
    named = groupings[0] if groupings else ["trial"]
    by = columns_named(settings.by, table) or named
    item = _numbered(table, by)
    # An answer to several trials counts for each item among them.
    group = _numbered(people.table, named)
    members = pd.DataFrame({"group": group[table.index], "item": item}).drop_duplicates()
    rows = rows.assign(group=rows["trial"].map(group.set_axis(people.table["trial"]))).merge(members)
    answers, answered = answer_matrix(rows, people)

    heard = group[table.index].isin(rows["group"])
    readouts = pd.DataFrame({model: trial_readouts(people, own) for model, own in scores.items()})
    first = table.assign(item=item).drop_duplicates("item").set_index("item").loc[answered]
    return Items(
        answers,
        readouts.loc[table.index][heard].groupby(item).mean().loc[answered].reset_index(drop=True),
        first[by].reset_index(drop=True),
        np.arange(len(answered)),
        _numbered(first, columns_named(settings.within, table)).to_numpy(),
        {},
    )


def answer_matrix(rows: pd.DataFrame, people: People) -> tuple[np.ndarray, pd.Index]:
    """Return `Items.answers` from rows of `listener, item, value`, and which items they are."""
    rater = rows.groupby("item").cumcount() if people.listeners == 1 else rows["listener"]
    matrix = rows["value"].groupby([rater, rows["item"]]).mean().unstack()
    return matrix.to_numpy(float), matrix.columns


def columns_named(names: Sequence[str], table: pd.DataFrame) -> list[str]:
    """The trial table's columns, given their names as the user wrote them."""
    columns = {header: column for column, header in shared_columns(names, table).items()}
    for name in names:
        if name not in columns and name not in table:
            raise EarmarkError(f"the table of trials has no column {name!r}")
    return [columns.get(name, name) for name in names]


def _controls(values: pd.Series, people: People) -> pd.Series:
    """For each trial, the mean of the controls that share its level of every factor that both kinds have."""
    table = people.table
    tests, controls = table[table["is_test"]], table[~table["is_test"]]
    if controls.empty:
        raise EarmarkError("less_controls needs controls: mark them in a column is_test")
    shared = [name for name in people.experiment.factors if controls[name].dropna().isin(tests[name]).any()]
    baseline = values.mask(table["is_test"])
    return baseline.groupby(_numbered(table, shared)).transform("mean").fillna(baseline.mean())


def _numbered(table: pd.DataFrame, columns: list[str]) -> pd.Series:
    """A number for each combination of the columns' values."""
    return table.groupby(columns, dropna=False, sort=False).ngroup() if columns else pd.Series(0, table.index)
