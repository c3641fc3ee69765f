"""Frames cut down to what events need, in 13 bytes each, so that hours of them can be kept."""

import numpy as np

COMPACT_FRAME = np.dtype([("salience", "f4"), ("low_hz", "f4"), ("high_hz", "f4"), ("feature", "u1")])


def compact_frames(salience: np.ndarray, share: np.ndarray, band_hz: np.ndarray) -> np.ndarray:
    rows = np.empty(len(salience), COMPACT_FRAME)
    rows["salience"] = salience
    rows["low_hz"], rows["high_hz"] = band_hz.T
    rows["feature"] = share.argmax(axis=1)
    return rows
