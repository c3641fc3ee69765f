"""Computing once what several models or runs would each compute from the same sound."""

import hashlib
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

Memo = dict[Hashable, Any]


class Replay:
    """A streaming stage that takes its output from `memo`, if one with equal `settings` has had these blocks.

    `push` is called for all blocks so far as soon as one is new, since its state depends on them.
    """

    def __init__(self, push: Callable[[np.ndarray], Any], settings: Hashable, memo: Memo) -> None:
        self._push, self._settings, self._memo = push, settings, memo
        self._history = hashlib.sha256()
        self._skipped: list[np.ndarray] = []

    def __call__(self, block: np.ndarray) -> Any:
        self._history.update(str(block.shape).encode() + block.tobytes())
        key = self._settings, self._history.digest()
        self._skipped.append(block)
        if key not in self._memo:
            for each in self._skipped:
                self._memo[key] = self._push(each)
            self._skipped.clear()
        return self._memo[key]
