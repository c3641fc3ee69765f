"""From an experiment's design to its trials."""

import zlib
from collections.abc import Iterator
from itertools import product
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from earmark.study.experiments.bank import Bank
from earmark.study.experiments.composer import Composer, Condition, amplitude
from earmark.study.experiments.composers import COMPOSERS
from earmark.study.experiments.settings import Design, StimuliSettings
from earmark.study.experiments.stimuli import Placement, Stimuli


def synthesise(
    settings: StimuliSettings, experiment: str, trials: str = "published", *, seed: int | None = None
) -> Stimuli:
    """Return an experiment's `published` or `evaluation` trials, from the configured seed or another."""
    seed = getattr(settings.seed, trials) if seed is None else seed
    return compose(experiment, getattr(settings, experiment), Bank(settings.bank), seed, trials)


def compose(experiment: str, design: Design, bank: Bank, seed: int, trials: str) -> Stimuli:
    """Each trial draws from a generator of its own, so it sounds the same whichever others are made."""
    composer = resolve_name(COMPOSERS[experiment])(design, bank)
    gain = amplitude(design.gain_db)
    rows, placements = [], []
    for number, (identity, condition) in enumerate(_trial_conditions(composer, trials), 1):
        rng = np.random.default_rng([seed, zlib.crc32(experiment.encode()), *identity])
        clips = [composer.background(condition["timbre_bg"], rng) for _ in range(composer.clips)]
        row = {"trial": f"{experiment}-{number:03d}", "experiment": experiment, "event_clip": 0} | condition
        if condition["is_test"]:
            # Alternate, so that each clip holds the event equally often in every condition.
            clip = sum(identity) % composer.clips
            event = composer.foreground(condition, clips[clip], rng)._replace(foreground=True)
            clips[clip].append(event)
            end = min(event.start + len(composer.tokens[event.token]), composer.length)
            row |= {
                "event_clip": clip + 1,
                "onset_s": event.start / design.rate,
                "offset_s": end / design.rate,
            }
        rows.append(row | {"duration_s": design.duration_s})
        for clip, scene in enumerate(clips, 1):
            placements += [
                (row["trial"], clip, *placed._replace(gain=gain * placed.gain)) for placed in scene
            ]
    placed = pd.DataFrame(placements, columns=["trial", "clip", *Placement._fields])
    return Stimuli(
        pd.DataFrame(rows), composer.tokens, placed, design.rate, composer.length, design.edge_ramp_s
    )


def _trial_conditions(composer: Composer[Any], trials: str) -> Iterator[tuple[tuple[int, ...], Condition]]:
    """Yield the test trials and then the controls, each with the numbers that seed it."""
    design, conditions = composer.design, composer.conditions()
    for (index, condition), repetition in product(enumerate(conditions, 1), range(1, design.repetitions + 1)):
        yield (
            (1, index, repetition),
            {"is_test": True, "condition": index, "repetition": repetition} | condition,
        )
    controls = len(conditions) * design.repetitions if trials == "evaluation" else design.controls
    # An evaluation set's controls mirror its test trials, so a background alone tells nothing.
    shares = np.cumsum([1.0] * len(design.timbres) if trials == "evaluation" else composer.control_shares())
    counts = np.diff(np.rint(controls * shares / shares[-1]).astype(int), prepend=0)
    for index, (timbre, count) in enumerate(zip(design.timbres, counts, strict=True)):
        for repetition in range(1, count + 1):
            control = {"is_test": False, "condition": 0, "repetition": repetition, "timbre_bg": timbre}
            yield (0, index, repetition), control
