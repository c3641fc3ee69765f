"""A sweep of a fitted model gives each job several points, since a job takes longer to start than a point.

A point stays in the batch that it first joined, so a sweep that grows computes only its new points.
"""

import hashlib
import json
import math
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from stages import Values, Wildcards

from earmark._support.files import staged

if TYPE_CHECKING:
    from study import Study

FOLDER = Path("results", "cache", "batches")
MOST_POINTS, FEWEST_JOBS = 10, 4
Batch = dict[str, Values]  # each point's config, by the digest of the values that lead to its metrics


class Batches:
    def __init__(self, study: "Study", model: str) -> None:
        self._model, self._stage = model, study.measured[model]
        files = sorted(FOLDER.glob(f"{model}/*.json"))
        self._saved = {file.stem: json.loads(file.read_bytes()) for file in files}
        placed = {point for batch in self._saved.values() for point in batch}

        # The points of a batch read the same features.
        new: dict[str, Batch] = defaultdict(dict)
        for values in study.plan.points:
            if (point := self._point(values)) and point not in placed:
                new[study.fitting.features_key(model, values)][point] = values
        size = min(MOST_POINTS, math.ceil(sum(map(len, new.values())) / FEWEST_JOBS))
        self._batches: dict[str, Batch] = dict(self._saved)
        for points in (list(group.items()) for group in new.values()):
            for batch in (dict(points[start : start + size]) for start in range(0, len(points), size)):
                self._batches[hashlib.sha256("".join(batch).encode()).hexdigest()[:12]] = batch
        self._batch_of = {point: name for name, batch in self._batches.items() for point in batch}

    def save(self) -> None:
        for name in self._batches.keys() - self._saved.keys():
            with staged(FOLDER / self._model / f"{name}.json") as scratch:
                scratch.write_text(json.dumps(self._batches[name]))

    def points(self, wildcards: Wildcards) -> Batch:
        return self._batches[wildcards["batch"]]

    def first(self, wildcards: Wildcards) -> Values:
        return next(iter(self.points(wildcards).values()))

    def locate(self, values: Values) -> tuple[str, str] | None:
        """A point's folder and the stem of its files there, or None if it is the study's own."""
        point = self._point(values)
        return (f"{FOLDER.as_posix()}/{self._model}/{self._batch_of[point]}", point) if point else None

    def _point(self, values: Values) -> str:
        return Path(self._stage.place(values, {})).name
