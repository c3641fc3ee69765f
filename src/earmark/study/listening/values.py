"""The number that each answer gives its trial, whatever was measured."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pandas as pd

from earmark._support.tables import header_key
from earmark._support.tables.cells import parse_numbers
from earmark.errors import EarmarkError, naming
from earmark.study.experiments.registry import Experiment
from earmark.study.listening.responses import choices, response_named

RESPONSE, PRESS, REACTION_TIME = "response", "press", "rt"
# The measures that are known by their columns' names. Of several, the first counts.
MEASURES = {
    RESPONSE: ["choice", "answer"],
    "rating": ["ratings", "mean_rating", "slider.response", "rating.response"],
    "value": ["mean"],
    PRESS: ["press_s"],
    REACTION_TIME: ["rt_s", "rt_ms", "reaction_time", "reaction_time_s", "reaction_time_ms", "response_time"],
}
_MEASURE_OF = {header_key(each): name for name, aliases in MEASURES.items() for each in (name, *aliases)}
_VALUES = {"yes": 1, "no": 0, "clip1": 1, "clip2": -1, "equal": 0}


def measure_named(column: str) -> str:
    return _MEASURE_OF.get(header_key(column), column)


def with_values(
    rows: pd.DataFrame, experiment: Experiment, wanted: str | None, spare: Collection[str], source: object
) -> pd.DataFrame:
    """Add the `measure` and its `value`, and spell `response` as Earmark does, or "" if it holds no choice.

    `rows` hold text or numbers. The measure is the `wanted` one if they have it, or else a known one, or else
    the only one of the `spare` columns that holds numbers.
    """
    columns = {header_key(measure_named(name)): name for name in reversed(rows.columns)}
    given = rows[columns[RESPONSE]] if RESPONSE in columns else pd.Series("", rows.index)
    responses, values = _responses(given, experiment, source)
    if "measure" in rows and "value" in rows:  # as `earmark answers` writes them
        return rows.assign(response=responses, value=_numbers(rows["value"], source))
    names = [header_key(measure_named(wanted or "")), *MEASURES]
    column = next((columns[name] for name in names if name in columns), None)
    column = column or _only_numbers(rows.filter(spare), experiment, source)
    measure = measure_named(column)
    if measure != RESPONSE:
        values = _numbers(rows[column], source)
    if measure == REACTION_TIME:
        values = values.mask(responses == "no")  # that is the time taken to give up
    return rows.assign(response=responses, measure=measure, value=values)


def _responses(cells: pd.Series, experiment: Experiment, source: object) -> tuple[pd.Series, pd.Series]:
    """A response is a choice or, where no answer is right, may be a number."""
    named = {}
    for where, cell in cells.drop_duplicates().items():
        try:
            with naming(f"{source}, {where}"):
                named[cell] = response_named(cell, choices(experiment))
        except EarmarkError as error:
            if not experiment.keyed and experiment.clips == 1:
                with suppress(EarmarkError):
                    return pd.Series("", cells.index), parse_numbers(cells, source)
            raise EarmarkError(f"{error}; if these are ratings, name the column rating") from None
    responses = cells.map(named)
    return responses, responses.map(_VALUES).astype(float)


def _only_numbers(cells: pd.DataFrame, experiment: Experiment, source: object) -> str:
    found = []
    for name in cells:
        with suppress(EarmarkError):
            found += [str(name)] if np.isfinite(_numbers(cells[name], source)).any() else []
    if len(found) == 1:
        return found[0]
    if not found and cells.columns.size == 1:
        _numbers(cells.iloc[:, 0], source)  # names the cell at fault
    fault = f"{' and '.join(found)} could each be the answers" if found else "no column named response"
    raise EarmarkError(
        f"{source}: {fault}; name the answers' column one of {', '.join(MEASURES)}, "
        f"or give its name as agreement.{experiment.name}.measure"
    )


def _numbers(cells: pd.Series, source: object) -> pd.Series:
    return cells.astype(float) if cells.dtype.kind in "if" else parse_numbers(cells, source)
