"""The events in a result of `earmark.salience`."""

import math
from typing import TYPE_CHECKING

import numpy as np

from earmark.errors import EarmarkError
from earmark.events.compact import compact_frames
from earmark.events.criteria import MIN_GAP_S, EventCriteria
from earmark.events.picker import EventPicker, event_table

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr


_SOURCE = "earmark_source"


def events(
    result: "xr.Dataset",
    *,
    threshold: float | None = None,
    top: int | None = None,
    min_gap_s: float | None = None,
    min_length_s: float = 0.0,
) -> "pd.DataFrame":
    """Return the events in a salience curve: the stretches that lie over a threshold.

    Parameters
    ----------
    result : xarray.Dataset
        A result of `salience`, or a slice of its time. Events come from the model's own frames, so a
        `curve_rate` does not change them. A result with a `curve_rate` loses those frames if it is changed
        or saved, so find its events first.
    threshold : float, optional
        The salience over which a moment is an event. The default is the model's. For a model that has none,
        it is the mean of the curve plus three standard deviations.
    top : int, optional
        Return only this many of the strongest events. If fewer pass the model's threshold, the next highest
        peaks make up the number. With a `threshold` of your own they do not.
    min_gap_s : float, optional
        Stretches less than this many seconds apart are one event. The default is the model's.
    min_length_s : float
        Events shorter than this many seconds are dropped.

    Returns
    -------
    pandas.DataFrame
        One row for each event, in order of time, with these columns:

        - `start_s`, `end_s`: the stretch, in seconds from the start of the sound.
        - `peak_s`, `score`: when salience is highest, and how high it is.
        - `low_hz`, `high_hz`: the band that holds all that stood out during the event.
        - `feature`: the feature with the largest share of the peak.

    Examples
    --------
    >>> time = np.arange(5 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.2 * np.sin(2 * np.pi * 2000 * time) * ((3 < time) & (time < 3.2))  # a beep at 3 s
    >>> [beep] = earmark.events(earmark.salience(sound, 16_000)).itertuples()
    >>> round(beep.peak_s), beep.low_hz < 2000 < beep.high_hz
    (3, True)
    """
    criteria = EventCriteria(threshold, top, min_gap_s, min_length_s)
    whole = {"salience", "share", "low_hz", "high_hz"} <= set(getattr(result, "data_vars", ()))
    if not whole or "threshold" not in result.attrs:
        raise EarmarkError("events takes the whole result of earmark.salience: events(salience(sound))")
    time = result["time"].to_numpy()
    step_s = result.attrs["step_s"]
    if not np.allclose(np.diff(time), step_s):
        raise EarmarkError("events needs every frame of a stretch of time; for another rate use curve_rate")
    origin_s = time[0] if len(time) else 0
    if "model_step_s" in result.attrs:
        rows, origin_s = _source_frames(result, origin_s)
        step_s = result.attrs["model_step_s"]
    else:
        band_hz = np.stack([result["low_hz"].to_numpy(), result["high_hz"].to_numpy()], axis=1)
        rows = compact_frames(result["salience"].to_numpy(), result["share"].to_numpy(), band_hz)
    features = [str(name) for name in result["feature"].to_numpy()]
    criteria = criteria.with_default_gap(result.attrs.get("min_gap_s", MIN_GAP_S))
    picker = EventPicker(criteria, features, step_s, result.attrs["threshold"], origin_s)
    return event_table(picker.push(rows) + picker.finish(result.attrs.get("duration_s", math.inf)))


def attach_source(result: "xr.Dataset", rows: np.ndarray, step_s: float) -> None:
    """Keep with a resampled result the model's own `compact_frames`, `step_s` apart, for `events` to use.

    As variables they would need a second time axis, which `to_dataframe` would multiply by the first.
    """
    result.attrs["model_step_s"] = step_s
    result["salience"].encoding[_SOURCE] = rows, result["salience"].to_numpy().copy()


def _source_frames(result: "xr.Dataset", start_s: float) -> tuple[np.ndarray, float]:
    """The model's own frames within the stretch that a resampled result covers, and the first's time."""
    curve, step_s, model_step_s = result["salience"], result.attrs["step_s"], result.attrs["model_step_s"]
    rows, resampled = curve.encoding.get(_SOURCE, (None, ()))
    first = round(start_s / step_s)
    if rows is None or not np.array_equal(curve, resampled[first : first + len(curve)]):
        raise EarmarkError(
            "a result with curve_rate has events only until it is changed or saved, since they come from the "
            "model's own frames; find them first, or call salience without curve_rate"
        )
    start, stop = (math.ceil(round(at * step_s / model_step_s, 6)) for at in (first, first + len(curve)))
    return rows[start:stop], start * model_step_s
