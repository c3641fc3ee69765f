"""PsychoPy's and jsPsych's own result files, which log every screen and not only the trials."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from earmark._support.tables import read_text
from earmark.errors import EarmarkError
from earmark.study.listening.responses import is_blank, is_response

_SOUND_COLUMNS = ["trial", "sound_file", "stimulus", "file", "filename", "path"]
_PSYCHOPYS_OWN = re.compile(r"expname|psychopyversion|.*\.(keys(_raw)?|this(rep|trial)?n)", re.IGNORECASE)
_INPUTS = (".keys", ".clicked_name", ".response", ".rating", ".text")  # how PsychoPy's components log theirs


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
    marks = {"trial_index", *([] if "trial" in cells else ["stimulus"])}
    return cells.columns.empty or bool(marks & set(map(str.casefold, cells))) or _is_psychopys(cells)


def sound_columns(cells: pd.DataFrame) -> list[str]:
    """The columns that may name a row's trial, the surest first."""
    return [column for name in _SOUND_COLUMNS for column in cells if column.casefold() == name]


def logged_responses(cells: pd.DataFrame, trials: pd.Series, right: pd.Series) -> pd.Series:
    """Return the response in each row that has one of `trials`, which is missing for other screens.

    `right` has the right response in those rows for which it is known. Both programs copy the experimenter's
    columns into their logs, so one named `response` may hold that, and not what the listener did.
    """
    if "response" not in cells and not _keyboards(cells):
        raise EarmarkError(f"{cells.index[0]}: no column named response, and none that ends in .keys")
    if _is_psychopys(cells):
        return _psychopy_responses(cells[trials.notna()], right)
    return _jspsych_responses(cells, trials, right)


def _is_psychopys(cells: pd.DataFrame) -> bool:
    return bool(_keyboards(cells)) or (
        "trial_index" not in cells and any(map(_PSYCHOPYS_OWN.fullmatch, cells))
    )


def _is_always_right(responses: pd.Series, right: pd.Series) -> bool:
    """Blanks do not count, since a key may leave the controls empty."""
    given = [
        (text, key) for text, key in zip(responses[right.index], right, strict=True) if not is_blank(text)
    ]
    return bool(given) and all(is_response(text, (key,)) for text, key in given)


def _psychopy_responses(rows: pd.DataFrame, right: pd.Series) -> pd.Series:
    """No component writes `response`: it comes from the conditions, or from code that recodes a press."""
    keys = rows[_keyboards(rows)]
    if "response" not in rows:
        return _keys_pressed(keys)
    inputs = [name for name in rows if name.casefold().endswith(_INPUTS) and rows[name].nunique() > 1]
    if _is_always_right(rows["response"], right):
        if keys.columns.size and (pressed := _keys_pressed(keys)).map(is_response).any():
            return pressed
        doubt = "is right in every trial"
    elif inputs and all(rows.groupby(name)["response"].nunique().max() > 1 for name in inputs):
        doubt = f"does not follow from {' or '.join(inputs)}"
    else:
        return _keys_pressed(keys.assign(response=rows["response"]))
    raise EarmarkError(
        f"{rows.index[0]}: the column response {doubt}, so it may be the answer key. Which column holds the "
        "listener's answers? Name it answer.keys, give it yes or no in every trial, and remove any column "
        "response that is left"
    )


def _jspsych_responses(cells: pd.DataFrame, trials: pd.Series, right: pd.Series) -> pd.Series:
    responses = cells["response"]
    if _is_always_right(responses, right) and _not_pressed(cells.loc[right.index]):
        raise EarmarkError(
            f"{right.index[0]}: the column response is right in every trial and is not logged as a press, "
            "so it may be the answer key; put the listener's answers in a table of listener, trial, response"
        )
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


def _not_pressed(rows: pd.DataFrame) -> bool:
    """Whether a jsPsych `response` has no reaction time, is no key's name, or has the press beside it."""
    rows = rows[~rows["response"].map(is_blank).astype(bool)]
    untimed = "rt" in rows and rows["rt"].map(is_blank).any()
    by_keyboard = "trial_type" in rows and rows["trial_type"].str.contains("keyboard").all()
    in_words = by_keyboard and (rows["response"].str.len() > 1).any()
    return bool(untimed or in_words or {"key_press", "button_pressed"} & set(rows))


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
