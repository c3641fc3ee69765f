"""Label files from Python: `earmark.read_labels` and `earmark.write_labels`."""

import os
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from earmark.audio.decode import AudioReader
from earmark.audio.recordings import Recording, find_recordings
from earmark.errors import EarmarkError
from earmark.events.event_list import EventList
from earmark.events.picker import Event
from earmark.labels.reading import checked_labels, read_label_file
from earmark.labels.writing import format_of, write_events


def read_labels(path: str | PathLike[str], *, tiers: str | Sequence[str] = ()) -> pd.DataFrame:
    """Return the times of the labels in a file, whichever program wrote it.

    Parameters
    ----------
    path : path
        A label file in any format that `earmark evaluate` reads.
    tiers : str or sequence of str, optional
        The tiers of a TextGrid to read. The default is all.

    Returns
    -------
    pandas.DataFrame
        One row for each label, with `start_s` and `end_s` in seconds from the start of its recording. They
        are equal for an instant. There is a column `file` if the labels name their recordings. The review
        page's marks have a column `kept`, which is false for a rejected event, and their `sound_id`.

    Raises
    ------
    EarmarkError
        If the file cannot be read, or has two readings.

    Warns
    -----
    EarmarkWarning
        If rows are left out, or the meaning of the columns was assumed.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "dawn.csv")
    ...     _ = path.write_text("Onset;Duration\\n1:03,5;0,25\\n")
    ...     earmark.read_labels(path)
       start_s  end_s
    0     63.5  63.75
    """
    labels = read_label_file(Path(path), [tiers] if isinstance(tiers, str) else tiers)
    return labels.dropna(subset="start_s").reset_index(drop=True)


def write_labels(
    events: pd.DataFrame,
    path: str | PathLike[str],
    *,
    format: str | None = None,
    recording: str | PathLike[str] | None = None,
) -> list[Path]:
    """Save events as a label file for another program, as `earmark detect -o` does.

    A file in the way is first backed up, unless Earmark wrote it and nobody has changed it.

    Parameters
    ----------
    events : pandas.DataFrame
        A result of `events` or `read_labels`, or any table with `start_s` and `end_s` in seconds. If a column
        `file` names several recordings, each gets its own label file, unless the format is CSV. Rows whose
        `kept` is false are left out.
    path : path
        The file to write. Its ending picks the format.
    format : str, optional
        The name of a format, as for `earmark detect --format`, whatever the ending.
    recording : path, optional
        The recording that the events are from, if there is no column `file`. Raven finds the sound by it,
        and a TextGrid takes its length.

    Returns
    -------
    list of pathlib.Path
        The label files that were written.

    Examples
    --------
    >>> import tempfile
    >>> time = np.arange(5 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.2 * np.sin(2 * np.pi * 2000 * time) * ((3 < time) & (time < 3.2))  # a beep at 3 s
    >>> found = earmark.events(earmark.salience(sound, 16_000))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [path] = earmark.write_labels(found, f"{folder}/beep.TextGrid")
    ...     earmark.read_labels(path)["start_s"].round().tolist()
    [3.0]
    """
    path = Path(path)
    format = format_of(path, format)
    table = _completed(events)
    files = table.pop("file")
    if files.nunique() > 1:
        if recording is not None or (files == "").any():
            raise EarmarkError(
                "these events are of several recordings, so the column file must name each one's"
            )
        groups = dict(iter(table.groupby(files.map(os.path.realpath))))
        results = {
            each: groups[os.path.realpath(each.path)] for each in find_recordings(list(files.unique()))
        }
    else:
        name = str(recording or next(iter(files), ""))
        results = {Recording(name, Path(name).stem, alone=True): table}
    return write_events({each: _event_list(each, own) for each, own in results.items()}, path, format)


def _completed(events: pd.DataFrame) -> pd.DataFrame:
    """The events in order of time, with `file` and every field of `Event`. Numbers that they lack are NaN."""
    events = checked_labels(events)
    table = (events[events["kept"]] if "kept" in events else events).reindex(columns=[*Event._fields, "file"])
    numbers = table.drop(columns=["feature", "file"]).apply(pd.to_numeric, errors="coerce").astype(float)
    texts = table[["feature", "file"]].astype(object).fillna({"feature": "event", "file": ""}).map(str)
    return numbers.join(texts).sort_values("start_s", kind="stable")


def _event_list(recording: Recording, table: pd.DataFrame) -> EventList:
    events = [Event(*row) for row in table.itertuples(index=False)]
    duration_s = max((event.end_s for event in events), default=0.0)
    if Path(recording.path).is_file():
        with AudioReader(recording.path) as audio:
            duration_s = max(duration_s, audio.duration_s or 0)
    return EventList(recording.name, events, duration_s)
