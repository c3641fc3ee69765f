"""The page itself: its data, its scripts and its style, in one file."""

import base64
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from earmark._support.outputs import output
from earmark.labels.marks import (
    CLOCK_SLACK_S,
    COLUMNS,
    DECIMALS,
    FORMAT_VERSION,
    merge_marks,
    own_columns,
    places_of,
)
from earmark.review import likeness

EXAMPLES = 3  # of each group
_SAME_SONGS = (
    0.7  # two groups are notes of one kind of song if each has this share of its calls with the other
)
_ASSETS = Path(__file__).with_name("assets")
# One script is made of these, in this order.
_SCRIPTS = "data text marks files sound spectrogram view collect calendar timeline cards player controls"
# The steps in which these are given, as so many to the unit.
_STEPS = dict.fromkeys(["start_s", "end_s", "peak_s"], 10**DECIMALS) | {"confidence": 100}
_WHOLE = ["low_hz", "high_hz", "level_db", "recording", "song", "call"]


def write_page(
    path: Path,
    recordings: pd.DataFrame,
    events: pd.DataFrame,
    *,
    title: str,
    model: str,
    points: np.ndarray,
    marks: pd.DataFrame | None = None,
    notes: Sequence[str] = (),
    total: int | None = None,
    backdrop: Mapping[str, Any] | None = None,
    clips: Mapping[str, Any] | None = None,
    records: Path | None = None,
) -> None:
    """Write the review page. Its sounds are `clips`, or else those of `save_clip` in `clips/` beside it.

    `recordings` has `file`, its absolute `path`, `site`, `duration_s`, `sound_id`, `former_id`, `check`, and
    `start`: the wall-clock time as ISO text, or "". `events` is in order of rank. It has `detect`'s columns,
    the row of its `recording`, its `song`, its `call`, which is a row of `points` from `call_points`, its
    `speed` and the name of its `clip` or "". A survey's also has `level_db`, `group`, `rarity`, `rumble`,
    its call's place as an `example`, `suggested` and `confidence`.
    `marks` is a table of `read_marks`, `notes` are sentences to show, and
    `total` is the number of events before any were left out. `backdrop` is the spectrogram and curve of a
    lone recording, and `records` is as for `output`.
    """
    listed, order, zone = _recordings(recordings)
    events = events.assign(recording=np.argsort(order)[events["recording"]])
    marks = merge_marks() if marks is None else marks
    places = places_of(marks, recordings.iloc[order])
    rows = json.loads(marks[[*COLUMNS, *own_columns(marks)]].to_json(orient="values"))
    columns, labels = _columns(events)
    scale = 127 / float(np.abs(points).max(initial=1))
    columns["points"] = np.rint(points * scale).astype(np.int8), scale
    data = {
        "model": model,
        "count": len(events),
        "total": len(events) if total is None else total,
        "recordings": listed,
        "zone": zone,
        "columns": {name: [values.dtype.name, steps] for name, (values, steps) in columns.items()},
        "labels": labels,
        "groups": _groups(events) if "group" in events else [],
        "likeness": [*points.shape, likeness.REACH, likeness.SOFTNESS, likeness.MOST_EXAMPLES],
        "marks": [[place, *row] for place, row in zip(places.tolist(), rows, strict=True)],
        "ownColumns": own_columns(marks),
        "clockSlack": CLOCK_SLACK_S,
        "marksVersion": FORMAT_VERSION,
        "backdrop": backdrop,
    }
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    text = environment.get_template("page.html.j2").render(
        title=title,
        notes=notes,
        data=data,
        columns={name: base64.b64encode(values.tobytes()).decode() for name, (values, _) in columns.items()},
        clips=clips,
        style=(_ASSETS / "page.css").read_text("utf-8"),
        script="\n".join((_ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS.split()),
    )
    with output(path, records) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")


def _recordings(recordings: pd.DataFrame) -> tuple[list[dict[str, Any]], list[int], str]:
    """Return the recordings in order of time, their rows, and the page's one zone, the commonest stated.

    `start` counts the seconds on a clock in that zone, which is `shift` ahead of the recorder's own.
    """
    starts = [datetime.fromisoformat(text) if text else None for text in recordings["start"]]
    stated = Counter(start.tzinfo for start in starts if start and start.tzinfo)
    zone = stated.most_common(1)[0][0] if stated else None
    listed = []
    for each, start in zip(recordings.itertuples(), starts, strict=True):
        shown = start.astimezone(zone) if start and start.tzinfo else start
        listed.append(
            {
                "file": each.file,
                "path": each.path,
                "duration": each.duration_s,
                "clock": each.start,
                "start": shown and _seconds(shown),
                "shift": _seconds(shown) - _seconds(start) if shown and start else 0,
                "zone": _offset(start),
                "sound": each.sound_id,
                "former": each.former_id,
                "site": each.site,
                "check": each.check,
            }
        )
    order = sorted(range(len(listed)), key=lambda row: (starts[row] is None, listed[row]["start"] or 0))
    return [listed[row] for row in order], order, _offset(datetime.now(zone))


def _seconds(moment: datetime) -> float:
    """Since 1970, on the moment's own clock."""
    return moment.replace(tzinfo=UTC).timestamp()


def _offset(moment: datetime | None) -> str:
    return moment.isoformat(timespec="seconds")[19:] if moment else ""


def _columns(events: pd.DataFrame) -> tuple[dict[str, tuple[np.ndarray, float]], dict[str, list[str]]]:
    """Return each column in the least type that holds it, with its steps, and the labels of those of text.

    As JSON, a million events would take a browser many seconds to read.
    """
    whole = {name: events[name].fillna(0) * _STEPS.get(name, 1) for name in events.filter([*_STEPS, *_WHOLE])}
    labels = {}
    for name in events.filter(["feature", "group", "suggested", "clip", "speed"]):
        whole[name], texts = pd.factorize(events[name], use_na_sentinel=False)
        labels[name] = list(map(str, texts))
    columns: dict[str, tuple[np.ndarray, float]] = {"score": (events["score"].to_numpy("<f4"), 1)}
    for name, column in whole.items():
        values = np.rint(np.asarray(column, float))
        kind = np.result_type(
            *(np.min_scalar_type(int(edge(values, initial=0))) for edge in (np.min, np.max))
        )
        columns[name] = values.astype(kind if kind.itemsize < 8 else float), _STEPS.get(name, 1)
    return columns, labels


def _groups(events: pd.DataFrame) -> list[dict[str, Any]]:
    rules = {"calls": ("call", "nunique"), "rarity": ("rarity", "mean"), "wind": ("rumble", "mean")}
    calls = events.reset_index(drop=True).drop_duplicates("call")
    best = calls.assign(mute=calls["clip"] == "").sort_values(["mute", "example"])
    best = best.drop_duplicates(["group", "song"]).groupby("group").head(EXAMPLES)
    groups = events.groupby("group", sort=False).agg(**rules)
    groups["examples"] = best.index.to_series().groupby(best["group"]).agg(list)
    groups["partOf"] = _parts_of_songs(calls, events["group"].value_counts(sort=False))
    return json.loads(groups.to_json(orient="records"))


def _parts_of_songs(calls: pd.DataFrame, sizes: pd.Series) -> pd.Series:
    """Return, for each group that is only another note in the songs of a larger one, the largest such."""
    places = sizes.rank(method="first", ascending=False)
    own = calls[["song", "group"]].assign(
        place=calls["group"].map(places), calls=calls.groupby("group")["song"].transform("size")
    )
    pairs = own.merge(own, on="song", suffixes=("", "_other")).query("place > place_other")
    shared = pairs.groupby(["group", "group_other"])["song"].transform("size")
    alike = pairs[shared >= _SAME_SONGS * np.maximum(pairs["calls"], pairs["calls_other"])]
    return alike.sort_values("place_other").groupby("group")["group_other"].first()
