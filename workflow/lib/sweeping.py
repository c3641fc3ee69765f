"""The files that a sweep collects from its points."""

import sys
from typing import NamedTuple

from answered import Files
from batches import Batches
from stages import Values
from study import REFERENCE, Study

from earmark.study.results import read_result
from earmark.study.sweeps.points import AGREEMENT


class File(NamedTuple):
    output: str  # what a rule makes: the file itself, or its batch's folder
    path: str


class Sweeping:
    """Ask for files only from a rule's functions, by when every rule file has added its measures."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self.batches = {model: Batches(study, model) for model in study.fitting.models}

    def save(self) -> None:
        for model in self.batches.keys() & self._measures():
            self.batches[model].save()

    def tables(self) -> list[list[File]]:
        """Each point's tables of metrics."""
        measures = self._measures() if self._study.detection else []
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
        made = {file.output for files in (*self.tables(), *self.weights()) for file in files}
        return sorted(made.union(*map(self._study.answered.inputs, self.heard())))

    def metric(self) -> str | None:
        """Checked before any point runs. By default a model aims at any listeners, else at detection."""
        study, metric, measures = self._study, self._study.sweep.metric, self._measures()
        if metric is None and measures[0] in study.models:
            metric = AGREEMENT if study.answered.people or not study.detection else "auc_cv"
        known = [name for measure in measures for name in self._metrics_of(measure)]
        if metric and metric not in known:
            names = ", ".join(dict.fromkeys(known)) or "none, since no experiment has answers or controls"
            sys.exit(f"Error: {study.sweep_file}: metric: {metric!r} is not measured; choose from {names}")
        return metric

    def heard(self) -> list[Files]:
        """For agreement, each point's files: of the user's answers, or else of the published studies."""
        study, answered = self._study, self._study.answered
        if self.metric() != AGREEMENT:
            return []
        models = [name for name in self._measures() if name in study.models]
        return [
            answered.files(values, models, answered.people or answered.compared)
            for values in study.plan.points
        ]

    def _metrics_of(self, measure: str) -> list[str]:
        """Their names are those of the reference values."""
        study, reference = self._study, read_result(REFERENCE / "metrics.csv")
        if measure not in study.models:
            return list(
                reference.query(f"trials == '{'paradigms' if measure.startswith('paradigms_') else 'none'}'")[
                    "metric"
                ]
            )
        rows = reference.query("trials == 'published' and metric != 'auc_over_paper'")
        rows = rows if study.builtin else rows[~rows["metric"].str.contains("quadrant|buildup|strength")]
        return [AGREEMENT] * bool(study.answered.compared) + list(rows["metric"]) * bool(study.detection)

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
