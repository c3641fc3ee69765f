"""What each part of the default model earns, and its agreement with studies that chose nothing."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import pandas as pd

from earmark.config import Config, load_config
from earmark.errors import Say
from earmark.models.spec import ModelSpec
from earmark.registry import DEFAULT_MODEL
from earmark.study.agreement.api import agreement, agreement_in
from earmark.study.paradigms.criteria import CRITERIA, metrics
from earmark.study.paradigms.responses import responses
from earmark.study.validation import labelled, real

WHOLE = "nothing"
# Each part, and the settings that take it out.
WITHOUT: dict[str, dict[str, float]] = {
    WHOLE: {},
    "deviance": {"deviance.near": 0, "deviance.far": 0},
    "context": {"memory.context": 0},
    "distance": {"deviance.near": 10, "deviance.far": 0},
    "deviance among irregular sounds": {"deviance.irregular": 0},
    "habituation": {"habituation.strength": 0},
    "novelty of being heard": {"novelty.heard": 0},
    "novelty of contrast": {"novelty.contrast": 0},
    "novelty of level": {"novelty.level": 0, "novelty.busy_level": 0},
    "busy scenes": {"novelty.busy": 1e6},
    "gap": {"gap": 0},
    "presence": {"presence": 0},
    "build-up": {"build_up_s": 0},
}
# The shipped values lie between these, and are no candidate, since they were chosen with all the studies.
CANDIDATES = {"memory.sounds": (6, 24), "memory.context": (1, 6), "memory.spectrum": (0.18, 0.35)}


def tables(config: Config, say: Say) -> dict[str, pd.DataFrame]:
    """Return `ablation` and `held_out`. The config names the folders `people`, `labelled` and `esc10`."""
    ablated = {part: _changed(config, changes) for part, changes in WITHOUT.items()}
    points = [dict(zip(CANDIDATES, values, strict=True)) for values in product(*CANDIDATES.values())]
    candidates = {", ".join(f"{key} {value}" for key, value in each.items()): each for each in points}
    specs = ablated | {name: _changed(config, changes) for name, changes in candidates.items()}
    people = _agreement(specs, config, say)

    calls = labelled.benchmark(str(config.labelled), ablated, say).set_index(["set", "model"])
    scenes = real.benchmark(str(config.esc10), ablated).set_index("model")
    ablation = pd.DataFrame(
        {
            "people": people.mean(axis=1),
            "labelled": calls["onset_auc"][labelled.MEAN],
            "scenes": scenes["auc"],
            "paradigms": {part: _paradigms_passed(spec, config) for part, spec in ablated.items()},
        },
        index=pd.Index(ablated, name="without"),
    )
    chosen = held_out(people.loc[list(candidates)])
    return {
        "ablation": ablation.reset_index(),
        "held_out": chosen.assign(shipped=people.loc[WHOLE, chosen["experiment"]].to_numpy()),
    }


def held_out(agreements: pd.DataFrame) -> pd.DataFrame:
    """Score each study, a column, under the candidate, a row, that does best on average in the others."""
    rows = []
    for study in agreements:
        best = agreements.drop(columns=study).mean(axis=1).idxmax()
        rows.append((study, best, agreements.loc[best, study]))
    return pd.DataFrame(rows, columns=["experiment", "settings", "r"])


def _changed(config: Config, changes: Mapping[str, Any]) -> ModelSpec:
    dotted = {f"{DEFAULT_MODEL}.{key}": value for key, value in changes.items()}
    return ModelSpec.of(DEFAULT_MODEL, load_config(config, dotted))


def _agreement(specs: Mapping[str, ModelSpec], config: Config, say: Say) -> pd.DataFrame:
    """Return r by model and study: the built-in ones, and those in the folder `people`."""
    both = pd.concat([agreement(specs, config, say=say), agreement_in(str(config.people), specs, say)])
    return both.pivot_table(index="model", columns="experiment", values="r", sort=False)


def _paradigms_passed(spec: ModelSpec, config: Config) -> int:
    values = metrics(responses(spec.build, config.paradigms), spec.name)["value"]
    met = pd.Series([each.met(value) for each, value in zip(CRITERIA, values, strict=True)])
    return int(met.groupby([each.paradigm for each in CRITERIA]).all().sum())
