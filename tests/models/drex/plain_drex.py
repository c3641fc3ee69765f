"""D-REX's surprisal written plainly with NumPy: the benchmark's peer, and the tests' reference."""

import numpy as np
from scipy.special import gammaln


def surprisal(values, prior_mean, prior_variance, hazard, most):
    """Return the bits of `(values, series)` arrays. Every series and hypothesis is updated at once."""
    counts = np.arange(1.0, most + 1)[:, None]
    factors = student_factor(counts)
    bits = np.empty(values.shape)
    belief = mean = scatter = values[:0]
    for time, value in enumerate(values):
        # The newest hypothesis comes first.
        belief = np.concatenate([np.full((1, len(value)), hazard if time else 1.0), belief])
        mean = np.concatenate([prior_mean[time : time + 1], mean])
        scatter = np.concatenate([prior_variance[time : time + 1], scatter])
        n, error = counts[: len(belief)], value - mean
        joint = belief * student(error, n, scatter * (n + 1) / n**2, factors[: len(n)])
        density = joint.sum(axis=0)
        bits[time] = -np.log2(0.001 * density)
        belief = (1 - hazard) * joint / density
        mean, scatter = mean + error / (n + 1), scatter + n / (n + 1) * error**2
        if len(belief) == most:
            belief[-2] += belief[-1]
            belief, mean, scatter = belief[:-1], mean[:-1], scatter[:-1]
    return bits


def student(error, freedom, squared_scale, factor):
    """Return the density of Student's t. SciPy's own would spend most of the time on checking its input."""
    return (
        factor / np.sqrt(squared_scale) * (1 + error**2 / (freedom * squared_scale)) ** (-(freedom + 1) / 2)
    )


def student_factor(freedom):
    return np.exp(gammaln((freedom + 1) / 2) - gammaln(freedom / 2)) / np.sqrt(np.pi * freedom)
