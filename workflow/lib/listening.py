"""The files of the listeners' analysis, which depend on the answers that the config names."""

from typing import TYPE_CHECKING

from earmark._support.resources import PROJECT
from earmark._support.yaml_files import read_yaml
from earmark.study.listening.plan import PAPER_MODEL, TABLES, plan

if TYPE_CHECKING:
    from study import Study


class Listening:
    def __init__(self, study: "Study") -> None:
        self.published = read_yaml(PROJECT / "config" / "published" / "listeners.yaml")
        keyed = {name: each for name, each in study.experiments.items() if each.keyed and not each.windows}
        answered = keyed.keys() & set(study.answered.answers.choices()["experiment"])
        # Listeners are simulated only where nobody has answered in any way.
        keyed = {
            name: each
            for name, each in keyed.items()
            if name in answered or name not in study.answered.people or not each.table
        }
        papers, others, self.figures = plan(keyed, answered, self.published)
        self.experiments = [*papers, *others]
        self.scores = {
            f"published_{name}": [f"results/scores/{model}/published/{name}.csv" for model in study.models]
            for name in self.experiments
        } | {
            f"played_{name}": [study.answered.scores(study.plan.study, model, name) for model in study.models]
            for name in sorted(answered)
        }
        self.outputs = {name: f"results/tables/{name}.csv" for name in TABLES}
        self.outputs |= {name: f"results/figures/{name}.csv" for name in self.figures}
        self.paper_fits = study.fitting.own_fits(PAPER_MODEL, papers[0]) if papers else []
        if papers:
            self.outputs["listener_claims"] = "results/claims/listeners.csv"
