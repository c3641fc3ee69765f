"""A model's weights and threshold, fitted to a user's labels."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from earmark.audio.conditioning import HIGHEST_RATE
from earmark.config import Changes
from earmark.errors import EarmarkError
from earmark.events.criteria import TOLERANCE_S, EventCriteria
from earmark.labels.curves import LabelledCurve, labelled_curves
from earmark.labels.evaluation import score_row
from earmark.labels.inputs import PathLike, check_output, labelled_recordings, require_tolerance
from earmark.labels.scoring import SEGMENT_S, event_measures
from earmark.models.excerpt import Excerpt
from earmark.models.spec import ModelLike, ModelSpec
from earmark.models.weights import Weights

MOST_THRESHOLDS = 60
QUIET_SHARE = 0.5  # of the threshold; a survey looks this low


def fit(
    recordings: PathLike | Iterable[PathLike],
    labels: PathLike | pd.DataFrame | None = None,
    *,
    output: PathLike,
    model: ModelLike | None = None,
    threshold_only: bool = False,
    tiers: str | Sequence[str] = (),
    config: Changes = None,
    band: tuple[float, float] | None = None,
    skip: float = 0.0,
    min_gap_s: float | None = None,
    min_length_s: float = 0.0,
    tolerance_s: float = TOLERANCE_S,
    jobs: int | None = None,
) -> pd.DataFrame:
    """Fit a model's weights and threshold to labelled recordings, as `earmark fit` does.

    Parameters
    ----------
    recordings, labels : paths
        As for `evaluate`.
    output : path
        The .json file to write, which other functions take as `weights`.
    model : str, function or subclass of Model, optional
        As for `salience`.
    threshold_only : bool
        Keep the model's own weights.
    tiers, config, band, skip, min_gap_s, min_length_s, tolerance_s, jobs : optional
        As for `evaluate`. The band is saved with the weights, and is then their default.

    Returns
    -------
    pandas.DataFrame
        The scores of `evaluate` in two rows, whose `weights` are "shipped" and "fitted". They are for the
        labels that were fitted to, so evaluate the weights on others.

    Raises
    ------
    EarmarkError
        If the labels leave nothing to learn, or any recording cannot be used. Nothing is then written.

    Examples
    --------
    >>> import tempfile, pandas as pd, scipy.io.wavfile
    >>> time = np.arange(5 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.2 * np.sin(2 * np.pi * 2000 * time) * ((3 < time) & (time < 3.2))  # a beep at 3 s
    >>> labels = pd.DataFrame({"start_s": [3.0], "end_s": [3.2]})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     scipy.io.wavfile.write(f"{folder}/beep.wav", 16_000, sound)
    ...     scores = earmark.fit(folder, labels, output=f"{folder}/mine.json", model="loudness")
    ...     result = earmark.salience(sound, 16_000, weights=f"{folder}/mine.json")
    >>> earmark.events(result)["peak_s"].round().tolist()
    [3.0]
    """
    criteria, excerpt = EventCriteria(None, None, min_gap_s, min_length_s), Excerpt.of(band, skip)
    require_tolerance(tolerance_s)
    spec = ModelSpec.of(model, config)
    paired = labelled_recordings(recordings, labels, tiers, excerpt.band)
    check_output(output, ".json", paired, config)
    if not any(len(each.table) for each in paired.values()):
        raise EarmarkError("the label files are empty, so there is nothing to fit")
    if not any(each.table["kept"].any() if each.are_marks else len(each.table) for each in paired.values()):
        raise EarmarkError("these marks keep no event, so there is nothing to fit; keep some on the page")
    shipped = spec.build()

    def curves(weights: Weights, *, evidence: bool = False) -> list[LabelledCurve]:
        # Fitted weights have a threshold, without which a band beyond hearing would list every sound.
        own = replace(spec, weights=replace(weights, threshold=shipped.threshold))
        results = labelled_curves(own, paired, excerpt, evidence=evidence, jobs=jobs)
        if len(results) < len(paired):
            raise EarmarkError("nothing was fitted, since that would have left out some of the labels")
        return list(results.values())

    before = after = curves(spec.weights, evidence=not threshold_only)
    # With marks, the quiet joins the rejected events as background, or nothing would keep it quiet.
    quiet = [each.rejected is not None and _quiet_frames(each) for each in before]

    def with_quiet(curves: list[LabelledCurve]) -> list[LabelledCurve]:
        return [each._replace(quiet=frames) for each, frames in zip(curves, quiet, strict=True)]

    evidence, inside = zip(*(_examples(each, tolerance_s) for each in with_quiet(before)), strict=True)
    if not any(each.any() for each in inside):
        raise EarmarkError("every label lies in the time that is skipped, so there is nothing to fit")
    if all(each.all() for each in inside):
        raise EarmarkError("the labels cover the whole of the recordings; fitting needs some background too")
    arrays = {} if threshold_only else shipped.fit(evidence, inside)
    if arrays:
        after = curves(Weights(spec.name, arrays))
    threshold = best_threshold(with_quiet(after), criteria, tolerance_s)
    band_hz = (excerpt.band.low_hz, min(excerpt.band.high_hz, HIGHEST_RATE / 2)) if excerpt.band else None
    Weights(spec.name, arrays, threshold, band_hz).save(Path(output))
    return pd.DataFrame(
        [
            {"weights": "shipped", **score_row(before, criteria, tolerance_s)},
            {"weights": "fitted", **score_row(after, replace(criteria, threshold=threshold), tolerance_s)},
        ]
    )


def best_threshold(recordings: Sequence[LabelledCurve], criteria: EventCriteria, tolerance_s: float) -> float:
    """The threshold of the highest F1, half-way between the weakest label that it finds and the next peak."""
    peaks = np.array(
        [each.curve[frames].max() for each in recordings for frames in each.slices(tolerance_s, tolerance_s)]
    )
    if not peaks.any():
        raise EarmarkError("the model finds nothing salient in any label, so there is no threshold to fit")
    background = (
        each.curve[each.known(tolerance_s) & ~each.inside(tolerance_s, tolerance_s)] for each in recordings
    )
    rest = np.concatenate([peaks, *background])
    levels = np.unique(np.quantile(peaks[peaks > 0], np.linspace(0, 1, MOST_THRESHOLDS), method="nearest"))
    candidates = [float(level + rest.max(initial=0, where=rest < level)) / 2 for level in levels[::-1]]
    return max(
        candidates,
        key=lambda each: event_measures(recordings, replace(criteria, threshold=each), tolerance_s)["f1"],
    )


def _examples(recording: LabelledCurve, tolerance_s: float) -> tuple[np.ndarray, np.ndarray]:
    """The evidence of the known frames, and which of them lie in a label."""
    known = slice(None) if recording.rejected is None else recording.known(tolerance_s)
    return recording.evidence[known], recording.inside()[known]


def _quiet_frames(recording: LabelledCurve) -> np.ndarray:
    """The frames far from anything that a page could have offered for review."""
    from scipy.ndimage import maximum_filter1d

    reach = round(SEGMENT_S / recording.step_s)
    return maximum_filter1d(recording.curve, 2 * reach + 1) < QUIET_SHARE * recording.threshold
