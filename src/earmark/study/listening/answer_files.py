"""Answers collected with other tools, as CSV, xlsx or JSON."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from earmark._support.tables import NoHeaderError, header_key, read_table
from earmark._support.tables.cells import parse_numbers, parse_seconds
from earmark.errors import EarmarkError, Say, naming
from earmark.study.experiments.trial_table import factor_name
from earmark.study.listening.catalogue import PRACTICE, Catalogue, experiment_named
from earmark.study.listening.listener_ids import LONGEST_ID, listener_id
from earmark.study.listening.matching import matched, shared_columns
from earmark.study.listening.program_logs import is_log, logged_responses, read_json, sound_columns
from earmark.study.listening.responses import is_response, right_responses
from earmark.study.listening.values import MEASURES, PRESS, RESPONSE, measure_named, with_values

COLUMNS = [
    "listener",
    "experiment",
    "trial",
    "response",
    "order",
    "measure",
    "value",
    "time_s",
    "by",
    "against",
]
MEANS = "(means)"  # in place of a listener's ID
_ALIASES = {
    "listener": ["participant", "subject", "listener_id", "participant_id", "subject_id", "prolific_pid"],
    "time_s": ["time"],
}
_MOST_REPEATS = 10
_KNOWN = [*COLUMNS, "stimuli"]
# Headers that mean something in a file of answers, so that a factor may not have them.
MEANINGFUL = {
    header_key(name)
    for name in (*_KNOWN, *MEASURES, *chain(*_ALIASES.values(), *MEASURES.values()), "stimulus", "trial_type")
}


class NoAnswersError(EarmarkError):
    """The file is in order, but its session ended before the first answer."""


def read_answer_file(
    path: Path, catalogue: Catalogue, say: Say, *, one_of_many: bool = False
) -> pd.DataFrame:
    """Return COLUMNS in Earmark's own spellings, indexed by where each row is.

    A missed `response` is "". An answer to several trials alike has the first of them, and `by` says in which
    columns of the trial table they are alike. With no column for the listener, numbers are MEANS,
    unless they are by trial and the file is `one_of_many` in a folder.
    """
    cells = _cells(path, catalogue).rename(f"{path}, ".__add__)
    if "measure" not in cells:  # so `earmark answers` did not write it
        cells = cells.drop(columns="by", errors="ignore")
    rows = _of_log(path, cells, catalogue, say) if is_log(cells) else _of_table(path, cells, catalogue)
    rows = rows[rows["trial"] != PRACTICE.name].rename(lambda where: where.removeprefix(f"{path}, "))
    if rows.empty:
        raise NoAnswersError(f"{path}: no answers to a trial of {', '.join(catalogue.names)}")
    rows = pd.concat(measured(rows, catalogue, path)).loc[rows.index]
    if "listener" not in rows:
        is_one = (rows["response"] != "").any() or (one_of_many and (rows["by"] == "").all())
        rows["listener"] = _named_after(path, say) if is_one else MEANS
    rows["time_s"] = _trace_times(rows, path)
    if "order" in rows:
        rows["order"] = parse_numbers(rows["order"], path)
    else:  # a trace or a series of presses has many rows to a trial
        rows["order"] = _order_of_rows(rows).where(rows["time_s"].isna() & (rows["measure"] != PRESS))
    rows = rows.rename(f"{path}, ".__add__)
    return rows.assign(listener=_converted(rows["listener"], listener_id)).filter(_KNOWN)


def measured(rows: pd.DataFrame, catalogue: Catalogue, source: object) -> Iterator[pd.DataFrame]:
    """Yield each experiment's rows `with_values`."""
    for name, own in rows.groupby("experiment", sort=False):
        taken = [*_KNOWN, *sound_columns(own), *shared_columns(own, catalogue.table(str(name))).values()]
        spare = [column for column in own if column not in taken]
        yield with_values(own, catalogue.experiment(str(name)), catalogue.measure(str(name)), spare, source)


def _trace_times(rows: pd.DataFrame, path: Path) -> pd.Series:
    """Times make a trace if a trial has many, or several from 0. Else they say when answers were given."""
    if "time_s" not in rows:
        return pd.Series(np.nan, rows.index)
    counts = rows.groupby(["listener", "experiment", "trial"])["time_s"].transform("nunique")
    from_zero = rows["time_s"].str.fullmatch(r"0+[.,]?0*")
    is_trace = (
        ((counts > _MOST_REPEATS) | ((counts > 1) & from_zero)).groupby(rows["experiment"]).transform("any")
    )
    return parse_seconds(rows["time_s"].where(is_trace, ""), path)


def _cells(path: Path, catalogue: Catalogue) -> pd.DataFrame:
    if path.suffix.lower() == ".json":
        cells = read_json(path)
        headers = {header_key(column): column for column in cells}
        for name in _KNOWN:
            found = [
                headers[key] for key in map(header_key, [name, *_ALIASES.get(name, [])]) if key in headers
            ]
            cells = cells.rename(columns=dict.fromkeys(found[:1], name))
        return cells
    for mark in _marks(catalogue):
        try:
            others = [name for name in _KNOWN if name != mark]
            return read_table(path, [mark], others, aliases=_ALIASES, others=True)
        except NoHeaderError:
            continue
    raise _lacking(path)


