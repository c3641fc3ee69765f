"""From spectra to how each step differs from its background. It shares no state with the judge."""

from typing import NamedTuple

import numpy as np

from earmark.models.adaptive.background import NOW, PEAK, TROUGH, Background
from earmark.models.adaptive.change import Change
from earmark.models.adaptive.focus import Dater, Location
from earmark.models.adaptive.measures import Deviances, Measures
from earmark.models.adaptive.opening import Opening, lead_in
from earmark.models.adaptive.settings import BackgroundSettings
from earmark.models.adaptive.spectra import SILENCE_DB, Spectra, heard_s
from earmark.models.adaptive.views import INSTANT, NOTE


class Contrasts(NamedTuple):
    """A row a step."""

    spectra: Spectra
    time: np.ndarray  # how much sound has been heard, in s
    focus: Location
    moments: np.ndarray  # as `Dater` gives them
    change: Change
    measures: np.ndarray
    void: np.ndarray  # there is nothing to judge


class Contraster:
    def __init__(self, settings: BackgroundSettings) -> None:
        self._settings, self._opening, self._measures = settings, Opening(), Measures()
        self._steps = 0
        self.quietest_db = np.inf  # of the latest background

    def push(self, spectra: Spectra, *, last: bool = False) -> Contrasts | None:
        """Return None if no step is due. The first that come are the whole opening."""
        spectra = self._opening.push(spectra, last=last)
        if not len(spectra.sharp):
            return None
        if not self._steps:
            before = lead_in(spectra)
            self._background, self._dater = Background(self._settings, before), Dater(before)
        time = heard_s(self._steps + np.arange(len(spectra.sharp), dtype=float))
        self._steps += len(time)
        focus, deviances = Location(len(time)), Deviances(len(time))
        change = Change(focus)
        known = self._background.push(spectra, focus.read, change.read, deviances.read)
        self.quietest_db = float(deviances.totals[-1, TROUGH, INSTANT])
        silent = np.maximum(*deviances.totals[:, [NOW, PEAK], NOTE].T) < SILENCE_DB + 50
        # What has not been heard yet cannot be missed: a quiet start is no gap.
        void = silent | (focus.falling & (time < self._background.first_past_s))
        moments, measures = self._dater.push(spectra, focus), self._measures.push(deviances, known)
        return Contrasts(spectra, time, focus, moments, change, measures, void)
