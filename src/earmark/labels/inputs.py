"""The recordings and labels that `evaluate` and `fit` are given."""

import os
import warnings
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path

import pandas as pd

from earmark._support.output_check import OutputCheck, require_suffix
from earmark.audio.band import Band
from earmark.audio.decode import STDIN
from earmark.audio.recordings import Recording, find_recordings
from earmark.errors import DamageWarning, EarmarkError
from earmark.labels.pairing import Labels, pair_labels

PathLike = str | os.PathLike[str]


def labelled_recordings(
    recordings: PathLike | Iterable[PathLike],
    labels: PathLike | pd.DataFrame | None,
    tiers: str | Sequence[str],
    band: Band | None,
) -> dict[Recording, Labels]:
    """Return each recording's labels."""
    paths = (
        list(recordings)
        if isinstance(recordings, Iterable) and not isinstance(recordings, str)
        else [recordings]
    )
    if (
        not paths
        or STDIN in map(str, paths[:1])
        or not all(isinstance(each, str | os.PathLike) for each in paths)
    ):
        raise EarmarkError("labelled recordings are read more than once, so they must be files or folders")
    found = find_recordings([os.fspath(each) for each in paths])
    # A folder that cannot be searched has no labels to pair, and must not stop the others.
    usable = [
        each
        for each in found
        if each.alone or (os.access(each.path, os.R_OK) and not Path(each.path).is_dir())
    ]
    for recording in sorted({*found} - {*usable}):
        warnings.warn(f"{recording.name}: cannot be opened, so it is left out", DamageWarning, 3)
    if not usable:
        raise EarmarkError("none of these recordings can be opened")
    given = labels if labels is None or isinstance(labels, pd.DataFrame) else Path(labels)
    return pair_labels(usable, given, tiers=[tiers] if isinstance(tiers, str) else tiers, band=band)


def require_tolerance(tolerance_s: float) -> None:
    if not (isinstance(tolerance_s, Real) and 0 <= tolerance_s <= 60):
        raise EarmarkError(f"the tolerance must be from 0 to 60 s, not {tolerance_s!r}")


def check_output(
    output: PathLike | None, suffix: str, labels: dict[Recording, Labels], *others: object
) -> None:
    """Refuse an output that has another ending, cannot be written, or is an input. `others` may be paths."""
    if output is None:
        return
    require_suffix(output, suffix)
    inputs = [*others, *(each.path for each in labels), *(each.source for each in labels.values())]
    OutputCheck(Path(each) for each in inputs if isinstance(each, str | os.PathLike))([Path(output)])
