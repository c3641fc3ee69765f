"""Three published studies as trials, each with the `people`'s mean for its condition. See docs/people.md."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from earmark._support.resources import PROJECT
from earmark._support.yaml_files import read_yaml
from earmark.study.experiments.recorded import RecordedTrials
from earmark.study.experiments.sequences import RATE, note, pip, sequence
from earmark.study.experiments.settings import StimuliSettings
from earmark.study.experiments.trial_table import TrialTable

PEOPLE = PROJECT / "config" / "published" / "people.yaml"
# A sequence's sounds, their onsets, and the trials in it.
Sequence = tuple[list[np.ndarray], np.ndarray, list[dict[str, Any]]]

_EARLY_S = 0.05  # a model may date a sound a little before its onset
_PATTERN, _RARE = 5, 0.3
_POOL_HZ = 222 * 2 ** (np.arange(20) / 6)
_RANDOM_PIPS, _READ_PIPS = 85, 20


@cache
def published(study: str) -> dict[str, Any]:
    return read_yaml(PEOPLE)[study]


def p300(settings: StimuliSettings) -> RecordedTrials:
    """Two tones in random order. Each is a trial, whose pattern is the last five, with itself as A."""
    design, means = settings.p300, published("p300")["means"]
    onsets = 1 + design.interval_s * np.arange(design.tones)

    def blocks(rng: np.random.Generator) -> Iterator[Sequence]:
        for number, share in enumerate([_RARE] * design.unequal_blocks + [0.5] * design.equal_blocks):
            drawn, trials = rng.random(design.tones) < share, []
            for last in range(_PATTERN, design.tones):
                pattern = "".join(np.where(drawn[: last + 1][-_PATTERN:] == drawn[last], "A", "B"))
                p_a = share if drawn[last] else round(1 - share, 1)
                window = {"start_s": onsets[last] - _EARLY_S, "end_s": onsets[last] + 0.6}
                trials.append(window | {"pattern": pattern, "p_a": p_a, "people": means[pattern][p_a]})
            # The tones take turns at being the rare one.
            yield [pip(design.tones_hz[(each + number) % 2], design.tone_s) for each in drawn], onsets, trials

    return _trials("p300", ("p_a",), blocks, settings)


def melodies(settings: StimuliSettings) -> RecordedTrials:
    """The start of a folk melody, and then one of fifteen notes."""
    design = settings.melodies

    def probed(_: np.random.Generator) -> Iterator[Sequence]:
        for number, fragment in enumerate(published("melodies")["fragments"][: design.fragments], 1):
            lengths = design.beat_s * np.array([*fragment["beats"], fragment["probe_beats"]])
            onsets = 3 + np.cumsum(lengths) - lengths
            window = {"start_s": onsets[-1] - _EARLY_S, "end_s": onsets[-1] + min(lengths[-1], 0.4)}
            for probe, fit in fragment["means"].items():
                notes = [
                    note(midi + design.semitones, length, design.slope, design.decay) if midi else np.empty(0)
                    for midi, length in zip([*fragment["notes"], probe], lengths, strict=True)
                ]
                yield notes, onsets, [window | {"fragment": number, "probe": probe, "people": fit}]

    return _trials("melodies", ("fragment",), probed, settings)


def regularity(settings: StimuliSettings) -> RecordedTrials:
    """Random pips, which in half the trials begin to cycle. The window opens at the first repeated pip."""

    def pips(rng: np.random.Generator) -> Iterator[Sequence]:
        cells = published("regularity")["means"]
        for cell, _, regular in product(cells, range(settings.regularity.repetitions), (False, True)):
            cycle, tone_s, size = cell["cycle"], cell["tone_ms"] / 1000, len(_POOL_HZ)
            first = _RANDOM_PIPS + cycle
            # Each step is to another frequency. Pips go on past the window, since a model may look ahead.
            steps = np.cumsum(rng.integers(1, size, first + _READ_PIPS + 10)) % size
            if regular:
                steps[_RANDOM_PIPS:] = np.resize(rng.permutation(size)[:cycle], len(steps) - _RANDOM_PIPS)
            onsets = 0.5 + tone_s * np.arange(len(steps))
            trial = {"start_s": onsets[first], "end_s": onsets[first + _READ_PIPS], "regular": regular}
            trial |= {
                "cycle": cycle,
                "tone_ms": cell["tone_ms"],
                "people": cell["hit" if regular else "false_alarm"],
            }
            yield [pip(hz, tone_s) for hz in _POOL_HZ[steps]], onsets, [trial]

    return _trials("regularity", ("cycle", "tone_ms"), pips, settings)


def _trials(
    name: str,
    factors: tuple[str, ...],
    sequences: Callable[[np.random.Generator], Iterable[Sequence]],
    settings: StimuliSettings,
) -> RecordedTrials:
    seed, rows, files = [settings.seed.published, *name.encode()], [], {}
    for number, (sounds, onsets, trials) in enumerate(sequences(np.random.default_rng(seed)), 1):
        file = f"sequence-{number:03d}.flac"
        files[file] = partial(sequence, sounds, onsets, [*seed, number])
        rows += [{"file": file, "is_test": True} | trial for trial in trials]
    return RecordedTrials(TrialTable(pd.DataFrame(rows), factors, {}, False).numbered(name), files, RATE)
