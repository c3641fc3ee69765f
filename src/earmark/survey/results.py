"""A survey's events in order of rank, with what the user said of them and what Earmark guesses."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from earmark.audio.clock import time_text
from earmark.events.description import UNRELATED
from earmark.events.neighbours import usual_distance
from earmark.events.picker import Event
from earmark.labels.marks import KEPT, REJECTED, marks_of, places_of, standing_marks
from earmark.review.likeness import call_points
from earmark.survey.ranking import ranked
from earmark.survey.store import Entry
from earmark.survey.suggestions import suggestions

TABLE_COLUMNS = ["file", *Event._fields, "time", "level_db", "group", "rank"]
TABLE_COLUMNS += ["snr_db", "song", "song_start_s", "song_end_s"]
TABLE_COLUMNS += ["verdict", "tag", "suggested", "confidence", "site", "sound_id"]
_USUAL_SNR_DB = 15  # for an event of an early release, which did not measure it
_APART = 3 * UNRELATED


def recording_table(entries: Sequence[Entry]) -> pd.DataFrame:
    """Return the recordings as `write_page` and `with_files` take them."""
    return pd.DataFrame(entry.listing._asdict() | {"duration_s": entry.duration_s} for entry in entries)


class Results:
    """`events` has `TABLE_COLUMNS`, `speed`, `rumble`, `rarity`, `example`, `recording` and `call`.

    `recording` is a place among `entries`, of which the first `given` are those of this run. A `call` is the
    notes of one song in one group, and a row of `points`. `descriptors` has a row for each of `events`.
    `marks` are all that the survey has been given, and `own_marks` those on these recordings.
    """

    def __init__(self, entries: Sequence[Entry], given: int, marks: pd.DataFrame) -> None:
        self.entries, self.given, self.marks = entries, given, marks
        self.recordings = recording_table(entries)
        places = places_of(marks, self.recordings)
        self.own_marks = marks.assign(recording=places)[places >= 0]
        events, (descriptors, unrelated) = _events(entries, self.recordings), _descriptors(entries)
        # Two cards may have had the same paths.
        numbers = events["recording"].astype(str)
        on_them = marks[places >= 0].assign(file=self.own_marks["recording"].astype(str))
        said = marks_of(events.assign(file=numbers), on_them)
        order = ranked(events.fillna({"snr_db": _USUAL_SNR_DB}), descriptors, said, unrelated)
        events = events.join([said, order[["group", "rank", "song", "rarity"]]]).sort_values("rank")
        self.descriptors = descriptors[events.index]
        events = events.reset_index(drop=True)
        calls = events.groupby(["song", "group"], sort=False).ngroup().to_numpy()
        self.points = call_points(self.descriptors, calls, unrelated)
        events = events.assign(call=calls).join(suggestions(self.points, calls, events))
        self.events = events.assign(example=_example_places(events, self.points))

    @property
    def has_lost_events(self) -> bool:
        """Whether events of these recordings were kept, and none of them is among today's."""
        was_kept = standing_marks(self.own_marks)["verdict"].eq(KEPT).any()
        return was_kept and not self.events["verdict"].eq(KEPT).any()

    def rejected_spans(self) -> pd.DataFrame:
        """Return the `recording`, `start_s` and `end_s` of all that is rejected, events or not."""
        columns, verdict = ["recording", "start_s", "end_s"], self.events["verdict"]
        marks = standing_marks(self.own_marks)
        spans = [each.loc[each["verdict"] == REJECTED, columns].round(4) for each in (self.events, marks)]
        # A longer event of another run, in which a note has since been kept, counts by its rejected notes.
        former = spans[1].merge(spans[0], "left_anti").reset_index(drop=True)
        pairs = former.reset_index().merge(self.events.loc[verdict == KEPT, ["recording", "peak_s"]])
        mixed = pairs["index"][pairs["peak_s"].between(pairs["start_s"], pairs["end_s"])]
        return pd.concat([spans[0], former.drop(mixed)], ignore_index=True)

    def table(self) -> pd.DataFrame:
        """Return the rows of events.csv."""
        whole = {name: self.events[name].round().astype(int) for name in ("low_hz", "high_hz")}
        return self.events[TABLE_COLUMNS].assign(**whole)


def _events(entries: Sequence[Entry], recordings: pd.DataFrame) -> pd.DataFrame:
    names = [name for name in entries[0].events if name != "descriptor"]
    events = pd.DataFrame({name: np.concatenate([each.events[name] for each in entries]) for name in names})
    recording = np.arange(len(entries)).repeat([len(entry.events["start_s"]) for entry in entries])
    times = [
        time_text(entry.listing.began, at) for entry in entries for at in entry.events["start_s"].tolist()
    ]
    return events.assign(
        **recordings[["file", "site", "sound_id"]].iloc[recording].set_axis(events.index),
        **events[["level_db", "snr_db"]].astype(float).round(1),
        recording=recording,
        time=pd.array(times, str),
        score=np.array([float(f"{score:.6g}") for score in events["score"].tolist()]),
    )


def _example_places(events: pd.DataFrame, points: np.ndarray) -> np.ndarray:
    """Return each call's place among its group's examples, from 0. The clear and typical come first."""
    calls = events.groupby("call").agg({"group": "first", "snr_db": "max"}).fillna(0)
    centres = pd.DataFrame(points).groupby(calls["group"]).transform("mean").to_numpy()
    calls["nearness"] = -np.linalg.norm(points - centres, axis=1)
    merit = calls.groupby("group").rank().sum(axis=1).groupby(calls["group"])
    return merit.rank(method="first", ascending=False).to_numpy(int)[events["call"]] - 1


def _descriptors(entries: Sequence[Entry]) -> tuple[np.ndarray, float | None]:
    """Return all the descriptors, and the distance between unrelated sounds if it is known.

    Cards that were described in different ways cannot be compared, so each way gets columns of its own.
    """
    ends = np.cumsum([len(entry.events["start_s"]) for entry in entries])
    ways = defaultdict(list)
    for entry, end in zip(entries, ends, strict=True):
        if len(own := entry.events["descriptor"]):
            ways[entry.descriptor, own.shape[1]].append((slice(end - len(own), end), own))
    kind = np.result_type(np.float16, *(parts[0][1] for parts in ways.values()))
    descriptors = np.zeros((ends[-1], sum(width + 1 for _, width in ways) - bool(ways)), kind)
    first = 0
    for (name, width), parts in ways.items():
        is_foreign = name and len(ways) > 1
        scale = UNRELATED / usual_distance(np.vstack([own for _, own in parts])) if is_foreign else 1
        for rows, own in parts:
            descriptors[rows, first : first + width] = own * scale
            descriptors[rows, max(first - 1, 0) : first] = _APART
        first += width + 1
    return descriptors, None if len(ways) == 1 and all(name for name, _ in ways) else UNRELATED
