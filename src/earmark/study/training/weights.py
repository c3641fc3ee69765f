"""The adaptive model's weights in the study: when they must be trained, and which to score with."""

import json
from pathlib import Path
from typing import Any

from earmark._support.yaml_files import dotted
from earmark.config import Config
from earmark.errors import EarmarkError
from earmark.models.weights import Weights, shipped_path
from earmark.study.training import EXPERIMENT_OF, UNSEEN

MODEL = "adaptive"
_SECTIONS = {
    "background": "memory_s lag_s range_db",
    "training": "seed scenes voice_scenes stimulus_seeds hidden voice_hidden rounds penalty jitter",
}
TRAINED_ON = tuple(f"{MODEL}.{section}.{key}" for section, keys in _SECTIONS.items() for key in keys.split())
_ALL = f"{MODEL}.json"
_HELD_OUT = sorted(set(EXPERIMENT_OF.values()))


def record(config: Config) -> dict[str, Any]:
    """Return the config's values of the keys that training reads."""
    values = dotted({MODEL: config.adaptive.model_dump(mode="json")})
    return {key: values[key] for key in TRAINED_ON}


def needs_training(config: Config) -> bool:
    """Return whether the config differs from what the shipped weights were trained with."""
    return Weights.shipped(MODEL).trained_with != record(config)


def check_seeds(config: Config) -> None:
    """Refuse a study whose trials the model would be trained on."""
    for name, seed in config.stimuli.seed.model_dump().items():
        if seed in config.adaptive.training.stimulus_seeds:
            raise EarmarkError(
                f"config: stimuli.seed.{name} is {seed}, and the adaptive model is trained on that seed's "
                "trials: change it, or adaptive.training.stimulus_seeds"
            )


def shipped_files() -> dict[str, Path]:
    """Return where the package keeps each file that `train` writes, by its name in `train`'s folder."""
    return {_ALL: shipped_path(MODEL)} | {
        f"unseen/{name}.json": UNSEEN / f"{name}.json" for name in _HELD_OUT
    }


def train(config: Config, folder: str | Path) -> None:
    """Write the weights that learnt from everything, and for each experiment those that lacked its sounds."""
    # Imported here, since the workflow loads this module to plan.
    from earmark.models.adaptive.network import EVENT, VOICE
    from earmark.models.adaptive.salience import Preferences
    from earmark.study.training.examples import event_bags, voice_bags
    from earmark.study.training.learning import learn

    check_seeds(config)
    settings, training = config.adaptive, config.adaptive.training
    arrays = {name: Preferences().arrays() for name in shipped_files()}
    for network, make, hidden in (
        (EVENT, event_bags, training.hidden),
        (VOICE, voice_bags, training.voice_hidden),
    ):
        bags = make(settings)
        for name, each in arrays.items():
            each |= learn([bag for bag in bags if Path(name).stem not in bag.used], network, hidden, training)
    Path(folder, "unseen").mkdir(parents=True, exist_ok=True)
    for name, each in arrays.items():
        Weights(MODEL, each, trained_with=record(config)).save(Path(folder, name))


def weights_by_fit(folder: str | Path | None, experiment: str, config: Config) -> dict[str, Weights]:
    """Return the weights that learnt from `all`, and those to which the experiment's sounds are `unseen`.

    `folder` is one that `train` wrote, or None for the shipped weights. Raises `EarmarkError` if they were
    not trained as the config says, or were trained on the study's trials.
    """
    check_seeds(config)
    design = getattr(config.stimuli, experiment, None) if experiment not in config.experiments else None
    held_out = EXPERIMENT_OF.get(getattr(design, "group", ""))
    names = {"all": _ALL, "unseen": f"unseen/{held_out}.json" if held_out else _ALL}
    paths = {
        fit: shipped_files()[name] if folder is None else Path(folder, name) for fit, name in names.items()
    }
    return {fit: _checked(path, record(config)) for fit, path in paths.items()}


def _checked(path: Path, wanted: dict[str, Any]) -> Weights:
    weights = Weights.load(path)
    for key, value in wanted.items():
        if (then := weights.trained_with.get(key)) != value:
            raise EarmarkError(
                f"{path}: trained with {key} = {json.dumps(then)}, but the config has {json.dumps(value)}; "
                "train the model again"
            )
    return weights
