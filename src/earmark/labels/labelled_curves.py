"""A recording's salience curve beside its labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from earmark.audio.decode import AudioReader, Report
from earmark.audio.recordings import Recording
from earmark.errors import EarmarkError
from earmark.events.moments import Buffer
from earmark.events.rules import MIN_GAP_S, TOLERANCE_S
from earmark.labels.pairing import Labels
from earmark.models.spec import ModelSpec

# A label that marks only an instant stands for this much of what follows.
POINT_S = 0.1
# A label may run on into the next file. One that runs on much further is not in seconds.
MOST_OVERRUN_S = 60.0


class LabelledCurve(NamedTuple):
    """A recording's curve beside its labels."""

    curve: np.ndarray
    evidence: np.ndarray  # no columns unless it was asked for
    spans: np.ndarray  # (labels, 2), s
    step_s: float
    duration_s: float
    # With marks, only these spans and the frames that are `quiet` are background. The rest is unknown.
    rejected: np.ndarray | None = None
    quiet: np.ndarray | bool = False
    min_gap_s: float = MIN_GAP_S  # the model's

    def known(self, tolerance_s: float) -> np.ndarray:
        """Which frames are known to be an event or background."""
        if self.rejected is None:
            return np.ones(len(self.curve), bool)
        marked = self._replace(spans=np.concatenate([self.spans, self.rejected]))
        return marked.inside(tolerance_s, tolerance_s) | self.quiet

    def examples(self, tolerance_s: float) -> tuple[np.ndarray, np.ndarray]:
        """The evidence of the known frames, and which of them lie in a label."""
        known = slice(None) if self.rejected is None else self.known(tolerance_s)
        return self.evidence[known], self.inside()[known]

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


@dataclass(frozen=True)
class CurveLabeller:
    spec: ModelSpec
    labels: Mapping[Recording, Labels]
    evidence: bool = False

    def __call__(self, recording: Recording, report: Report) -> LabelledCurve:
        curve, evidence = Buffer(np.float32), Buffer(np.float32)
        with AudioReader(recording.path, name=recording.name, report=report) as audio:
            runner = self.spec.runner(audio, evidence=self.evidence)
            for _, frames in runner:
                curve.add(frames.salience)
                evidence.add(frames.evidence)
        source, table = self.labels[recording]
        duration_s = runner.heard_s
        overrun_s = max(MOST_OVERRUN_S, duration_s)
        for column, verb, slack_s in (("start_s", "starts", TOLERANCE_S), ("end_s", "ends", overrun_s)):
            late = table[column][table[column] > duration_s + slack_s]
            if len(late):
                raise EarmarkError(
                    f"{source}, {late.index[0]}: a label {verb} at {late.iloc[0]:g} s, "
                    f"but {recording.name} lasts {duration_s:.1f} s; times must be in seconds"
                )
        rows = evidence.array().reshape(len(curve.array()), frames.evidence.shape[1])
        spans = table[["start_s", "end_s"]].to_numpy(float, copy=True)
        spans[:, 1] = np.minimum(
            np.where(spans[:, 1] > spans[:, 0], spans[:, 1], spans[:, 0] + POINT_S), duration_s + TOLERANCE_S
        )
        model = runner.model
        labelled = LabelledCurve(
            curve.array(), rows, spans, model.step_s, duration_s, min_gap_s=model.min_gap_s
        )
        if self.labels[recording].are_marks:
            kept = table["kept"].to_numpy(bool)
            return labelled._replace(spans=spans[kept], rejected=spans[~kept])
        return labelled
