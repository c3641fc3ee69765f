"""From contrasts to each step's judgement of the latest frames."""

from typing import NamedTuple

import numpy as np

from earmark.models.adaptive.change import FEATURES
from earmark.models.adaptive.contrast import Contrasts
from earmark.models.adaptive.focus import REACH
from earmark.models.adaptive.foreground import Separator
from earmark.models.adaptive.habituation import Habituation
from earmark.models.adaptive.network import Network
from earmark.models.adaptive.opening import lead_in
from earmark.models.adaptive.presence import call
from earmark.models.adaptive.salience import TRAITS
from earmark.models.adaptive.sequence import Sequence
from earmark.models.adaptive.settings import AdaptiveSettings
from earmark.models.adaptive.spectra import FRAMES_A_STEP, QUICK_BANDS, Spectra
from earmark.models.adaptive.tail import Tail

_UNJUDGED = -1000  # log-odds
# The log-odds fall by the first for each factor of e by which a change is under the background's power. The
# second, added to that ratio, limits the fall.
_ODDS_A_WEIGHT, _LEAST_WEIGHT = 1.75, 0.05
# A voice draws the ear more than a knock or a rustle: this part of its log-odds, within limits, is added.
_ODDS_A_VOICE, _VOICE_RANGE = 0.5, (-3, 4)
_SMOOTHING = (0.2, 0.4, 0.4)  # of the log-odds of the latest steps, the oldest first
_SURE_ODDS = 2  # the most that it takes off, so that a clear event does not wait
_NOTICED_ODDS, _NOTICED_DB = -1.5, 3  # what is less than both is not remembered
_HEAD_START_S = 0.7  # the opening is judged against about this much of what follows it


class Judgements(NamedTuple):
    """What some steps found. The first three rate, for each step, each of its latest `REACH` frames."""

    part: np.ndarray  # from 0 to 1: how far the frame is part of the step's change
    surprise: np.ndarray  # the deviance in a sequence, or the call of a fresh voice
    swell_db: np.ndarray
    change: np.ndarray  # (steps, 4): its log-odds, its size in dB, and from 0 to 1 its freshness and voicing
    traits: np.ndarray  # (steps, TRAITS)
    band_hz: np.ndarray  # (steps, 2)
    foreground: np.ndarray  # (frames, 3): the level, excess and onset in dB

    @classmethod
    def blank(cls, steps: int) -> "Judgements":
        shapes = [(steps, width) for width in (REACH, REACH, REACH, 4, TRAITS, 2)] + [
            (steps * FRAMES_A_STEP, 3)
        ]
        blank = cls(*(np.zeros(shape, np.float32) for shape in shapes))
        blank.change[:, 0] = _UNJUDGED
        return blank


class Judge:
    def __init__(self, settings: AdaptiveSettings, event: Network, voice: Network, first: Spectra) -> None:
        """`first` holds the whole opening. It is to be pushed next."""
        self._settings, self._event, self._voice = settings, event, voice
        self._odds = Tail(np.zeros((len(_SMOOTHING) - 1, 2), np.float32))
        self._separator = Separator(first, lead_in(first))
        self._habituation = Habituation(settings.habituation.memory_s, QUICK_BANDS)
        self._sequence = Sequence()

    def push(self, contrasts: Contrasts) -> Judgements:
        settings = self._settings
        spectra, time, focus, moments, change, measures, void = contrasts
        both = self._odds.extended(np.column_stack([self._event(measures), self._voice(measures)]))
        smooth = sum(part * both[first:][: len(time)] for first, part in enumerate(_SMOOTHING))
        odds, voice = np.maximum(smooth, both[-len(time) :] - _SURE_ODDS).T
        odds += _ODDS_A_VOICE * np.clip(voice, *_VOICE_RANGE) * ~focus.falling
        # A change that is small beside the whole sound must be clearer to count.
        odds += _ODDS_A_WEIGHT * np.log(np.minimum(change.weight + _LEAST_WEIGHT, 1))
        odds[void] = _UNJUDGED
        foreground = self._separator.push(spectra)
        noticed = (odds > _NOTICED_ODDS) | (foreground.swell_db > _NOTICED_DB)
        freshness = 1 / (1 + settings.habituation.strength * self._habituation.push(focus.pattern, noticed))
        build_up = (time + _HEAD_START_S) / (time + _HEAD_START_S + settings.build_up_s)

        deviance, feature = self._sequence.push(foreground.power, foreground.excess_db)
        deviance *= np.float32(settings.deviance_gain)
        # A deviant that the network does not take for new is described as the sequence saw it.
        deviant = deviance.any(axis=1) & (odds < 0)
        change.share[deviant] = np.eye(len(FEATURES))[feature[deviant]]
        voicing = 0.5 + 0.5 * np.tanh(voice / 4)
        called = call(foreground.swell_db, voicing, freshness, odds, time, settings)
        traits = np.column_stack([focus.regions, change.share, moments.mean(axis=1)])
        part, swell_db, called = (
            each.astype(np.float32)[:, None] * moments for each in (build_up, foreground.swell_db, called)
        )
        judged = np.array([odds, change.size_db, freshness, voicing]).T
        heard = np.array([foreground.level_db, foreground.excess_db, foreground.onset_db]).T
        return Judgements(part, np.maximum(deviance, called), swell_db, judged, traits, focus.band_hz, heard)
