"""The background, which is the range in which each band has lately moved, and how far a frame leaves it."""

from typing import Any, NamedTuple

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.models.adaptive import evidence as column
from earmark.models.adaptive.evidence import AHEAD, PAST, REGIONS
from earmark.models.adaptive.settings import BackgroundSettings
from earmark.models.adaptive.spectrum import BANDS, CENTRES_HZ, DB, EDGES_HZ, FRAME_S

_HALF = 6  # frames: the ear sums over twice this many
_LEAD = 2  # frames by which that sum leads, so that a faint sound is not dated late
_RING = 128  # frames of means that are kept, which is more than the longest lag
_WIDTH = BANDS // REGIONS
_LEFT_OUT = 55  # frames of the opening, the loudest in each band, which may be an event
_HOLD = 400  # frames: a band that never dips for one to two times this long has a new floor
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-15)
_MOST, _ANY = np.float32(0.5), np.float32(1e30)  # inhibition: a large excess counts even if it is broad
_FLANK = 4  # bands from a partial to the valley beside it

_SURROUND = np.exp(-0.5 * (np.subtract.outer(range(REGIONS), range(REGIONS)) / 1.5) ** 2)
_SURROUND = (_SURROUND / _SURROUND.sum(axis=1, keepdims=True) / _WIDTH).astype(np.float32)
_NO_RUMBLE = np.maximum(1 / (1 + (200 / CENTRES_HZ) ** 2), 0.25).astype(np.float32)
_KEEN = (_NO_RUMBLE / (1 + (CENTRES_HZ / 8000) ** 2)).astype(np.float32)
# By this factor steady noise exceeds its floor. A narrow band fluctuates more than a wide one.
_FLICKER = np.exp((50 / np.sqrt(np.diff(EDGES_HZ) + 30) + 0.3) / DB).astype(np.float32)


class _State(NamedTuple):
    ceiling: np.ndarray  # (BANDS,), as are the next four
    recent: np.ndarray  # a ceiling that fades at once
    floor: np.ndarray
    lowest: np.ndarray  # in this stretch of `_HOLD` frames
    lowest_before: np.ndarray
    halves: np.ndarray  # (_RING, BANDS): the later half of each frame's sum
    levels: np.ndarray  # (_RING,), of all bands together, in dB
    level_range: np.ndarray  # its trough and its peak


class _Parameters(NamedTuple):
    lag: int
    fading: np.float32  # the part by which the ceiling approaches the sound in a frame
    recent_fading: np.float32
    spread: np.float32
    inhibition: np.float32
    brevity: np.float32


class Background:
    def __init__(self, settings: BackgroundSettings, opening: np.ndarray) -> None:
        """`opening` is the `(frames, BANDS)` loudness of the sound's start, which stands in for its past."""
        rates = FRAME_S / settings.memory_s, FRAME_S / settings.recent_s
        numbers = np.array([*rates, settings.spread, settings.inhibition, settings.brevity], np.float32)
        self._parameters = _Parameters(round(settings.lag_s / FRAME_S), *numbers)
        floor, ceiling = _opening_range(opening)
        #: What is taken to have come before the sound.
        self.lead_in = np.tile(ceiling, (PAST, 1))
        levels = _level_db(opening)[:, None]
        level_range = np.array([np.quantile(levels, 0.1), _opening_range(levels)[1][0]], np.float32)
        bands = (each.copy() for each in (ceiling, ceiling, floor, floor, floor))
        rings = np.tile(ceiling, (_RING, 1)), np.full(_RING, level_range[1])
        self._state = _State._make([*bands, *rings, level_range])

    @property
    def trough_db(self) -> float:
        return float(self._state.level_range[0])

    def push(self, loudness: np.ndarray, first: int, evidence: np.ndarray, band_hz: np.ndarray) -> None:
        """Fill in the frames from `first` on. `loudness` has `PAST` more before them and `AHEAD` after."""
        _compare(loudness, first, self._parameters, self._state, evidence, band_hz)


