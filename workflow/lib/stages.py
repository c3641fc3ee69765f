"""Where each stage's results live, so that a sweep shares work by content.

A stage is known by the config keys that it and the stages before it read. With the study's own values its
files lie directly under results/; with any others, under results/cache/<digest of those values>/.
"""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple

Values = dict[str, Any]
Wildcards = Mapping[str, str]
PLACE_PATTERN = r"(cache/[0-9a-f]+/)?"


@dataclass
class Plan:
    """The study's config and those of a sweep's points, as plain values."""

    study: Values
    points: list[Values] = field(default_factory=list)

    def stage(self, *keys: str, after: Sequence["Stage"] = (), per: Sequence[str] = ()) -> "Stage":
        """Declare a stage. A key may end in a wildcard, as in "stimuli.{experiment}".

        `per` names the wildcards that split the stage into jobs, each shared between points on its own.
        """
        return Stage(self, keys, after, per)

    def values_of(self, changes: Sequence[Values]) -> list[Values]:
        """Each point's values of every key that any point changes."""
        keys = list(dict.fromkeys(key for change in changes for key in change))
        return [{key: _lookup(point, key) for key in keys} for point in self.points]


class Stage:
    """A rule of the stage writes to "results/{place}...", and reads other stages' files through `reads`."""

    def __init__(self, plan: Plan, keys: Sequence[str], after: Sequence["Stage"], per: Sequence[str]) -> None:
        self._plan = plan
        self._own_keys = keys
        self._per = per
        self._keys = sorted({*keys, *(key for stage in after for key in stage._keys)})
        self._places: dict[tuple[int, tuple[str, ...]], str] = {}

    def settings(self, wildcards: Wildcards) -> Values:
        """The stage's own keys with their values, for a rule's params. A script gives them to load_config."""
        return picked(self.config(wildcards), *(_filled(key, wildcards) for key in self._own_keys))

    def reads(self, stage: "Stage", path: str, **fixed: str | Sequence[str]) -> Callable[[Wildcards], Any]:
        """An input function for a file of `stage`. A wildcard fixed to a list gives a list of files."""

        def locate(wildcards: Wildcards) -> str | list[str]:
            return stage.files(self.config(wildcards), path, **{**wildcards, **fixed})

        return locate

    def files(self, values: Values, path: str, **wildcards: Any) -> Any:
        """Where this stage keeps `path` under the config `values`."""
        for name, choices in wildcards.items():
            if not isinstance(choices, str):
                found = [self.files(values, path, **{**wildcards, name: choice}) for choice in choices]
                return [file for each in found for file in ([each] if isinstance(each, str) else each)]
        return f"results/{self.place(values, wildcards)}{path.format(**wildcards)}"

    def place(self, values: Values, wildcards: Wildcards) -> str:
        split = {name: wildcards[name] for name in self._per if name in dict(wildcards)}
        keys = tuple(_filled(key, split) for key in self._keys)
        if (id(values), keys) not in self._places:
            ours, study = ({key: _lookup(each, key) for key in keys} for each in (values, self._plan.study))
            digest = hashlib.sha256(json.dumps(ours, sort_keys=True).encode()).hexdigest()[:12]
            self._places[id(values), keys] = "" if ours == study else f"cache/{digest}/"
        return self._places[id(values), keys]

    def config(self, wildcards: Wildcards) -> Values:
        """A whole config that leads to the job's place."""
        wildcards = dict(wildcards)
        candidates = (self._plan.study, *self._plan.points)
        return next(
            values for values in candidates if self.place(values, wildcards) == wildcards.get("place", "")
        )


class Share(NamedTuple):
    """The trials that one job of a rule takes.

    The default is any one experiment, in any place. A whole share is several of our experiments under the
    study's own config. Its rule has no wildcards, and so Snakemake prefers it for those files.
    """

    trials: str = "{trials}"
    experiments: Sequence[str] = ("{experiment}",)
    label: str = ""  # of a whole share, if its set of trials does not tell it from the others

    @property
    def whole(self) -> bool:
        return self != Share()

    @property
    def suffix(self) -> str:
        """Of the rule's name."""
        return f"_{self.label or self.trials}" if self.whole else ""

    def paths(self, *patterns: str) -> list[str]:
        """For each experiment, the files like `patterns`."""
        return [
            self._root + pattern.format(trials=self.trials, experiment=name)
            for name in self.experiments
            for pattern in patterns
        ]

    def record(self, folder: str, rule: str, extension: str) -> str:
        """The path of a job's log or benchmark."""
        return f"{self._root}{folder}/{rule}{self.suffix or '_{trials}_{experiment}'}{extension}"

    def each(self, function: Callable[[Wildcards], Any]) -> Callable[[Wildcards], list[Any]]:
        """An input or params function that lists what `function` gives for each experiment's wildcards."""
        own = [{"trials": self.trials, "experiment": name} for name in self.experiments]
        return lambda wildcards: [function(each) for each in (own if self.whole else [wildcards])]

    @property
    def _root(self) -> str:
        return "results/" if self.whole else "results/{place}"


def picked(values: Values, *keys: str) -> Values:
    """Some dotted keys with their values, without those that the config lacks."""
    return {key: value for key in keys if (value := _lookup(values, key)) is not None}


def _filled(key: str, wildcards: Wildcards) -> str:
    """Fill in a key's wildcard. A job that spans all its values depends on the whole section."""
    section, _, last = key.rpartition(".")
    if not last.startswith("{"):
        return key
    name = last.strip("{}")
    return f"{section}.{wildcards[name]}" if name in dict(wildcards) else section


def _lookup(values: Values, key: str) -> Any:
    return reduce(lambda section, name: (section or {}).get(name), key.split("."), values)
