"""A model as a user asks for it: its code, settings and weights. Every model is built here."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from earmark.audio.band import AUDIBLE_RATE, Band
from earmark.audio.blocks import Audio
from earmark.audio.conditioning import require_format
from earmark.config import SCHEMAS, Changes, Config, load_config
from earmark.errors import EarmarkError, naming
from earmark.models.base import Model
from earmark.models.checked import CheckedModel
from earmark.models.excerpt import WHOLE, Excerpt, top_hz
from earmark.models.function import FunctionModel, keywords
from earmark.models.runner import Runner
from earmark.models.weights import Weights, weights_beside
from earmark.registry import DEFAULT_MODEL, MODELS, installed, loaded, own_source, refresh, users_code
from earmark.settings import Settings

# A name, "FILE.py:NAME" or "MODULE:NAME"; a function f(samples, rate); or a subclass of Model.
ModelLike = str | Callable[..., Any]


@dataclass(frozen=True)
class ModelSpec:
    source: ModelLike  # never a bare name. As text it can be sent to another process
    settings: Any
    weights: Weights

    @classmethod
    def of(
        cls,
        model: ModelLike | None,
        config: Changes,
        weights: str | Path | None = None,
        *,
        every_sound: bool = False,
    ) -> "ModelSpec":
        """A model with its section of `config`. With no `model`, it is the weights', or the default."""
        own = None if weights is None else Weights.load(weights)
        if model is None and own and own.model not in MODELS:
            raise EarmarkError(
                f"{weights}: these weights are for the model {own.model!r}, which is not one of Earmark's; "
                "weights never load code, so name the model as well"
            )
        model = (own.model if own else DEFAULT_MODEL) if model is None else model
        config = load_config(config, models=[section_name(model)])
        name, source = _identified(model, config)
        if isinstance(source, str):
            refresh(source)
        spec = cls(source, _settings(name, _code(source), config), _default_weights(name, _code(source)))
        if own is not None:
            # A threshold in the config is the later word, as one among the options is.
            stated = any(key.startswith(f"{name}.threshold") for key in config.changes)
            if stated and _is_model(spec.code):
                own = replace(own, threshold=None)
            with naming(weights):
                spec = spec.with_weights(own)
        if not every_sound:
            return spec
        if listing := spec._for_every_sound():
            return listing
        raise EarmarkError(f"listing every sound needs the model {DEFAULT_MODEL!r}, not {name!r}")

    @property
    def name(self) -> str:
        return self.weights.model

    @property
    def code(self) -> Callable[..., Any]:
        """The model's class or function."""
        return _code(self.source)

    def with_weights(self, weights: Weights) -> "ModelSpec":
        """The same model under other weights. If they hold only a threshold, its own arrays stay."""
        if weights.model != self.name:
            raise EarmarkError(f"these weights are for the model {weights.model!r}, not {self.name!r}")
        settings = self.settings
        if isinstance(code := self.code, type) and issubclass(code, Model):
            with users_code(self.name):
                settings, weights = code.settings_for(settings, weights), code.upgraded(weights)
        given, own = ({key: array.shape for key, array in w.arrays.items()} for w in (weights, self.weights))
        if given and own and given != own:
            raise EarmarkError(f"the arrays do not fit the model {self.name!r}, which takes {own}")
        weights = replace(weights, arrays=weights.arrays or self.weights.arrays)
        return replace(self, settings=settings, weights=weights)

    def build(self) -> Model:
        code = self.code
        arguments = (self.settings, self.weights.arrays)
        make = partial(code, *arguments) if _is_model(code) else partial(FunctionModel, code, self.settings)
        # Earmark's own models are held to the interface by its tests, which costs a run no time.
        ours = _is_model(code) and code.__module__.startswith("earmark.")
        model = make() if ours else CheckedModel(self.name, make)
        if self.weights.threshold is not None:
            model.threshold = self.weights.threshold
        return model

    def describe(self, model: Model) -> dict[str, Any]:
        """What a curve from one of its models carries along."""
        facts = ("threshold", "step_s", "resolution_s", "delay_s", "opening_s", "min_gap_s")
        return {"model": self.name} | {fact: float(getattr(model, fact)) for fact in facts}

    def heard(self, excerpt: Excerpt) -> Excerpt:
        """Unless the user chose a band, it is the one in which the weights were fitted."""
        fitted = self.weights.band
        return replace(excerpt, band=Band(*fitted)) if fitted and not excerpt.band else excerpt

    def runner(
        self, audio: Audio, excerpt: Excerpt = WHOLE, *, evidence: bool = False, point_above: bool = True
    ) -> Runner:
        """Return a runner of this model on an excerpt of `audio`. With `evidence` it keeps that for `fit`."""
        with naming(audio.name):
            require_format(audio.rate, audio.channels, transposed=True)
            band = self.heard(excerpt).band or (Band() if audio.rate < AUDIBLE_RATE else None)
            spec, passband = self, None
            if band:
                usual = self.build()
                passband = band.at(audio.rate, top_hz(usual))
            # Beyond hearing nothing grabs a listener's attention, and a bat's tenth call is wanted as its
            # first is. So there a model that can list every sound does, unless its user fits it.
            if passband and passband.speed != 1 and self.weights.threshold is None and not evidence:
                spec = self._for_every_sound() or self
            runner = Runner(
                spec.build,
                audio,
                passband=passband,
                skip_s=excerpt.skip_s,
                evidence=evidence,
                point_above=point_above,
            )
        if passband:
            # A call and its echoes stay one event.
            runner.model.min_gap_s = usual.min_gap_s * passband.speed
        return runner

    def _for_every_sound(self) -> "ModelSpec | None":
        code: Any = self.code
        with users_code(self.name):
            changed = code.for_every_sound(self.settings, self.weights) if _is_model(code) else None
        return ModelSpec(self.source, *changed) if changed else None


