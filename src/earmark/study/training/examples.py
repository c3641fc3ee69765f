"""Scenes as a network sees them: bags of steps, in which some stand out or none does."""

import zlib
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from earmark.config import load_config
from earmark.models.adaptive.background import Background
from earmark.models.adaptive.measures import Deviances, Measures
from earmark.models.adaptive.opening import lead_in
from earmark.models.adaptive.settings import AdaptiveSettings
from earmark.models.adaptive.spectra import Analyser, heard_s
from earmark.study.experiments.bank import Bank
from earmark.study.experiments.synthesis import synthesise
from earmark.study.training import EXPERIMENT_OF, TRAINING_BANK
from earmark.study.training.material import Draw, shelves
from earmark.study.training.scene import Scene
from earmark.study.training.scenes import KINDS, VOICE_KINDS, Mix, random_scene, trial_scenes

# After an event's end, the model may still claim it for this long, and must have let go after this long.
_CLAIM_S, _LET_GO_S = 0.16, 0.36
_BAG_STEPS = 100  # a longer background makes several bags
# `level_matched` is left out, so that its task stays new to the model.
_EXPERIMENTS = ("music", "music2", "nature", "speech")


class Bag(NamedTuple):
    measures: np.ndarray  # (steps, measures)
    is_event: bool
    used: frozenset[str]  # the experiments whose sounds it holds


def event_bags(settings: AdaptiveSettings) -> list[Bag]:
    training = settings.training
    scenes = chain(random_scenes(KINDS, training.seed, training.scenes), _trials(training.stimulus_seeds))
    return [bag for scene, used in scenes for bag in bags(scene, used, settings)]


def voice_bags(settings: AdaptiveSettings) -> list[Bag]:
    scenes = random_scenes(VOICE_KINDS, settings.training.seed, settings.training.voice_scenes)
    return [bag for scene, used in scenes for bag in bags(scene, used, settings)]


def random_scenes(kinds: Mix, seed: int, count: int) -> Iterator[tuple[Scene, set[str]]]:
    """Yield about `count` scenes, each with the experiments whose sounds it holds."""
    own, study = shelves(Bank(TRAINING_BANK)), shelves(Bank(None))
    for kind, (share, lengths_s) in kinds.items():
        for number in range(round(share * count)):
            draw = Draw(np.random.default_rng([seed, zlib.crc32(kind.__name__.encode()), number]), own, study)
            yield random_scene(draw, kind, lengths_s), draw.used


def _trials(seeds: tuple[int, ...]) -> Iterator[tuple[Scene, set[str]]]:
    # The default designs, so that the weights depend on the `adaptive` section alone.
    stimuli = load_config().stimuli
    for experiment in _EXPERIMENTS:
        used = {EXPERIMENT_OF[getattr(stimuli, experiment).group]}
        for seed in seeds:
            for scene in trial_scenes(synthesise(stimuli, experiment, seed=seed)):
                yield scene, used


def measure(sound: np.ndarray, settings: AdaptiveSettings) -> np.ndarray:
    spectra = Analyser().push(sound)
    deviances = Deviances(len(spectra.sharp))
    known = Background(settings.background, lead_in(spectra)).push(spectra, deviances.read)
    return Measures().push(deviances, known)


def bags(scene: Scene, used: set[str], settings: AdaptiveSettings) -> Iterator[Bag]:
    measures = measure(scene.sound, settings).astype(np.float16)
    time = heard_s(np.arange(len(measures)))
    judged = np.ones(len(time), bool)
    for start, end in scene.events:
        if (inside := (time > start + 0.02) & (time < end + _CLAIM_S)).any():
            yield Bag(measures[inside], True, frozenset(used))
    for start, end in scene.events + scene.doubtful:
        judged &= (time < start) | (time > end + _LET_GO_S)
    for part in np.array_split(measures[judged], max(judged.sum() // _BAG_STEPS, 1)):
        if len(part):
            yield Bag(part, False, frozenset(used))
