"""A survey's chosen events as WAV files, in a folder that holds no others of the same recordings."""

import warnings
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from earmark._support.outputs import is_own, outputs_of, superseding
from earmark.audio.decode import AudioReader
from earmark.audio.recordings import Recording
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.events.criteria import CLIP_MARGIN_S
from earmark.events.event_clips import clip_name, write_clips
from earmark.labels.marks import KEPT, REJECTED
from earmark.survey.recordings import CLIP
from earmark.survey.results import Results
from earmark.survey.store import Entry

Spans = dict[Path, tuple[float, float]]


def cut_chosen(results: Results, folder: Path, check: Callable[[list[Path]], None]) -> int:
    """Cut out the kept events or, if none is kept, all but the rejected. Return how many.

    Earlier clips of these recordings go, unless they were changed. `check` sees each name before it is used.
    """
    chosen = _chosen(results).sort_values("start_s")
    rows_of = chosen.groupby("recording").indices
    of_sound = defaultdict(list)
    for number, (recording, entry) in enumerate(results.entries.items()):
        of_sound[entry.sound_id].append((recording, entry, chosen.iloc[rows_of.get(number, [])]))
    for sound_id, recordings in of_sound.items():
        source = str(folder / sound_id)
        earlier = outputs_of(folder, source)
        cuts = [
            (recording, entry.start, speed, _spans(events, recording, entry, folder, earlier))
            for recording, entry, own in recordings
            for speed, events in own.groupby("speed")
        ]
        paths = [path for *_, spans_s in cuts for path in spans_s]
        check(paths)
        with superseding(folder, source, paths):
            for recording, began, speed, spans_s in cuts:
                with AudioReader(recording.path, name=recording.name) as audio:
                    write_clips(audio, spans_s, CLIP_MARGIN_S, speed, began)
    stems = {each.stem for each in results.entries}
    others = [
        path for path in folder.glob("*.wav") if (named := CLIP.fullmatch(path.name)) and named[1] in stems
    ]
    if left := sorted(path.name for path in others if not is_own(path)):
        note = (
            f"{folder} also holds {len(left):,} earlier clip(s), such as {left[0]}, that you may have changed"
        )
        warnings.warn(note, EarmarkWarning, 3)
    return len(chosen)


def _chosen(results: Results) -> pd.DataFrame:
    events, verdict = results.events, results.events["verdict"]
    if (verdict == KEPT).any():
        return events[verdict == KEPT]
    all_said, own_said = (marks["verdict"] != "" for marks in (results.marks, results.own_marks))
    if all_said.any() and not own_said.any():
        raise EarmarkError("no clip was cut, because all the verdicts are on other recordings")
    if results.has_lost_events:
        raise EarmarkError("no clip was cut, because none of the kept events is found with these options")
    return events[verdict != REJECTED]


def _spans(
    events: pd.DataFrame, recording: Recording, entry: Entry, folder: Path, earlier: set[str]
) -> Spans:
    """Another site's recording of the same name may have a clip of the same name, which must stay."""
    spans_s = {}
    for start_s, end_s, speed in events[["start_s", "end_s", "speed"]].to_numpy():
        plain, distinct = (
            folder / clip_name(stem, start_s, entry.duration_s, entry.start, speed)
            for stem in (recording.stem, f"{recording.stem}_{entry.sound_id[:8]}")
        )
        spans_s[distinct if plain.name not in earlier and is_own(plain) else plain] = start_s, end_s
    return spans_s
