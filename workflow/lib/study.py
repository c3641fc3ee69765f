"""What a run covers: its config, models, experiments and stages. Every rule file reads this."""

import sys
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from answered import Answered
from fitting import Fitting
from sources import code, sounds
from stages import Plan, Share, Stage, Values, Wildcards, picked

from earmark._support.resources import PROJECT
from earmark._support.sources import content, libraries
from earmark._support.yaml_files import read_yaml
from earmark.config import load_config, validated
from earmark.errors import EarmarkError
from earmark.models.spec import ModelSpec, model_names
from earmark.models.weights import weights_beside
from earmark.registry import file_of, installed
from earmark.study.experiments.bank import SHIPPED_BANK, Bank
from earmark.study.experiments.registry import EVALUATION, PUBLISHED, experiments
from earmark.study.experiments.studies import PEOPLE
from earmark.study.experiments.trial_table import read_trial_table
from earmark.study.listening.plan import check_names
from earmark.study.sweeps.points import Sweep

TRIAL_SET = ("trials", "experiment")
REFERENCE = PROJECT / "config" / "reference"
ENVIRONMENT = str(PROJECT / "envs" / "environment.yaml")


class Figures(NamedTuple):
    """Figures that one job draws, each from results/figures/NAME.csv with the module's function NAME."""

    names: list[str]
    module: str
    category: str  # in Snakemake's own report


def load_study(folder: Path, config: Values) -> "Study":
    try:
        _require_own_package(folder)
        return Study(config)
    except EarmarkError as error:
        sys.exit(f"Error: {error}")


