"""A recording's salience curve beside its labels."""

import math
import warnings
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from earmark._support.memory import Buffer
from earmark._support.pool import run_batch
from earmark.audio.decode import AudioReader, Report
from earmark.audio.recordings import Recording
from earmark.errors import DamageWarning, EarmarkError, EarmarkWarning
from earmark.events.criteria import MIN_GAP_S, TOLERANCE_S
from earmark.labels.formats._format import INSTANT_S
from earmark.labels.pairing import Labels
from earmark.models.excerpt import WHOLE, Excerpt
from earmark.models.spec import ModelSpec

# A label may run on into the next file. One that runs on much further is not in seconds.
MOST_OVERRUN_S = 60.0


class LabelledCurve(NamedTuple):
    curve: np.ndarray  # (frames,)
    step_s: float
    duration_s: float
    spans: np.ndarray = np.empty((0, 2))  # each label's start and end, in seconds
    # With marks, only these spans and the frames that are `quiet` are background. The rest is unknown.
    rejected: np.ndarray | None = None
    quiet: np.ndarray | bool = False
    # These are the model's.
    threshold: float = math.nan
    min_gap_s: float = MIN_GAP_S
    evidence: np.ndarray = np.empty((0, 0))  # (frames, measures), if it was asked for

    @property
    def time(self) -> np.ndarray:
        return np.arange(len(self.curve)) * self.step_s

    def known(self, tolerance_s: float) -> np.ndarray:
        """Which frames are known to be an event or background."""
        if self.rejected is None:
            return np.ones(len(self.curve), bool)
        marked = self._replace(spans=np.concatenate([self.spans, self.rejected]))
        return marked.inside(tolerance_s, tolerance_s) | self.quiet

    def inside(self, before_s: float = 0, after_s: float = 0) -> np.ndarray:
        """Which frames lie in a label, so widened."""
        inside = np.zeros(len(self.curve), bool)
        for frames in self.slices(before_s, after_s):
            inside[frames] = True
        return inside

    def slices(self, before_s: float, after_s: float) -> list[slice]:
        edges = np.round((self.spans + np.array([-before_s, after_s])) / self.step_s, 6)
        starts = np.clip(np.floor(edges[:, 0]), 0, len(self.curve) - 1).astype(int)
        return list(map(slice, starts, np.maximum(np.ceil(edges[:, 1]).astype(int), starts + 1)))


def labelled_curves(
    spec: ModelSpec,
    labels: Mapping[Recording, Labels],
    excerpt: Excerpt = WHOLE,
    *,
    evidence: bool = False,
    jobs: int | None = None,
) -> dict[Recording, LabelledCurve]:
    """Run a model on each recording. One that fails is left out, with a `DamageWarning`."""
    curves = run_batch(partial(model_curve, spec, excerpt=excerpt, evidence=evidence), list(labels), jobs)
    labelled = {}
    for recording, curve in curves.items():
        try:
            labelled[recording] = _after(
                excerpt.skip_s, with_labels(curve, labels[recording], recording.name)
            )
        except EarmarkError as error:
            warnings.warn(str(error), DamageWarning, 2)
    return labelled


def model_curve(
    spec: ModelSpec,
    recording: Recording,
    report: Report | None = None,
    *,
    excerpt: Excerpt = WHOLE,
    evidence: bool = False,
) -> LabelledCurve:
    """A recording's curve, as yet without labels."""
    curve, measures = Buffer(np.float32), Buffer(np.float32)
    with AudioReader(recording.path, name=recording.name, report=report) as audio:
        runner = spec.runner(audio, excerpt, evidence=evidence)
        for _, frames in runner:
            curve.add(frames.salience)
            measures.add(frames.evidence)
    return LabelledCurve(
        curve.array(),
        runner.model.step_s,
        runner.heard_s,
        threshold=runner.model.threshold,
        min_gap_s=runner.model.min_gap_s,
        evidence=measures.array().reshape(len(curve.array()), frames.evidence.shape[1]),
    )


def with_labels(curve: LabelledCurve, labels: Labels, name: str) -> LabelledCurve:
    """Add the labels of the recording `name`, unless they lie too far beyond its end."""
    (source, table), duration_s = labels, curve.duration_s
    overrun_s = max(MOST_OVERRUN_S, duration_s)
    for column, verb, slack_s in (("start_s", "starts", TOLERANCE_S), ("end_s", "ends", overrun_s)):
        late = table[column][table[column] > duration_s + slack_s]
        if len(late):
            raise EarmarkError(
                f"{source}, {late.index[0]}: a label {verb} at {late.iloc[0]:g} s, "
                f"but {name} lasts {duration_s:.1f} s; times must be in seconds"
            )
    if len(cut := table.index[table["end_s"] > duration_s + TOLERANCE_S]):
        warnings.warn(
            f"{source}, {cut[0]}: left out the part of {len(cut)} label(s) beyond the end of {name}; "
            "if that lies in the next recording, label it there, or in Raven add the measure End File",
            EarmarkWarning,
            2,
        )
    start, end = table[["start_s", "end_s"]].to_numpy(float).T
    spans = np.c_[start, np.minimum(np.where(end > start, end, start + INSTANT_S), duration_s + TOLERANCE_S)]
    if not labels.are_marks:
        return curve._replace(spans=spans)
    kept = table["kept"].to_numpy(bool)
    return curve._replace(spans=spans[kept], rejected=spans[~kept])


def _after(skip_s: float, whole: LabelledCurve) -> LabelledCurve:
    """What was skipped holds neither labels nor background, so the clock starts after it."""
    frames = math.ceil(round(skip_s / whole.step_s, 6))
    skip_s = frames * whole.step_s

    def later(spans: np.ndarray) -> np.ndarray:
        return np.maximum(spans[spans[:, 1] > skip_s] - skip_s, 0)

    return whole._replace(
        curve=whole.curve[frames:],
        evidence=whole.evidence[frames:],
        duration_s=whole.duration_s - skip_s,
        spans=later(whole.spans),
        rejected=None if whole.rejected is None else later(whole.rejected),
    )
