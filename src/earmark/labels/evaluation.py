"""Models scored on a user's labels."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from earmark._support.outputs import write_text
from earmark._support.tables import csv_text
from earmark.config import Changes, load_config
from earmark.errors import EarmarkError
from earmark.events.criteria import TOLERANCE_S, EventCriteria
from earmark.labels.curves import LabelledCurve, labelled_curves
from earmark.labels.inputs import PathLike, check_output, labelled_recordings, require_tolerance
from earmark.labels.scoring import measures
from earmark.models.excerpt import Excerpt
from earmark.models.spec import ModelLike, ModelSpec, model_names, section_name
from earmark.models.weights import Weights
from earmark.registry import installed

DECIMALS = 4  # of a score that is saved


def evaluate(
    recordings: PathLike | Iterable[PathLike],
    labels: PathLike | pd.DataFrame | None = None,
    *,
    model: ModelLike | Sequence[ModelLike] | None = None,
    output: PathLike | None = None,
    tiers: str | Sequence[str] = (),
    config: Changes = None,
    weights: str | Path | None = None,
    band: tuple[float, float] | None = None,
    skip: float = 0.0,
    every_sound: bool = False,
    threshold: float | None = None,
    min_gap_s: float | None = None,
    min_length_s: float = 0.0,
    tolerance_s: float = TOLERANCE_S,
    jobs: int | None = None,
) -> pd.DataFrame:
    """Score models on labelled recordings, as `earmark evaluate` does.

    Parameters
    ----------
    recordings : path or iterable of paths
        Recordings, or folders of them.
    labels : path or pandas.DataFrame, optional
        A label file, a folder of them, or a table as `read_labels` returns. By default the label files lie
        beside the recordings.
    model : str, function or subclass of Model, or a list of them, optional
        The default is every model. `weights`, `every_sound` and `threshold` are for one, so with any of them
        the default is that of `salience`.
    output : path, optional
        A .csv file in which to save the scores too.
    tiers : str or sequence of str, optional
        As for `read_labels`.
    config, weights, band, skip, every_sound : optional
        As for `salience`. Labels in the skipped time do not count.
    threshold, min_gap_s, min_length_s : float, optional
        As for `events`.
    tolerance_s : float
        How far outside a label an event's peak may lie, in seconds.
    jobs : int, optional
        How many recordings to work on at once. The default is one for each core.

    Returns
    -------
    pandas.DataFrame
        One row for each `model`, with its `threshold` and the measures that the page on label files defines:
        `auc`, `precision`, `recall`, `f1`, `false_alarms_per_hour`, `onset_recall` and `onset_auc`. They
        rest on the counts `labels`, `events`, `onsets` and `backgrounds`. One without any cases is NaN.

    Warns
    -----
    DamageWarning
        If a model cannot score a recording. That is then left out for all, so that their scores compare.

    Examples
    --------
    >>> import tempfile, pandas as pd, scipy.io.wavfile
    >>> time = np.arange(5 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.2 * np.sin(2 * np.pi * 2000 * time) * ((3 < time) & (time < 3.2))  # a beep at 3 s
    >>> labels = pd.DataFrame({"start_s": [3.0], "end_s": [3.2]})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     scipy.io.wavfile.write(f"{folder}/beep.wav", 16_000, sound)
    ...     scores = earmark.evaluate(folder, labels, model="adaptive")
    >>> scores[["model", "onset_auc", "recall"]]
          model  onset_auc  recall
    0  adaptive        1.0     1.0
    """
    criteria, excerpt = EventCriteria(threshold, None, min_gap_s, min_length_s), Excerpt.of(band, skip)
    require_tolerance(tolerance_s)
    models = [] if model is None else [model] if isinstance(model, str) or callable(model) else list(model)
    if not (models or weights or every_sound) and threshold is None:
        models = list(_every_model(config))
    specs = _specs(models, config, weights, every_sound)
    for spec in specs.values():  # all hear the same, so that their scores compare
        excerpt = spec.heard(excerpt)
    paired = labelled_recordings(recordings, labels, tiers, excerpt.band)
    check_output(output, ".csv", paired, config, weights)

    curves = {}
    for name, spec in specs.items():
        curves[name] = labelled_curves(spec, paired, excerpt, jobs=jobs)
        paired = {each: paired[each] for each in curves[name]}
    if not paired:
        raise EarmarkError("no recording is left to score")
    scores = pd.DataFrame(
        {"model": name, **score_row([own[each] for each in paired], criteria, tolerance_s)}
        for name, own in curves.items()
    )
    if output is not None:
        write_text(Path(output), csv_text(scores.round(DECIMALS)))
    return scores


def score_row(
    curves: Sequence[LabelledCurve], criteria: EventCriteria, tolerance_s: float
) -> dict[str, float]:
    """The measures, after the threshold. That is NaN if each recording has its own."""
    levels = {each.threshold if criteria.threshold is None else criteria.threshold for each in curves}
    return {
        "threshold": levels.pop() if len(levels) == 1 else math.nan,
        **measures(curves, criteria, tolerance_s),
    }


def _every_model(changes: Changes) -> list[str]:
    config = load_config(changes)
    return [name for name in model_names(config) if name in installed() or f"models.{name}" in config.changes]


def _specs(
    models: list[ModelLike], changes: Changes, weights: str | Path | None, every_sound: bool
) -> dict[str, ModelSpec]:
    """The models to score, by the names of their rows. The weights go to the model that they are for."""
    config = load_config(changes, models=[section_name(each) for each in models])
    if not models:
        spec = ModelSpec.of(None, config, weights, every_sound=every_sound)
        return {spec.name: spec}
    models = list(dict.fromkeys(models))
    names = [ModelSpec.of(each, config).name for each in models]
    owner = Weights.load(weights).model if weights else None
    fitted = names.index(owner) if owner in names else 0
    specs: dict[str, ModelSpec] = {}
    for at, (model, name) in enumerate(zip(models, names, strict=True)):
        if names.count(name) > 1:  # such as two files' functions of one name
            name = f"{name} {at + 1}" if callable(model) else model if ":" in model else name
        specs[name] = ModelSpec.of(model, config, weights if at == fitted else None, every_sound=every_sound)
    return specs
