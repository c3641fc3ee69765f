"""Computing once what several models or runs would each compute from the same sound."""

import hashlib
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

Memo = dict[Hashable, Any]


class Replay:
    """Takes a streaming stage's output from `memo`, if one with equal `settings` has had the same blocks."""

    def __init__(self, settings: Hashable, memo: Memo) -> None:
        self._settings, self._memo = settings, memo
        self._history = hashlib.sha256()
        self._skipped: list[np.ndarray] = []

    def push(self, stage: Callable[[np.ndarray], Any], block: np.ndarray) -> Any:
        """Return `stage(block)`. Before a new block, the stage catches up on those that it was spared."""
        self._history.update(str(block.shape).encode() + block.tobytes())
        key = self._settings, self._history.digest()
        self._skipped.append(block)
        if key not in self._memo:
            for each in self._skipped:
                self._memo[key] = stage(each)
            self._skipped.clear()
        return self._memo[key]
