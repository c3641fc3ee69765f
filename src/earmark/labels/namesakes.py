"""Which recording a written name means, when several may have that name and only their folders differ."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from itertools import groupby, takewhile
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from earmark.audio.recordings import AUDIO_SUFFIX

Folders = tuple[str, ...]


class Claim(NamedTuple):
    """A label file, or a name in a table, that is called after a recording."""

    name: str
    folders: Folders


class Claims:
    """The claims to one name, looked up by their last folder."""

    def __init__(self) -> None:
        self.all: list[Claim] = []
        self._by_folder: dict[Folders, list[Claim]] = defaultdict(list)

    def add(self, claim: Claim) -> None:
        self.all.append(claim)
        self._by_folder[_all_folded(claim.folders[-1:])].append(claim)

    def near(self, path: str) -> list[Claim]:
        """Those in a folder named like the recording's, or else all."""
        return self._by_folder.get(_all_folded(folders_of(path)[-1:]), self.all)


def is_audio_name(text: str) -> bool:
    return "." in text and bool(AUDIO_SUFFIX.fullmatch(text[text.rfind(".") :]))


def is_among(name: str, recordings: Container[str]) -> bool:
    """Whether a written name or path ends in one of these `folded` names."""
    return PureWindowsPath(folded(name)).name in recordings


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def folders_of(path: str) -> Folders:
    return Path(os.path.abspath(path)).parent.parts  # noqa: PTH100 (links keep their own names)


def match_names(names: Iterable[str], paths: Iterable[str]) -> dict[str, list[Claim]]:
    """Return, for each of the recordings' `paths`, those of a table's file `names` that fit it best.

    A name may be in any case, have either kind of slash, and lack its ending or have that of a format from
    which the recording was converted. One that fits several recordings equally well is listed under each.
    """
    files = {path: Path(folded(path)) for path in paths}
    exact = {file.name for file in files.values()}
    index: dict[tuple[str, str], Claims] = defaultdict(Claims)
    for name in names:
        written = PureWindowsPath(name)
        key = folded(written.name)
        kind = "exact" if key in exact else "converted" if is_audio_name(key) else "bare"
        claim = Claim(name, written.parent.parts[bool(written.anchor) :])
        index[kind, folded(written.stem) if kind == "converted" else key].add(claim)
    claims = {}
    for path, file in files.items():
        own = index["exact", file.name].near(path) + index["bare", file.stem].near(path)
        claims[path] = own or index["converted", file.stem].near(path)
    return settle(claims)


def settle(claims: Mapping[str, list[Claim]]) -> dict[str, list[Claim]]:
    """Keep each recording's claims whose folders agree best with its own, unless they suit another better."""
    pairs = []
    for path, own in claims.items():
        folders = _all_folded(folders_of(path))
        for claim in own:
            written = _all_folded(claim.folders)
            agreeing = sum(takewhile(bool, map(str.__eq__, written[::-1], folders[::-1])))
            if not _is_anothers(path, claim.folders, agreeing):
                pairs.append(((agreeing, len({*written} & {*folders})), path, claim))
    matched: dict[str, list[Claim]] = {path: [] for path in claims}
    taken: set[Claim] = set()
    for _, tied in groupby(sorted(pairs, key=lambda pair: pair[0], reverse=True), lambda pair: pair[0]):
        for _, path, claim in [pair for pair in tied if not matched[pair[1]] and pair[2] not in taken]:
            matched[path].append(claim)
            taken.add(claim)
    return matched


def _is_anothers(path: str, written: Folders, agreeing: int) -> bool:
    """Whether the folders lead to a namesake on disk, which need not be among the recordings."""
    folders = folders_of(path)
    if agreeing >= min(len(written), len(folders)):
        return False
    for depth in range(agreeing + 1, min(len(written), len(folders)) + 1):
        for up in (depth - 1, depth):
            namesake = Path(*folders[: len(folders) - up], *written[-depth:], Path(path).name)
            # os.path does not raise for a name that is too long, or a folder that may not be read.
            if os.path.isfile(namesake) and os.path.realpath(namesake) != os.path.realpath(path):  # noqa: PTH113
                return True
    return False


def _all_folded(names: Iterable[str]) -> Folders:
    return tuple(map(folded, names))
