"""The files of the listeners' analysis, which depend on the answers that the config names."""

import sys
from typing import TYPE_CHECKING

from earmark._support.resources import PROJECT
from earmark._support.yaml_files import read_yaml
from earmark.errors import EarmarkError
from earmark.study.listening.plan import PAPER_MODEL, TABLES, check_names, plan

if TYPE_CHECKING:
    from study import Study


class Listening:
    def __init__(self, study: "Study") -> None:
        self._study = study
        self.published = read_yaml(PROJECT / "config" / "published" / "listeners.yaml")
        # For each experiment with answers: where its sounds are or will be kept, and their fingerprint.
        self.copies: dict[str, tuple[str, str]] = {}
        self.digest = ""
        try:
            check_names(study.config.listening.simulated, study.experiments, study.models)
            if study.config.listening.answers:
                self._read_answers()
        except EarmarkError as error:
            sys.exit(f"Error: {error}")
        papers, others, self.figures = plan(study.experiments, self.copies, self.published)
        self.experiments = [*papers, *others]
        self.scores = {
            f"{trials}_{name}": [f"results/scores/{model}/{trials}/{name}.csv" for model in study.models]
            for trials, names in {"published": self.experiments, "played": self.copies}.items()
            for name in names
        }
        self.outputs = {name: f"results/tables/{name}.csv" for name in TABLES}
        self.outputs |= {name: f"results/figures/{name}.csv" for name in self.figures}
        self.paper_fits = self.fits(PAPER_MODEL, papers[0]) if papers else []
        if papers:
            self.outputs["listener_claims"] = "results/claims/listeners.csv"

    def fits(self, model: str, experiment: str) -> list[str]:
        """The table that holds a model's weights for this experiment alone, if the study fits any."""
        if experiment not in self._study.fitting.scored(model):
            return []
        folder = f"{experiment}/" if self._study.experiments[experiment].table else ""
        return [f"results/weights/{folder}{model}_fits.csv"]

    def _read_answers(self) -> None:
        """This runs in a dry run too, so it writes nothing."""
        from earmark.study.listening.answers import load_answers
        from earmark.study.listening.keeping import fingerprint

        config = self._study.config
        answers = load_answers(config.listening.answers, config.listening.folder, config)
        self.digest = answers.digest()
        for name, experiment in answers.experiments.items():
            if name not in self._study.experiments:
                print(
                    f"The answers to {name} are left out: the study has no such experiment.", file=sys.stderr
                )
            elif copy := answers.copies.get(name):
                self.copies[name] = str(copy.folder), copy.fingerprint
            else:
                self.copies[name] = (
                    str(config.listening.folder / name),
                    fingerprint(experiment.trials(config)),
                )
