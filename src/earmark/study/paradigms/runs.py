"""The runs of each paradigm: a sound, and the windows in which a model's response to it is read."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from earmark.study.paradigms.settings import ParadigmSettings, Train
from earmark.study.paradigms.sounds import RATE, Call, Voice, gain, glide

STANDARD, DEVIANT = "standard", "deviant"
FIRST, REPEAT, LAST, NEW, ALONE = "first", "repeat", "last", "new", "alone"
LEAD_TONES = 8  # standards that set the scene, and are not scored
_START_S = 0.5
_SETTLE_S = 3.0  # of a fast sequence before anything is scored
_FAST_WINDOW_S, _PIP_WINDOW_S, _CALL_WINDOW_S = 0.3, 0.5, 0.8
_PIP_S = 0.05
_PIP_POOL_HZ = np.geomspace(200, 2000, 20)
_FIRST_CALL_S = 8.0


class Run(NamedTuple):
    number: int  # the runs of a graded series that share a number differ only in their condition
    condition: float
    sound: np.ndarray
    windows: list[tuple[float, str]]  # each one's start in seconds, and what it holds
    window_s: float


Runs = Iterator[Run]


def runs(paradigm: str, settings: ParadigmSettings) -> Runs:
    """Yield a paradigm's runs. Each paradigm has random numbers of its own."""
    return PARADIGMS[paradigm](
        np.random.default_rng([settings.seed, zlib.crc32(paradigm.encode())]), settings
    )


def deviant_places(rng: Generator, tones: int, share: float) -> np.ndarray:
    """Return which tones are deviants: `share` of those after the lead, with two standards after each."""
    count = max(round(share * tones), 1)
    places = np.sort(rng.choice(tones - 2 * (count - 1), count, replace=False)) + 2 * np.arange(count)
    return np.isin(np.arange(-LEAD_TONES, tones), places)


def _oddball(rng: Generator, settings: ParadigmSettings) -> Runs:
    own = settings.oddball
    for number, interval_s in enumerate(np.repeat(own.intervals_s, own.runs)):
        voice, odd = Voice.drawn(rng, settings), deviant_places(rng, own.tones, settings.deviant_share)
        tones = _either(odd, voice.tone(1 + settings.deviant_percent / 100), voice.tone())
        yield _train(rng, voice, interval_s, tones, odd, number, interval_s)


def _rarer(rng: Generator, settings: ParadigmSettings) -> Runs:
    for number, voice, interval_s in _drawn(rng, settings, settings.rarer):
        for share in settings.rarer.shares:
            odd = deviant_places(rng, settings.rarer.tones, share)
            tones = _either(odd, voice.tone(1 + settings.deviant_percent / 100), voice.tone())
            yield _train(rng, voice, interval_s, tones, odd, number, 100 * share)


def _larger(rng: Generator, settings: ParadigmSettings) -> Runs:
    for number, voice, interval_s in _drawn(rng, settings, settings.larger):
        odd = deviant_places(rng, settings.larger.tones, settings.deviant_share)
        for percent in settings.larger.percents:
            tones = _either(odd, voice.tone(1 + percent / 100), voice.tone())
            yield _train(rng, voice, interval_s, tones, odd, number, percent)


def _shorter(rng: Generator, settings: ParadigmSettings) -> Runs:
    own = settings.shorter
    for number, voice, interval_s in _drawn(rng, settings, own):
        odd, length = deviant_places(rng, own.tones, settings.deviant_share), rng.uniform(*own.length)
        tones = _either(odd, voice.tone(seconds=length * voice.tone_s), voice.tone())
        yield _train(rng, voice, interval_s, tones, odd, number, length)


def _softer(rng: Generator, settings: ParadigmSettings) -> Runs:
    own = settings.softer
    for number, voice, interval_s in _drawn(rng, settings, own):
        odd, drop_db = deviant_places(rng, own.tones, settings.deviant_share), rng.uniform(*own.drop_db)
        tones = _either(odd, gain(-drop_db) * voice.tone(), voice.tone())
        yield _train(rng, voice, interval_s, tones, odd, number, drop_db)


def _alternation(rng: Generator, settings: ParadigmSettings) -> Runs:
    """A deviant repeats the tone before it, and the alternation goes on from there."""
    own = settings.alternation
    for number, voice, interval_s in _drawn(rng, settings, own):
        odd, semitones = deviant_places(rng, own.tones, settings.deviant_share), rng.uniform(*own.semitones)
        high, low = (voice.tone(2 ** (sign * semitones / 24)) for sign in (1, -1))
        yield _train(rng, voice, interval_s, _either(np.cumsum(~odd) % 2, high, low), odd, number, semitones)


