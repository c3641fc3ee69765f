"""Which recordings count: this run's and those of earlier cards, each once."""

import os
import warnings
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from earmark.errors import DamageWarning
from earmark.survey.store import Entry, Listing, SurveyStore


def without_copies(entries: Sequence[Entry]) -> list[Entry]:
    """Keep one file of each recording. Files of one sound are several recordings if their clocks differ.

    A file without a clock is a copy of any other of its sound. Silence tells nothing, so it is never a copy.
    """
    clocks: dict[str, set[datetime | None]] = defaultdict(set)
    kept = set()
    for entry in sorted(entries, key=lambda entry: not entry.listing.start):
        seen, began = clocks[entry.listing.sound_id], entry.listing.began
        if entry.is_silent or not seen or (began and began not in seen):
            seen.add(began)
            kept.add(entry.listing)
    return [entry for entry in entries if entry.listing in kept]


def with_earlier(
    given: Sequence[Entry], listings: Sequence[Listing], store: SurveyStore
) -> tuple[list[Entry], list[Entry]]:
    """Return the entries of this run, and those of the earlier `listings` that are other recordings.

    A recording that comes again takes its new path, and keeps a clock that its new name has lost.
    """
    given, others = list(given), []
    alike = defaultdict(list)
    for place, entry in enumerate(given):
        alike[entry.listing.sound_id].append(place)
        alike[entry.listing.former_id].append(place)
    for old in listings:
        if same := [place for place in alike[old.sound_id] if _is_same(given[place], old)]:
            entry = given[same[0]]
            start = entry.listing.start or old.start
            site = old.site if _keeps_site(entry.listing, old) else entry.listing.site
            given[same[0]] = entry._replace(listing=entry.listing._replace(start=start, site=site))
        elif not (earlier := store.earlier(old)):
            warnings.warn(f"{old.file}: the store has lost its events, so survey it again", DamageWarning, 3)
        elif not any(_has_grown(earlier, given[place]) for place in alike[old.former_id]):
            others.append(earlier)
    # A mark knows its recording by path and sound, so these two must tell all recordings apart.
    taken = {(entry.listing.file, entry.listing.sound_id) for entry in given}
    for place, (old, *_) in enumerate(others):
        if (old.file, old.sound_id) in taken:
            others[place] = others[place]._replace(listing=old._replace(file=f"{old.file} ({old.start})"))
    return given, others


def _is_same(entry: Entry, old: Listing) -> bool:
    """Whether an earlier recording of the same sound is this one."""
    new = entry.listing
    if entry.is_silent and os.path.realpath(old.path) != os.path.realpath(new.path) and old.is_at_hand():
        return False
    if old.sound_id == new.former_id:  # which holds its name; that release read fewer clocks
        return True
    return not (new.start and old.start) or new.began == old.began


def _keeps_site(new: Listing, old: Listing) -> bool:
    """Neither a folder within a site that is given by itself, nor a copy elsewhere, is a site of its own."""
    if old.site == new.site or old.site.endswith(f"/{new.site}"):
        return True
    return old.path != new.path and old.is_at_hand()


def _has_grown(earlier: Entry, entry: Entry) -> bool:
    """Whether a file was still being recorded or copied when it was first surveyed."""
    old, new = earlier.listing, entry.listing
    return (old.path, old.start) == (new.path, new.start) and earlier.duration_s < entry.duration_s
