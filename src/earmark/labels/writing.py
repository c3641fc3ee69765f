"""Writing events to files in any format, with their sidecars."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from earmark._support.outputs import write_text
from earmark.audio.recordings import AUDIO_SUFFIX, Recording
from earmark.errors import EarmarkError
from earmark.events.event_list import EventList
from earmark.labels.formats import ENDINGS, NAMES, WRITERS


def format_of(path: Path | None, name: str | None = None) -> str:
    """The format to write: `name`, checked, or else the one whose ending `path` has."""
    if path and AUDIO_SUFFIX.fullmatch(path.suffix):
        raise EarmarkError(f"{path}: this is a recording's name, and events are text")
    if name or not path:
        if str(name).lower() not in WRITERS:
            raise EarmarkError(f"unknown format {name!r}: choose from {NAMES}")
        return str(name).lower()
    endings = {each.ending.lower(): name for name, each in WRITERS.items() if each.ending}
    # The first dot of a double ending may be absent, as in my_selections.txt.
    fitting = [each for each in endings if path.name.lower().endswith(each[each.count(".") > 1 :])]
    if not fitting:
        raise EarmarkError(f"{path}: end the name in one of {ENDINGS}, or give `format=`")
    return endings[max(fitting, key=len)]


def label_outputs(batch: Sequence[Recording], output: Path, format: str) -> list[Path]:
    """Every file that `write_events` may write for a batch, so that they can be checked beforehand."""
    paths = [output] if WRITERS[format].joint else _paths(batch, output, format).values()
    return [each for path in paths for each in (path, *WRITERS[format].sidecars(path))]


def write_events(
    results: Mapping[Recording, EventList],
    output: Path,
    format: str,
    *,
    batch: Sequence[Recording] | None = None,
) -> list[Path]:
    """Write each recording's events, and return the paths of the label files.

    Unless the format is joint, each recording has a file, which is named after it unless it is alone.
    `batch` is all the recordings, if `results` has only some.
    """
    writer = WRITERS[format]
    if writer.joint:
        texts = {output: writer.text(list(results.values()))}
    else:
        paths = _paths(batch or list(results), output, format)
        texts = {paths[recording]: writer.text([found]) for recording, found in results.items()}
    for path, text in texts.items():
        for each, content in {path: text, **writer.sidecars(path)}.items():
            write_text(each, content)
    return list(texts)


def _paths(batch: Sequence[Recording], output: Path, format: str) -> dict[Recording, Path]:
    return {**{each: each.output(output) for each in batch}, **WRITERS[format].paths(batch, output)}
