"""Fitted weights as plain JSON."""

import json
from dataclasses import astuple, dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from earmark._support.outputs import output
from earmark.audio.band import Band
from earmark.errors import EarmarkError

FORMAT_VERSION = 3

Arrays = dict[str, np.ndarray]


def weights_beside(code: Path) -> Path:
    """Where the weights lie that come with a model whose class is in the file `code`."""
    return code.with_name("weights.json" if code.name == "model.py" else f"{code.stem}.weights.json")


def shipped_path(model: str) -> Path:
    return Path(__file__).parent / model / "weights.json"


@dataclass(frozen=True)
class Weights:
    """A model's named arrays, and the threshold that goes with them unless it is the model's own.

    `band` is the one in which they were fitted, in Hz, and so the one that the model hears by default.
    `format_version` is that of the file: `Model.upgraded` brings an earlier one up to date.
    """

    model: str
    arrays: Arrays = field(default_factory=dict)
    threshold: float | None = None
    band: tuple[float, float] | None = None
    format_version: int = FORMAT_VERSION

    def save(self, path: str | Path) -> None:
        arrays = {name: array.tolist() for name, array in self.arrays.items()}
        content = {name: getattr(self, name) for name in ("format_version", "model", "threshold", "band")}
        with output(path) as scratch:
            scratch.write_text(json.dumps(content | {"arrays": arrays}, allow_nan=False) + "\n")

    @classmethod
    def load(cls, path: str | Path) -> "Weights":
        try:
            content = json.loads(Path(path).read_bytes())
            version = content["format_version"]
            if version in range(1, FORMAT_VERSION + 1):
                arrays = {name: np.asarray(array, float) for name, array in content["arrays"].items()}
                threshold = None if content["threshold"] is None else float(content["threshold"])
                if not all(np.isfinite(each).all() for each in (*arrays.values(), threshold or 0)):
                    raise ValueError
                band = astuple(Band(*map(float, content["band"]))) if content.get("band") else None
                return cls(str(content["model"]), arrays, threshold, band, version)
        except OSError as error:
            raise EarmarkError(f"{path}: {error.strerror}") from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise EarmarkError(f"{path}: not an Earmark weights file") from None
        raise EarmarkError(f"{path}: weights format {version} needs a newer Earmark")

    @classmethod
    @cache
    def shipped(cls, model: str) -> "Weights":
        path = shipped_path(model)
        return cls.load(path) if path.exists() else cls(model)
