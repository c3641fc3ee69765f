"""Every sound in one range of frequencies, found and described while the recording passes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from earmark.audio.band import Passband
from earmark.audio.gaps import Gap
from earmark.events.compact import COMPACT_FRAME
from earmark.events.criteria import EventCriteria
from earmark.events.description import MARGIN_FRAMES, Sketch, descriptors, sketch
from earmark.events.foreground import (
    BANDS,
    CENTRES_HZ,
    EDGES_HZ,
    STEP_S,
    WIDTHS_HZ,
    WIND_HZ,
    Foreground,
    Piece,
)
from earmark.events.picker import Event, EventPicker
from earmark.events.spans import Notes
from earmark.survey.columns import Columns, joined

# Levels are those of the clearest band, in dB over its ceiling.
THRESHOLD_DB = 4.0
SLOWED_THRESHOLD_DB = 6.0  # a second of ultrasound has many more frames in which noise may peak
NOTES = Notes(floor=0.1, depth=11.0, dip=7.5)
LEAST_AREA_DB_S = 0.1  # as heard: a faint sound must last, since noise has brief peaks
# An echo is faint, and lies well under a sound before it, which fades at this rate in true time.
ECHO_DB, ECHO_LOSS_DB, FADING_DB_PER_S = 16.0, 6.0, 40.0
# A call, unlike wind, peaks this far over the frequencies on either side, in its rise and in its power.
# Fainter wind is no event.
HOLLOW_DB, LEAST_RUMBLE_DB = np.array([12.0, 8.0]), 10.0
RUMBLE_SHARE = 0.7
BOX_SHARE = 0.01  # an event's band holds all but this share of its foreground, on each side
_GAP_FRAMES = 2
_SKETCHES_AT_ONCE = 256  # a sketch takes twenty times the room of its descriptor


class _Sound(NamedTuple):
    start_s: float
    end_s: float
    peak_s: float
    snr_db: float
    low_hz: float
    high_hz: float
    peak_hz: float
    level_db: float
    channel: int
    rumble: bool


class Finder:
    """Finds the sounds within `heard`. One that is stronger between `rival_hz` is not this range's own.

    The first `skipped` samples are left out, and times count from the next.
    """

    def __init__(
        self,
        rate: float,
        channels: int,
        heard: Passband,
        rival_hz: tuple[float, float],
        gaps: Sequence[Gap],
        skipped: int = 0,
    ) -> None:
        self.heard, self._foreground = heard, Foreground(rate, channels, heard.speed, gaps, skipped)
        self._true_hz, edges_hz = CENTRES_HZ / heard.speed, EDGES_HZ / heard.speed
        inside = np.flatnonzero((edges_hz[1:] > heard.low_hz) & (edges_hz[:-1] < heard.high_hz))
        self._inside = slice(inside[0], inside[-1] + 1)
        self._rival = (self._true_hz > rival_hz[0]) & (self._true_hz < rival_hz[1])
        self._rival[self._inside] = False
        threshold_db = SLOWED_THRESHOLD_DB if heard.speed < 1 else THRESHOLD_DB
        # In frames, which are exact at any speed.
        self._picker = EventPicker(EventCriteria(min_gap_s=_GAP_FRAMES), [""], 1, threshold_db, notes=NOTES)
        self._held = Piece(*np.empty((3, 0, channels, BANDS), np.float32))
        self._levels_db = np.empty((0, channels), np.float32)
        self._first = 0  # of the held frames
        self._loud_db = self._loud_s = 0.0  # the sound that may still echo
        self._found: list[tuple[_Sound, Sketch]] = []
        self._parts: list[Columns] = []

    def push(self, block: np.ndarray, *, last: bool = False) -> None:
        """Take the next `(samples, channels)` floats."""
        for piece in self._foreground.push(block, last=last):
            power, ceiling = (part[..., self._inside] for part in piece[:2])
            levels_db = 10 * np.log10((power / ceiling).max(axis=2) + np.float32(1e-3))
            self._held = Piece(*map(np.concatenate, zip(self._held, piece, strict=True)))
            self._levels_db = np.concatenate([self._levels_db, levels_db])
            rows = np.zeros(len(levels_db), COMPACT_FRAME)
            rows["salience"] = levels_db.max(axis=1)
            self._take(self._picker.push(rows))

    def finish(self) -> Columns:
        """Return the fields of `_Sound` and `descriptor`, in order of time."""
        self.push(np.empty((0, self._levels_db.shape[1]), np.float32), last=True)
        self._take(self._picker.finish())
        return joined([*self._parts, self._columns(self._found)])

    def _take(self, notes: list[Event]) -> None:
        self._found += [sound for note in notes if (sound := self._sound(note))]
        if len(self._found) >= _SKETCHES_AT_ONCE:
            self._parts.append(self._columns(self._found))
            self._found = []
        done, self._first = self._picker.settled - self._first, self._picker.settled
        self._held, self._levels_db = Piece(*(part[done:] for part in self._held)), self._levels_db[done:]

    def _sound(self, note: Event) -> tuple[_Sound, Sketch] | None:
        start, stop, peak = (int(frame) - self._first for frame in note[:3])
        channel, step_s = int(self._levels_db[peak].argmax()), STEP_S * self.heard.speed
        area = (self._levels_db[start:stop].max(axis=1) - NOTES.floor).sum() * STEP_S
        if area < LEAST_AREA_DB_S or self._is_echo(note.score, note.peak_s * step_s):
            return None
        power, ceiling, _ = (part[start:stop, channel] for part in self._held)
        foreground = np.maximum(power - ceiling, 0)
        spectrum = foreground.sum(axis=0)
        rival = spectrum.max(where=self._rival, initial=0)
        for part in (foreground.T, spectrum):
            part[: self._inside.start] = part[self._inside.stop :] = 0
        rumble = self._is_rumble(power, ceiling, spectrum)
        if (note.score < LEAST_RUMBLE_DB) if rumble and self.heard.speed > 1 else rival > spectrum.max():
            return None
        # The box is drawn on amplitudes, or a loud part would leave the rest outside.
        shares = np.sqrt(spectrum).cumsum()
        low, high = shares.searchsorted([BOX_SHARE * shares[-1], (1 - BOX_SHARE) * shares[-1]])
        sound = _Sound(
            start_s=max(note.start_s - 0.5, 0) * step_s,
            end_s=(note.end_s - 0.5) * step_s,
            peak_s=note.peak_s * step_s,
            snr_db=note.score,
            low_hz=max(EDGES_HZ[low] / self.heard.speed, self.heard.low_hz),
            high_hz=min(EDGES_HZ[high + 1] / self.heard.speed, self.heard.high_hz),
            peak_hz=self._true_hz[spectrum.argmax()],
            level_db=10 * math.log10(power[:, self._inside].sum(axis=1).max()),
            channel=channel,
            rumble=rumble,
        )
        around = slice(max(start - MARGIN_FRAMES, 0), stop + MARGIN_FRAMES)
        return sound, sketch(Piece(*(part[around, channel] for part in self._held)), self._inside)

    def _is_echo(self, level_db: float, at_s: float) -> bool:
        if level_db > self._loud_db - ECHO_LOSS_DB - FADING_DB_PER_S * (at_s - self._loud_s):
            self._loud_db, self._loud_s = level_db, at_s
            return False
        return level_db < ECHO_DB

    def _is_rumble(self, power: np.ndarray, ceiling: np.ndarray, spectrum: np.ndarray) -> bool:
        """Whether it is low and has no peak of its own, which only a range that is sped up can show."""
        if self.heard.speed <= 1:
            return bool(spectrum @ (self._true_hz < WIND_HZ) > RUMBLE_SHARE * spectrum.sum())
        total = power.sum(axis=0)
        # Either alone misleads: an uneven background gives wind a peak, and a deep one hides a call's.
        spectra = np.array([total / ceiling.sum(axis=0), total / WIDTHS_HZ])
        clearest = self._inside.start + spectra[0, self._inside].argmax()
        ratio = CENTRES_HZ / CENTRES_HZ[clearest]
        flanks = [(side > 1.3) & (side < 2.5) for side in (ratio, 1 / ratio)]
        beside = np.max([np.median(spectra[:, flank], axis=1) for flank in flanks if flank.any()], axis=0)
        return bool((spectra[:, clearest] < beside * 10 ** (HOLLOW_DB / 10)).any())

    def _columns(self, found: list[tuple[_Sound, Sketch]]) -> Columns:
        types = dict.fromkeys(_Sound._fields[:3], "f8") | {"channel": "i2", "rumble": "?"}
        columns = {
            name: np.array([getattr(sound, name) for sound, _ in found], types.get(name, "f4"))
            for name in _Sound._fields
        }
        return columns | {
            "descriptor": descriptors([each for _, each in found], self.heard.speed).astype("f2")
        }
