"""Answers that run over time, beside each model's curve at a lag that was fitted elsewhere."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.stats import rankdata

from earmark.errors import EarmarkError
from earmark.study.agreement.items import READOUTS, Items, answer_matrix
from earmark.study.agreement.people import People
from earmark.study.agreement.statistics import pearson
from earmark.study.experiments.clip_files import first_clips
from earmark.study.experiments.trial_table import trial_windows
from earmark.study.listening.values import PRESS
from earmark.study.stages.scores import TRACE_STEP_S

_SMOOTHINGS = (1, 5, 11, 21, 41)  # in moments: people's traces are more sluggish than any curve
_PRESS_MOMENTS = 11  # over which a press is spread
_APART = 5  # moments: a peak is the highest of so many, since nobody presses faster
_FOLDS = 5
_FEWEST_SOUNDS = 8  # to resample whole sounds, and not stretches of them
_STRETCH = round(10 / TRACE_STEP_S)


def trace_items(people: People, scores: Mapping[str, pd.DataFrame]) -> Items:
    """An item is a moment of a sound. In pairs, that has the mean over the sound's sides and partners."""
    if (people.rows["by"] != "").any():
        raise EarmarkError("each trace must name one trial")
    firsts = first_clips(people.table)
    number = {clip: at for at, clip in enumerate(dict.fromkeys(firsts.values()))}
    curves = {
        model: _curves(own, list(number), READOUTS[people.settings.readout]) for model, own in scores.items()
    }
    lengths = np.isfinite(next(iter(curves.values()))).sum(axis=1)
    longest, pairs = lengths.max(), people.experiment.clips == 2 or people.rows["against"].notna().any()
    windows = trial_windows(people.table)

    parts, mixture = [], np.zeros((len(number), len(number)))
    for (listener, trial, _), rows in _hearings(people):
        sounds = [number[firsts[trial, clip + 1]] for clip in range(people.experiment.clips)]
        values = (_pressed if people.measure == PRESS else _held)(rows, lengths[sounds].min())
        start, end = windows.loc[trial] / TRACE_STEP_S
        moments = np.flatnonzero(np.isfinite(values))
        moments = moments[~((moments < np.round(start)) | (moments >= np.round(end)))]
        # A trial of one sound may name the trial that it was heard `against`.
        rivals = [
            number[firsts[other, 1]] for other in rows["against"].dropna().unique() if (other, 1) in firsts
        ]
        for sign, sound in zip((1, -1), sounds, strict=False):
            sides = [*sounds, *rivals][:2]
            np.add.at(mixture[sound], sides, sign * np.array([1, -1])[: len(sides)])
            part = {"listener": listener, "item": sound * longest + moments, "value": sign * values[moments]}
            parts.append(pd.DataFrame(part))
    answers, items = answer_matrix(pd.concat(parts, ignore_index=True), people)
    sound, moment = np.divmod(items.to_numpy(), longest)
    mixture /= np.maximum(mixture.diagonal(), 1)[:, None]

    # The two sounds of a pair mirror each other, so neither is new material to the other.
    stretch = moment // _STRETCH + (0 if pairs else sound * longest)
    heard = len(np.unique(sound))
    units = pd.factorize(sound if heard >= _FEWEST_SOUNDS else stretch)[0]
    folds = pd.factorize(sound if heard > 1 + pairs else stretch)[0] % _FOLDS
    if not folds.any():
        folds = np.arange(len(moment)) * 2 // max(len(moment), 1)
    target = np.nanmean(answers, axis=0) * people.sign
    fitted = {
        model: _lagged(mixture @ np.nan_to_num(own), sound, moment, target, folds, people)
        for model, own in curves.items()
    }
    names = people.table.set_index("trial")
    files = np.array(
        [names.get("file" if clip == 1 else "file_2", {}).get(trial, trial) for trial, clip in number]
    )
    return Items(
        answers,
        pd.DataFrame({model: values for model, (values, _) in fitted.items()}),
        pd.DataFrame({"file": files[sound], "time_s": (moment * TRACE_STEP_S).round(6)}),
        units,
        np.zeros(len(units), int),
        {model: lag_s for model, (_, lag_s) in fitted.items()},
    )


