"""Sounds in a row: how improbable each is, given those before it and the one that it follows.

A token is what is heard from one onset to its end. Its probability is the weighted share of the remembered
tokens that resemble it, where those that followed a like token weigh most. Its deviance is -log(probability),
in so far as the tokens have been predictable: among random sounds nothing is a deviant.
"""

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.models.adaptive.change import GAP, LOUDNESS, PITCH, TIMBRE
from earmark.models.adaptive.focus import REACH
from earmark.models.adaptive.spectra import FRAMES_A_STEP, QUICK_BANDS
from earmark.models.adaptive.tail import Tail

_TOKENS = 96
_RECENCY = (np.exp(-np.arange(_TOKENS) / 40)).astype(np.float32)  # by the number of tokens since
_OUT_OF_CONTEXT = 0.02  # the weight of a token that followed another kind of sound
_FORGOTTEN_FRAMES = 1000  # after this long without a token, what comes is not expected to be the same
_BEFORE = 4  # frames: an onset is a rise over the sound this long ago
_SHAPE_FRAMES, _EARLY_FRAMES = 5, 12  # of a token: those that give its spectrum, and its first judgement
_CHANCE_DB = 1.5  # a smaller excess over the background may be a flicker of noise, and starts no token
_SLOWEST_BEAT = 25  # frames: a missing token is noticed only at faster rates
# The differences at which two tokens are half alike: in bands, in log power (2.5 dB) and in log duration.
_BANDS_APART, _LEVELS_APART, _DURATIONS_APART = 0.5, 0.58, 0.17
# The columns of a token. `_LIKE` is its likeness to the latest token.
_LEVEL, _EARLY_DURATION, _DURATION, _INTERVAL, _LIKE, _WEIGHT, _DISTANCE = range(7)
# The state: counts of frames and tokens, and the token that is being heard.
_COUNT, _SINCE, _OPEN, _PEAK, _ENERGY, _LOUD, _REGULARITY, _TRUST, _SURPRISE, _KNOWN = range(10)


