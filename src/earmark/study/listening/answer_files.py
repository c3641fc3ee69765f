"""Answers collected with other tools, as CSV, xlsx or JSON."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from earmark._support.tables import NoHeaderError, header_key, read_table
from earmark._support.tables.cells import parse_numbers
from earmark.errors import EarmarkError, Say, naming
from earmark.study.listening.catalogue import PRACTICE, Catalogue, Trial, experiment_named
from earmark.study.listening.listener_ids import LONGEST_ID, listener_id
from earmark.study.listening.program_logs import is_log, logged_responses, read_json, sound_columns
from earmark.study.listening.responses import choices, is_response, response_named

COLUMNS = ["listener", "experiment", "trial", "response"]
_ALIASES = {
    "listener": ["participant", "subject", "listener_id", "participant_id", "subject_id", "prolific_pid"]
}
_NEEDED = ["listener", "trial", "response"]
_KNOWN = [*COLUMNS, "order", "stimuli"]
# Headers that mean something in a file of answers, so that a factor may not have them.
MEANINGFUL = {header_key(name) for name in (*_KNOWN, *_ALIASES["listener"], "stimulus", "trial_type")}


class NoAnswersError(EarmarkError):
    """The file is in order, but its session ended before the first answer."""


def read_answer_file(path: Path, catalogue: Catalogue, say: Say) -> pd.DataFrame:
    """Return the rows in Earmark's own spellings, indexed by where each is. A missed response is ""."""
    cells = _cells(path)
    order = parse_numbers(cells["order"], path).rename(f"{path}, ".__add__) if "order" in cells else None
    cells = cells.rename(f"{path}, ".__add__)
    rows = _of_log(path, cells, catalogue, say) if is_log(cells) else _of_table(path, cells, catalogue)
    rows = rows[rows["trial"] != PRACTICE.name]
    if rows.empty:
        raise NoAnswersError(f"{path}: no answers to a trial of {', '.join(catalogue.names)}")
    rows["listener"] = _converted(rows["listener"], listener_id)
    asked = pd.Series(zip(rows["experiment"], rows["response"], strict=True), rows.index)
    rows["response"] = _converted(
        asked, lambda pair: response_named(pair[1], choices(catalogue.experiment(pair[0])))
    )
    rows["order"] = _order_of_rows(rows) if order is None else order
    return rows.filter(_KNOWN)


def _cells(path: Path) -> pd.DataFrame:
    if path.suffix.lower() == ".json":
        cells = read_json(path)
        headers = {header_key(column): column for column in cells}
        for name in _KNOWN:
            found = [
                headers[key] for key in map(header_key, [name, *_ALIASES.get(name, [])]) if key in headers
            ]
            cells = cells.rename(columns=dict.fromkeys(found[:1], name))
        return cells
    # PsychoPy's response has no fixed name, so its header is known by another column.
    for mark in ("response", "trial", "expName", "participant"):
        try:
            others = [name for name in _KNOWN if name != mark]
            return read_table(path, [mark], others, aliases=_ALIASES, others=True)
        except NoHeaderError:
            continue
    raise _lacking(path, _NEEDED)


def _lacking(path: Path, missing: list[str]) -> EarmarkError:
    return EarmarkError(
        f"{path}: no column named {', '.join(missing)}; the header needs listener, trial and response, "
        "unless the file is as PsychoPy or jsPsych wrote it"
    )


def _of_table(path: Path, cells: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    """In a table that a person made, a response with no known trial is a mistake."""
    for column in sound_columns(cells)[:1]:
        cells = cells.assign(trial=cells[column])
    if missing := [name for name in _NEEDED if name not in cells]:
        raise _lacking(path, missing)
    rows = cells[(cells["trial"] != "") | cells["response"].map(is_response).astype(bool)]

    def identified(named: tuple[str, str]) -> Trial:
        trial = catalogue.trial(named[1])
        if trial == PRACTICE or (trial and not named[0]):
            return trial
        if not named[0]:
            raise EarmarkError(f"unknown trial {named[1]!r}")
        return Trial(experiment_named(named[0], catalogue.names), trial.name if trial else named[1])

    named = zip(rows.get("experiment", [""] * len(rows)), rows["trial"], strict=True)
    return _with_trials(rows, _converted(pd.Series(named, rows.index, dtype=object), identified))


def _of_log(path: Path, cells: pd.DataFrame, catalogue: Catalogue, say: Say) -> pd.DataFrame:
    trials = pd.Series(None, cells.index, dtype=object)
    for column in sound_columns(cells):
        trials = trials.combine_first(_converted(cells[column][trials.isna()], catalogue.trial))
    trials = trials.reindex(cells.index)
    rows = _with_trials(cells[trials.notna()], trials.dropna())
    if rows.empty:
        return rows
    # An ID may be logged on only one screen, such as the first.
    listeners = cells.get("listener", pd.Series("", cells.index)).replace("", np.nan).ffill().bfill()
    if listeners.isna().all():
        say(f"{path}: no column names the listener, so the file's name is taken as their ID.")
        listeners = pd.Series(path.stem[-LONGEST_ID:], cells.index)
    right = trials.dropna().map(catalogue.right_response).dropna()
    return rows.assign(listener=listeners, response=logged_responses(cells, trials, right))


def _with_trials(rows: pd.DataFrame, trials: pd.Series) -> pd.DataFrame:
    return rows.assign(experiment=[each.experiment for each in trials], trial=[each.name for each in trials])


def _converted(cells: pd.Series, convert: Callable) -> pd.Series:
    """Convert each distinct value once. A bad one is reported at its first row."""
    values = {}
    for where, cell in cells.drop_duplicates().items():
        with naming(where):
            values[cell] = convert(cell)
    return cells.map(values.get) if values else cells


def _order_of_rows(rows: pd.DataFrame) -> pd.Series:
    """The rows are taken to be as they were played, unless a listener's have been sorted."""
    groups = rows.groupby([rows["listener"].map(str.casefold).to_numpy(), "experiment"])
    trial, response = (groups[name].transform(_is_sorted) for name in ("trial", "response"))
    return (groups.cumcount() + 1).where(~(trial.astype(bool) | response.astype(bool)), np.nan)


def _is_sorted(cells: pd.Series) -> bool:
    return cells.nunique() > 1 and (cells.is_monotonic_increasing or cells.is_monotonic_decreasing)
