"""Digests of what a job reads. As a rule's params, they rerun it when that changes, whatever the dates."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from earmark._support.resources import PROJECT
from earmark._support.sources import content, imported
from earmark.audio.identity import sound_id
from earmark.registry import file_of

SCRIPTS = PROJECT / "workflow" / "scripts"


@cache
def code(script: str, *sources: str) -> str:
    """Digest a workflow script, the `sources` that it loads by name, and whatever of ours they import.

    A source is a module, `MODULE:NAME` or `FILE.py:NAME`.
    """
    return content(*sorted(imported(SCRIPTS / script, *map(file_of, sources))))


def sounds(files: Iterable[Path]) -> str:
    """Digest the places and contents of a user's files. One that cannot be read is left to its job."""
    facts = [(str(file.resolve()), _identity(file)) for file in files]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def folder_digest(folder: str) -> str:
    """Digest a folder of recordings and labels, with the folders that it links to."""
    walk = os.walk(Path(folder).expanduser(), followlinks=True)
    return sounds(sorted(Path(parent, name) for parent, _, names in walk for name in names))


@cache
def _identity(file: Path) -> str | None:
    return sound_id(file) if file.is_file() and os.access(file, os.R_OK) else None
