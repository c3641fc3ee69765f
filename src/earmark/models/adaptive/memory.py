"""The predictive memory: how surprising each sound is, given what followed similar sounds before."""

from typing import NamedTuple

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.models.adaptive import evidence as column
from earmark.models.adaptive.evidence import PAST
from earmark.models.adaptive.onsets import REACH
from earmark.models.adaptive.settings import HabituationSettings, MemorySettings
from earmark.models.adaptive.spectrum import BANDS, FRAME_S

_SOUNDS = 128  # that are remembered
_LASTS = 10  # frames for which a surprise lasts
_FAMILIAR = 100  # frames for which its earlier hearings count
_SLOWEST = 25  # frames: longer intervals are all alike
_SLOWEST_BEAT = 17  # frames: a missing sound is noticed only at faster rates
# The usual surprise starts at this, counts none for more, and is a mean over so many sounds.
_FIRST_SURPRISE, _USUAL_SOUNDS = 2.5, 24
_BLUR = np.exp(-0.5 * ((np.arange(3.5, BANDS, 8)[:, None] - np.arange(BANDS)) / 8) ** 2).astype(np.float32)
# A sound's description is its spectrum, the same blurred, and three numbers.
_LEVEL, _CENTRE, _INTERVAL, _SIZE = range(BANDS + len(_BLUR), BANDS + len(_BLUR) + 4)
# Of the latest sound: its number and frame, and the wait after which the next is overdue. Then the frame of
# the latest surprise, and the usual surprise. Then the findings that go into the evidence.
_COUNT, _FRAME, _OVERDUE, _JUDGED, _USUAL, _SURPRISE, _USUAL_THEN, _DISTANCE, _HEARINGS = range(9)


class _State(NamedTuple):
    sounds: np.ndarray  # (_SIZE, _SOUNDS), a ring of descriptions in units of a clear difference
    kept: np.ndarray  # (_SOUNDS,): how much of each has not been forgotten with time
    context: np.ndarray  # by age: how like the latest sounds those before the sound of that age were
    latest: np.ndarray
    shares: np.ndarray  # in which features the latest sound departed from the prediction


class _Parameters(NamedTuple):
    recency: np.ndarray  # by age
    units: np.ndarray  # (_SIZE,), by which a description is divided
    context: float
    depth: float
    unheard: float
    tolerance: float
    forgetting: float  # in a frame


class Memory:
    def __init__(self, settings: MemorySettings, habituation: HabituationSettings) -> None:
        units = [settings.spectrum, settings.shape, settings.level_db, settings.centre, settings.interval]
        self._parameters = _Parameters(
            ((1 + np.arange(_SOUNDS) / settings.sounds) ** -2).astype(np.float32),
            np.repeat(np.array(units, np.float32), [BANDS, len(_BLUR), 1, 1, 1]),
            settings.context,
            settings.depth,
            settings.unheard,
            (settings.spectrum / habituation.spectrum) ** 2,
            FRAME_S / habituation.memory_s,
        )
        sounds, (kept, context) = np.zeros((_SIZE, _SOUNDS), np.float32), np.zeros((2, _SOUNDS), np.float32)
        latest = np.array([0, -_FAMILIAR, 0, -_LASTS, _FIRST_SURPRISE, 0, 0, 0, 0])
        self._state = _State(sounds, kept, context, latest, np.zeros(len(column.FEATURES), np.float32))

    def push(
        self, loudness: np.ndarray, onsets: np.ndarray, lengths: np.ndarray, first: int, evidence: np.ndarray
    ) -> np.ndarray:
        """Fill in the frames from `first` on, and return each feature's share of their surprise."""
        shares = np.zeros((len(onsets), len(column.FEATURES)), np.float32)
        _follow(loudness, onsets, lengths, first, self._parameters, self._state, evidence, shares)
        return shares


@kernel
def _follow(
    loudness: np.ndarray,
    onsets: np.ndarray,
    lengths: np.ndarray,
    first: int,
    parameters: _Parameters,
    state: _State,
    evidence: np.ndarray,
    shares: np.ndarray,
) -> None:
    latest, sound, distances = state.latest, np.empty(_SIZE, np.float32), np.empty((2, _SOUNDS), np.float32)
    for index in range(len(onsets)):
        since = first + index - latest[_FRAME]
        if onsets[index]:
            _describe(loudness, PAST + index + REACH, lengths[index], since, sound)
            _predict(sound, since, parameters, state, distances)
            latest[_SURPRISE] *= min(onsets[index], 1) ** 2
            latest[_OVERDUE] = since + since // 4 + 2 if since <= _SLOWEST_BEAT else 0
            latest[_FRAME] = latest[_JUDGED] = first + index
            since = 0
        elif since == latest[_OVERDUE]:
            _wait(since, parameters, state)
            latest[_JUDGED] = first + index
        if since < _FAMILIAR:
            evidence[index, column.HEARINGS] = latest[_HEARINGS]
        if 0 < first + index - latest[_JUDGED] <= _LASTS:
            for finding in range(3):
                evidence[index, column.SURPRISE + finding] = latest[_SURPRISE + finding]
            for feature in range(len(column.FEATURES)):
                shares[index, feature] = state.shares[feature]


