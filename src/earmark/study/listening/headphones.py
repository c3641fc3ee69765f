"""A check for headphones by Huggins pitch, after Milne et al. 2021 (doi:10.3758/s13428-020-01514-0).

Of three noises, one has a narrow band inverted in the right ear. Each ear alone hears plain noise, and only
ears that are fed separately hear a faint tone in it.
"""

import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np

from earmark.study.listening.steps import HEADPHONES, Step
from earmark.study.listening.wording import filled

EXAMPLES = 2  # come first, with feedback. A second attempt would instead let more loudspeakers pass
TRIALS = EXAMPLES + 6  # the six must all be right
RATE = 44_100
_CENTRE_HZ, _HALF_WIDTH = 600, 0.06
CHOICES = ("1", "2", "3")


def form(words: Mapping[str, str]) -> dict[str, Any]:
    options = [{"value": each, "label": filled(words["noise"], number=each), "key": each} for each in CHOICES]
    return {"kind": "which", "question": words["headphones_question"], "options": options}


def check_steps(words: Mapping[str, str]) -> list[Step]:
    return [
        Step(HEADPHONES, [(secrets.randbits(63), 0) for _ in CHOICES], [secrets.choice(CHOICES)], advice)
        for advice in [words["headphones_advice"]] * EXAMPLES + [""] * (TRIALS - EXAMPLES)
    ]


def noises(step: Step, rms: float) -> list[np.ndarray]:
    """Return the three `(frames, 2)` noises, each 1 s long at `RATE`."""
    in_band = np.abs(np.fft.rfftfreq(RATE, 1 / RATE) / _CENTRE_HZ - 1) <= _HALF_WIDTH
    sounds = []
    for choice, (seed, _) in zip(CHOICES, step.sounds, strict=True):
        left = np.random.default_rng(seed).normal(0, rms, RATE)
        right = np.fft.irfft(np.fft.rfft(left) * np.where(in_band & (choice in step.key), -1, 1))
        sounds.append(np.column_stack([left, right]).astype(np.float32))
    return sounds
