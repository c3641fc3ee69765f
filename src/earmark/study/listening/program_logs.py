"""PsychoPy's and jsPsych's own result files, which log every screen and not only the trials."""

import json
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from earmark._support.tables import read_text
from earmark.errors import EarmarkError
from earmark.study.listening.responses import is_blank, is_response

_SOUND_COLUMNS = ["trial", "sound_file", "stimulus", "file", "filename", "path"]


def read_json(path: Path) -> pd.DataFrame:
    """Return jsPsych's JSON as text cells, as its CSV has them."""
    try:
        screens = json.loads(read_text(path), parse_int=str, parse_float=str)
    except (json.JSONDecodeError, RecursionError) as error:
        raise EarmarkError(f"{path}: not valid JSON: {error}") from None
    screens = screens.get("trials") if isinstance(screens, dict) else screens
    if not isinstance(screens, list) or not all(isinstance(screen, dict) for screen in screens):
        raise EarmarkError(f"{path}: expected a list of trials, as jsPsych writes")
    rows = [
        {key: cell.strip() if isinstance(cell, str) else json.dumps(cell) for key, cell in screen.items()}
        for screen in screens
    ]
    return pd.DataFrame(rows, [f"entry {number + 1}" for number in range(len(rows))], dtype=str).fillna("")


def is_log(cells: pd.DataFrame) -> bool:
    """Whether a program wrote the table, so that rows which name no trial are its other screens."""
    marks = {"trial_index", "expname", *([] if "trial" in cells else ["stimulus"])}
    return (
        cells.columns.empty
        or bool(marks & set(map(str.casefold, cells)))
        or ("response" not in cells and bool(_keyboards(cells)))
    )


def sound_columns(cells: pd.DataFrame) -> list[str]:
    """The columns that may name a row's trial, the surest first."""
    return [column for name in _SOUND_COLUMNS for column in cells if column.casefold() == name]


def logged_responses(cells: pd.DataFrame, trials: pd.Series) -> pd.Series:
    """Return the response in each row that has one of `trials`, which is missing for other screens."""
    if keyboards := _keyboards(cells):
        return _keys_pressed(cells.loc[trials.notna(), keyboards + ["response"] * ("response" in cells)])
    if "response" not in cells:
        raise EarmarkError(f"{cells.index[0]}: no column named response, and none that ends in .keys")
    responses = cells["response"]
    if all(map(is_blank, responses[trials.notna()])):  # the question has a screen of its own, after the sound
        asked = responses.where(responses.map(is_response)).groupby(trials.notna().cumsum())
        places = asked.transform(lambda given: given.first_valid_index())
        responses = places.map(responses).fillna("")
    else:
        places = cells.index.to_series()
    kinds = places.map(cells.get("trial_type", {})).astype(str)
    for where in places[trials.notna() & kinds.str.contains("button", na=False) & responses.str.isdigit()]:
        raise EarmarkError(
            f"{where}: jsPsych saved a button's number, which does not say whether it was Yes or No; "
            "save the button's label as `response`"
        )
    return responses[trials.notna()]


def _keyboards(columns: Iterable[str]) -> list[str]:
    return [column for column in columns if column.casefold().endswith(".keys")]


def _keys_pressed(keys: pd.DataFrame) -> pd.Series:
    """PsychoPy has a column for each keyboard component. In a row, the one that is most like answers counts.

    So a key that goes on, or a rating from 1 to 5, is not taken for the answer even if that was missed.
    """
    filled = keys != ""
    pressed = filled & ~keys.map(is_blank).astype(bool)
    likeness = (keys.map(is_response).astype(bool).sum() / pressed.sum()).fillna(1)
    likeness = likeness[(likeness > 0) | (likeness.max() == 0)]
    ranks = filled[likeness.index] * (likeness + 1)
    best = keys[likeness.index].where(ranks.eq(ranks.max(axis=1), axis=0) & pressed[likeness.index])
    for where, row in best[best.nunique(axis=1) > 1].iterrows():
        names = " and ".join(row.dropna().index)
        raise EarmarkError(f"{where}: {names} could each be the answer; remove the column that is not")
    return best.bfill(axis=1).iloc[:, 0].fillna("")
