"""Writing events to files: their names in a batch, and their sidecars."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from earmark._support.outputs import write_text
from earmark.audio.recordings import Recording
from earmark.events.found import Found
from earmark.labels.bids import SIDECAR, bids_name, events_name
from earmark.labels.formats import LABELS, TABLES


def label_outputs(recordings: Sequence[Recording], output: Path, kind: str) -> list[Path]:
    """Every file that `write_labels` may write for a batch, so that they can be checked beforehand."""
    if kind in TABLES:
        return [output]
    return [
        each for path in _paths(recordings, output, kind).values() for each in (path, *_sidecars(path, kind))
    ]


def write_labels(
    results: Mapping[Recording, Found],
    output: Path,
    kind: str,
    *,
    batch: Sequence[Recording] | None = None,
) -> list[Path]:
    """Write events in the format `kind`, and return the paths of the label files.

    A table holds all the recordings. In a label format each has a file, named after it unless it is alone.
    `batch` is all the recordings, if `results` has only some.
    """
    if kind in TABLES:
        texts = {output: TABLES[kind](list(results.values()))}
    else:
        paths = _paths(batch or list(results), output, kind)
        texts = {paths[recording]: LABELS[kind](found) for recording, found in results.items()}
    for path, text in texts.items():
        for each, content in {path: text, **_sidecars(path, kind)}.items():
            write_text(each, content)
    return list(texts)


def _sidecars(path: Path, kind: str) -> dict[Path, str]:
    return {path.with_suffix(".json"): SIDECAR} if kind == "bids" and path.suffix.lower() == ".tsv" else {}


def _paths(recordings: Sequence[Recording], output: Path, kind: str) -> dict[Recording, Path]:
    paths = {each: each.output(output) for each in recordings}
    if kind != "bids":
        return paths
    names = {
        each: name for each in recordings if not each.alone and (name := bids_name(Path(each.path).stem))
    }
    description = re.sub(r"_?events$", "", output.stem)
    # The suffix, such as audio or video, is kept only where it alone tells two recordings apart.
    for with_suffix in (True, False):
        legal = {
            each: events_name(name, name.suffix * with_suffix, description) for each, name in names.items()
        }
        uses = Counter(name.casefold() for name in legal.values())
        paths |= {each: output.with_name(name) for each, name in legal.items() if uses[name.casefold()] == 1}
    return paths
