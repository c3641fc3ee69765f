"""Events: the stretches of a salience curve that lie over a threshold."""

import numpy as np
import pandas as pd
import xarray as xr


def events(result: xr.Dataset, *, threshold: float | None = None, min_gap_s: float = 0.25) -> pd.DataFrame:
    """Return `start_s, end_s, peak_s, score` of each event in a result of `earmark.salience`."""
    time, curve, step = result["time"].to_numpy(), result["salience"].to_numpy(), result.attrs["step_s"]
    over = np.flatnonzero(curve > (result.attrs["threshold"] if threshold is None else threshold))
    runs = np.split(over, np.flatnonzero((np.diff(over) - 1) * step >= min_gap_s) + 1) if len(over) else []
    rows = [
        (time[run[0]], time[run[-1]] + step, time[run[curve[run].argmax()]], curve[run].max()) for run in runs
    ]
    return pd.DataFrame(rows, columns=["start_s", "end_s", "peak_s", "score"], dtype=float)
