"""Putting the frames of a spliced sound back on the recording's clock, with no event at any seam."""

import math
from collections import deque

import numpy as np

from earmark.audio.gaps import Seam
from earmark.models.base import Frames, Model

# A seam spoils the frames this far beyond the model's resolution.
_MARGIN_S, _WIDEST_S = 0.05, 0.9
# Another scene is no event either. It has settled once salience stays under the threshold for a moment.
_SETTLED_S, _LONGEST_S = 0.25, 10.0
_SPOILT = ("same", "other")


class GapFiller:
    """Gives each gap its blank frames, and mutes the frames about its seam."""

    def __init__(self, seams: deque[Seam], rate: float, model: Model) -> None:
        self._seams, self._step = seams, rate * model.step_s
        self._threshold = model.threshold
        self._margin, self._settled, self._longest = (
            math.ceil(seconds / model.step_s)
            for seconds in (min(model.resolution_s + _MARGIN_S, _WIDEST_S), _SETTLED_S, _LONGEST_S)
        )
        self._seen = self._added = 0
        self._muted_until = self._unsettled_until = 0

    def push(self, frames: Frames) -> Frames:
        first, count = self._seen, len(frames.salience)
        self._seen += count
        if not count or (not self._seams and first >= self._muted_until):
            return frames
        muted = np.zeros(count, bool)
        self._mute(muted, frames.salience, first, first)
        places, lengths = [], []
        while self._seams and (at := round(self._seams[0].at / self._step)) < self._seen:
            seam = self._seams.popleft()
            places.append(max(at - first, 0))
            lengths.append(round(seam.removed / self._step) - self._added)
            self._added += lengths[-1]
            # A late start is a start like any other.
            if seam.then in _SPOILT and seam.at:
                self._muted_until = max(self._muted_until, at + self._margin)
                self._unsettled_until = at + self._longest if seam.then == "other" else 0
                muted[max(at - self._margin - first, 0) : places[-1]] = True
                self._mute(muted, frames.salience, first, max(at, first))
        for seam in self._seams:
            if (start := round(seam.at / self._step) - self._margin) >= self._seen:
                break
            muted[max(start - first, 0) :] |= seam.then in _SPOILT
        frames = frames._replace(salience=frames.salience * ~muted, share=frames.share * ~muted[:, None])
        where = np.repeat(places, lengths).astype(int)
        return Frames(*(np.insert(part, where, 0, axis=0) for part in frames))

    def _mute(self, muted: np.ndarray, salience: np.ndarray, first: int, start: int) -> None:
        """Mute from the frame `start` for as long as the latest seam is felt."""
        for over in start + np.flatnonzero(salience[start - first :] > self._threshold):
            if over >= min(self._muted_until, self._unsettled_until):
                break
            self._muted_until = max(self._muted_until, int(over) + self._settled)
        muted[start - first : max(self._muted_until - first, 0)] = True
