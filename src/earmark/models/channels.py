"""One curve for a sound of several channels, from a model of their sum and a model of each."""

import numpy as np

from earmark.models.balance import Verdicts
from earmark.models.base import Frames

# A model may mark an event a little before it shows in the channels' balance.
_EARLY_S = 0.06
# It takes longer to tell a new sound from one that has begun to move.
AHEAD_S = 0.18


class ChannelSelector:
    """Takes each frame from the most salient of the sum and the channels that have a sound of their own."""

    def __init__(self, channels: int, step_s: float, balance_step_s: float) -> None:
        self._step_s, self._balance_step_s = step_s, balance_step_s
        self._waiting: list[list[Frames]] = [[] for _ in range(1 + channels)]
        self._verdicts = [Verdicts.none(1, channels)]  # the first is for the time before the sound
        self._frames_out = self._dropped = 0

    def push(self, heard: list[Frames], verdicts: Verdicts, *, last: bool) -> Frames:
        """Take the frames of the sum and of each channel. Return the chosen ones."""
        self._verdicts.append(verdicts)
        for waiting, frames in zip(self._waiting, heard, strict=True):
            waiting[:] = [Frames.joined([*waiting, frames])]
        ready = [waiting[0] for waiting in self._waiting]
        if not (count := min(len(frames.salience) for frames in ready)):
            return Frames(*(part[:0] for part in ready[0]))
        known = Verdicts(*map(np.concatenate, zip(*self._verdicts, strict=True)))
        times = (self._frames_out + np.arange(count)) * self._step_s + np.array([[_EARLY_S], [AHEAD_S]])
        rows = np.ceil(times / self._balance_step_s).astype(int) - self._dropped
        steps = len(known.cancelled)
        now, ahead = np.minimum(rows, steps - 1) if last else rows[:, rows[1] < steps]
        count, dropped = len(now), now[-1] if len(now) else 0
        self._verdicts = [Verdicts(*(part[dropped:] for part in known))]
        self._waiting = [[Frames(*(part[count:] for part in frames))] for frames in ready]
        self._frames_out, self._dropped = self._frames_out + count, self._dropped + dropped

        alone = known.own[now] & ~known.plain[ahead]
        heeded = np.vstack([~(known.cancelled[now] & alone.any(axis=1)), alone.T])
        winner = np.where(heeded, [frames.salience[:count] for frames in ready], -1).argmax(axis=0)
        chosen = Frames(*(part[:count].copy() for part in ready[0]))
        for index in np.unique(winner[winner > 0]):
            won = np.flatnonzero(winner == index)
            for part, own in zip(chosen, ready[index], strict=True):
                part[won] = own[won]
        return chosen
