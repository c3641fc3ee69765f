"""A survey of format version 1, brought whole into today's store, though its recordings may be gone."""

import json
import re
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from earmark.review.clips import argument_of, save_clip
from earmark.survey.columns import Columns
from earmark.survey.folder import CLIPS, PAGE
from earmark.survey.playable import song_clip_name
from earmark.survey.recordings import site_of
from earmark.survey.store import Entry, Listing, SurveyStore, load

_CLIPS_A_PACK, _MOST_PLAYED_S = 16, 6
_FILE = re.compile(r"[0-9a-f]{32}\.npz")


def former_recordings(out: Path) -> list[dict[str, Any]]:
    """Marks and stores of version 1 lack a recording's identity or its path. Its page has both."""
    text = (out / PAGE).read_bytes() if (out / PAGE).is_file() else b""
    found = b'"marksVersion":1,' in text and re.search(rb'id="data">(.*?)</script>', text)
    return json.loads(found[1])["recordings"] if found else []


def former_id_of(recording: dict[str, Any]) -> str:
    return f"v1-{recording['sound'].split()[0]}"


def migrate(out: Path, store: SurveyStore) -> None:
    """Take over each recording's events and clips. The old files go only once all are listed."""
    paths = [path for path in sorted(store.folder.glob("*.npz")) if _FILE.fullmatch(path.name)]
    if not paths:
        return
    files = {each["pack"]: each["file"] for each in former_recordings(out)}
    levels = zip(*(Path(file).absolute().parent.parts for file in files.values()), strict=False)
    top = {Path(*(parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, levels)))}
    listings = {each.key: each for each in store.listings()}
    for facts, events in filter(None, map(load, paths)):
        sound, pack = facts["clips"]
        file, identity = files.get(pack, f"unknown/{pack}"), f"v1-{sound}"
        path = Path(file).absolute()
        site, start = site_of(path, top), facts["start"] or ""
        listing = Listing(file, str(path), path.stem, site, start, identity, identity, "", f"v1-{pack}")
        events["descriptor"] = events.pop("shape")
        del events["detail"]
        events |= {"song_start_s": events["start_s"], "song_end_s": events["end_s"]}
        events["snr_db"] = np.full(len(events["start_s"]), np.nan, np.float32)
        facts = {"duration_s": facts["duration_s"], "is_silent": False, "remarks": facts["remarks"]}
        facts |= {"method": "version 1", "descriptor": "version 1"}
        store.save(listing.key, facts, events)
        _unpack(out / CLIPS, pack, Entry(listing, events=events, **facts).pack, events)
        listings[listing.key] = listing
    store.save_listings(listings.values())
    for path in paths:
        path.unlink()


def _unpack(folder: Path, old_pack: str, pack: str, events: Columns) -> None:
    """Version 1 kept its clips sixteen to a file, in the order in which they begin to play."""
    start_s, end_s, most_s = events["start_s"], events["end_s"], _MOST_PLAYED_S * events["speed"]
    from_s = np.maximum(start_s, np.minimum(events["peak_s"] - most_s / 2, end_s - most_s))
    order = np.lexsort([events["low_hz"], np.minimum(end_s, from_s + most_s).round(4), from_s.round(4)])
    for first in range(0, len(order), _CLIPS_A_PACK):
        path = folder / f"{old_pack}-{first // _CLIPS_A_PACK}.js"
        with suppress(FileNotFoundError, ValueError):
            for row, clip in zip(order[first:], argument_of(path), strict=False):
                save_clip(folder, song_clip_name(pack, start_s[row], end_s[row]), clip)
            path.unlink()
