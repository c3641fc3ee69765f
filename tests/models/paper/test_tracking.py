import numpy as np
import pytest
from filterpy.kalman import KalmanFilter

from earmark import load_config
from earmark.models.paper.tracking import Tracker

SETTINGS = load_config().paper.kalman
W, B, V = 0.001**2, 0.01**2, 0.06**2  # the paper's variances for the envelope
START = 12


def spikes_of(values, **changes):
    tracker = Tracker(SETTINGS.model_copy(update=changes), np.array([0]), 1)
    return tracker.push(np.asarray(values, float)[:, None])[0][:, 0]


def test_filters_that_are_all_updated_do_not_outgrow_their_room():
    values = np.random.default_rng(0).normal(0, 0.06, 20_000)
    values[::7] += np.linspace(1, 1000, len(values[::7]))  # each starts a filter
    values[3::7] = 0.3 * (-1) ** np.arange(len(values[3::7]))
    tracker = Tracker(
        SETTINGS.model_copy(update={"updated_filters": "all", "expiry_s": 0.1}), np.array([0]), 1
    )
    most = 0
    for piece in np.split(values[:, None], 2000):
        assert np.isfinite(tracker.push(piece)[0]).all()
        most = max(most, tracker._counts[0])
    assert most == tracker._filters.shape[1]


def papers_filter(value, slope, now):
    kalman = KalmanFilter(2, 1)
    kalman.x = np.array([value + slope, slope])
    kalman.F, kalman.H, kalman.Q, kalman.R = (
        np.array([[1, 1], [0, 1]]),
        np.array([[1, 0]]),
        np.diag([W, B]),
        np.array([[V]]),
    )
    kalman.P = np.array([[5 * V + 2 * W + B, W + 3 * V + B], [W + 3 * V + B, 2 * V + W + 2 * B]])
    kalman.updated = now
    return kalman


@pytest.mark.parametrize("idle", ["frozen", "predicting"])
@pytest.mark.parametrize("updated", ["nearest", "all"])
@pytest.mark.parametrize("new", ["still", "moving"])
def test_spikes_are_those_of_the_papers_equations_on_filterpy(idle, updated, new):
    rng = np.random.default_rng(3)
    values = rng.normal(0, 1, 16).repeat(25) + rng.normal(0, 0.02, 400)
    filters = [papers_filter(values[START - 1], values[START - 1] - values[START - 2], START - 1)]
    expected = np.zeros(len(values))
    for now, value in list(enumerate(values))[START:]:
        filters = [each for each in filters if now - each.updated <= 100]
        errors = np.array([abs(value - (each.H @ each.F @ each.x)[0]) for each in filters])
        outside = errors - [np.sqrt(4 * (each.P[0, 0] + V)) for each in filters]
        fitting = [filters[index] for index in errors.argsort() if outside[index] <= 0]
        fitting = fitting if updated == "all" else fitting[:1]
        for each in filters if idle == "predicting" else fitting:
            each.predict()
        for each in fitting:
            each.update(value)
            each.updated = now
        if not fitting:
            expected[now] = outside.min()
            filters.append(papers_filter(value, (value - values[now - 1]) * (new == "moving"), now))
    assert np.count_nonzero(expected) >= 2
    found = spikes_of(values, idle_filters=idle, updated_filters=updated, new_filters=new)
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize(("away", "spikes"), [(90, 1), (110, 2)])
def test_a_regularity_is_forgotten_after_a_second(away, spikes):
    assert np.count_nonzero(spikes_of([0] * 50 + [1] * away + [0] * 20)) == spikes


def test_every_cluster_at_the_start_is_a_known_regularity():
    assert np.flatnonzero(spikes_of([0, 1, 5] * 20 + [3])).tolist() == [60]


def test_a_feature_reports_its_largest_spike_and_the_channel():
    values = np.zeros((30, 3))
    values[20:] = [0.5, 2, 1]
    spikes, sources = Tracker(SETTINGS, np.array([2, 2, 2]), 1).push(values)
    assert spikes[20, 2] == pytest.approx(2, abs=0.05)
    assert sources[20, 2] == 1
    assert np.count_nonzero(spikes) == 1


def test_a_new_deviant_at_every_step_stays_within_the_filter_store():
    values = 10.0 * np.arange(1, 1000) ** 2
    assert (spikes_of(values)[START + 1 :] > 0).all()
