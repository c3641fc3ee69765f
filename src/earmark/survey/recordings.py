"""Which files a survey reads, and the site of each."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from earmark._support.outputs import is_own
from earmark.audio.decode import STDIN
from earmark.audio.metadata import read_metadata
from earmark.audio.recordings import AUDIO_SUFFIX, Recording, find_recordings
from earmark.errors import EarmarkError
from earmark.survey.folder import REEL, STORE

CLIP = re.compile(r"(.*)_\d+\.\d{3,4}s(_.*)?\.wav")
_MONTH = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
_MONTH += "|nov(ember)?|dec(ember)?"
# Folders such as 20190522, 2019/05/22, 22-05-2019 and May 2019, and the Data in which recorders save.
_DATE = rf"(\d\d?[-_. ]){{0,2}}((19|20)\d\d|{_MONTH})([-_. T]?(\d|{_MONTH}))*(/\d\d?){{0,2}}"
_NO_SITE = re.compile(rf"(?i)/(data\d?|{_DATE})(?=/|$)")
# What a computer calls a card that nobody has named, with the number that tells a second one from it.
_UNNAMED = re.compile(
    r"(?i)(no[ _]?name|untitled|new volume|disk|sd[ _]?(card|hc|xc)?|audiomoth|[0-9a-f]{4}-[0-9a-f]{4}) ?\d?"
)


def recordings_in(paths: Sequence[str], out: Path, clips: Path | None) -> list[Recording]:
    """Return the recordings among `paths`, even within `out` or `clips`, but not Earmark's own files."""
    if STDIN in paths:
        raise EarmarkError("a survey reads files, not a piped stream")
    within_out = []
    for path in map(Path, paths):
        if not path.exists():
            raise EarmarkError(f"{path}: no such file or folder")
        if clips and _is_within(path, clips):
            raise EarmarkError(f"{clips}: the recordings are in this folder; give another for the clips")
        if _is_within(out, path):
            within_out += _audio_in(path / out.resolve().relative_to(path.resolve()))
    found = find_recordings([*paths, *within_out], skip=out)

    def is_clip(path: Path) -> bool:
        is_ours = any(folder and _is_within(path, folder) for folder in (out, clips))
        return bool(CLIP.fullmatch(path.name)) and (is_ours or is_own(path))

    # Clips alone are what the user means to survey.
    return [each for each in found if not is_clip(Path(each.path))] or found


def _is_within(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _audio_in(out: Path) -> list[str]:
    """Only by their endings, since trying each of a survey's many files as a sound would take long."""
    reel = out / REEL if (out / STORE).is_dir() else None
    return [
        str(path)
        for path in sorted(out.rglob("*"))
        if AUDIO_SUFFIX.fullmatch(path.suffix) and path != reel
        if not any(part.startswith(".") for part in path.relative_to(out).parts)
    ]


def site_of(path: Path, given: Collection[Path]) -> str:
    """Return the folders, other than dates, between a file and that of `given` which holds it.

    If none is left, the site is the nearest folder above that is not a date. If that is an unnamed card,
    it is the recorder. All paths are absolute.
    """
    folder = path.parent
    top = min((each for each in path.parents if each in given), default=folder)
    below, above = (
        _NO_SITE.sub("", "".join(f"/{part}" for part in parts)).split("/")[1:]
        for parts in (folder.parts[len(top.parts) :], top.parts[1:])
    )
    site = "/".join(name for name in below or above[-1:] if not _UNNAMED.fullmatch(name)) or _recorder(path)
    return os.fsencode(site).decode(errors="backslashreplace")


def _recorder(path: Path) -> str:
    """What precedes the date in a recording's name, or else an AudioMoth's serial number."""
    if named := re.match(r"(.+?)[-_.]+(\d{8}[-_T$]?\d{4}|\d{12})", path.name):
        return named[1]
    with suppress(OSError), path.open("rb") as file:
        if serial := re.search(r"AudioMoth [0-9A-F]{16}", read_metadata(file).comment):
            return serial[0]
    return "unknown"
