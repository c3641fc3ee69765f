"""A check for headphones by Huggins pitch, after Milne et al. 2021 (doi:10.3758/s13428-020-01514-0).

Of three noises, one has a narrow band inverted in the right ear. Each ear alone hears plain noise, and only
ears that are fed separately hear a faint tone in it.
"""

import secrets

import numpy as np

from earmark.study.listening.steps import HEADPHONES, Step

TRIALS = 6  # all must be right
ATTEMPTS = 2
RATE = 44_100
_CENTRE_HZ, _HALF_WIDTH = 600, 0.06
CHOICES = ("1", "2", "3")
FORM = {
    "kind": "choice",
    "question": "Which noise had a faint tone in it?",
    "options": [{"value": value, "label": f"Noise {value}", "key": value} for value in CHOICES],
}


def check_steps() -> list[Step]:
    """The trials of every attempt."""
    return [
        Step(HEADPHONES, [(secrets.randbits(63), 0) for _ in CHOICES], [secrets.choice(CHOICES)])
        for _ in range(TRIALS * ATTEMPTS)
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
