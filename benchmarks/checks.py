"""Figures other than times, as lines of JSON. `checks.py FOLDER NAME`"""

import json
import sys
import timeit
from pathlib import Path

import numpy as np
import subjects

# Multiplications, fused with an addition or not, in the cochlea's kernel for one sample of one filter:
# seven in its two sections, one in the membrane and two in the integrator.
COCHLEA_MULTIPLIES = 10
_GROUPS = ("speech", "music")


def naplib(folder):
    """Runs in naplib's environment, and leaves its spectrograms for `cochleagram`."""
    for group in _GROUPS:
        np.save(
            folder / f"{group}_naplib.npy",
            subjects.naplib_cochleagram(folder)(np.load(folder / f"{group}.npy")),
        )
    return {}


def cochleagram(folder):
    import earmark

    figures = {}
    for group in _GROUPS:
        ours = earmark.cochleagram(np.load(folder / f"{group}.npy"), 16000).to_numpy()
        theirs = np.load(folder / f"{group}_naplib.npy")
        figures[f"Correlation of the cochleagram with naplib's, on {group}"] = np.corrcoef(
            ours.ravel(), theirs.ravel()
        )[0, 1]
    return figures | _arithmetic(folder)


def _arithmetic(folder):
    from fma_peak import multiply_adds_per_s

    from earmark.config import load_config
    from earmark.hearing.cochlea import RATE, Cochlea

    settings = load_config().paper.features.cochlea
    cochlea, second = Cochlea(settings), subjects.sound(folder, RATE, 1)
    quickest_s = min(timeit.repeat(lambda: cochlea.push(second), number=1, repeat=200))
    needed = COCHLEA_MULTIPLIES * (settings.channels + 1) * RATE
    return {
        "The cochlea's multiply-adds, in billions a second": needed / quickest_s / 1e9,
        "One core's limit, in billions a second": multiply_adds_per_s() / 1e9,
    }


def kalman(folder):
    ours, theirs = subjects.kalman(folder, 3)(), subjects.filterpy_kalman(folder, 3)()
    np.testing.assert_allclose(ours, theirs, atol=1e-6, err_msg="the Kalman peer is not the same tracker")
    return {
        "Largest difference between the two Kalman trackers": abs(ours - theirs).max(),
        "Spikes in that comparison": np.count_nonzero(ours),
    }


def kayser(folder):
    ours = subjects.kayser(folder, 10)()["salience"].to_numpy()
    theirs = subjects.scipy_kayser(folder, 10)()
    # The plain curve starts at the middle of the first window.
    return {"Correlation of the two Kayser curves": np.corrcoef(ours[2 : 2 + len(theirs)], theirs)[0, 1]}


if __name__ == "__main__":
    for name, value in globals()[sys.argv[2]](Path(sys.argv[1])).items():
        print(json.dumps({"check": name, "value": float(value)}))
