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
from earmark.review.clips import CLIPS_A_PACK
from earmark.review.sound import in_playing_order

MOST_DIMENSIONS = 16
_ASSETS = Path(__file__).with_name("assets")
# One script is made of these, in this order.
_SCRIPTS = "data text marks files sound spectrogram view calendar timeline cards player controls"
_ROUNDING = dict.fromkeys(["start_s", "end_s", "peak_s"], DECIMALS) | {
    "low_hz": 0,
    "high_hz": 0,
    "level_db": 1,
}


def write_page(
    path: Path,
    recordings: pd.DataFrame,
    events: pd.DataFrame,
    *,
    title: str,
    model: str,
    descriptors: np.ndarray,
    marks: pd.DataFrame | None = None,
    notes: Sequence[str] = (),
    total: int | None = None,
    backdrop: Mapping[str, Any] | None = None,
    packs: Mapping[str, Any] | None = None,
    records: Path | None = None,
) -> None:
    """Write the review page. Its sounds are `packs`, or else those of `cut_clips` in `clips/` beside it.

    `recordings` has `file`, its absolute `path`, `duration_s`, `sound_id`, `former_id`, its clips' `pack`,
    and `start`: the wall-clock time as ISO text, or "". `events` has `detect`'s columns, and may have
    `level_db`, `group`, `rank` and `speed`. `descriptors` is `(events, dimensions)`, near for events that
    sound alike. `marks` is a table of `read_marks`, `notes` are sentences to show, and `total` is the number
    of events before any were left out. `backdrop` is the spectrogram and curve of a lone recording, and
    `records` is as for `output`.
    """
    events = events.reset_index(drop=True)
    if "rank" not in events:
        events["rank"] = events["score"].rank(method="first", ascending=False).astype(int)
    events["clip"] = in_playing_order(events).groupby("file").cumcount()
    events = events.sort_values("rank", kind="stable")
    listed, zone = _recordings(recordings)
    marks = merge_marks() if marks is None else marks
    places = places_of(marks, pd.DataFrame(listed).rename(columns={"sound": "sound_id"}))
    rows = json.loads(marks[[*COLUMNS, *own_columns(marks)]].to_json(orient="values"))
    data = {
        "model": model,
        "total": len(events) if total is None else total,
        "recordings": listed,
        "zone": zone,
        "events": _columns(events, [each["file"] for each in listed]),
        "descriptors": _bytes(descriptors[events.index]) if len(events) else "",
        "marks": [[place, *row] for place, row in zip(places.tolist(), rows, strict=True)],
        "ownColumns": own_columns(marks),
        "clockSlack": CLOCK_SLACK_S,
        "marksVersion": FORMAT_VERSION,
        "clipsAPack": CLIPS_A_PACK,
        "backdrop": backdrop,
    }
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    text = environment.get_template("page.html.j2").render(
        title=title,
        notes=notes,
        data=data,
        packs=packs,
        style=(_ASSETS / "page.css").read_text("utf-8"),
        script="\n".join((_ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS.split()),
    )
    with output(path, records) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")


def _recordings(recordings: pd.DataFrame) -> tuple[list[dict[str, Any]], str]:
    """Return the recordings in order of time, and the page's one zone, which is the commonest that is stated.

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
                "pack": each.pack,
            }
        )
    return sorted(listed, key=lambda each: (each["start"] is None, each["start"] or 0)), _offset(
        datetime.now(zone)
    )


def _seconds(moment: datetime) -> float:
    """Since 1970, on the moment's own clock."""
    return moment.replace(tzinfo=UTC).timestamp()


def _offset(moment: datetime | None) -> str:
    return moment.isoformat(timespec="seconds")[19:] if moment else ""


def _columns(events: pd.DataFrame, files: list[str]) -> dict[str, Any]:
    numbers = events.filter([*_ROUNDING, "score", "rank", "clip"]).round(_ROUNDING)
    columns = {name: json.loads(numbers[name].to_json(orient="values")) for name in numbers}
    columns["score"] = [float(f"{score:.4g}") for score in events["score"]]
    columns["recording"] = pd.Index(files).get_indexer(events["file"]).tolist()
    for name in events.filter(["feature", "group"]):
        codes, labels = pd.factorize(events[name], use_na_sentinel=False)
        columns |= {name: codes.tolist(), f"{name}s": list(map(str, labels))}
    return columns


def _bytes(descriptors: np.ndarray) -> str:
    """The descriptors along their main axes, a byte a number."""
    centred = np.nan_to_num(descriptors - np.nanmean(descriptors, axis=0))
    points = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -MOST_DIMENSIONS:]
    scaled = np.rint(points * 127 / (np.abs(points).max() or 1))
    return base64.b64encode(scaled.astype(np.int8).tobytes()).decode()
