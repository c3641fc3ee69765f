"""A user's labels as a taste: a correction to the network's log-odds that leaves the network alone."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import binary_dilation, find_objects, label
from scipy.optimize import minimize
from scipy.special import expit

_MARGIN = 30  # frames beside a label, which count as neither event nor background
_STRETCH = 100  # frames of background that are judged together
_SPREAD = 4.0  # of the prior on each weight, in log-odds
_ROUNDS = 4


def fitted_taste(evidence: Sequence[np.ndarray], inside: Sequence[np.ndarray]) -> np.ndarray:
    """Return weights for the traits. Each row of `evidence` holds the log-odds so far, then the traits.

    Only the highest frame of each label, and of each second of background, has to be right. A prior keeps
    the weights near zero unless the labels insist.
    """
    events, stretches = [], []
    for rows, labelled in zip(evidence, inside, strict=True):
        events += [rows[span] for span in find_objects(label(labelled)[0])]
        background = rows[~binary_dilation(labelled, iterations=_MARGIN)]
        stretches += [background[start:][:_STRETCH] for start in range(0, len(background), _STRETCH)]
    signs = np.repeat([1, -1], [len(events), len(stretches)])
    taste = np.zeros(evidence[0].shape[1] - 1)
    chosen = []
    for _ in range(_ROUNDS):
        # Earlier choices stay in, or a stretch's second-highest frame would simply take over.
        chosen += [bag[(bag @ np.r_[1, taste]).argmax()] for bag in events + stretches]
        rounds = len(chosen) // len(signs)
        examples = np.array(chosen, float) * np.tile(signs, rounds)[:, None]
        taste = minimize(_cost, taste, (examples, rounds), jac=True).x
    return taste


def _cost(taste: np.ndarray, examples: np.ndarray, rounds: int) -> tuple[float, np.ndarray]:
    # A label on something that the model cannot hear at all is no guide.
    heard = examples[examples[:, 0] > -100]
    margins = heard @ np.r_[1, taste]
    cost = np.logaddexp(0, -margins).sum() / rounds + taste @ taste / (2 * _SPREAD**2)
    return cost, taste / _SPREAD**2 - expit(-margins) @ heard[:, 1:] / rounds
