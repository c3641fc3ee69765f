import pytest

from earmark import EarmarkError, load_config
from earmark._support.resources import PROJECT
from earmark._support.yaml_files import read_yaml
from earmark.config import validated
from earmark.study.sweeps.points import Sweep

RANGES = {"a": {"low": 0.01, "high": 100, "log": True}, "b": ["x", "y"]}


def test_a_grid_is_crossed_with_the_listed_points():
    changes = Sweep(points=[{}, {"c": {"d": 5}}], grid={"a": [1, 2], "b": [3]}).changes()
    assert changes == [
        {"a": 1, "b": 3},
        {"a": 2, "b": 3},
        {"c.d": 5, "a": 1, "b": 3},
        {"c.d": 5, "a": 2, "b": 3},
    ]


def test_a_larger_random_sample_keeps_the_earlier_points():
    few, many = (Sweep(random={"count": count, "keys": RANGES}).changes() for count in (5, 400))
    assert many[:5] == few
    assert all(0.01 <= point["a"] <= 100 for point in many)
    assert sum(point["a"] < 1 for point in many) == pytest.approx(200, abs=30)


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"gird": {}}, "gird: unknown key"),
        ({}, "nothing to sweep"),
        ({"grid": dict.fromkeys("abcde", [0] * 10)}, "limit"),
    ],
)
def test_a_bad_sweep_is_explained(sweep, message):
    with pytest.raises(EarmarkError, match=message):
        validated(Sweep, sweep, "sweep")


@pytest.mark.parametrize(
    "path", sorted((PROJECT / "config/sweeps").glob("*.yaml")), ids=lambda path: path.stem
)
def test_a_shipped_sweeps_points_are_valid_and_differ(path):
    points = Sweep(**read_yaml(path)).changes()
    assert len({load_config(point) for point in points}) == len(points)
