"""A user's function `f(samples, rate)` as the descriptor. Its further arguments are its settings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from earmark.config import Config
from earmark.errors import EarmarkError
from earmark.events.clips import Cutter
from earmark.models.function import Keywords, keywords
from earmark.models.spec import ModelLike, section_name
from earmark.registry import loaded, users_code
from earmark.survey.columns import Columns
from earmark.survey.rereader import Rereader

MOST_DIMENSIONS = 4096


@dataclass(frozen=True)
class Embedding:
    source: ModelLike  # as text it can be sent to another process
    settings: Keywords

    @classmethod
    def of(cls, source: ModelLike, config: Config) -> "Embedding":
        if not (":" in source if isinstance(source, str) else callable(source)):
            raise EarmarkError(f"a descriptor is FILE.py:FUNCTION or MODULE:FUNCTION, not {source!r:.40}")
        name, function = section_name(source), _function(source)
        with users_code(name, "descriptor"):
            return cls(source, keywords(function, config, name))

    def __call__(self, rereader: Rereader, events: Columns) -> np.ndarray:
        """Return float32 `(events, dimensions)`. With no events it has no dimensions."""
        if not len(events["start_s"]):
            return np.empty((0, 0), np.float32)
        name, function, rows = section_name(self.source), _function(self.source), []
        margin_s = float(getattr(function, "margin_s", 0))
        longest_s = (events["end_s"] - events["start_s"]).max() + 2 * margin_s
        with rereader.again() as (blocks, rate):
            cutter = Cutter(blocks, rate, longest_s)
            for start_s, end_s, channel in zip(
                *(events[key] for key in ("start_s", "end_s", "channel")), strict=True
            ):
                pieces = cutter.pieces(max(start_s - margin_s, 0), end_s + margin_s)
                samples = np.concatenate([piece[:, channel] for piece in pieces], dtype=np.float32)
                with users_code(name, "descriptor"):
                    rows.append(
                        np.asarray(
                            function(samples, rate, **self.settings.model_extra or {}), np.float32
                        ).squeeze()
                    )
        shapes = {row.shape for row in rows}
        if len(shapes) > 1 or rows[0].ndim > 1 or not 0 < rows[0].size <= MOST_DIMENSIONS:
            raise EarmarkError(
                f"descriptor {name}: it must return one row of 1 to {MOST_DIMENSIONS:,} numbers, as many for "
                f"every sound, not the shape {' and '.join(map(str, sorted(shapes)[:2]))}"
            )
        if not np.isfinite(rows).all():
            raise EarmarkError(f"descriptor {name}: it returned NaN, infinity or nothing")
        return np.reshape(rows, (len(rows), -1))


def _function(source: ModelLike) -> Callable[..., Any]:
    return loaded(source, "descriptor") if isinstance(source, str) else source
