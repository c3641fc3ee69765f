"""Which songs have a clip on the page, and that no clip holds the sound of a rejected event."""

import warnings
import zlib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from earmark._support.pool import run_batch
from earmark.audio.decode import Report
from earmark.audio.recordings import Recording
from earmark.errors import EarmarkWarning
from earmark.labels.marks import KEPT, REJECTED
from earmark.review.clips import clips_in, encoded, load_clip, prune, save_clip
from earmark.review.page import EXAMPLES
from earmark.review.sound import MARGIN_S, event_sounds, in_playing_order, silenced
from earmark.survey.columns import Columns
from earmark.survey.results import Results
from earmark.survey.suggestions import is_name

_BEYOND_S = 0.1  # silence reaches this far past a rejected event, as heard

Spans = Sequence[tuple[float, float]]


def song_clip_name(pack: str, start_s: float, end_s: float, silent: Spans = ()) -> str:
    """A song's name, and then a code for what is silenced in its clip, or 0."""
    return f"{pack}-{round(start_s * 1e4)}-{round(end_s * 1e4)}-{zlib.crc32(np.round(silent, 4).tobytes()):x}"


def update_clips(results: Results, folder: Path, most: float, first: int, jobs: int | None) -> pd.Series:
    """Bring the clips up to date, and return the name of each event's, or "".

    This run's recordings get `most`, and those of their `first` songs. Earlier cards keep what they have,
    which cannot be cut again. A song with a rejected note and no kept or named one has none.
    """
    events, held = results.events, clips_in(folder)
    songs = events.drop_duplicates("song").set_index("song")
    songs = songs.assign(start_s=songs["song_start_s"], end_s=songs["song_end_s"])
    # Recordings of one sound share their clips, so what is rejected in one goes from all.
    packs = np.array([entry.pack for entry in results.entries])
    songs["pack"] = packs[songs["recording"]]
    names = map(song_clip_name, songs["pack"], songs["start_s"], songs["end_s"])
    songs["stem"] = pd.array([_stem(name) for name in names], str)
    rejected, valued = events["song"][events["verdict"] == REJECTED], events["song"][_is_valued(events)]
    songs = songs[~songs["stem"].isin(songs["stem"][rejected[~rejected.isin(valued)]])]

    at_hand = songs["recording"] < results.given
    wanted = _wanted(events[events["song"].isin(songs.index[at_hand])], most, first)
    new = songs.loc[wanted].drop_duplicates("stem")
    former = {_stem(name): name for name in sorted(held)}
    old = songs[~at_hand & songs["stem"].isin(former) & ~songs["stem"].isin(new["stem"])]
    spans = results.rejected_spans()
    spans_of = {pack: own.to_numpy() for pack, own in spans.groupby(packs[spans.pop("recording")])}
    new, old = (_named(each, spans_of) for each in (new, old.drop_duplicates("stem")))

    for row, stem, name, silent in old[["stem", "name", "silent"]].itertuples():
        if former[stem] != name:
            # It may have more silence than is due, so a recording that comes back must not take it.
            old.loc[row, "name"] = name = f"{name}x"
            if name not in held:
                save_clip(folder, name, encoded(silenced(load_clip(folder, former[stem]), silent)))
    prune(folder, {*new["name"], *old["name"]})
    _cut_all(results, new[~new["name"].isin(held)], folder, jobs)
    name_of = {_stem(name): name for name in clips_in(folder)}
    return (
        songs["stem"]
        .map(lambda stem: name_of.get(stem, ""))
        .astype(str)
        .reindex(events["song"], fill_value="")
        .set_axis(events.index)
    )


def _stem(name: str) -> str:
    return name.rpartition("-")[0]


def _is_valued(events: pd.DataFrame) -> pd.Series:
    return (events["verdict"] == KEPT) | (is_name(events["tag"]) & (events["verdict"] != REJECTED))


def _wanted(events: pd.DataFrame, most: float, first: int) -> list[int]:
    """The songs take turns from the groups' examples, the first ranks, the marked and the suggested."""
    calls = events.drop_duplicates("call")
    best = calls.assign(size=calls.groupby("group")["call"].transform("size")).sort_values("example")
    best["place"] = best.groupby("group").cumcount()
    examples = best[best["place"] < EXAMPLES].sort_values(["place", "size"], ascending=[True, False])["song"]
    marked = events["song"][_is_valued(events)]
    suggested = calls.dropna(subset="confidence").sort_values("confidence", ascending=False)["song"]
    lists = [pd.Series(each.unique()) for each in (examples, calls["song"], marked, suggested)]
    lists[0].index = lists[0].index // EXAMPLES
    turns = pd.concat(lists).sort_index(kind="stable").unique()
    return list(dict.fromkeys([*lists[1][:first], *turns[: int(min(most, len(turns)))]]))


def _named(songs: pd.DataFrame, rejected: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Add the stretches that are `silent` in each song's clip, and its `name`."""
    silent: list[Spans] = []
    for pack, start_s, end_s, speed in songs[["pack", "start_s", "end_s", "speed"]].to_numpy():
        spans = rejected.get(pack, np.empty((0, 2))) + np.array([-_BEYOND_S, _BEYOND_S]) * speed
        near = (spans[:, 1] > start_s - MARGIN_S * speed) & (spans[:, 0] < end_s + MARGIN_S * speed)
        silent.append(sorted(map(tuple, spans[near].tolist())))
    names = map(song_clip_name, songs["pack"], songs["start_s"], songs["end_s"], silent)
    return songs.assign(silent=pd.Series(silent, songs.index, object), name=pd.array(list(names), str))


def _cut_all(results: Results, songs: pd.DataFrame, folder: Path, jobs: int | None) -> None:
    ordered = in_playing_order(songs)
    columns = {name: ordered[name].to_numpy() for name in ordered}
    work = {}
    for number, rows in ordered.groupby("recording").indices.items():
        listing = results.entries[number].listing
        work[Recording(listing.path, listing.stem, False)] = {
            name: each[rows] for name, each in columns.items()
        }
    run_batch(partial(_cut, work, folder), list(work), jobs, [folder])


def _cut(work: Mapping[Recording, Columns], folder: Path, recording: Recording, _: Report) -> None:
    songs = work[recording]
    with warnings.catch_warnings(action="ignore", category=EarmarkWarning):  # the analysis gave them
        sounds = event_sounds(recording.path, songs)
        for name, silent, sound in zip(songs["name"], songs["silent"], sounds, strict=True):
            save_clip(folder, name, encoded(silenced(sound, silent) if silent else sound))