def _curves(scores: pd.DataFrame, sounds: list[tuple[str, int]], column: str) -> np.ndarray:
    """(sounds, moments), with NaN past the end of each."""
    moments = scores.dropna(subset="moment").pivot(index=["trial", "clip"], columns="moment", values=column)
    return moments.reindex(sounds).to_numpy(float)


def _hearings(people: People) -> "pd.api.typing.DataFrameGroupBy":
    """The rows of each time that a listener heard a trial. A trace that starts over is a repeat."""
    rows, keys = people.rows, ["listener", "trial"]
    if people.measure == PRESS:
        return rows.groupby([*keys, "order"], dropna=False)
    rows = rows.dropna(subset="time_s")
    repeated = rows.duplicated([*keys, "time_s"]).groupby([rows[key] for key in keys]).transform("any")
    anew = repeated & (rows.groupby(keys)["time_s"].diff() < 0)
    return rows.groupby([*keys, anew.groupby([rows[key] for key in keys]).cumsum()])


def _held(rows: pd.DataFrame, length: int) -> np.ndarray:
    """Each moment's mean, where a value holds until the next. NaN where the trace has none."""
    rows = rows.sort_values("time_s", kind="stable")
    times, values = rows["time_s"].to_numpy() / TRACE_STEP_S, rows["value"].to_numpy()
    if times[-1] > 1.5 * length + 5 / TRACE_STEP_S:
        raise EarmarkError(
            f"a trace of {rows['trial'].iloc[0]} runs on long after its sound; time_s is in seconds"
        )
    times = np.append(times, times[-1] + 1).round(6)
    total, covered = (
        np.diff(np.interp(np.arange(length + 1), times, np.append(0, np.cumsum(each * np.diff(times)))))
        for each in (np.nan_to_num(values), np.isfinite(values))
    )
    return total / np.where(covered > 0.01, covered, np.nan)


def _pressed(rows: pd.DataFrame, length: int) -> np.ndarray:
    """Presses a second."""
    counts = np.histogram(rows["value"].dropna() / TRACE_STEP_S, np.arange(length + 1))[0]
    return uniform_filter1d(counts / TRACE_STEP_S, _PRESS_MOMENTS, mode="constant")


def _as_presses(curves: np.ndarray, sound: np.ndarray, moment: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """The curves' highest peaks, about as many as a listener made presses. Their scale plays no part."""
    is_peak = (curves == maximum_filter1d(curves, _APART)) & (np.diff(curves, prepend=np.inf) > 0)
    at = tuple(each[is_peak[sound, moment]] for each in (sound, moment))
    chances = np.zeros(curves.shape)
    # Listeners' criteria differ, so the chance of a press falls gradually with a peak's rank.
    chances[at] = 1 / (1 + (rankdata(-curves[at]) / max(abs(rates.sum()) * TRACE_STEP_S, 1)) ** 4)
    return uniform_filter1d(chances, _PRESS_MOMENTS, mode="constant")


def _lagged(
    curves: np.ndarray,
    sound: np.ndarray,
    moment: np.ndarray,
    target: np.ndarray,
    folds: np.ndarray,
    people: People,
) -> tuple[np.ndarray, float]:
    """Return each item's value under the lag and shape that suit the other folds, and the median lag."""
    lags_s = people.settings.lags_s
    lags = range(round(lags_s[0] / TRACE_STEP_S), round(lags_s[1] / TRACE_STEP_S) + 1)
    shapes = [curves, *([_as_presses(curves, sound, moment, target)] if people.measure == PRESS else [])]
    smoothed = [uniform_filter1d(shape, width, mode="nearest") for shape in shapes for width in _SMOOTHINGS]
    earlier = [np.clip(moment - lag, 0, curves.shape[1] - 1) for lag in lags]
    candidates = np.column_stack([curve[sound, moments] for moments, curve in product(earlier, smoothed)])
    each = np.unique(folds)
    best = np.nan_to_num(pearson(target, folds != each[:, None], candidates), nan=-1).argmax(axis=1)
    chosen = best[np.searchsorted(each, folds)]
    lag_s = TRACE_STEP_S * np.median(np.take(lags, best // len(smoothed)))
    return candidates[np.arange(len(chosen)), chosen], round(float(lag_s), 6)
