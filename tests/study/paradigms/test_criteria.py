"""The criteria, on responses whose outcome is known, and on the way from a model to the report."""

import numpy as np
import pandas as pd
import pytest

from earmark import load_config
from earmark._support.resources import PROJECT
from earmark._support.tables import write_csv
from earmark._support.yaml_files import read_yaml
from earmark.models.spec import ModelSpec
from earmark.study.paradigms.criteria import CRITERIA, metrics
from earmark.study.paradigms.figures import paradigms
from earmark.study.paradigms.responses import responses
from earmark.study.paradigms.summary import figure_data, outcomes
from earmark.study.report.manual import with_figures

SMALL = load_config(PROJECT / "config/miniature.yaml").paradigms


def level(samples, rate):
    return np.abs(np.pad(samples, (0, -len(samples) % 80))).reshape(-1, 80).max(axis=1)


def deaf(samples, rate):
    return np.zeros(len(samples) // 80)


def measured(paradigm, metric, rows):
    [criterion] = [each for each in CRITERIA if (each.paradigm, each.metric) == (paradigm, metric)]
    table = pd.DataFrame(rows, columns=["run", "condition", "role", "response"]).assign(threshold=1)
    value, _ = criterion.measure(table)
    return pytest.approx(value, nan_ok=True), criterion.met(value)


def test_the_oddball_is_judged_at_its_worst_rate():
    def rows(role):
        return [(0, 0.3, role, each) for each in (2, 2, 2, 2, 0)] + [(1, 2, role, 2)]

    assert measured("oddball", "deviant_events", rows("deviant")) == (0.8, True)
    assert measured("oddball", "standard_events", rows("standard")) == (1, False)


def test_deviants_meet_only_the_standards_of_their_own_run():
    rows = [(0, 0, "deviant", 2), (0, 0, "standard", 1), (1, 0, "deviant", 20), (1, 0, "standard", 10)]
    assert measured("softer", "deviant_auc", rows) == (1, True)
    assert measured("softer", "deviant_auc", [*rows, (1, 0, "standard", 30)]) == (0.75, False)


@pytest.mark.parametrize(
    ("medians", "rho", "step"),
    [
        ((1, 2, 3, 5), (1, True), (0.5, True)),
        ((0, 0, 9, 9), (0.8**0.5, True), (1, False)),
        ((5, 3, 2, 1), (-1, False), (1, False)),
        ((2, 2, 2, 2), (0, False), (1, False)),
    ],
)
def test_growth_must_be_both_upward_and_gradual(medians, rho, step):
    for paradigm, conditions in (("larger", (2, 5, 10, 20)), ("rarer", (30, 20, 10, 5))):
        rows = [(0, condition, "deviant", each) for condition, each in zip(conditions, medians, strict=True)]
        assert measured(paradigm, "rho_growth", rows) == rho
        assert measured(paradigm, "largest_step", rows) == step


def test_a_call_must_fade_at_every_interval_and_have_had_a_response():
    rows = [(0, 10, "first", 10), (0, 10, "last", 2), (1, 60, "first", 10), (1, 60, "last", 9)]
    assert measured("recurring", "last_over_first", rows) == (0.9, False)
    assert measured("recurring", "last_over_first", rows[:2]) == (0.2, True)
    assert measured("recurring", "last_over_first", [(0, 10, "first", 0), (0, 10, "last", 0)]) == (
        np.nan,
        False,
    )


@pytest.fixture(scope="module")
def heard():
    return {each.__name__: responses(ModelSpec.of(each, None).build, SMALL) for each in (level, deaf)}


def test_a_window_holds_its_own_tone_and_no_other(heard):
    softer = heard["level"].query("paradigm == 'softer'")
    loudest = softer.groupby("role")["response"].max()
    drop_db = 20 * np.log10(loudest["standard"] / loudest["deviant"])
    assert drop_db == pytest.approx(softer["condition"].iloc[0], abs=1.5)


def test_failures_reach_the_manual_and_the_figure(heard, tmp_path):
    figures = pd.concat(metrics(table, name) for name, table in heard.items())
    table = outcomes(figures, read_yaml(PROJECT / "config/published/paradigms.yaml"))
    assert table.query("model == 'deaf' and met")["measure"].str.contains("standards that").tolist() == [True]
    write_csv(table, tmp_path / "paradigms.csv")
    page = with_figures("<!-- generated: paradigms -->\n<!-- /generated -->", tmp_path).replace("&nbsp;", " ")
    assert "| 0.00 ✗ | 0.50 ✗ |" in page.partition("Softer tones")[2].splitlines()[1]
    assert "none ✗" in page and "passed, of 9** | | 0 | 0 |" in page

    points = figure_data(pd.concat(each.assign(model=name) for name, each in heard.items()), figures)
    assert not np.isinf(points["y"]).any()
    assert [text.get_text() for text in paradigms(points).legends[0].get_texts()] == ["level", "deaf"]
