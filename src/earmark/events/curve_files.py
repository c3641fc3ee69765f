"""A salience curve as a CSV file or a zarr store."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from earmark._support.outputs import output, require_replaceable
from earmark.errors import EarmarkError

SUFFIXES = (".csv", ".zarr")
FORMAT_VERSION = 1
ROWS_AT_ONCE = 1 << 16

Write = Callable[[np.ndarray, np.ndarray], None]


@contextmanager
def curve_writer(path: Path, features: Sequence[str], attrs: Mapping[str, Any]) -> Iterator[Write]:
    """Yield a function that takes the next salience and shares. They are `attrs["step_s"]` apart.

    A zarr store keeps `attrs` as they are when the context ends.
    """
    with output(path, is_like=_is_saved_curve) as scratch:
        append = (_zarr_appender if _is_store(path) else _csv_appender)(scratch, features, attrs)
        waiting: list[np.ndarray] = []
        received = written = 0

        def flush() -> None:
            nonlocal written
            append(np.arange(written, received) * attrs["step_s"], np.concatenate(waiting, dtype=np.float32))
            waiting.clear()
            written = received

        def write(salience: np.ndarray, share: np.ndarray) -> None:
            nonlocal received
            if received - written >= ROWS_AT_ONCE:
                flush()
            waiting.append(np.column_stack([salience, share]))
            received += len(salience)

        yield write
        flush()


def checked_stores(paths: Sequence[Path]) -> set[Path]:
    """Return those of the curves' `paths` that are folders, unless something else is in the way of one."""
    stores = set(filter(_is_store, paths))
    for path in stores:
        if path.is_file():
            raise EarmarkError(f"{path}: this is a file, and a store is a folder; give another name")
        require_replaceable(path, is_like=_is_saved_curve)
    return stores


def _is_store(path: Path) -> bool:
    return path.suffix.lower() == ".zarr"


def _is_saved_curve(folder: Path) -> bool:
    try:
        attributes = json.loads((folder / "zarr.json").read_bytes())["attributes"]
        return {"format_version", "model", "step_s"} <= set(attributes) and (folder / "salience").is_dir()
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _csv_appender(path: Path, features: Sequence[str], attrs: Mapping[str, Any]) -> Write:
    path.write_text(",".join(["time_s", "salience", *(f"share_{name}" for name in features)]) + "\n")
    line = "%.6f,%.6g" + ",%.4f" * len(features) + "\n"

    def append(time: np.ndarray, rows: np.ndarray) -> None:
        with path.open("a") as file:
            file.write(line * len(time) % tuple(np.column_stack([time, rows]).ravel().tolist()))

    return append


def _zarr_appender(path: Path, features: Sequence[str], attrs: Mapping[str, Any]) -> Write:
    import zarr

    store = zarr.open_group(path, mode="w")
    store.create_array("feature", shape=len(features), dtype=str, dimension_names=["feature"])[:] = features

    def growing(name: str, dtype: str, *width: int, **attributes: Any) -> Any:
        return store.create_array(
            name,
            shape=(0, *width),
            chunks=(ROWS_AT_ONCE, *width),
            dtype=dtype,
            dimension_names=["time", "feature"][: 1 + len(width)],
            attributes=attributes,
        )

    arrays = (
        growing("time", "f8", units="s"),
        growing("salience", "f4"),
        growing("share", "f4", len(features)),
    )

    def append(time: np.ndarray, rows: np.ndarray) -> None:
        for array, values in zip(arrays, (time, rows[:, 0], rows[:, 1:]), strict=True):
            array.append(values)
        store.attrs.put({**attrs, "format_version": FORMAT_VERSION})

    return append