class Sequence:
    def __init__(self) -> None:
        self._amplitudes = Tail(np.zeros((_BEFORE, QUICK_BANDS), np.float32))
        self._tokens = np.zeros((_TOKENS, 7))
        self._spectra = np.zeros((_TOKENS, QUICK_BANDS), np.float32)
        self._own = np.zeros((2, QUICK_BANDS), np.float32)
        self._state = np.zeros(10)
        self._state[_SINCE] = _FORGOTTEN_FRAMES

    def push(self, power: np.ndarray, excess_db: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Take the foreground. Return each step's deviance of the latest frames, and its feature."""
        steps = len(power) // FRAMES_A_STEP
        deviance, feature = np.zeros((steps, REACH), np.float32), np.zeros(steps, np.int64)
        amplitudes, latest = self._amplitudes.room(len(power))
        np.sqrt(power, out=latest)
        _follow(amplitudes, excess_db, self._own, self._spectra, self._tokens, self._state, deviance, feature)
        return deviance, feature


@kernel
def _follow(
    amplitudes: np.ndarray,
    excess_db: np.ndarray,
    own: np.ndarray,
    spectra: np.ndarray,
    tokens: np.ndarray,
    state: np.ndarray,
    deviance: np.ndarray,
    feature: np.ndarray,
) -> None:
    """Cut the frames into tokens. `own` holds the open token's power by band, and the sound before it."""
    zero, shape, under = np.float32(0), own[0], own[1]
    for frame in range(len(amplitudes) - _BEFORE):
        now, then, earlier = amplitudes[frame + _BEFORE], amplitudes[frame + 1], amplitudes[frame]
        total, past, new, heard, mass = zero, zero, zero, 0.0, 0.0
        for band in range(QUICK_BANDS):
            before = max(then[band], earlier[band])
            rise = max(now[band] - np.float32(1.5) * before, zero)
            total, past, new = total + now[band] * now[band], past + before * before, new + rise * rise
        state[_SINCE] += 1
        state[_LOUD] = max(np.float64(total), 0.99 * state[_LOUD])
        since, slot = int(state[_SINCE]), int(state[_COUNT] - 1) % _TOKENS
        onset = since > _BEFORE and new > 0.2 * total + 0.1 * past + 1e-3 * state[_LOUD]
        onset = onset and excess_db[frame] > _CHANCE_DB
        rating, kind, frames = 0.0, GAP, 0
        if state[_OPEN]:
            for band in range(QUICK_BANDS):
                rise = max(now[band] - under[band], zero)
                if since < _SHAPE_FRAMES:
                    shape[band] += rise * rise
                heard += np.float64(shape[band]) * rise * rise
                mass += shape[band]
            heard /= mass
            state[_PEAK], state[_ENERGY] = max(state[_PEAK], heard), state[_ENERGY] + heard
            state[_OPEN] = not onset and (heard > 0.05 * state[_PEAK] or since < _BEFORE)
            if since == _EARLY_FRAMES or not state[_OPEN]:
                rating, kind = _judge(shape, spectra, tokens, state, slot, since <= _EARLY_FRAMES)
                frames = min(since, _EARLY_FRAMES)
        elif not onset and since < 2 * _SLOWEST_BEAT:
            rating, frames = _omission(tokens, state, slot, since)
        if rating > 0:
            step, last = frame // FRAMES_A_STEP, REACH - FRAMES_A_STEP + frame % FRAMES_A_STEP - 1
            feature[step] = kind
            for column in range(last - frames + 1, last):
                deviance[step, column] = rating
        if onset:
            if since >= _FORGOTTEN_FRAMES:
                state[_REGULARITY], state[_KNOWN] = 0, 0
            tokens[int(state[_COUNT]) % _TOKENS, _INTERVAL] = since
            state[_COUNT], state[_SINCE], state[_OPEN] = state[_COUNT] + 1, 0, 1
            state[_PEAK] = state[_ENERGY] = 0.01 * new
            for band in range(QUICK_BANDS):
                under[band] = min(then[band], earlier[band])
                rise = max(now[band] - under[band], zero)
                shape[band] = rise * rise


@inner
def _judge(
    shape: np.ndarray, spectra: np.ndarray, tokens: np.ndarray, state: np.ndarray, slot: int, early: bool
) -> tuple[float, int]:
    """Return the open token's deviance and its feature: `early`, or what its whole duration adds to that."""
    token, remembered = tokens[slot], min(int(state[_COUNT]), _TOKENS)
    token[_DURATION] = np.log(state[_ENERGY] / state[_PEAK] + 1e-3)
    if early:
        token[_LEVEL], token[_EARLY_DURATION] = np.log(state[_PEAK]), token[_DURATION]
        # Cumulative, so that the distance between two is how far the spectrum has to move.
        top, total = 0.0, 0.0
        for band in range(QUICK_BANDS):
            top = max(top, np.float64(shape[band]))
        for band in range(QUICK_BANDS):
            total += max(np.sqrt(shape[band] / top) - 0.1, 0.0)
            spectra[slot, band] = total
        for band in range(QUICK_BANDS):
            spectra[slot, band] /= np.float32(total)
    mass, like, apart, louder, longer = 1e-9, 0.0, 0.0, 0.0, 0.0
    for age in range(1, remembered):
        index = (slot - age) % _TOKENS
        other, column = tokens[index], _EARLY_DURATION if early else _DURATION
        level = ((token[_LEVEL] - other[_LEVEL]) / _LEVELS_APART) ** 2
        duration = ((token[column] - other[column]) / _DURATIONS_APART) ** 2
        if early:
            moved = np.float32(0)
            for band in range(QUICK_BANDS):
                moved += abs(spectra[slot, band] - spectra[index, band])
            other[_DISTANCE] = (moved / _BANDS_APART) ** 2 + level
            context = tokens[(index - 1) % _TOKENS, _LIKE] if age < remembered - 1 else 0.0
            other[_WEIGHT] = _RECENCY[age] * (_OUT_OF_CONTEXT + context * context)
        weight, distance = other[_WEIGHT], other[_DISTANCE] + duration
        if early:
            other[_LIKE] = 1 / (1 + distance)
        mass, like, apart = mass + weight, like + weight / (1 + distance), apart + weight * distance
        louder, longer = louder + weight * level, longer + weight * duration
    probability = like / mass
    # The little surprise of a common token counts for less, and a distant token for more.
    surprise = -np.log(0.975 * probability + 0.025)
    surprise *= surprise / (surprise + 0.4) * (1 + 0.1 * np.log1p(apart / mass))
    if early:
        token[_LIKE], state[_SURPRISE] = 1, 0
        state[_TRUST] = min(max((state[_REGULARITY] - 0.4) / 0.3, 0.0), 1.0)
        state[_KNOWN] += 1
        state[_REGULARITY] += (probability - state[_REGULARITY]) / min(state[_KNOWN] + 1, 24.0)
    added, state[_SURPRISE] = surprise - state[_SURPRISE], surprise
    return state[_TRUST] * added, LOUDNESS if 2 * louder > apart else TIMBRE if 2 * longer > apart else PITCH


@inner
def _omission(tokens: np.ndarray, state: np.ndarray, slot: int, since: int) -> tuple[float, int]:
    """At the moment when the next token is overdue, return the deviance of that and for how many frames."""
    beat = min(tokens[slot, _INTERVAL], tokens[(slot - 1) % _TOKENS, _INTERVAL])
    slack = int(0.2 * beat) + 2
    if beat > _SLOWEST_BEAT or since != int(beat) + slack + 2:
        return 0.0, 0
    mass, off_beat = 1.0, 1.0
    for age in range(min(int(state[_COUNT]) - 1, _TOKENS)):
        mass += _RECENCY[age]
        off_beat += _RECENCY[age] * (abs(tokens[(slot - age) % _TOKENS, _INTERVAL] - beat) > slack)
    return -state[_TRUST] * max(1 - 2 * off_beat / mass, 0.0) * 1.5 * np.log(off_beat / mass), slack + 3