class Study:
    """`changes` is Snakemake's config. `earmark study` lists the user's files there, as `configfiles`."""

    def __init__(self, changes: Values) -> None:
        changes = dict(changes)
        given = [*map(read_yaml, changes.pop("configfiles", ())), changes]
        sweeps = [each.pop("sweep") for each in given if "sweep" in each]
        self.config = load_config(PROJECT / "config" / "config.yaml", *given)
        self.sweep_file = Path(sweeps[-1]) if sweeps else None
        self.sweep = self.sweep_file and validated(Sweep, read_yaml(self.sweep_file), str(self.sweep_file))
        points = [load_config(self.config, changes) for changes in self.sweep.changes()] if self.sweep else []
        self.plan = Plan(self.config.values(), [point.values() for point in points])

        self.builtin = self.config.builtin_experiments
        self.experiments = experiments(self.config)
        if not self.experiments:
            raise EarmarkError("config: builtin_experiments is off, so `experiments` must name one of yours")
        self.detection = [name for name, experiment in self.experiments.items() if experiment.detection]
        self.ours = [name for name in self.detection if not self.experiments[name].table]
        self.specs = {name: ModelSpec.of(name, self.config) for name in model_names(self.config)}
        self.models = list(self.specs)
        check_names(self.config.listening.simulated, self.experiments, self.models)
        self.users_models = [
            name for name, spec in self.specs.items() if not spec.source.startswith("earmark.")
        ]
        for config in (self.config, *points):
            if self.builtin and config.stimuli.bank:
                Bank(config.stimuli.bank)
            for name in self.users_models:
                ModelSpec.of(name, config).build()

        own_keys = (
            "stimuli.bank",
            "stimuli.seed.{trials}",
            "stimuli.{experiment}",
            "experiments.{experiment}",
        )
        self.stimuli = self.plan.stage(*own_keys, per=TRIAL_SET)
        self.fitting = Fitting(self)
        self.scores = {name: self.fitting.stage(name) or self._scoring(name) for name in self.models}
        self.measured = {
            name: self.plan.stage("analysis", after=[stage]) for name, stage in self.scores.items()
        }
        # The tables of metrics that sweeps collect and `make verify` guards. A rule file may add its own.
        self.measures = {name: (stage, f"metrics/{name}.csv") for name, stage in self.measured.items()}
        self.answered = Answered(self)
        # Rule files add to these too.
        self.figures: dict[str, Figures] = {}
        self.before_jobs: list[Callable[[], None]] = []
        self._reported: list[str] = []

    def settings(self, *keys: str) -> Values:
        """Some of the study's own config, for a rule's params."""
        return picked(self.plan.study, *keys)

    def report(self, *rules: Any) -> None:
        """Put the tables, claims and pictures that some rules make into the report."""
        self._reported += [str(path) for rule in rules for path in rule.output]

    def outputs(self, pattern: str) -> Callable[[Wildcards], list[str]]:
        """An input function for the reported files like `pattern`, from any rule file."""
        return lambda _: sorted(path for path in self._reported if fnmatch(path, pattern))

    def shares(self, names: list[str]) -> list[Share]:
        """How jobs share some experiments. A job is slow to start, so ours go together by set of trials."""
        ours = [name for name in self.ours if name in names]
        sets = [
            Share(each, [name for name in ours if name in self.in_set(each)])
            for each in (PUBLISHED, EVALUATION)
        ]
        sets.append(Share(PUBLISHED, [name for name in names if self.experiments[name].source], "people"))
        return [*(share for share in sets if share.experiments), Share()]

    def in_set(self, trial_set: str) -> list[str]:
        """The experiments on detection that have this set of trials."""
        return [name for name in self.detection if trial_set in self.experiments[name].trial_sets]

    def sounds_digest(self, wildcards: Wildcards) -> str:
        """Digest an experiment's table and sounds by their content: an older file may replace a newer."""
        if table := self.experiments[wildcards["experiment"]].table:
            files = list(read_trial_table(table).files.values())
        elif self.experiments[wildcards["experiment"]].source:
            return content(PEOPLE)
        elif folder := self.stimuli.settings(wildcards).get("stimuli.bank"):
            table = Path(folder, "manifest.csv")
            files = [Path(folder, name) for name in Bank(folder).manifest["file"]]
        else:
            return content(SHIPPED_BANK)
        return content(table) + sounds(files)

    def composer_code(self, wildcards: Wildcards) -> str:
        return code("stimuli.py", *filter(None, [self.experiments[wildcards["experiment"]].composer]))

    def model_settings(self, *models: str, values: Values | None = None) -> Values:
        """The part of a config that builds some models."""
        keys = [key for model in models for key in (model, f"models.{model}")]
        return picked(values or self.plan.study, *keys)

    def model_code(self, script: str, *models: str, weights: bool = True) -> str:
        """Digest a script, some models' code, and the `weights` that they come with."""
        sources = [(installed() | self.config.models)[model] for model in models]
        shipped = [weights_beside(file_of(source)) for source in sources]
        theirs = [
            file_of(source)
            for model, source in zip(models, sources, strict=True)
            if model in self.users_models
        ]
        # An upgrade of what a user's model imports reruns it, so that the report's versions are true.
        packages = str(libraries(*theirs)) if theirs else ""
        return code(script, *sources) + packages + (content(*shipped) if weights else "")

    def weights(self, *models: str, values: Values | None = None) -> dict[str, str]:
        """The weights that the study makes for some models, as a rule's inputs by the model's name."""
        values = values or self.plan.study
        made = {model: self.fitting.weights(model, values) for model in models}
        return {f"weights_{model}": path for model, path in made.items() if path}

    def weights_at(self, model: str, stage: Stage | None = None) -> Callable[[Wildcards], dict[str, str]]:
        """`weights`, for the config behind a job of `stage`, or else of the model's scores."""
        return lambda wildcards: self.weights(model, values=(stage or self.scores[model]).config(wildcards))

    def settings_at(self, model: str) -> Callable[[Wildcards], Values]:
        """`model_settings`, for the config behind a job of the model's scores."""
        return lambda wildcards: self.model_settings(model, values=self.scores[model].config(wildcards))

    def guarded(self, _: Wildcards) -> list[str]:
        paths = (
            [*(path for _, path in self.measures.values()), "metrics/compared.csv"] if self.detection else []
        )
        return [f"results/{path}" for path in (*paths, "metrics/agreement.csv")]

    def _scoring(self, model: str) -> Stage:
        return self.plan.stage(model, f"models.{model}", after=[self.stimuli], per=TRIAL_SET)


def _require_own_package(folder: Path) -> None:
    """A copy of a checkout brings along an environment that still imports the original."""
    if (folder / "src" / "earmark").is_dir() and not folder.samefile(PROJECT):
        raise EarmarkError(
            f"this is {folder}, but Python imports Earmark from {PROJECT}: run `make setup` here"
        )
