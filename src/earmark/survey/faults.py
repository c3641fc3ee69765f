"""What a survey says of recordings that are damaged, unreadable or copies."""

import warnings
from collections.abc import Mapping, Sequence

from earmark.audio.recordings import Recording
from earmark.errors import DamageWarning, EarmarkWarning
from earmark.survey.store import Entry

_MOST_NAMED = 20


def warn_of_faults(
    found: Sequence[Recording], read: Mapping[Recording, Entry], counted: Sequence[Entry]
) -> list[str]:
    """Warn of what is wrong with any recording, however long ago it was analysed. Return it for the page."""
    remarks = [warning for entry in counted for warning in entry.warnings()]
    files = {entry.listing.file for entry in counted}
    summaries: list[EarmarkWarning] = []
    if unread := [each.name for each in found if each not in read]:
        summaries.append(DamageWarning(f"Could not read {_named(unread)}"))
    if copies := [each.name for each in read if each.name not in files]:
        summaries.append(
            EarmarkWarning(f"Each recording counts once, so left out as a copy: {_named(copies)}")
        )
    for warning in [*remarks, *summaries]:
        warnings.warn(warning, stacklevel=3)
    notes = [str(warning) for warning in [*summaries, *remarks[:_MOST_NAMED]]]
    more = len(remarks) - _MOST_NAMED
    return [*notes, f"The command gave {more:,} more."] if more > 0 else notes


def _named(files: list[str]) -> str:
    rest = f", and {len(files) - _MOST_NAMED:,} more" if len(files) > _MOST_NAMED else ""
    return f"{len(files):,} file{'s' * (len(files) > 1)}: {', '.join(files[:_MOST_NAMED])}{rest}"
