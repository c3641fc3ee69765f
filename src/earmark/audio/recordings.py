"""The recordings that files and folders stand for."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from earmark.audio.decode import STDIN, AudioReader
from earmark.errors import EarmarkError

# In a folder, a file with one of these endings must be readable. Any other counts only if it is.
_KINDS = "aac|aif[cf]?|amr|au|avi|bwf|caf|flac|m4[abv]|mk[av]|mov|mp[234]|og[ag]|opus|rf64|w64|wave?|webm|wma"
AUDIO_SUFFIX = re.compile(rf"\.({_KINDS})", re.IGNORECASE)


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
    """Return the files among `paths` and the audio within its folders, but for the subfolder `skip`."""
    if STDIN in paths:
        if len(paths) > 1:
            raise EarmarkError("- reads standard input, and cannot be given with other paths")
        return [Recording(STDIN, "stdin", alone=True)]
    files: dict[str, str] = {}
    for path in paths:
        within = list(_audio_within(path, skip)) if Path(path).is_dir() else [path]
        if not within and len(paths) == 1:
            raise EarmarkError(f"{path}: no audio files in this folder")
        for file in within:
            files.setdefault(os.path.realpath(file), file)
    if not files:
        raise EarmarkError("no audio files in these folders")
    alone = len(paths) == 1 and not Path(paths[0]).is_dir()
    found = list(files.values())
    return [Recording(path, stem, alone) for path, stem in zip(found, _distinct_stems(found), strict=True)]


def _audio_within(folder: str, skip: Path | None) -> Iterator[str]:
    skipped = skip and os.path.realpath(skip)

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and not name.endswith(".zarr")
            and os.path.realpath(Path(parent, name)) != skipped
        )
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if AUDIO_SUFFIX.fullmatch(path.suffix) or _is_audio(path):
                yield f"./{path}" if str(path) == STDIN else str(path)


def _is_audio(path: Path) -> bool:
    try:
        if path.is_file():
            with AudioReader(path):
                return True
    except EarmarkError:
        pass
    return False


def _distinct_stems(paths: list[str]) -> list[str]:
    """Each file's stem, lengthened by its ending, or else its folders, only where it has a namesake."""
    full = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their own names)
    root = os.path.commonpath([path.parent for path in full])
    stems = [path.stem for path in full]
    longer = (
        ["_".join((*path.parent.relative_to(root).parts, path.stem)) for path in full],
        ["_".join((*path.parent.relative_to(root).parts, path.stem, path.suffix[1:])) for path in full],
        [f"{path.stem}_{number}" for number, path in enumerate(full, 1)],
    )
    for choices in longer:
        counts = Counter(stem.casefold() for stem in stems)
        stems = [new if counts[old.casefold()] > 1 else old for old, new in zip(stems, choices, strict=True)]
    return stems
