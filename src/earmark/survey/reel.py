"""The first events of a survey as one audio file, with a label on each."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import soxr

from earmark.events.clips import write_clip
from earmark.events.event_list import clock
from earmark.review.sound import event_sounds, in_playing_order

MOST_EVENTS = 1000
RATE = 32_000
PAUSE_S = 0.5


def write_reel(path: Path, events: pd.DataFrame, recordings: Sequence[str], records: Path) -> str:
    """Write `Results.events` in their order, as the page plays them, and return Audacity labels for them."""
    sounds = {}
    for number, own in events.groupby("recording"):
        played = in_playing_order(own).itertuples()
        for event, sound in zip(played, event_sounds(recordings[number], own), strict=True):
            edges_s = (np.array([event.from_s, event.to_s]) - sound.start_s) / sound.speed
            sounds[event.Index] = soxr.resample(sound.samples, sound.rate, RATE), edges_s

    pieces, labels, at_s = [], [], 0.0
    for event in events.itertuples():
        samples, edges_s = sounds.pop(event.Index)
        start_s, end_s = at_s + edges_s
        parts = [
            f"#{event.rank}",
            f"group {event.group}",
            event.time,
            f"{event.file} at {clock(event.start_s)}",
        ]
        label = " ".join(" | ".join(filter(None, parts)).split())  # a tab or a line break would end it
        labels.append(f"{start_s:.6f}\t{end_s:.6f}\t{label}\n")
        pieces.append(np.pad(samples, (0, round(PAUSE_S * RATE))).clip(-1, 1))
        at_s += len(pieces[-1]) / RATE
    write_clip(path, pieces, RATE, 1, "s16", records)
    return "".join(labels)