def _level_db(loudness: np.ndarray) -> np.ndarray:
    """Return the level of all bands together, for each frame of `(frames, BANDS)` loudness."""
    return DB / 4 * np.log(np.square(np.square(loudness)).sum(axis=1) + _TINY**2)


def _opening_range(opening: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a floor and a ceiling. The loudest frames are left out, and a margin makes up for them."""
    sums = np.cumsum(opening, axis=0, dtype=float)
    means = np.sort((sums[2 * _HALF :: 2] - sums[: -2 * _HALF : 2]) / (2 * _HALF), axis=0).astype(np.float32)
    floor, high = means[len(means) // 4], means[int(len(means) * max(1 - _LEFT_OUT / len(opening), 0.25))]
    return floor, high + (high - floor) / 2


@kernel
def _compare(
    loudness: np.ndarray,
    first: int,
    parameters: _Parameters,
    state: _State,
    evidence: np.ndarray,
    band_hz: np.ndarray,
) -> None:
    assert loudness.shape == (PAST + len(evidence) + AHEAD, BANDS)
    ceiling, recent, floor, lowest, lowest_before, halves, levels, level_range = state
    # One by one, since unpacked rows lose their layout, and loops over them are not vectorised.
    mean, lasting = np.empty(BANDS, np.float32), np.empty(BANDS, np.float32)
    over, change = np.empty(BANDS, np.float32), np.empty(BANDS, np.float32)
    sums = np.empty(REGIONS, np.float32)
    for index in range(-_LEAD - _HALF if first == 0 else 0, len(evidence)):
        frame, row = first + index, PAST + index
        late, early = frame % _RING, (frame - _HALF) % _RING
        levels[(frame + _LEAD + _HALF - 1) % _RING] = _sum_half(loudness, row + _LEAD, halves[late])
        if index < 0:
            continue

        _follow_ceiling(halves, frame - parameters.lag, parameters.fading, ceiling)
        _follow_ceiling(halves, frame - parameters.lag, parameters.recent_fading, recent)
        ceilings, recents, means = _ZERO, _ZERO, _ZERO
        for band in range(BANDS):
            mean[band] = np.float32(0.5) * (halves[late, band] + halves[early, band])
            unsteady = np.float32(0.5) * abs(halves[late, band] - halves[early, band])
            lasting[band] = mean[band] - parameters.brevity * unsteady
            means, recents = means + mean[band], recents + recent[band]
            ceilings += ceiling[band] * ceiling[band]
        # A background 80 dB under the sound is as good as silence.
        silence = np.float32(0.01 / BANDS) * means
        usual = np.sqrt(ceilings / np.float32(BANDS)) + silence

        for band in range(BANDS):
            excess = _over(lasting[band], loudness[row, band], ceiling[band])
            over[band] = excess / (
                excess + usual + parameters.spread * max(ceiling[band] - floor[band], _ZERO)
            )
        evidence[index, column.EXCESS] = _pooled(over, _NO_RUMBLE, parameters.inhibition, _MOST, sums)
        for band in range(BANDS):
            over[band] = _over(lasting[band], loudness[row, band], recent[band])
        rise = _pooled(over, _KEEN, np.float32(0.6) * parameters.inhibition, _ANY, sums)
        evidence[index, column.RISE] = rise / (recents / np.float32(BANDS) + silence)

        if frame % _HOLD == 0:
            for band in range(BANDS):
                lowest_before[band], lowest[band] = lowest[band], mean[band]
        faintest = np.float32(0.03) * usual + np.float32(0.05 / BANDS) * means
        level = _follow_floor(loudness, row, faintest, floor, lowest, lowest_before, over)
        evidence[index, column.LEVEL] = level
        louder, softer = _follow_level(levels, frame, parameters, level_range)
        evidence[index, column.LOUDER], evidence[index, column.SOFTER] = louder, softer

        for band in range(BANDS):
            risen = max(mean[band] - ceiling[band], _ZERO) + max(mean[band] - recent[band], _ZERO)
            change[band] = risen + np.float32(0.1) * abs(mean[band] - floor[band])
        _describe(change, ceiling, sums, index, evidence, band_hz)
        sustained, sudden = _ZERO, _TINY * _TINY
        for band in range(BANDS):
            sustained += change[band] * max(mean[band] - recent[band], _ZERO)
            sudden += change[band] * max(loudness[row, band] - recent[band], _ZERO)
        evidence[index, column.LASTING] = min(sustained / sudden, _ONE)


@inner
def _sum_half(loudness: np.ndarray, first: int, half: np.ndarray) -> float:
    """Fill in the mean of `_HALF` rows, and return the level of the last in dB."""
    for band in range(BANDS):
        half[band] = 0
    for row in range(first, first + _HALF):
        for band in range(BANDS):
            half[band] += np.float32(1 / _HALF) * loudness[row, band]
    power = _TINY * _TINY
    for band in range(BANDS):
        root = loudness[first + _HALF - 1, band] * loudness[first + _HALF - 1, band]
        power += root * root
    return DB * np.float32(0.25) * np.log(power)


@inner
def _follow_ceiling(halves: np.ndarray, frame: int, fading: float, ceiling: np.ndarray) -> None:
    late, early = frame % _RING, (frame - _HALF) % _RING
    for band in range(BANDS):
        # Never 0, or in digital silence it would fade into numbers so small that arithmetic is slow.
        past = max(np.float32(0.5) * (halves[late, band] + halves[early, band]), _TINY)
        ceiling[band] = max(past, ceiling[band] + fading * (past - ceiling[band]))


@inner
def _highest(values: np.ndarray) -> Any:
    """Floats that are not negative sort as their bits do, and integers are quicker to compare."""
    bits, highest = values.view(np.int32), np.int32(0)
    for band in range(BANDS):
        highest = max(highest, bits[band])
    return np.int32(highest).view(np.float32)


@inner
def _by_region(values: np.ndarray, sums: np.ndarray) -> None:
    # Not the constant, or the compiler unrolls the loop instead of vectorising it.
    width = len(values) // len(sums)
    for region in range(REGIONS):
        total = _ZERO
        for band in range(width):
            total += values[np.uint64(region * width + band)]
        sums[region] = total


@inner
def _over(lasting: float, now: float, limit: float) -> Any:
    """The frame itself must be over the limit too, or the mean would blur an event's edges."""
    excess = lasting - limit
    return max(min(excess, np.float32(4) * (now - limit) - np.float32(0.5) * excess), _ZERO)


@inner
def _pooled(over: np.ndarray, weights: np.ndarray, inhibition: float, most: float, sums: np.ndarray) -> float:
    """Return the length of what is left when each band is inhibited by those around it."""
    _by_region(over, sums)
    squares = _ZERO
    for region in range(REGIONS):
        surround = _ZERO
        for other in range(REGIONS):
            surround += _SURROUND[region, other] * sums[other]
        for band in range(len(over) // len(sums)):
            at = np.uint64(region * _WIDTH + band)
            left = weights[at] * max(over[at] - min(inhibition * surround, most), _ZERO)
            squares += left * left
    return np.sqrt(squares)


@inner
def _follow_floor(
    loudness: np.ndarray,
    row: int,
    faintest: float,
    floor: np.ndarray,
    lowest: np.ndarray,
    before: np.ndarray,
    now: np.ndarray,
) -> float:
    """Move the floor, and return the level of the clearest band over it, in dB.

    It sinks faster than it climbs, which holds it a little under the median. Under a sound that stands clear
    of it, it only creeps, and a dropout does not drag it down.
    """
    # In several loops, since the compiler does not vectorise one that writes to many arrays.
    for band in range(BANDS):
        now[band] = np.float32(1 / 3) * (
            loudness[row - 1, band] + loudness[row, band] + loudness[row + 1, band]
        )
    for band in range(BANDS):
        lowest[band] = min(lowest[band], now[band])
    for band in range(BANDS):
        own, change = floor[band], now[band] - floor[band]
        near = now[band] < np.float32(1.2) * _FLICKER[band] * own
        climb = np.float32(0.01) * change if near else np.float32(2e-4) * own
        sink = np.float32(0.025) * max(change, np.float32(-0.4) * own) * np.float32(now[band] > 0)
        floor[band] = max(own + (climb if change > 0 else sink), min(lowest[band], before[band]))
    for band in range(BANDS):
        now[band] = max(now[band] / max(floor[band] * _FLICKER[band], faintest), _ONE)
    return DB * np.log(_highest(now))


@inner
def _follow_level(levels: np.ndarray, frame: int, parameters: _Parameters, extremes: np.ndarray) -> tuple:
    """Move the range of the whole level, and return by how many dB the frame lies over it and under it."""
    past, early, late = _ZERO, _ZERO, _ZERO
    for step in range(_HALF):
        early += levels[(frame + _LEAD - 1 - step) % _RING]
        late += levels[(frame + _LEAD + step) % _RING]
        past += levels[(frame - parameters.lag + step) % _RING]
        past += levels[(frame - parameters.lag - 1 - step) % _RING]
    past, then = past / np.float32(2 * _HALF), levels[(frame - parameters.lag) % _RING]
    trough = extremes[0] = min(then, extremes[0] + parameters.fading * (then - extremes[0]))
    peak = extremes[1] = max(past, extremes[1] + parameters.fading * (past - extremes[1]))
    now = levels[frame % _RING]
    louder = _over(min(early, late) / np.float32(_HALF), now, peak)
    # Only a steady sound leaves a gap, so the fall must exceed the range itself.
    softer = max(trough - now - max(peak - trough, _ZERO), _ZERO) if frame >= parameters.lag else _ZERO
    return min(louder, np.float32(80)), min(softer, np.float32(30))


@inner
def _describe(
    change: np.ndarray,
    ceiling: np.ndarray,
    sums: np.ndarray,
    index: int,
    evidence: np.ndarray,
    band_hz: np.ndarray,
) -> None:
    """Say where the change lies, and whether it has the background's shape, is in partials, or is broad."""
    highest, squares, along, ceilings, peaks = _highest(change), _TINY * _TINY, _ZERO, _ZERO, _ZERO
    for band in range(BANDS):
        squares += change[band] * change[band]
        along, ceilings = along + change[band] * ceiling[band], ceilings + ceiling[band] * ceiling[band]
    for band in range(BANDS - 2 * _FLANK):
        peak = change[band + _FLANK] - np.float32(0.5) * (change[band] + change[band + 2 * _FLANK])
        peaks += max(peak, _ZERO) * max(peak, _ZERO)
    alike = along / np.sqrt(squares) / np.sqrt(ceilings)
    loudness = alike * alike * alike * alike
    pitch = (_ONE - loudness) * min(np.float32(3) * peaks / squares, _ONE)
    evidence[index, column.FIRST_FEATURE + column.LOUDNESS] = loudness
    evidence[index, column.FIRST_FEATURE + column.PITCH] = pitch
    evidence[index, column.FIRST_FEATURE + column.TIMBRE] = max(_ONE - loudness - pitch, _ZERO)

    low, high, weights = np.int32(BANDS - 1), np.int32(0), _TINY
    for band in range(BANDS):
        change[band] = max(change[band] - np.float32(0.6) * highest, _ZERO)
        weights += change[band]
        low = min(low, np.int32(band) if change[band] > 0 else np.int32(BANDS - 1))
        high = max(high, np.int32(band) if change[band] > 0 else np.int32(0))
    blur = int(high - low >= 3)  # the spectrum spreads each band to its neighbours
    band_hz[index, 0], band_hz[index, 1] = EDGES_HZ[min(low, high) + blur], EDGES_HZ[high + 1 - blur]
    _by_region(change, sums)
    for region in range(REGIONS):
        evidence[index, column.FIRST_REGION + region] = sums[region] / weights
