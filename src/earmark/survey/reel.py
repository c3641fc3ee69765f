"""The first songs of a survey as one audio file, with a label on each."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import soxr

from earmark._support.outputs import is_own, write_text
from earmark.errors import EarmarkWarning
from earmark.events.clips import write_clip
from earmark.events.event_list import clock
from earmark.review.clips import load_clip
from earmark.survey.folder import CLIPS, REEL, REEL_LABELS, STORE

MOST_EVENTS = 1000
RATE = 32_000
PAUSE_S = 0.5


def earlier_length(out: Path) -> int:
    """The number of songs on a reel of an earlier run, which is made again lest it keep a rejected sound."""
    if not is_own(out / REEL, out / STORE):
        return 0
    labels = (out / REEL_LABELS).read_bytes() if (out / REEL_LABELS).is_file() else b""
    return min(max(labels.count(b"\n"), 1), MOST_EVENTS)


def write_reel(out: Path, events: pd.DataFrame, count: int) -> None:
    """Join the first clips of `Results.events`, which have their `clip`, and write Audacity labels."""
    pieces, labels, at_s = [], [], 0.0
    for event in events[events["clip"] != ""].drop_duplicates("song").head(count).itertuples():
        sound = load_clip(out / CLIPS, event.clip)
        samples = soxr.resample(sound.samples, sound.rate, RATE)
        edges_s = (np.array([event.song_start_s, event.song_end_s]) - sound.start_s) / sound.speed
        start_s, end_s = at_s + edges_s.clip(0, len(samples) / RATE)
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
    write_clip(out / REEL, pieces, RATE, 1, "s16", out / STORE)
    write_text(out / REEL_LABELS, "".join(labels), out / STORE)


def warn_of_other_reels(out: Path) -> None:
    """A reel that may have been edited is never replaced without a backup, whatever it holds."""
    if others := [path.name for path in sorted(out.glob(f"{REEL}*")) if not is_own(path, out / STORE)]:
        note = f"{out} holds {', '.join(others)}, in which a rejected event may still be heard"
        warnings.warn(note, EarmarkWarning, 3)
