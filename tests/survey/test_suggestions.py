import numpy as np
import pandas as pd
import pytest

from earmark.review.likeness import REACH, SOFTNESS, call_points
from earmark.survey.suggestions import suggestions


def suggested(places, tags, rejected=()):
    marks = pd.DataFrame({"tag": tags + [""] * (len(places) - len(tags)), "verdict": ""})
    marks.loc[list(rejected), "verdict"] = "rejected"
    return suggestions(np.array(places, np.float32)[:, None], np.arange(len(places)), marks)


def test_the_confidence_is_the_nearest_examples_share_of_three_pulls():
    found = suggested([0, 0.6, 0.2, 0.55, 3], ["wren", "robin"])
    assert found["suggested"].tolist() == ["", "", "wren", "robin", ""]
    pulls = np.exp(-np.array([0.2**2, 0.4**2, REACH]) / SOFTNESS)
    assert found["confidence"][2] == pytest.approx(pulls[0] / pulls.sum(), abs=0.006)
    assert found["confidence"].isna().equals(found["suggested"] == "")


@pytest.mark.parametrize(
    ("tag", "rejected", "expected"),
    [
        ("", [], ["wren", "wren"]),
        ("not robin", [], ["wren", "wren"]),
        ("not robin; not wren", [], ["", ""]),
        ("", [1], ["", ""]),
        ("wren", [1], ["", ""]),
    ],
)
def test_a_refusal_or_a_rejection_holds_a_kind_back(tag, rejected, expected):
    assert suggested([0, 0.2, 0.17], ["wren", tag], rejected)["suggested"][1:].tolist() == expected


def test_a_users_descriptor_may_have_any_scale():
    rng, kinds = np.random.default_rng(0), np.arange(300) % 6
    descriptors = rng.normal(size=(6, 80))[kinds] + rng.normal(0, 0.2, (300, 80))
    marks = pd.DataFrame({"tag": ["a", "b"] + [""] * 298, "verdict": ""})
    for scale in (1e-3, 1e3):
        found = suggestions(call_points(scale * descriptors, np.arange(300), None), np.arange(300), marks)
        assert found["suggested"][2:].tolist() == np.array(["a", "b", "", "", "", ""])[kinds[2:]].tolist()
