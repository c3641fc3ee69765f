"""When a recording began, by its recorder's clock."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

from earmark.audio.metadata import Metadata, read_metadata
from earmark.errors import EarmarkWarning

# A recorder whose clock was never set counts from 1970 or 1980.
YEARS = range(1981, 2100)
_SECOND = timedelta(seconds=1)

_MONTH_DAY = r"[-_:./]?(?P<month>\d\d)[-_:./]?(?P<day>\d\d)"
_DATE = rf"(?<!\d)(?P<year>(?:19|20)\d\d){_MONTH_DAY}"
_TIME = r"(?P<hour>\d\d|\d(?=[.:]\d\d[.:]))[-_:.h]?(?P<minute>\d\d)[-_:.m]?(?P<second>\d\d)"
_OFFSET = r"(?P<hours>[-+](?:\d\d|\d(?!\d)))[:_]?(?P<minutes>00|30|45)?"
_IN_METADATA = re.compile(rf"{_DATE}[T ]?{_TIME}(?:\.(?P<fraction>\d+))? ?(?:(?P<utc>Z)|{_OFFSET})?")
_AUDIOMOTH = re.compile(
    rf"Recorded at {_TIME}(?:\.(?P<fraction>\d+))? (?P<day>\d\d)/(?P<month>\d\d)/(?P<year>\d{{4}})"
    rf"(?: \(UTC(?:{_OFFSET})?\))?(?P<utc> )"
)

_BETWEEN = r"(?:[-_ ]?(?P<iso>T)|[-_$ .]{0,3}|[-_ ][A-Za-z]+[-_ ](?=\d\d?[.:]))"
_FRACTION = r"(?:(?:[.,]|_(?=\d{3}(?![\d.])))(?P<fraction>\d{1,9})(?![\d.]*\ds))?"
# A bare "-0500" may well be a serial number, so a minus counts only where its form shows an offset.
_ZONE_LEAD = r"[-_ (]?(?:UTC|GMT)|(?:[_ ]?\(|[_ ]|(?=\+)|(?(iso)|(?!)))(?=[-+][01]\d(?:[:_]?(?:00|30|45)|$))"
_ZONE = rf"(?:(?:{_ZONE_LEAD}){_OFFSET}(?!\d)|(?P<utc>Z|[-_ (]?(?:UTC|GMT))(?![A-Za-z]))?"
_AFTER_DATE = rf"{_BETWEEN}{_TIME}(?!\d){_FRACTION}(?:[_\s]?(?P<half>[AP])M(?![A-Za-z\d]))?{_ZONE}"
_IN_NAME = re.compile(_DATE + _AFTER_DATE)
# Twelve digits that begin with 20 could also be a full year and no seconds, except after a SoundTrap's dot.
_SHORT_YEAR = re.compile(
    rf"(?<!\d)(?:(?<=\d\.)|(?!20[0-2]\d[01]\d{{7}}))(?P<year>\d\d){_MONTH_DAY}{_AFTER_DATE}"
)
# Early AudioMoths name a file by the seconds since 1970 in hexadecimal. These are 2016 to 2038.
_HEXADECIMAL = re.compile(r"(?=.*[A-F])(5[7-9A-F]|[67][0-9A-F])[0-9A-F]{6}")
_CLIP_COMMENT = "Cut by Earmark. Its first sample is at "
_CLIP = re.compile(r"(?P<recording>.+)_(?P<start_s>\d{1,8}\.\d+)s(?P<rest>_.*)?")


def start_time(path: str | Path) -> datetime | None:
    """Return the wall-clock time of a recording's first sample, with its zone if known, or else None.

    It comes from the file's name and its metadata. If they disagree, an `EarmarkWarning` says so and the name
    counts, since programs that trim or split a file give each piece its own name and the whole's metadata.
    The time at which the file was last changed is never used.
    """
    path, metadata = Path(path), Metadata()
    if path.is_file():  # a pipe must not be read twice
        with path.open("rb") as file:
            metadata = read_metadata(file)
    named, stated = _from_name(path.stem), _from_metadata(metadata)
    if not (named and stated):
        return named or stated
    if _CLIP_COMMENT in metadata.comment and _CLIP.fullmatch(path.stem):
        return stated  # the name has the time of the event, which follows a margin
    if (lead := _lead(named, stated)) is not None:
        return stated if stated.microsecond else stated + lead
    # Six digits may have the day first, or be no date, so they overrule only a time that is near.
    far = abs(named.date() - stated.date()) > timedelta(days=7)
    doubtful = far and not _IN_NAME.search(path.stem)
    warnings.warn(
        f"{path}: its name says that it starts at {named.isoformat(' ')} and its metadata says "
        f"{stated.isoformat(' ')}; the time in its {'metadata' if doubtful else 'name'} is used",
        EarmarkWarning,
        stacklevel=2,
    )
    return stated if doubtful else named


def time_text(start: datetime | None, seconds: float = 0) -> str:
    """Return the moment `seconds` after `start` in ISO 8601, to the millisecond, or "" if it is unknown."""
    if start is None:
        return ""
    return (start + timedelta(milliseconds=round(1000 * seconds))).isoformat(timespec="milliseconds")


def clip_comment(start: datetime | None, seconds: float) -> str:
    """Return the comment from which `start_time` dates a clip that begins `seconds` after `start`."""
    return _CLIP_COMMENT + time_text(start, seconds) if start else ""


def _lead(one: datetime, other: datetime) -> timedelta | None:
    """How far `one` is ahead, if the two are within a second. Without a zone it may be local time or UTC."""
    if one.tzinfo and other.tzinfo:
        readings = [one]
    else:
        readings = [one.replace(tzinfo=zone) for zone in (other.tzinfo, other.tzinfo and UTC)]
    return next((each - other for each in readings if abs(each - other) < _SECOND), None)


def _from_metadata(metadata: Metadata) -> datetime | None:
    of_clip = metadata.comment.partition(_CLIP_COMMENT)[2]
    stamps = map(_IN_METADATA.match, (of_clip, *metadata.timestamps, metadata.origination))
    return next(filter(None, map(_parsed, (_AUDIOMOTH.search(metadata.comment), *stamps))), None)


def _from_name(stem: str) -> datetime | None:
    if clip := _CLIP.fullmatch(stem):
        # A clip is named after its recording, its start in that, and its own time to the second.
        own, whole = _from_name(clip["rest"] or ""), _from_name(clip["recording"])
        exact = whole and whole + timedelta(seconds=float(clip["start_s"]))
        if own:
            return exact if exact and _lead(own, exact) is not None else own
        if not clip["rest"] and not _HEXADECIMAL.fullmatch(clip["recording"]):
            return whole  # another program's, whose seconds may as well be a length
    if _HEXADECIMAL.fullmatch(stem):
        return datetime.fromtimestamp(int(stem, 16), UTC)
    matches = list(_IN_NAME.finditer(stem)) or _SHORT_YEAR.finditer(stem)
    return next(filter(None, map(_parsed, matches)), None)


def _parsed(match: re.Match[str] | None) -> datetime | None:
    if match is None:
        return None
    year, month, day, hour, minute, second = map(
        int, match.group("year", "month", "day", "hour", "minute", "second")
    )
    if len(match["year"]) == 2 and 2000 < 2000 + year <= datetime.now(UTC).year:
        year += 2000
    if year not in YEARS:
        return None
    if (half := match.groupdict().get("half")) and hour <= 12:
        hour = hour % 12 + 12 * (half == "P")
    with suppress(ValueError):  # digits that are no date
        zone = UTC if match["utc"] else None
        if hours := match["hours"]:
            zone = timezone(timedelta(hours=int(hours), minutes=int(hours[0] + (match["minutes"] or "0"))))
        fraction = timedelta(seconds=float(f"0.{match['fraction'] or 0}"))
        return datetime(year, month, day, hour, minute, second, tzinfo=zone) + fraction
    return None
