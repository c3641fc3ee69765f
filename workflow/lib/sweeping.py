"""The files that a sweep collects from its points."""

import sys
from typing import TYPE_CHECKING, NamedTuple

from batches import Batches
from stages import Values

if TYPE_CHECKING:
    from study import Study


class File(NamedTuple):
    output: str  # what a rule makes: the file itself, or its batch's folder
    path: str


class Sweeping:
    """Ask for files only from a rule's functions, by when every rule file has added its measures."""

    def __init__(self, study: "Study") -> None:
        self._study = study
        self.batches = {model: Batches(study, model) for model in study.fitting.models}

    def save(self) -> None:
        for model in self.batches.keys() & self._measures():
            self.batches[model].save()

    def tables(self) -> list[list[File]]:
        """Each point's tables of metrics."""
        measures = self._measures()
        return [[self._table(name, values) for name in measures] for values in self._study.plan.points]

    def weights(self) -> list[list[File]]:
        """The weights that the study makes for the first measure at each point, if any."""
        first, study = self._measures()[0], self._study
        return [
            [self._batched(first, values, ".json") or File(path, path) for path in made.values()]
            for values in study.plan.points
            for made in [study.weights(first, values=values)]
        ]

    def inputs(self, _: object) -> list[str]:
        return sorted({file.output for files in (*self.tables(), *self.weights()) for file in files})

    def _measures(self) -> list[str]:
        """The sweep's own choice, or all that its keys affect; then the user's models, to compare with."""
        study = self._study
        chosen = study.sweep.measures or [
            name
            for name, (stage, _) in study.measures.items()
            if any(stage.place(values, {}) for values in study.plan.points)
        ]
        if not chosen or set(chosen) - set(study.measures):
            sys.exit(f"Error: {study.sweep_file}: measures: choose from {', '.join(study.measures)}")
        return list(
            dict.fromkeys([*chosen, *(study.users_models if set(chosen) & set(study.models) else ())])
        )

    def _table(self, measure: str, values: Values) -> File:
        stage, name = self._study.measures[measure]
        path = stage.files(values, name)
        return self._batched(measure, values, ".csv") or File(path, path)

    def _batched(self, model: str, values: Values, suffix: str) -> File | None:
        found = model in self.batches and self.batches[model].locate(values)
        return File(found[0], f"{found[0]}/{found[1]}{suffix}") if found else None
