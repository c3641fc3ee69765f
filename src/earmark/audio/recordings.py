"""The recordings that files and folders stand for."""

import os
import re
import stat
import sys
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path, PurePath
from typing import NamedTuple

from earmark.audio.decode import STDIN, AudioReader
from earmark.errors import EarmarkError

# In a folder, a file with one of these endings must be readable. Any other counts only if it is.
_KINDS = "aac|aif[cf]?|amr|au|avi|bwf|caf|flac|m4[abv]|mk[av]|mov|mp[234]|og[ag]|opus|rf64|w64|wave?|webm|wma"
AUDIO_SUFFIX = re.compile(rf"\.({_KINDS})", re.IGNORECASE)
# Folders that systems and network drives keep for deleted files, snapshots and indexes, and saved curves.
_NOT_SEARCHED = re.compile(
    r"\..*|.*\.zarr|RECYCLE[DR]|(?i:\$RECYCLE\.BIN|System Volume Information|FOUND\.\d{3}|lost\+found"
    r"|__MACOSX|Network Trash Folder|Temporary Items|@eaDir|[#@]recycle|[#~]snapshot|@Recently-Snapshot)"
)


class Recording(NamedTuple):
    path: str  # as the user gave it, or "-"
    stem: str  # a file name without its ending, which no other recording of the batch has
    alone: bool

    @property
    def name(self) -> str:
        """The path as text that any file can hold."""
        return "stdin" if self.path == STDIN else os.fsencode(self.path).decode(errors="backslashreplace")

    def output(self, path: Path) -> Path:
        """Its own version of an output: in a batch, `out/labels.txt` becomes `out/<stem>_labels.txt`."""
        return path if self.alone else path.with_name(f"{self.stem}_{path.name}")


def find_recordings(paths: Sequence[str], *, skip: Path | None = None) -> list[Recording]:
    """Return the files among `paths` and the audio within its folders, but for the subfolder `skip`.

    Links are followed, and each file comes once. A subfolder that cannot be searched comes as a recording,
    so that it fails with its own message and stops no other.
    """
    if STDIN in paths:
        if len(paths) > 1:
            raise EarmarkError("- reads standard input, and cannot be given with other paths")
        if sys.stdin.isatty():
            raise EarmarkError("- reads audio from a pipe, and nothing is piped in")
        return [Recording(STDIN, "stdin", alone=True)]
    files: dict[str, str] = {}
    for path in paths:
        within = list(_audio_within(path, skip)) if _is_folder(path) else [path]
        if not within and len(paths) == 1:
            raise EarmarkError(f"{path}: no audio files in this folder")
        for file in within:
            files.setdefault(os.path.realpath(file), file)
    if not files:
        raise EarmarkError("no audio files in these folders")
    alone = len(paths) == 1 and not _is_folder(paths[0])
    found = list(files.values())
    stems = distinct_stems([Path(os.path.abspath(path)) for path in found])  # noqa: PTH100 (links keep their names)
    return [Recording(path, stem, alone) for path, stem in zip(found, stems, strict=True)]


def _audio_within(folder: str, skip: Path | None) -> Iterator[str]:
    root = Path(os.path.realpath(folder))
    # A link to a folder above would lead back here, by way of everything beside it.
    seen = {*root.parents, skip and Path(os.path.realpath(skip))} - {root}
    # Links wait until last, so that a file with two names gets its own.
    pending = deque([Path(folder)])
    while pending:
        path = pending.popleft()
        if not _is_folder(path):
            if AUDIO_SUFFIX.fullmatch(path.suffix) or _may_be_audio(path):
                yield f"./{path}" if str(path) == STDIN else str(path)
        elif (real := Path(os.path.realpath(path))) not in seen:
            seen.add(real)
            try:
                with os.scandir(path) as listing:
                    entries = sorted(listing, key=lambda entry: (_is_folder(entry), entry.name))
            except OSError:
                yield str(path)
                continue
            entries = [entry for entry in entries if not _NOT_SEARCHED.fullmatch(entry.name)]
            later = [entry.is_symlink() and _is_folder(entry) for entry in entries]
            pending.extend(path / entry.name for entry, link in zip(entries, later, strict=True) if link)
            here = [path / entry.name for entry, link in zip(entries, later, strict=True) if not link]
            pending.extendleft(reversed(here))


def _is_folder(path: str | os.PathLike[str]) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (pathlib's raises where it may not look)


def _may_be_audio(path: Path) -> bool:
    """Whether its content is audio, or it may be a folder out of reach, such as a link to an absent disk."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return False
        with AudioReader(path):
            return True
    except OSError:
        return not path.suffix
    except EarmarkError:
        return False


def distinct_stems(full: Sequence[PurePath]) -> list[str]:
    """Each file's stem, lengthened by its folders, or else its ending, only where it has a namesake."""
    # By parts, since files on two drives have no folder in common.
    levels = zip(*(path.parent.parts for path in full), strict=False)
    shared = sum(1 for _ in takewhile(lambda parts: len(set(parts)) == 1, levels))
    folders = [
        [re.sub(r"[:\\/?]+", "_", part).strip("_") for part in path.parent.parts[shared:]] for path in full
    ]
    stems = [path.stem for path in full]
    placed = ["_".join((*parts, stem)) for parts, stem in zip(folders, stems, strict=True)]
    longer = (
        placed,
        [f"{stem}_{path.suffix[1:]}" for stem, path in zip(placed, full, strict=True)],
        [f"{path.stem}_{number}" for number, path in enumerate(full, 1)],
    )
    for choices in longer:
        counts = Counter(stem.casefold() for stem in stems)
        stems = [new if counts[old.casefold()] > 1 else old for old, new in zip(stems, choices, strict=True)]
    return stems
