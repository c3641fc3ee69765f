"""Which notes make up one song or call."""

import numpy as np

from earmark.survey.columns import Columns

# As played.
LONGEST_PAUSE_S, LONGEST_SONG_S = 0.75, 6.0
_NEAR = 1.2  # the bands of a song's notes overlap, or come within this ratio


def song_spans(notes: Columns) -> Columns:
    """Return `song_start_s` and `song_end_s` for one recording's notes, which are in order of time."""
    spans = np.empty((2, len(notes["start_s"])))
    songs = [np.array(rows) for rows in _chains(notes)]
    while songs:
        rows = songs.pop()
        starts, ends = notes["start_s"][rows], np.maximum.accumulate(notes["end_s"][rows])
        if len(rows) > 1 and ends[-1] - starts[0] > LONGEST_SONG_S * notes["speed"][rows[0]]:
            # An endless chorus is parted at a long pause near its middle.
            central = np.minimum(ends[:-1] - starts[0], ends[-1] - starts[1:]) ** 0.25
            songs += np.split(rows, [((starts[1:] - ends[:-1] + 1e-3) * central).argmax() + 1])
        else:
            spans[:, rows] = [[starts[0]], [ends[-1]]]
    return {"song_start_s": spans[0], "song_end_s": spans[1]}


def _chains(notes: Columns) -> list[list[int]]:
    """Each note joins the latest chain that has a recent note in its band."""
    start_s, end_s, low_hz, high_hz, speed, rumble = (
        notes[name].tolist() for name in ("start_s", "end_s", "low_hz", "high_hz", "speed", "rumble")
    )
    chains: list[list[int]] = []
    recent: dict[int, list[int]] = {}
    for note, start in enumerate(start_s):
        recent = {
            each: chain
            for each, chain in recent.items()
            if start - end_s[each] <= LONGEST_PAUSE_S * speed[each]
        }
        alike = (
            chain
            for each, chain in reversed(recent.items())
            if (speed[each], rumble[each]) == (speed[note], rumble[note])
            and max(low_hz[each], low_hz[note]) < _NEAR * min(high_hz[each], high_hz[note])
        )
        recent[note] = next(alike, [])
        if not recent[note]:
            chains.append(recent[note])
        recent[note].append(note)
    return chains