@inner
def _describe(loudness: np.ndarray, peak: int, length: int, interval: float, sound: np.ndarray) -> None:
    """Describe the sound whose flux peaks in the row `peak`."""
    sound[:] = 0
    energy, moment = 1e-60, 0.0
    frames = length - 2  # the first two are mostly the click of its start
    for step in range(frames):
        total = np.float32(0)
        for band in range(BANDS):
            power = (loudness[peak + 2 + step, band] ** 2) ** 2
            sound[band] += power
            total += power
        energy, moment = energy + np.float64(total), moment + step * np.float64(total)
    highest, total = np.float32(0), np.float32(0)
    for band in range(BANDS):
        # Half of what was sounding already is taken away, and then whatever does not stand out of the rest.
        before = (loudness[peak - 5, band] + loudness[peak - 7, band]) * np.float32(0.25)
        own = max(np.sqrt(np.sqrt(sound[band] / np.float32(frames))) - before, np.float32(0))
        sound[band], highest, total = own, max(highest, own), total + own
    least = np.float32(0.1) * highest + total / np.float32(BANDS)
    for band in range(BANDS):
        sound[band] = max(sound[band] - least, np.float32(0))
    for part in range(len(_BLUR)):
        total = np.float32(0)
        for band in range(BANDS):
            total += _BLUR[part, band] * sound[band]
        sound[BANDS + part] = total
    for start, stop in ((0, BANDS), (BANDS, _LEVEL)):
        squares = np.float32(1e-30)
        for at in range(start, stop):
            squares += sound[at] * sound[at]
        for at in range(start, stop):
            sound[at] /= np.sqrt(squares)
    sound[_LEVEL], sound[_CENTRE] = 10 * np.log10(energy / frames), (moment / energy + 0.5) / frames
    sound[_INTERVAL] = np.log(min(interval, _SLOWEST))


@inner
def _weight(age: int, slot: int, own: _Parameters, state: _State) -> float:
    """A remembered sound counts for more if it is recent, and if it followed what has just been heard."""
    return state.kept[slot] * own.recency[age] * (1 + own.context * state.context[age] ** 2)


@inner
def _wait(since: float, own: _Parameters, state: _State) -> None:
    """Judge a pause by the share of the remembered sounds that were as long in coming."""
    count, latest = int(state.latest[_COUNT]), state.latest
    weights, slower, interval = 1.0, own.unheard, np.log(since - 0.5) / own.units[_INTERVAL]
    for age in range(min(count, _SOUNDS)):
        slot = (count - 1 - age) % _SOUNDS
        weight = _weight(age, slot, own, state)
        weights, slower = weights + weight, slower + weight * (state.sounds[_INTERVAL, slot] > interval)
    latest[_SURPRISE], latest[_DISTANCE] = -np.log(slower / weights), 0
    state.shares[:] = 0
    state.shares[column.GAP] = 1


@inner
def _predict(sound: np.ndarray, since: float, own: _Parameters, state: _State, distances: np.ndarray) -> None:
    """Judge a sound that comes `since` frames after the last, and remember it."""
    sounds, kept, context, latest, shares = state
    count, left = int(latest[_COUNT]), np.exp(-since * own.forgetting)
    distances[:] = 0
    for at in range(_SIZE):
        sound[at] /= own.units[at]
    for at in range(_LEVEL):
        part, value = int(at >= BANDS), sound[at]
        for slot in range(_SOUNDS):
            distances[part, slot] += (value - sounds[at, slot]) ** 2
    weights, like, hearings = 1.0, own.unheard, 0.0
    shares[:] = 1e-9
    for age in range(min(count, _SOUNDS)):
        slot = (count - 1 - age) % _SOUNDS
        kept[slot] *= left
        pitch = distances[0, slot] + distances[1, slot]
        level = (sound[_LEVEL] - sounds[_LEVEL, slot]) ** 2
        centre = (sound[_CENTRE] - sounds[_CENTRE, slot]) ** 2
        interval = (sound[_INTERVAL] - sounds[_INTERVAL, slot]) ** 2
        likeness = 1 / (1 + pitch + level + centre + interval) ** 2
        weight = _weight(age, slot, own, state)
        weights, like = weights + weight, like + weight * likeness
        # At the next sound, this age is that of the one that followed this one.
        context[age] = likeness * (1 + own.depth * context[age])
        hearings += kept[slot] / (1 + own.tolerance * distances[0, slot]) ** 4
        shares[column.LOUDNESS] += weight * level
        shares[column.PITCH] += weight * pitch
        shares[column.TIMBRE] += weight * centre
        shares[column.GAP] += weight * interval
    total = shares[0] + shares[1] + shares[2] + shares[3]
    for feature in range(len(shares)):
        shares[feature] /= total

    surprise = -np.log(like / weights)
    usual = _FIRST_SURPRISE + left * (latest[_USUAL] - _FIRST_SURPRISE)
    latest[_SURPRISE], latest[_USUAL_THEN] = max(surprise, 0), usual
    latest[_DISTANCE], latest[_HEARINGS] = total / weights, hearings
    latest[_USUAL] = usual + (min(surprise, _FIRST_SURPRISE) - usual) / min(count + 3, _USUAL_SOUNDS)
    latest[_COUNT], kept[count % _SOUNDS] = count + 1, 1
    for at in range(_SIZE):
        sounds[at, count % _SOUNDS] = sound[at]