def model_names(config: Config) -> list[str]:
    """Earmark's models, those of installed packages, and those that `config` adds or switches off."""
    return [name for name, source in (installed() | config.models).items() if source]


def section_name(model: ModelLike) -> str:
    """The name of a model's section in the config: that of its function or class, unless it was given one."""
    if isinstance(model, str) and ":" not in model:
        return model
    name = model.rpartition(":")[2] if isinstance(model, str) else getattr(model, "__name__", "function")
    return f"my_{name}" if name in SCHEMAS else name.strip("<>")


def _identified(model: ModelLike, config: Config) -> tuple[str, ModelLike]:
    if not isinstance(model, str):
        if not callable(model):
            raise EarmarkError(f"a model is a name, a function or a subclass of Model, not {model!r:.40}")
        return section_name(model), model
    if ":" in model:
        return section_name(model), model
    if model.lower() in MODELS:
        return model.lower(), own_source(model.lower())
    known = {name: source for name, source in (installed() | config.models).items() if source}
    for name in (model, *known):
        if name in known and name.lower() == model.lower():
            return name, known[name]
    raise EarmarkError(
        f"unknown model {model!r}: choose from {', '.join(known)}, or name your own as FILE.py:FUNCTION"
    )


def _code(source: ModelLike) -> Callable[..., Any]:
    return loaded(source) if isinstance(source, str) else source


def _is_model(code: Callable[..., Any]) -> bool:
    if inspect.isclass(code) and not issubclass(code, Model):
        raise EarmarkError(f"model {code.__name__}: a class must be a subclass of earmark.Model")
    return inspect.isclass(code)


def _settings(name: str, code: Any, config: Config) -> Any:
    if name in MODELS:
        return getattr(config, name)
    with users_code(name):
        if not _is_model(code):
            return keywords(code, config, name)
        schema: Any = inspect.get_annotations(code.__init__, eval_str=True).get("settings")
        return config.section(name, schema if hasattr(schema, "model_validate") else Settings)


def _default_weights(name: str, code: Any) -> Weights:
    if name in MODELS:
        return Weights.shipped(name)
    file = Path(getattr(sys.modules.get(getattr(code, "__module__", "")), "__file__", None) or "nowhere")
    if (beside := weights_beside(file)).is_file():
        return replace(Weights.load(beside), model=name)
    return Weights(name)
