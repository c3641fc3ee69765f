"""A survey's chosen events as WAV files, in a folder that holds no others of the same recordings."""

import warnings
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from earmark._support.outputs import is_own, outputs_of, superseding
from earmark.audio.decode import AudioReader
from earmark.errors import EarmarkError, EarmarkWarning
from earmark.events.criteria import CLIP_MARGIN_S
from earmark.events.event_clips import clip_name, write_clips
from earmark.labels.marks import KEPT, REJECTED
from earmark.survey.recordings import CLIP
from earmark.survey.results import Results
from earmark.survey.store import Entry

Spans = dict[Path, tuple[float, float]]


def cut_chosen(results: Results, folder: Path, check: Callable[[list[Path]], None]) -> int:
    """Cut out the kept events or, if none is kept, all of this run's but the rejected. Return how many.

    Earlier clips of these recordings go, unless they were changed. Of a recording that is not at hand, only
    the rejected go. `check` sees each name before it is used.
    """
    events = results.events.sort_values("start_s")
    chosen, rejected = _chosen(results)[events.index], events["verdict"] == REJECTED
    rows_of = events.groupby("recording").indices
    of_sound = defaultdict(list)
    for number, entry in enumerate(results.entries):
        of_sound[entry.listing.sound_id].append((number, entry, rows_of.get(number, [])))
    count, missing = 0, []
    for sound_id, recordings in of_sound.items():
        source = str(folder / sound_id)
        earlier = outputs_of(folder, source)
        cuts, paths = [], set()
        for number, entry, rows in recordings:
            own = events.iloc[rows]
            wanted = own[chosen.iloc[rows]]
            if number < results.given or (len(wanted) and entry.listing.is_at_hand()):
                cuts += [
                    (entry, speed, _spans(part, entry, folder, earlier))
                    for speed, part in wanted.groupby("speed")
                ]
            else:
                gone = _spans(own[rejected.iloc[rows]], entry, folder, earlier)
                paths |= {folder / name for name in earlier}.difference(gone)
                uncut = [path for path in _spans(wanted, entry, folder, earlier) if path.name not in earlier]
                missing += [entry.listing.file] * len(uncut)
        new = [path for *_, spans_s in cuts for path in spans_s]
        check(new)
        with superseding(folder, source, paths.union(new)):
            for entry, speed, spans_s in cuts:
                with AudioReader(entry.listing.path, name=entry.listing.file) as audio:
                    write_clips(audio, spans_s, CLIP_MARGIN_S, speed, entry.listing.began)
        count += len(new)
    if missing:
        note = f"{len(missing):,} kept event(s) were not cut, because their card is not here"
        warnings.warn(f"{note}; survey the one with {missing[0]} again", EarmarkWarning, 3)
    stems = {entry.listing.stem for entry in results.entries}
    others = [
        path for path in folder.glob("*.wav") if (named := CLIP.fullmatch(path.name)) and named[1] in stems
    ]
    if left := sorted(path.name for path in others if not is_own(path)):
        note = (
            f"{folder} also holds {len(left):,} earlier clip(s), such as {left[0]}, that you may have changed"
        )
        warnings.warn(note, EarmarkWarning, 3)
    return count


def _chosen(results: Results) -> pd.Series:
    verdict = results.events["verdict"]
    if (verdict == KEPT).any():
        return verdict == KEPT
    all_said, own_said = (marks["verdict"] != "" for marks in (results.marks, results.own_marks))
    if all_said.any() and not own_said.any():
        raise EarmarkError("no clip was cut, because all the verdicts are on other recordings")
    if results.has_lost_events:
        raise EarmarkError("no clip was cut, because none of the kept events is found with these options")
    return (verdict != REJECTED) & (results.events["recording"] < results.given)


def _spans(events: pd.DataFrame, entry: Entry, folder: Path, earlier: set[str]) -> Spans:
    """Another site's recording of the same name may have a clip of the same name, which must stay."""
    spans_s, listing = {}, entry.listing
    for start_s, end_s, speed in events[["start_s", "end_s", "speed"]].to_numpy():
        plain, distinct = (
            folder / clip_name(stem, start_s, entry.duration_s, listing.began, speed)
            for stem in (listing.stem, f"{listing.stem}_{listing.sound_id[:8]}")
        )
        spans_s[distinct if plain.name not in earlier and is_own(plain) else plain] = start_s, end_s
    return spans_s
