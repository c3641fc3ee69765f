"""A survey's scores on recordings in which every sound is labelled with its kind. See docs/survey.md."""

import tempfile
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from sklearn.metrics import adjusted_mutual_info_score, average_precision_score

from earmark._support.tables import read_table
from earmark.errors import EarmarkError
from earmark.events.description import UNRELATED
from earmark.review.likeness import call_points
from earmark.survey.api import survey
from earmark.survey.folder import DESCRIPTORS
from earmark.survey.suggestions import suggestions

LABELS, UNKNOWN = "labels.csv", "unknown"
LEAST_OVERLAP = 0.3  # of an event's and a label's union, for the two to be paired
SLACK_S = 0.02  # an event that peaks this near a label is of its kind
EXAMPLES, DRAWS = 5, 20
_MOST_QUERIES = 200  # of each kind


def benchmark(folder: str | Path) -> pd.DataFrame:
    """Return a row of figures for each set: a folder at any depth that holds recordings and `LABELS`."""
    folder = Path(folder).expanduser()
    if not (tables := sorted(folder.rglob(LABELS))):
        raise EarmarkError(f"{folder}: found no {LABELS} with the columns file, start_s, end_s and kind")
    rows = []
    for table in tables:
        labels = _labels(table)
        with tempfile.TemporaryDirectory() as out:
            events = survey(table.parent, out, jobs=1)
            descriptors = np.load(Path(out, DESCRIPTORS))
        events["file"] = [Path(file).relative_to(table.parent).as_posix() for file in events["file"]]
        name = table.parent.relative_to(folder).as_posix()
        rows.append({"set": name, **figures(labels, events, descriptors)})
    return pd.DataFrame(rows)


def figures(labels: pd.DataFrame, events: pd.DataFrame, descriptors: np.ndarray) -> dict[str, float]:
    """Score a survey's `events`, which are in order of rank, and their `descriptors`."""
    pairs, kinds = matched(labels, events)
    known, count = kinds != "", len(set(labels["kind"]) - {""})
    rng = np.random.default_rng(0)

    def met(order: np.ndarray) -> float:
        return len(set(order[: 2 * count]) - {""}) / count

    precision, recall = suggested(kinds, events, descriptors)
    return {
        "labels": len(labels),
        "kinds": count,
        "events": len(events),
        "groups": events["group"].nunique(),
        "f1": 2 * pairs / (len(labels) + len(events)),
        "found": len(set(kinds[known])) / count,
        "met": met(kinds),
        "met_random": float(np.mean([met(rng.permutation(kinds)) for _ in range(10 * DRAWS)])),
        "search": search(kinds, events["file"].to_numpy(str), descriptors),
        "ami": adjusted_mutual_info_score(kinds[known], events["group"].to_numpy(str)[known]),
        "suggestion_precision": precision,
        "suggestion_recall": recall,
    }


def matched(labels: pd.DataFrame, events: pd.DataFrame) -> tuple[int, np.ndarray]:
    """Return how many events can be paired one to one with labels, and each event's kind, or ""."""
    pairs, kinds = 0, np.full(len(events), "", object)
    for file, own in labels.groupby("file"):
        if not len(rows := np.flatnonzero(events["file"] == file)):
            continue
        start, end, peak = events[["start_s", "end_s", "peak_s"]].to_numpy().T[:, rows, None]
        first, last = own[["start_s", "end_s"]].to_numpy().T
        shared = np.maximum(np.minimum(end, last) - np.maximum(start, first), 0)
        overlap = shared / (end - start + last - first - shared)
        pairs += int((maximum_bipartite_matching(csr_array(overlap >= LEAST_OVERLAP)) >= 0).sum())
        fit = overlap + (abs(peak - (first + last) / 2) <= (last - first) / 2 + SLACK_S)
        kinds[rows] = np.where(fit.any(axis=1), own["kind"].to_numpy(object)[fit.argmax(axis=1)], "")
    return pairs, kinds.astype(str)


def search(kinds: np.ndarray, files: np.ndarray, descriptors: np.ndarray) -> float:
    """The average precision of an event's nearest others in other files, averaged over events, then kinds."""
    precisions = []
    for kind in set(kinds) - {""}:
        own = np.flatnonzero(kinds == kind)
        for query in own[:: -(-len(own) // _MOST_QUERIES)] if len(set(files[own])) > 1 else ():
            others = files != files[query]
            distances = np.linalg.norm(descriptors[others] - descriptors[query], axis=1)
            precisions.append((kind, average_precision_score(kinds[others] == kind, -distances)))
    return pd.DataFrame(precisions, columns=["kind", "precision"]).groupby("kind")["precision"].mean().mean()


def suggested(kinds: np.ndarray, events: pd.DataFrame, descriptors: np.ndarray) -> tuple[float, float]:
    """The precision and recall of the suggestions when `EXAMPLES` calls of one kind alone are tagged.

    The examples' own songs do not count. Draws are pooled, and then the kinds that have enough are averaged.
    """
    calls, songs = events.groupby(["song", "group"]).ngroup().to_numpy(), events["song"].to_numpy()
    points, rng, totals = call_points(descriptors, calls, UNRELATED), np.random.default_rng(0), []
    for kind in sorted(set(kinds) - {""}):
        own = np.flatnonzero(kinds == kind)
        for _ in range(DRAWS if len(set(songs[own])) > EXAMPLES else 0):
            chosen = pd.Series(songs[own], own).sample(frac=1, random_state=rng).drop_duplicates()[:EXAMPLES]
            marks = pd.DataFrame({"verdict": "", "tag": np.where(events.index.isin(chosen.index), "it", "")})
            counted = ~np.isin(songs, chosen)
            said, true = suggestions(points, calls, marks)["suggested"].eq("it") & counted, kinds == kind
            totals.append((kind, (said & true).sum(), said.sum(), (true & counted).sum()))
    sums = pd.DataFrame(totals, columns=["kind", "right", "said", "true"]).groupby("kind").sum()
    return (sums["right"] / sums["said"]).mean(), (sums["right"] / sums["true"]).mean()


def _labels(path: Path) -> pd.DataFrame:
    table = read_table(path, ["file", "start_s", "end_s", "kind"], aliases={"kind": ["species", "label"]})
    times = table[["start_s", "end_s"]].apply(pd.to_numeric, errors="coerce")
    if (wrong := ~(times["start_s"] <= times["end_s"])).any():
        raise EarmarkError(f"{path}, {wrong.idxmax()}: start_s and end_s must be seconds, in that order")
    files = table["file"].map(lambda file: str(PurePosixPath(file.replace("\\", "/"))))
    if absent := [file for file in files.unique() if not (path.parent / file).is_file()]:
        raise EarmarkError(f"{path}: there is no recording {absent[0]!r} beside it")
    kinds = table["kind"].mask(table["kind"].str.lower() == UNKNOWN, "")
    if kinds.eq("").all():
        raise EarmarkError(f"{path}: no label has a kind")
    return times.assign(file=files, kind=kinds)
