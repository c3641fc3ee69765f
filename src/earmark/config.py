"""The whole configuration: config/defaults/, with the user's changes laid over it."""

import json
import re
from collections.abc import Collection, Mapping
from functools import cache
from os import PathLike
from pkgutil import resolve_name
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, RootModel, ValidationError

from earmark._support.resources import PROJECT
from earmark._support.yaml_files import dotted, merged, read_yaml
from earmark.errors import EarmarkError, naming
from earmark.registry import MODELS, installed, own_source
from earmark.settings import usable_name

T = TypeVar("T", bound=BaseModel)

# Each schema lives with the code that reads it, and is loaded when its section is changed or read.
SCHEMAS = {name: own_source(name, "settings") for name in MODELS} | {
    "models": "earmark.config:ModelSources",
    "experiments": "earmark.study.experiments.sources:ExperimentTables",
    "builtin_experiments": "earmark.study.experiments.sources:Switch",
    "stimuli": "earmark.study.experiments.settings:StimuliSettings",
    "analysis": "earmark.study.stats.settings:AnalysisSettings",
    "attention": "earmark.study.attention.settings:AttentionSettings",
    "labelled": "earmark.study.validation.settings:Folder",
    "people": "earmark.study.validation.settings:Folder",
    "kinds": "earmark.study.validation.settings:Folder",
    "esc10": "earmark.study.validation.settings:Folder",
    "paradigms": "earmark.study.paradigms.settings:ParadigmSettings",
    "agreement": "earmark.study.agreement.settings:AgreementSection",
    "listening": "earmark.study.listening.settings:ListeningSettings",
}


def _free(name: str) -> str:
    if name.lower() in SCHEMAS:
        raise ValueError("Earmark uses this name itself: choose another")
    return usable_name(name)


def _source(source: str) -> str:
    if not re.fullmatch(r".+:[\w.]+", source):
        raise ValueError("name a function or class, as in mine.py:flux or package.module:Flux")
    return source


class ModelSources(RootModel, defer_build=True):
    root: dict[Annotated[str, AfterValidator(_free)], Annotated[str, AfterValidator(_source)] | None]


class Config:
    """Checked settings, a section an attribute: `config.paper.kalman.gate`.

    `changes` holds every key that was given, dotted, with its value.
    """

    def __init__(self, changes: Mapping[str, Any]) -> None:
        self.changes = dict(changes)
        self._values = merged(_defaults(), changes)

    def __getattr__(self, section: str) -> Any:
        if section not in SCHEMAS:
            raise AttributeError(f"the config has no section {section!r}")
        checked = self.section(section, resolve_name(SCHEMAS[section]))
        setattr(self, section, checked.root if isinstance(checked, RootModel) else checked)
        return getattr(self, section)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Config) and self.values() == other.values()

    def __hash__(self) -> int:
        return hash(json.dumps(self.values(), sort_keys=True))

    def __repr__(self) -> str:
        return f"load_config({self.changes!r})"

    def section(self, name: str, schema: type[T]) -> T:
        """Return one section, checked against `schema`. This is how a user's model gets its settings."""
        values = self._values.get(name)
        return validated(schema, {} if values is None else values, "config", name)

    def values(self) -> dict[str, Any]:
        """Return every section as plain values."""
        checked = {name: self.section(name, resolve_name(schema)) for name, schema in SCHEMAS.items()}
        return self._values | {name: each.model_dump(mode="json") for name, each in checked.items()}


Changes = Config | Mapping[str, Any] | str | PathLike[str] | None


def load_config(*changes: Changes, models: Collection[str] = ()) -> Config:
    """Return the default settings with changes applied, after checking them.

    Parameters
    ----------
    *changes : path or mapping
        YAML files or mappings, with nested or dotted keys. Where two give the same key, the later one wins.
        An earlier result of this function may come first.
    models : collection of str
        The names of your own models that may have a section, although the config does not list them. No
        model's code is loaded.

    Returns
    -------
    Config
        The settings, with each section as an attribute. Its method `values()` returns them as nested
        dictionaries. Every function that has a `config` argument takes it.

    Raises
    ------
    EarmarkError
        If a key is unknown or a value is out of range. The message names the key.

    Examples
    --------
    >>> earmark.load_config({"paper.kalman.gate": 9}).paper.kalman.gate
    9.0
    """
    given = [change for change in changes if change is not None]
    if not given:
        return _default_config()
    if len(given) == 1 and isinstance(given[0], Config):
        return given[0]
    stated: dict[str, Any] = {}
    for change in given:
        if isinstance(change, Config):
            stated = dict(change.changes)
        else:
            with naming("config" if isinstance(change, Mapping) else change):
                new = dotted(change if isinstance(change, Mapping) else read_yaml(change))
            stated = {key: value for key, value in stated.items() if key not in new} | new
    config = Config(stated)
    for section in dict.fromkeys(key.partition(".")[0] for key in stated):
        if section in SCHEMAS:
            getattr(config, section)
        elif section not in (*models, *config.models) and section not in installed():
            raise EarmarkError(f"config: {section}: unknown key")
    return config


def validated(schema: type[T], values: Any, source: str, *within: str) -> T:
    """Return `values` as a `schema`, or raise one error that names `source` and every key at fault."""
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, (*within, *fault['loc']))).removesuffix('.[key]')}: "
            + ("unknown key" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        )
        raise EarmarkError(f"{source}: {'; '.join(faults)}") from None


@cache
def _default_config() -> Config:
    return Config({})


@cache
def _defaults() -> dict[str, Any]:
    files = sorted((PROJECT / "config" / "defaults").glob("*.yaml"))
    return {section: values for file in files for section, values in read_yaml(file).items()}
