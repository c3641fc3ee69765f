import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

from earmark.survey import grouping
from earmark.survey.ranking import ranked


def survey(sizes, marks=(), rumble=(), **columns):
    """Rank kinds of these sizes. The commoner a kind, the higher its score."""
    rng = np.random.default_rng(1)
    kind = np.arange(len(sizes)).repeat(sizes)
    points = (np.eye(60)[kind] + rng.normal(0, 0.02, (len(kind), 60))).astype(np.float16)
    events = pd.DataFrame({"kind": kind, "file": "a", "peak_s": 10.0 * np.arange(len(kind)), "speed": 1.0})
    events = events.assign(score=10 + np.log(np.array(sizes))[kind], rumble=np.isin(kind, rumble))
    events = events.assign(**columns)
    own = pd.DataFrame({"verdict": "", "tag": ""}, events.index)
    for row, verdict, tag in marks:
        own.loc[row] = verdict, tag
    return ranked(events, points, points, own)[0].sort_values("rank")


@pytest.mark.parametrize("most", [10_000, 150], ids=["all", "sampled"])
def test_rare_kinds_come_first_and_each_kind_is_one_group(monkeypatch, most):
    monkeypatch.setattr(grouping, "MOST_REFERENCES", most)
    monkeypatch.setattr(grouping, "MOST_CLUSTERED", most // 2)
    events = survey([500, 100, 2, 1, 1])
    assert events["rank"].tolist() == list(range(1, 605))
    assert sorted(events["kind"][:4]) == [2, 2, 3, 4]
    assert {0, 1} <= set(events["kind"][:10])
    assert events["group"].unique().tolist() == list("12345")
    assert events.groupby("kind")["group"].nunique().eq(1).all()


def test_a_sound_that_came_eight_times_is_rare_beside_hundreds():
    assert set(survey([400, 8])["kind"][:8]) == {1}


def test_another_moment_comes_before_a_second_event_of_the_same_one():
    events = survey([1, 1, 1, 1], peak_s=[50, 10.5, 30, 10], score=[14, 18, 16, 20])
    assert events["peak_s"].tolist() == [10, 30, 50, 10.5]


def test_a_rejected_kind_sinks_below_wind_but_a_kept_event_does_not():
    events = survey([3, 30, 2], [(0, "rejected", ""), (1, "rejected", ""), (2, "kept", "")], rumble=[2])
    assert events.index[0] == 2
    assert events["kind"].tolist()[-4:] == [2, 2, 0, 0]
    assert survey([3, 30], [(0, "rejected", "")])["kind"].tolist()[-3:] == [0, 0, 0]


def test_wind_that_was_kept_stays_up():
    assert survey([2, 30], [(0, "kept", "")], rumble=[0])["kind"].tolist()[:2] == [0, 0]


def test_the_commonest_tag_names_a_group_and_an_event_keeps_its_own():
    events = survey([5, 5], [(0, "", "owl"), (1, "", "dog"), (2, "", "dog")]).sort_index()
    assert events["group"].tolist()[:5] == ["owl", "dog", "dog", "dog", "dog"]
    assert events["group"][5:].str.isdigit().all()


@pytest.mark.parametrize("count", [1, 2])
def test_very_few_events(count):
    assert survey([count])["rank"].tolist() == list(range(1, count + 1))


@pytest.mark.parametrize("count", [1, 9, 150])
def test_the_nearest_neighbours_are_those_of_scikit_learn(count):
    points, among = np.random.default_rng(0).standard_normal((300, 20), np.float32), np.arange(0, 300, 2)
    _, distances, places = zip(*grouping._nearest(points, among, count), strict=True)
    expected = NearestNeighbors(n_neighbors=count).fit(points[among]).kneighbors(points)
    np.testing.assert_allclose(np.concatenate(distances), expected[0], atol=1e-3)
    np.testing.assert_array_equal(np.concatenate(places), expected[1])
