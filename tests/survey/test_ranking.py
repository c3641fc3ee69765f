import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from earmark.events import neighbours
from earmark.events.description import UNRELATED
from earmark.survey import ranking
from earmark.survey.ranking import ranked


def survey(sizes, marks=(), rumble=(), scale=None, spread=0.02, **columns):
    """Rank kinds of these sizes. The commoner a kind, the higher its score."""
    rng = np.random.default_rng(1)
    kind = np.arange(len(sizes)).repeat(sizes)
    points = 1.3 * np.eye(80)[kind] + rng.normal(0, spread, (len(kind), 80))
    times = 10.0 * np.arange(len(kind))
    events = pd.DataFrame(
        {"kind": kind, "recording": 0, "peak_s": times, "song_start_s": times, "speed": 1.0}
    )
    events = events.assign(score=10 + np.log(np.array(sizes))[kind], snr_db=20, rumble=np.isin(kind, rumble))
    events = events.assign(**columns)
    own = pd.DataFrame({"verdict": ""}, events.index)
    for row, verdict in marks:
        own.loc[row] = verdict
    options = {"unrelated": None} if scale else {}
    return ranked(events, points * (scale or 1), own, **options).sort_values("rank")


@pytest.mark.parametrize("most", [3_000, 150], ids=["all", "sampled"])
def test_every_kind_is_met_at_once_and_is_one_group(monkeypatch, most):
    monkeypatch.setattr(neighbours, "MOST_SAMPLED", most)
    monkeypatch.setattr(ranking, "MOST_APPEALING", most // 3)
    events = survey([500, 100, 2, 1, 1])
    assert events["rank"].tolist() == list(range(1, 605))
    assert sorted(events["kind"][:5]) == [0, 1, 2, 3, 4]
    assert set(events["kind"][:2]) <= {2, 3, 4}
    assert events["group"].unique().tolist() == [1, 2, 3, 4, 5]
    assert events.groupby("kind")["group"].nunique().eq(1).all()


def test_a_users_descriptor_may_have_any_scale():
    small, large = (survey([30, 30, 30, 2], scale=scale) for scale in (1e-4, 1e4))
    assert small["group"].tolist()[:4] == [1, 2, 3, 4]
    assert small.groupby("kind")["group"].nunique().eq(1).all()
    assert small["group"].sort_index().equals(large["group"].sort_index())


def test_another_moment_comes_before_a_second_event_of_the_same_one():
    events = survey([1, 1, 1, 1], peak_s=[50, 10.5, 30, 10], score=[2, 4, 3, 20])
    assert events["peak_s"].tolist() == [10, 30, 50, 10.5]


def test_a_rejected_kind_sinks_below_wind_but_a_kept_event_does_not():
    events = survey([3, 30, 2], [(0, "rejected"), (1, "rejected"), (2, "kept")], rumble=[2])
    assert events["kind"].tolist()[-4:] == [2, 2, 0, 0]
    assert survey([3, 30], [(0, "rejected")])["kind"].tolist()[-3:] == [0, 0, 0]


def test_wind_that_was_kept_comes_before_other_wind():
    assert survey([5, 2, 3], [(5, "kept")], rumble=[1, 2])["kind"].tolist()[-3:] == [2, 2, 2]


def test_a_song_is_of_one_recording():
    events = survey([4], recording=[0, 0, 0, 1], song_start_s=[1.0, 1.0, 7.0, 1.0])
    assert events["song"].sort_index().tolist() == [1, 1, 2, 3]


@pytest.mark.parametrize("scale", [None, 1])
@pytest.mark.parametrize("count", [1, 2, 40])
def test_few_or_identical_events(count, scale):
    events = survey([count], scale=scale, spread=0, score=0.0)
    assert events["rank"].tolist() == list(range(1, count + 1))
    assert events["group"].eq(1).all()


def test_rarity_and_surroundings_follow_their_definitions():
    rng = np.random.default_rng(0)
    points, weights = rng.normal(0, 0.3, (1100, 5)).astype(np.float32), rng.uniform(1, 9, 1100)
    moments = np.sort(rng.uniform(0, 300, 1100))
    near = abs(moments[:, None] - moments) <= 2
    nearest = np.sort(np.where(near, np.inf, cdist(points, points)))[:, :4].clip(max=UNRELATED)
    np.testing.assert_allclose(neighbours.rarity(points, moments, 2), nearest.mean(axis=1), atol=1e-4)
    means = (near * weights) @ points / (near @ weights)[:, None]
    np.testing.assert_allclose(neighbours.surroundings(points, weights, moments, 2), means, atol=1e-5)
