"""Every experiment's agreement, as named tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from earmark.config import Config
from earmark.errors import Say, naming
from earmark.study.agreement.comparison import COLUMNS, FEWEST_ITEMS, Comparison, items_of, usual_scores
from earmark.study.agreement.items import trial_readouts
from earmark.study.agreement.people import People
from earmark.study.experiments.registry import experiments
from earmark.study.experiments.stimuli import read_trials
from earmark.study.listening.answers import Answers
from earmark.study.results import read_result
from earmark.study.stats.settings import AnalysisSettings

Scores = Mapping[str, pd.DataFrame]  # by model
_ONE_TRIAL = 0.01  # by which r may move on another processor, where a few spikes fall otherwise


def read_heard(
    files: Mapping[str, Mapping[str, Any]], answers: Answers, config: Config
) -> list[tuple[People, Scores]]:
    """`files` has, for each experiment, the folder of its `trials` and each model's file of `scores`."""
    known = experiments(config)
    return [
        (
            People.of(known[name], read_trials(own["trials"]), answers, config),
            {model: read_result(path) for model, path in own["scores"].items()},
        )
        for name, own in files.items()
    ]


def agreement_tables(
    heard: Sequence[tuple[People, Scores]], settings: AnalysisSettings, say: Say
) -> dict[str, pd.DataFrame]:
    """Return `agreement`, `readouts`, `model_notes`, and `agreement-NAME` for each that has answers."""
    tables, rows, readouts, notes = {}, [], [], []
    for people, scores in heard:
        name = people.experiment.name
        for model, own in scores.items():
            with naming(f"experiment {name}"):
                values = trial_readouts(people, usual_scores(own))
            readouts.append(
                people.table[["experiment"]].assign(model=model, trial=people.table["trial"], readout=values)
            )
            notes += [(name, model, note) for note in _notes(people, model, usual_scores(own))]
        if people.rows.empty:
            continue
        items = items_of(people, scores)
        tables[f"agreement-{name}"] = pd.DataFrame({"experiment": [name]})
        if len(items.units) < FEWEST_ITEMS:
            say(f"{name}: agreement needs answers to {FEWEST_ITEMS} trials or conditions, or more.")
            continue
        comparison = Comparison(people, items, settings)
        rows.append(comparison.table())
        facts = rows[-1][["model", "experiment", "r", "measure", "readout"]]
        tables[f"agreement-{name}"] = facts.merge(comparison.points(), on="model")
    return tables | {
        "agreement": _stacked(rows, COLUMNS),
        "readouts": _stacked(readouts, ["experiment", "model", "trial", "readout"]),
        "model_notes": pd.DataFrame(notes, columns=["experiment", "model", "note"]),
    }


def as_metrics(agreement: pd.DataFrame) -> pd.DataFrame:
    """Rows of agreement.csv in the form of a table of metrics."""
    table = agreement[["experiment", "model", "r", "ci_low", "ci_high"]].rename(columns={"r": "value"})
    table = table.assign(metric="agreement", weights="usual", published=float("nan"), trials="people")
    return table.assign(one_trial=_ONE_TRIAL)


def verdicts(agreement: pd.DataFrame, alpha: float) -> Iterator[str]:
    """A sentence for each of the user's experiments."""
    for row in agreement[agreement["best"].astype(bool) & (agreement["source"] == "")].itertuples():
        r = f"{row.r:.2f} ({row.ci_low:.2f} to {row.ci_high:.2f})"
        near = agreement.query("experiment == @row.experiment and p_best >= @alpha")["model"]
        doubt = f" They do not tell it from {', '.join(near)}." if len(near) else ""
        yield f"{row.experiment}: {row.model} agrees best with the answers, r = {r}.{doubt}"


def _notes(people: People, model: str, scores: pd.DataFrame) -> Iterator[str]:
    """A score of exactly 0 says nothing of how weak an event was."""
    tests = people.table["trial"][people.table["is_test"]]
    peaks = scores[scores["trial"].isin(tests)].groupby("trial")["score"].max()
    if (peaks == 0).mean() > 0.25:
        yield (
            f"{model} scores {(peaks == 0).sum()} of the {len(peaks)} trials of {people.experiment.title} as "
            "exactly 0, so it cannot rank them: they are below its cutoff, or come before it has heard "
            "enough background."
        )


def _stacked(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)
