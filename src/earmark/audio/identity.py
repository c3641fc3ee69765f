"""The one identity of a recording, which the survey's store, the marks and the study all use."""

from pathlib import Path

from earmark._support.outputs import digest


def sound_id(path: str | Path) -> str:
    """Return 32 hexadecimal digits that identify a recording, whatever its name, place or date."""
    return digest(Path(path))[:32]
