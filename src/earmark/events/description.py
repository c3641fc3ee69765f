"""What a sound is like, as numbers that lie close for sounds of one kind, however loud or near they are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.events.foreground import BANDS, STEP_S, WINDOW_S, Foreground, Piece, blurring

RANGE_DB = 45  # of a sound's picture, under its peak
MARGIN_FRAMES = 3  # described on each side of a sound, so that its own edges count
ORIENTATIONS = 8
_ASPECT = 2.5  # a slope of one band in this many frames lies at 45 degrees
# The steps, in frames and bands, at which the picture is compared with itself.
_LAGS = np.array(
    [(0, bands) for bands in (1, 2, 4, 8)]
    + [(frames, bands) for frames in (2, 4, 8, 16) for bands in (-4, -2, 0, 2, 4)]
)
# How much each part counts in a distance.
WEIGHTS = {
    "edges": 1.7,
    "slopes": 2.2,
    "spectrum": 0.8,
    "course": 1.6,
    "texture": 0.4,
    "pitch": 0.7,
    "duration": 0.3,
}
UNRELATED = 1.9  # the usual distance between sounds of different kinds


class Sketch(NamedTuple):
    """What is summed of one sound while its frames are at hand."""

    edges: np.ndarray  # (ORIENTATIONS, BANDS): the strength of the picture's edges
    energy: np.ndarray  # (3, BANDS): in all, early against late, and outer against middle
    texture: np.ndarray  # the picture's correlation with itself at each of `_LAGS`
    frames: int


def sketch(sound: Piece, bands: slice = slice(None)) -> Sketch:
    """Sum up one channel of a sound, whose parts are `(frames, BANDS)`, within `bands`."""
    foreground = np.zeros_like(sound.power)
    foreground[:, bands] = (sound.sharp * (1 - sound.ceiling / np.maximum(sound.power, sound.ceiling)))[
        :, bands
    ]
    # The fourth root is much like loudness: faint parts count, and the level falls out.
    picture = np.zeros((len(foreground) + 2, BANDS + 2), np.float32)
    shares = foreground / (foreground.max() or 1)
    picture[1:-1, 1:-1] = np.maximum(np.sqrt(np.sqrt(shares)) - 10 ** (-RANGE_DB / 40), 0)
    edges, energy, texture = _sums(picture)
    return Sketch(edges, energy, texture, len(foreground))


def descriptors(sketches: Sequence[Sketch], speed: float = 1.0) -> np.ndarray:
    """Return float32 `(sounds, dimensions)` for sounds that were analysed at `speed`."""
    edges, energy, texture, frames = (
        np.array([getattr(each, name) for each in sketches], np.float32).reshape(-1, *shape)
        for name, shape in zip(
            Sketch._fields, [(ORIENTATIONS, BANDS), (3, BANDS), (len(_LAGS),), (1,)], strict=True
        )
    )
    coarse = energy @ blurring(3, every=6)
    course = coarse[:, 1:] / np.sqrt(coarse[:, :1] * coarse[:, :1].sum(axis=2, keepdims=True) + 1e-12)
    parts = {
        "edges": _roots(np.hstack((edges @ blurring(4, every=8)).swapaxes(0, 1))),
        "slopes": _roots(edges.sum(axis=2)),
        "spectrum": _roots(energy[:, 0] @ blurring(2, every=3)),
        "course": np.hstack(course.swapaxes(0, 1)),
        "texture": texture,
        "pitch": energy[:, :1] @ np.arange(BANDS) / 15,
        "duration": np.log(frames),
    }
    apart = np.full_like(frames, math.log2(speed))
    return np.hstack([*(WEIGHTS[name] * part for name, part in parts.items()), apart], dtype=np.float32)


def described(samples: np.ndarray, rate: float, start_s: float, end_s: float) -> np.ndarray:
    """Return the descriptor of one stretch of mono `samples`, of which the rest shows the background."""
    silence = np.zeros(max(round(2 * WINDOW_S * rate) - len(samples), 0), np.float32)
    pieces = Foreground(rate, 1, 1.0).push(np.append(samples, silence)[:, None], last=True)
    whole = Piece(*(np.concatenate(parts)[:, 0] for parts in zip(*pieces, strict=True)))
    start = min(max(round(start_s / STEP_S) - MARGIN_FRAMES, 0), len(whole.power) - 1)
    stop = max(round(end_s / STEP_S), start) + MARGIN_FRAMES
    return descriptors([sketch(Piece(*(part[start:stop] for part in whole)))])[0]


def _roots(amounts: np.ndarray) -> np.ndarray:
    """The square roots of each row's shares, between which a plain distance is Hellinger's."""
    return np.sqrt(amounts / (amounts.sum(axis=1, keepdims=True) + 1e-12))


@kernel
def _sums(picture: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`picture` has a border of zeros."""
    total = 1e-12
    for level in picture.ravel():
        total += level * level
    return _edges(picture), _energy(picture, total), _texture(picture, total)


@inner
def _edges(picture: np.ndarray) -> np.ndarray:
    edges = np.zeros((ORIENTATIONS, BANDS))
    for frame in range(len(picture) - 2):
        for band in range(BANDS):
            along = _ASPECT * (picture[frame + 2, band + 1] - picture[frame, band + 1])
            across = picture[frame + 1, band + 2] - picture[frame + 1, band]
            if along or across:
                strength = math.sqrt(along * along + across * across)
                turn = (math.atan2(along, across) / math.pi + 1) * ORIENTATIONS
                whole = int(turn)
                edges[whole % ORIENTATIONS, band] += strength * (whole + 1 - turn)
                edges[(whole + 1) % ORIENTATIONS, band] += strength * (turn - whole)
    return edges


@inner
def _energy(picture: np.ndarray, total: float) -> np.ndarray:
    """Time is measured in the share of the energy that has passed, so a faint tail does not stretch it."""
    energy, passed = np.zeros((3, BANDS)), 0.0
    for row in picture[1:-1]:
        own = 0.0
        for level in row:
            own += level * level / total
        for order in range(3):
            weight = math.cos(math.pi * order * (passed + own / 2)) / total
            for band in range(BANDS):
                energy[order, band] += weight * row[band + 1] * row[band + 1]
        passed += own
    return energy


@inner
def _texture(picture: np.ndarray, total: float) -> np.ndarray:
    texture = np.zeros(len(_LAGS))
    for lag in range(len(_LAGS)):
        frames, bands = _LAGS[lag, 0], _LAGS[lag, 1]
        for frame in range(len(picture) - frames):
            now, then = picture[frame, max(-bands, 0) :], picture[frame + frames, max(bands, 0) :]
            product = np.float32(0)
            for band in range(min(len(now), len(then))):
                product += now[band] * then[band]
            texture[lag] += product / total
    return texture