def _marks(catalogue: Catalogue) -> Iterator[str]:
    """Columns to know the header by. No one of them is in every file."""
    yield from ("response", "trial", "expName", "listener", "file", "value", "rating", "sound_file")
    yield from (factor_name(column) for name in catalogue.users for column in catalogue.table(name))


def _lacking(path: Path) -> EarmarkError:
    return EarmarkError(
        f"{path}: no column named trial; the header needs listener, trial and response, unless the file "
        "shares columns with your table of trials, or is as PsychoPy or jsPsych wrote it"
    )


def _of_table(path: Path, cells: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    """In a table that a person made, an answer with no known trial is a mistake."""
    rows, named = _identified(cells, catalogue), sound_columns(cells)[:1]
    if (
        rows.empty
        and not named
        and not any(shared_columns(cells, catalogue.table(name)) for name in catalogue.users)
    ):
        raise _lacking(path)
    rest = cells.drop(rows.index)
    # A row with nothing but a key that is no answer belongs to a screen between trials.
    stray = (
        rest.drop(columns=["listener", "experiment", "response", "order", "stimuli"], errors="ignore") != ""
    ).any(axis=1)
    if named and RESPONSE in rest:
        stray = (rest[named[0]] != "") | rest[RESPONSE].map(is_response).astype(bool)
    for where, row in rest[stray].head(1).iterrows():
        given = (
            repr(row[named[0]]) if len(sound_columns(cells)) == 1 and "file_2" not in row else row.to_dict()
        )
        raise EarmarkError(f"{where}: unknown trial {given}: no row of the table of trials is like it")
    return rows


def _of_log(path: Path, cells: pd.DataFrame, catalogue: Catalogue, say: Say) -> pd.DataFrame:
    rows = _identified(cells, catalogue, in_log=True)
    if rows.empty:
        return rows
    # An ID may be logged on only one screen, such as the first.
    listeners = cells.get("listener", pd.Series("", cells.index)).replace("", np.nan).ffill().bfill()
    rows["listener"] = _named_after(path, say) if listeners.isna().all() else listeners
    rows = rows.drop(columns=["measure", "value", "time_s"], errors="ignore")  # an experimenter's own
    wanted = {
        "rating",
        *(measure_named(catalogue.measure(name) or "") for name in rows["experiment"].unique()),
    }
    if RESPONSE not in rows and wanted & set(map(measure_named, rows)):
        return rows
    right: dict[str, str] = {}
    for name in set(rows["experiment"]) - {PRACTICE.experiment}:
        right |= right_responses(catalogue.experiment(name), catalogue.table(name))
    keys = rows["trial"].map(right).dropna()
    return rows.assign(response=logged_responses(cells, rows["trial"].reindex(cells.index), keys))


def _identified(cells: pd.DataFrame, catalogue: Catalogue, *, in_log: bool = False) -> pd.DataFrame:
    """Return the rows that name a trial, or else match one, with its `experiment` and `trial`, and `by`."""
    stated = pd.Series("", cells.index) if in_log else cells.get("experiment", pd.Series("", cells.index))
    stated = _converted(stated, lambda text: text and experiment_named(text, catalogue.names))
    trials = pd.Series(None, cells.index, dtype=object)
    for column in sound_columns(cells):
        trials = trials.combine_first(_converted(cells[column][trials.isna()], catalogue.trial))
    trials = trials.reindex(cells.index).dropna()
    found = [
        pd.DataFrame(trials.tolist(), trials.index, ["experiment", "trial"]).assign(by=cells.get("by", ""))
    ]
    found[0]["experiment"] = stated[trials.index].where(lambda names: names != "", found[0]["experiment"])

    rest = cells.drop(trials.index)
    if files := [column for column in sound_columns(cells) if column != "trial"]:
        rest = rest.assign(file=rest[files[-1]])
    rest = rest[[name for name in rest if measure_named(name) not in MEASURES]]
    for name in dict.fromkeys([*catalogue.users, *filter(None, stated.unique())] if len(rest) else []):
        own = rest[stated[rest.index].isin([name, ""] if name in catalogue.users else [name])]
        own = own.drop(columns=catalogue.measure(name) or [], errors="ignore")
        found.append(matched(own, catalogue.table(name)).assign(experiment=name))
    facts = pd.concat(found)
    for where in facts.index[facts.index.duplicated()]:
        names = " or ".join(facts["experiment"][where])
        raise EarmarkError(f"{where}: this could be a trial of {names}; add a column `experiment`")
    return cells[cells.index.isin(facts.index)].assign(**facts)


def _named_after(path: Path, say: Say) -> str:
    say(f"{path}: no column names the listener, so the file's name is taken as their ID.")
    return path.stem[-LONGEST_ID:]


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
