import numpy as np

from earmark import load_config
from earmark.models.paper.deviance import Neighbourhood
from earmark.models.paper.interaction import fit_weights, probabilities

SETTINGS = load_config().paper.interaction
RNG = np.random.default_rng(0)
SPIKES = RNG.exponential(1, (200_000, 6)) * (RNG.random((200_000, 6)) < 0.4)
EVIDENCE = Neighbourhood(7, 10).push(SPIKES, last=True)
WEIGHTS = np.diag([0.5, 0.2, 0.8, 0.3, 0.1, 0.6]) + 0.3 * np.eye(6, k=1) + 0.15 * np.eye(6, k=-2)


def test_probabilities_follow_the_papers_equations():
    found = probabilities(EVIDENCE, WEIGHTS, SETTINGS)
    for t, i in np.ndindex(20, 6):
        boost = sum(WEIGHTS[i, j] * SPIKES[max(t - 1, 0) : t + 2, j].max() for j in range(6) if j != i)
        np.testing.assert_allclose(found[t, i], 2 / (1 + np.exp(-SPIKES[t, i] * (WEIGHTS[i, i] + boost))) - 1)


def test_known_weights_are_recovered_from_simulated_spikes():
    alphas = probabilities(EVIDENCE, WEIGHTS, SETTINGS)
    for row in (0, 3):
        inside = np.random.default_rng(row).random(len(alphas)) < alphas[:, row]
        found = fit_weights(EVIDENCE, inside, SETTINGS)
        np.testing.assert_allclose(found[row], WEIGHTS[row], atol=0.03)
        assert found.min() >= 0


def test_ablated_weights_are_zero():
    evidence, inside = EVIDENCE[:3000], SPIKES[:3000].sum(axis=1) > 3
    alone = fit_weights(evidence, inside, SETTINGS.model_copy(update={"pairs": False}))
    np.testing.assert_array_equal(alone > 0, np.eye(6))
    without = fit_weights(evidence, inside, SETTINGS.model_copy(update={"left_out": ("pitch",)}))
    assert without.any() and not without[1].any() and not without[:, 1].any()
