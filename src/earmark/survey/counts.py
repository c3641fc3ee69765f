"""A survey's events counted by site, hour and kind, and as Raven tables."""

import re
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from earmark._support.outputs import is_own, write_text
from earmark.events.event_list import EventList
from earmark.events.picker import Event
from earmark.labels.formats import WRITERS
from earmark.labels.marks import REJECTED
from earmark.survey.results import Results
from earmark.survey.suggestions import is_name

_WHEN = ["site", "date", "hour"]


def named_events(results: Results) -> pd.DataFrame:
    """Return the events but the rejected, each with its `kind` and the `source` of that name."""
    events = results.events[results.events["verdict"] != REJECTED]
    known = [is_name(events["tag"]), events["suggested"] != ""]
    kind = np.select(known, [events["tag"], events["suggested"]], "group " + events["group"].astype(str))
    source = np.select(known, ["tag", "suggested"], "group")
    return events.assign(kind=pd.array(kind, str), source=pd.array(source, str))


def count_table(events: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Return the rows of counts.csv for `named_events`. Hours are those of each recorder's own clock.

    A tag has a row in every recorded hour, so that its rate is a sum of counts over a sum of minutes.
    """
    minutes = _minutes(results)
    hour = pd.to_numeric(events["time"].str[11:13]).fillna(-1).astype(int)
    by_kind = events.assign(date=events["time"].str[:10], hour=hour).groupby([*_WHEN, "kind", "source"])
    counts = by_kind["song"].agg(events="size", songs="nunique").reset_index()
    named = counts.loc[counts["source"] != "group", ["kind", "source"]].drop_duplicates()
    counts = counts.merge(minutes[_WHEN].merge(named, "cross"), "outer")
    table = counts.merge(minutes, "outer").fillna({"kind": "", "source": "", "events": 0, "songs": 0})
    table = table.astype({"events": int, "songs": int, "hour": "Int64"})
    table = table.sort_values([*_WHEN, "events"], ascending=[True, True, True, False], kind="stable")
    return table.assign(hour=table["hour"].mask(table["hour"] < 0), minutes=table["minutes"].round(4))


def _minutes(results: Results) -> pd.DataFrame:
    """The minutes recorded in each hour. Recordings without a clock have no date, and the hour -1."""
    rows = []
    for entry in results.entries:
        site, at = entry.listing.site, entry.listing.began
        if not at:
            rows.append((site, "", -1, entry.duration_s / 60))
            continue
        end = at + timedelta(seconds=entry.duration_s)
        while at < end:
            until = min(at.replace(minute=0, second=0, microsecond=0) + timedelta(hours=1), end)
            rows.append((site, at.date().isoformat(), at.hour, (until - at) / timedelta(minutes=1)))
            at = until
    return pd.DataFrame(rows, columns=[*_WHEN, "minutes"]).groupby(_WHEN, as_index=False).sum()


def write_raven(folder: Path, events: pd.DataFrame, results: Results, records: Path) -> None:
    """Write a selection table of each site's `named_events`. A suggested tag ends in a question mark."""
    events = events.sort_values("start_s")
    events["feature"] = events["kind"].where(events["source"] != "suggested", events["kind"] + "?")
    found = list(map(Event._make, zip(*(events[name].tolist() for name in Event._fields), strict=True)))
    rows_of, writer = events.groupby("recording").indices, WRITERS["raven"]
    recordings = results.recordings.iloc[sorted(rows_of)].sort_values(["start", "path"])
    names = recordings["site"].map(lambda site: re.sub(r'[\\/:*?"<>|]', "_", site) or "site")
    written = set()
    for _, own in recordings.groupby(names.str.casefold()):  # which some disks cannot tell apart
        tables = [
            EventList(each.path, [found[row] for row in rows_of[each.Index]], each.duration_s)
            for each in own.itertuples()
        ]
        written.add(path := folder / f"{names[own.index[0]]}{writer.ending}")
        write_text(path, writer.text(tables), records)
    for path in set(folder.glob(f"*{writer.ending}")) - written:
        if is_own(path, records):
            path.unlink()
