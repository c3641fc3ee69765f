"""A recording's events as plain arrays, one row an event."""

from collections.abc import Sequence

import numpy as np

Columns = dict[str, np.ndarray]


def joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def selected(columns: Columns, rows: np.ndarray) -> Columns:
    return {name: column[rows] for name, column in columns.items()}
