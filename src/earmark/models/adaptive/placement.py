"""From judgements every 40 ms, each of the latest 200 ms, to one value every 10 ms."""

import numpy as np

from earmark.models.adaptive.change import FEATURES
from earmark.models.adaptive.focus import REACH, REACH_STEPS, REGIONS
from earmark.models.adaptive.judge import Judgements
from earmark.models.adaptive.presence import presence
from earmark.models.adaptive.salience import FIRST_TRAIT, PART, TRAITS, Preferences, novelty, salience
from earmark.models.adaptive.settings import AdaptiveSettings
from earmark.models.adaptive.spectra import FRAME_S, FRAMES_A_STEP
from earmark.models.adaptive.tail import Tail
from earmark.models.base import Frames

NO_FRAMES = Frames(
    *(np.empty((0, *shape), np.float32) for shape in ((), (len(FEATURES),), (2,), (FIRST_TRAIT + TRAITS,)))
)
_HELD_FRAMES = REACH - FRAMES_A_STEP
_SHARES = slice(FIRST_TRAIT + REGIONS, FIRST_TRAIT + REGIONS + len(FEATURES))
# For each step that reaches a frame, in turn: how many steps later it is, and its column for that frame.
_LATER = np.arange(REACH_STEPS)[:, None]
_COLUMNS = _HELD_FRAMES - _LATER * FRAMES_A_STEP
# Where nothing stands out, a frame is described by the step whose long windows are centred nearest to it.
_NEAREST = np.array([0.01, 0.04, 0.05, 0.025, 0.005], np.float32)[:, None]


class Placer:
    def __init__(self, settings: AdaptiveSettings, preferences: Preferences) -> None:
        self._settings, self._preferences = settings, preferences
        blank = Judgements.blank(REACH_STEPS - 1)
        # The foreground comes one frame late already.
        blank = blank._replace(foreground=blank.foreground[1:])
        self._open = [Tail(part) for part in blank]
        self.next_frame = -_HELD_FRAMES

    def push(self, judgements: Judgements) -> Frames:
        """Return the frames that no later judgement can reach, each from the one that rates it highest."""
        settings, preferences, count = self._settings, self._preferences, len(judgements.foreground)
        held = Judgements(*(tail.extended(part) for tail, part in zip(self._open, judgements, strict=True)))
        frame = np.arange(count)
        steps = frame // FRAMES_A_STEP + _LATER
        cells = steps * REACH + frame % FRAMES_A_STEP + _COLUMNS

        level_db, excess_db, onset_db = held.foreground[:count].T
        odds, size_db, freshness, voicing = held.change.T
        swell_db = held.swell_db.take(cells)
        heard = presence(excess_db, onset_db, swell_db, voicing[steps], freshness[steps], settings)

        shift = np.einsum("st,t->s", held.traits, preferences.correction)
        new = novelty(odds, shift, size_db, freshness, preferences, settings)[:, None] * held.part
        winner = (np.maximum(new, held.surprise).take(cells) + _NEAREST * (heard + 1e-3)).argmax(axis=0)
        step, cell = steps[winner, frame], cells[winner, frame]
        columns = (held.part.take(cell), held.surprise.take(cell), heard, level_db)
        evidence = np.concatenate([held.change[step, :PART], np.array(columns).T, held.traits[step]], axis=1)

        values = salience(evidence, preferences, settings)
        values[: max(round(settings.warm_up_s / FRAME_S) - self.next_frame, 0)] = 0
        begun, self.next_frame = slice(max(-self.next_frame, 0), None), self.next_frame + count
        return Frames(values[begun], evidence[begun, _SHARES], held.band_hz[step[begun]], evidence[begun])