def _omission(rng: Generator, settings: ParadigmSettings) -> Runs:
    own = settings.omission
    for number in range(own.runs):
        voice, interval_s = Voice.drawn(rng, settings), rng.uniform(*own.interval_s)
        tone = voice.tone(seconds=interval_s * rng.uniform(0.35, 0.6))
        missing = np.round((_SETTLE_S + np.cumsum(rng.uniform(1.5, 3, own.omissions))) / interval_s)
        kept = np.setdiff1d(np.arange(missing[-1] + 2 / interval_s), missing)
        gaps_s = missing * interval_s
        # A standard's window is as long as a deviant's, and clear of the response to any gap.
        clear_s = [
            start
            for start in np.arange(_SETTLE_S, gaps_s[-1], _FAST_WINDOW_S)
            if not ((start > gaps_s - 2 * _FAST_WINDOW_S) & (start < gaps_s + 2 * _FAST_WINDOW_S)).any()
        ]
        windows = [(start, STANDARD) for start in clear_s] + [(start, DEVIANT) for start in gaps_s]
        sound = voice.played(rng, ((beat * interval_s, tone) for beat in kept))
        yield Run(number, interval_s, sound, windows, _FAST_WINDOW_S)


def _pips(rng: Generator, settings: ParadigmSettings) -> Runs:
    """A cycle of pips repeats, and then gives way to pips drawn at random from the whole pool."""
    own = settings.pips
    for number, cycle in enumerate(np.repeat(own.cycles, own.runs)):
        pool = _PIP_POOL_HZ * rng.uniform(0.8, 1.25)
        regular = np.resize(rng.choice(pool, cycle, replace=False), rng.integers(85, 95))
        pips = [glide(np.full(round(_PIP_S * RATE), hz)) for hz in (*regular, *rng.choice(pool, 20))]
        change_s = len(regular) * _PIP_S
        windows = [(change_s - back * _PIP_WINDOW_S, STANDARD) for back in (3.5, 2.5, 1.5)]
        sound = Voice.drawn(rng, settings).played(rng, [(0, np.concatenate(pips))])
        yield Run(number, cycle, sound, [*windows, (change_s, DEVIANT)], _PIP_WINDOW_S)


def _recurring(rng: Generator, settings: ParadigmSettings) -> Runs:
    """A new call comes before the last presentation of an old one. A second run holds the new call alone."""
    own = settings.recurring
    for number, interval_s in enumerate(own.intervals_s):
        voice = Voice.drawn(rng, settings)
        old, new = (Call.drawn(rng, voice.hz * 2**octaves) for octaves in rng.permutation([-0.35, 0.35]))
        onsets_s = _FIRST_CALL_S + interval_s * np.arange(own.hearings)
        onsets_s[1:] += interval_s * rng.uniform(-0.1, 0.1, own.hearings - 1)
        new_s, newcomer = onsets_s[-2:].mean(), new.sung(rng)
        sound = voice.played(rng, [*((onset_s, old.sung(rng)) for onset_s in onsets_s), (new_s, newcomer)])
        windows = zip(onsets_s, [FIRST, *[REPEAT] * (own.hearings - 2), LAST], strict=True)
        yield Run(number, interval_s, sound, [*windows, (new_s, NEW)], _CALL_WINDOW_S)
        alone = voice.played(rng, [(_FIRST_CALL_S, newcomer)])
        yield Run(number, interval_s, alone, [(_FIRST_CALL_S, ALONE)], _CALL_WINDOW_S)


def _drawn(rng: Generator, settings: ParadigmSettings, own: Train) -> Iterator[tuple[int, Voice, float]]:
    for number in range(own.runs):
        yield number, Voice.drawn(rng, settings), rng.uniform(*own.interval_s)


def _either(choices: np.ndarray, chosen: np.ndarray, other: np.ndarray) -> list[np.ndarray]:
    return [chosen if choice else other for choice in choices]


def _train(
    rng: Generator,
    voice: Voice,
    interval_s: float,
    tones: Sequence[np.ndarray],
    odd: np.ndarray,
    number: int,
    condition: float,
) -> Run:
    onsets_s = _START_S + interval_s * np.arange(len(tones))
    windows = [(start, DEVIANT if each else STANDARD) for start, each in zip(onsets_s, odd, strict=True)]
    sound = voice.played(rng, zip(onsets_s, tones, strict=True))
    return Run(number, condition, sound, windows[LEAD_TONES:], interval_s)


PARADIGMS: dict[str, Callable[[Generator, ParadigmSettings], Runs]] = {
    "oddball": _oddball,
    "rarer": _rarer,
    "larger": _larger,
    "shorter": _shorter,
    "softer": _softer,
    "alternation": _alternation,
    "omission": _omission,
    "pips": _pips,
    "recurring": _recurring,
}
