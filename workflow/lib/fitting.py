"""The stages of the models whose weights the study fits: every DevianceModel, whoever wrote it."""

import json
from collections.abc import Callable
from inspect import isclass
from typing import TYPE_CHECKING, Any

from stages import Stage, Values, Wildcards, picked

from earmark.config import load_config
from earmark.models.paper.base import DevianceModel
from earmark.models.spec import ModelSpec
from earmark.models.weights import weights_beside
from earmark.registry import file_of
from earmark.study.experiments.registry import POOLED, PUBLISHED

if TYPE_CHECKING:
    from study import Study

# The model of the replication. Its stores lie directly under features/ and spikes/, the others' in folders.
REPLICATED = "paper"
_TRIAL_SET = ("trials", "experiment")


class Fitting:
    def __init__(self, study: "Study") -> None:
        self._study = study
        fitted = [name for name, spec in study.specs.items() if _is_fitted(spec.code)]
        self.models = sorted(fitted, key=lambda name: name != REPLICATED)
        self.features = {
            name: study.plan.stage(
                f"{name}.features", f"models.{name}", after=[study.stimuli], per=_TRIAL_SET
            )
            for name in self.models
        }
        self.fits = {
            name: study.plan.stage(name, f"models.{name}", "analysis.folds", after=[study.stimuli])
            for name in self.models
        }
        self._feature_settings: dict[tuple[str, int], Values] = {}
        # The models that have features of their own under the study's config.
        self.owners = [name for name in self.models if self._owner(name, study.plan.study) == name]
        self.unpooled = [name for name in study.ours if name not in POOLED]

    def stage(self, model: str) -> Stage | None:
        """The stage of a fitted model's scores."""
        return self.fits.get(model)

    def scored(self, model: str) -> list[str]:
        """The experiments whose scores these stages make. Any other is heard as a recording is."""
        return self._study.detection if model in self.models else []

    def weights(self, model: str, values: Values) -> str | None:
        """The pooled weights. Without the paper's experiments to fit them to, a model keeps its own."""
        made = model in self.models and self._study.builtin
        return self.fits[model].files(values, f"weights/{model}.json") if made else None

    def shipped(self) -> dict[str, str]:
        ours = [
            model for model in self.models if self._study.builtin and model not in self._study.users_models
        ]
        sources = {model: file_of(str(self._study.specs[model].source)) for model in ours}
        return {f"results/weights/{model}.json": str(weights_beside(file)) for model, file in sources.items()}

    def own_fits(self, model: str, experiment: str) -> list[str]:
        """The table that holds a model's weights for this experiment alone, if the study fits any."""
        if experiment not in self.scored(model):
            return []
        folder = f"{experiment}/" if self._study.experiments[experiment].table else ""
        return [f"results/weights/{folder}{model}_fits.csv"]

    def folder(self, kind: str, model: str) -> str:
        """Where a model's stores of `kind`, features or spikes, lie."""
        return kind if model == REPLICATED else f"{kind}/{model}"

    def features_at(self, models: list[str]) -> Any:
        """A params function for the checked settings of some models' features."""
        return lambda wildcards: [
            self._features_of(model, self.features[model].config(wildcards)) for model in models
        ]

    def features_key(self, model: str, values: Values) -> str:
        """What is equal for two configs under which a model has the same features."""
        return json.dumps([self._features_of(model, values), picked(values, "stimuli", "experiments")])

    def reads_features(self, model: str, **fixed: Any) -> Any:
        """An input function for a model's features."""
        return lambda wildcards: self._stores(
            model, self.fits[model].config(wildcards), **{**wildcards, **fixed}
        )

    def published_at(self, model: str, config: Callable[[Wildcards], Values]) -> Any:
        """An input function for the published trials and a model's features of them, under a job's config."""
        chosen = {"trials": PUBLISHED, "experiment": self._study.detection}
        return lambda wildcards: {
            "features": self._stores(model, config(wildcards), **chosen),
            "stimuli": self._study.stimuli.files(
                config(wildcards), "stimuli/{trials}/{experiment}", **chosen
            ),
        }

    def points_at(self, model: str, points: Callable[[Wildcards], dict[str, Values]]) -> Any:
        """A params function: for each of a job's points, the settings that fit and measure a model."""
        return lambda wildcards: {
            point: picked(values, model, f"models.{model}", "analysis")
            for point, values in points(wildcards).items()
        }

    def kin_at(self, config: Callable[[Wildcards], Values]) -> Any:
        """A params function: for each of our `unpooled` experiments, the pooled ones with the same sounds."""

        def kin(wildcards: Wildcards) -> dict[str, list[str]]:
            designs = config(wildcards)["stimuli"]
            return {
                name: [each for each in POOLED if designs[each]["group"] == designs[name]["group"]]
                for name in self.unpooled
            }

        return kin

    def _stores(self, model: str, values: Values, **wildcards: Any) -> Any:
        owner = self._owner(model, values)
        path = self.folder("features", owner) + "/{trials}/{experiment}.zarr"
        return self.features[owner].files(values, path, **wildcards)

    def _owner(self, model: str, values: Values) -> str:
        """The first model whose settings give the same features."""
        wanted = self._features_of(model, values)
        return next(each for each in self.models if self._features_of(each, values) == wanted)

    def _features_of(self, model: str, values: Values) -> Values:
        if (model, id(values)) not in self._feature_settings:
            spec = ModelSpec.of(model, load_config(self._study.model_settings(model, values=values)))
            self._feature_settings[model, id(values)] = spec.settings.features.model_dump(mode="json")
        return self._feature_settings[model, id(values)]


def _is_fitted(code: Any) -> bool:
    return isclass(code) and issubclass(code, DevianceModel)
