"""The experiments that people have answered, and the files of the models' scores of what they heard."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from stages import Values, Wildcards

from earmark._support.sources import content
from earmark.study.agreement.people import answered
from earmark.study.experiments.registry import PUBLISHED
from earmark.study.experiments.studies import PEOPLE
from earmark.study.listening.answers import study_answers
from earmark.study.listening.played import fingerprint

if TYPE_CHECKING:
    from study import Study

# By experiment: its `trials` table, and its `scores` by model.
Files = dict[str, dict[str, Any]]


class Answered:
    """This is made in a dry run too, so it writes nothing."""

    def __init__(self, study: "Study") -> None:
        self._study, config = study, study.config
        notes: list[str] = []
        self.answers = study_answers(config, notes.append)
        self.people = answered(self.answers, config)
        for name in self.answers.trials.keys() - self.people.keys():
            print(f"The answers to {name} are left out: the config has no such experiment.", file=sys.stderr)
        self.compared = [
            name for name, each in study.experiments.items() if each.source or name in self.people
        ]
        self.read_out = [
            name for name, each in study.experiments.items() if each.table or name in self.compared
        ]
        sections = ("agreement", "analysis", "listening.answers", "listening.folder")
        self.params = {
            "config": study.settings(*sections, "stimuli", "experiments", "builtin_experiments"),
            "answers": [self.answers.digest(), content(PEOPLE), *notes],
        }

        # Where an experiment's sounds are or will be kept, and their fingerprint.
        self.copies: dict[str, tuple[str, str]] = {}
        for name, people in self.people.items():
            if copy := self.answers.copies.get(name):
                self.copies[name] = str(copy.folder), copy.fingerprint
            elif people.experiment.keyed and not people.experiment.windows:
                sounds = fingerprint(people.experiment.trials(config))
                self.copies[name] = str(config.listening.folder / name), sounds

    def scores(self, values: Values, model: str, experiment: str) -> str:
        """The file of a model's scores of the sounds that people heard, under the config `values`."""
        stage = self._study.scores[model]
        if experiment in self.people and (self._is_kept(experiment) or self.people[experiment].traced):
            return stage.files(values, f"scores/{model}/played/{{experiment}}.csv", experiment=experiment)
        path = f"scores/{model}/{{trials}}/{{experiment}}.csv"
        return stage.files(values, path, trials=PUBLISHED, experiment=experiment)

    def files(self, values: Values, models: list[str], experiments: Iterable[str]) -> Files:
        return {
            name: {
                "trials": self._stimuli(values, name),
                "scores": {model: self.scores(values, model, name) for model in models},
            }
            for name in experiments
        }

    def inputs(self, files: Files) -> list[str]:
        kept = [f"results/played/{name}.txt" for name in files if name in self.copies]
        return [
            *kept,
            *(path for each in files.values() for path in (each["trials"], *each["scores"].values())),
        ]

    def to_score(self, wildcards: Wildcards) -> dict[str, Any]:
        """The inputs of a job that scores the sounds that were played."""
        model, name, study = wildcards["model"], wildcards["experiment"], self._study
        files: dict[str, Any] = study.weights_at(model)(wildcards)
        files["fits"] = [] if wildcards["place"] else study.fitting.own_fits(model, name)
        if self._is_kept(name):
            return files | {"played": f"results/played/{name}.txt"}
        return files | {"stimuli": self._stimuli(study.plan.study, name)}

    def _is_kept(self, name: str) -> bool:
        """Our own stimuli change with the config, so only their copy is sure to be what people heard."""
        return name in self.answers.only_kept or bool(self.people[name].experiment.composer)

    def _stimuli(self, values: Values, name: str) -> str:
        return self._study.stimuli.files(
            values, "stimuli/{trials}/{experiment}", trials=PUBLISHED, experiment=name
        )
