"""The analysis, on made-up scores and answers whose effects are known."""

import io
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin
import pytest
from matplotlib.text import Text
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from earmark._support.resources import PROJECT
from earmark._support.tables import csv_text
from earmark._support.yaml_files import read_yaml
from earmark.config import load_config
from earmark.study.experiments.registry import BUILTIN, POOLED, Experiment
from earmark.study.experiments.synthesis import synthesise
from earmark.study.listening import figures
from earmark.study.listening.anova import anova as anova_of
from earmark.study.listening.factors import FACTORS, published_name
from earmark.study.listening.measures import build_up, halves, interaction_likeness, of_model
from earmark.study.listening.panel import Panel
from earmark.study.listening.plan import TABLES, plan
from earmark.study.listening.responses import choices
from earmark.study.listening.simulation import SimulatedListeners
from earmark.study.listening.study import ScoredTrials, analyse
from earmark.study.results import read_result
from earmark.study.stats.anova import eta_squared_estimate, f_test, power
from earmark.study.stats.bootstrap import Bootstrap

CONFIG = load_config(
    {"analysis.resamples": 500, "listening.simulated": {"population": 200, "model": "paper"}}
)
PUBLISHED = read_yaml(PROJECT / "config" / "published" / "listeners.yaml")
BOOTSTRAP = Bootstrap(CONFIG.analysis)
WEIGHTS = pd.DataFrame({"model": "paper", "weights": ["pooled", "per_experiment"]})
ATTRIBUTES = ["intensity", "pitch", "timbre"]


@pytest.fixture(scope="module")
def study():
    """Scores that grow with the event's level, and with nothing else."""
    rng, heard = np.random.default_rng(0), {}
    for name in PUBLISHED["anova"]:
        trials = synthesise(CONFIG.stimuli, name).table
        size = 1.5 + 1.5 * trials["level_db"] / trials["level_db"].max()
        clips = [
            trials[["trial"]].assign(
                clip=clip, score=size.where(trials["event_clip"] == clip, 0) + rng.normal(0, 0.3, len(trials))
            )
            for clip in trials["event_clip"].unique()
            if clip
        ]
        scores = pd.concat(clips).merge(WEIGHTS, "cross")
        heard[name] = ScoredTrials(BUILTIN[name], trials, scores)
    return heard


def answers_of(trials, chance_right, listeners, seed=0):
    rng, names = np.random.default_rng(seed), np.array(choices(experiment_of(trials)))
    parts = []
    for number in range(listeners):
        clips = (trials["event_clip"] + (rng.random(len(trials)) > chance_right)) % len(names)
        order = rng.permutation(len(trials))
        parts.append(
            trials[["experiment", "trial"]].assign(listener=f"L{number}", response=names[clips], order=order)
        )
    return pd.concat(parts, ignore_index=True)


def panel_of(trials, answers):
    return Panel.of(experiment_of(trials), trials, answers)


def experiment_of(trials):
    name = trials["experiment"][0]
    factors = tuple(trials.columns.drop(["trial", "experiment", "is_test", "event_clip", "condition"]))
    return BUILTIN.get(name) or Experiment(name, name, factors, table=Path("trials.csv"))


def anova(panel, alpha):
    return anova_of(panel, alpha).table


def z(rate, tests, controls):
    count = stats.hmean([tests, controls])
    return stats.norm.ppf((count * rate + 0.5) / (count + 1))


def plain_dprimes(trials, answers):
    """Section 2.1, a listener at a time."""
    rows = []
    for listener, own in answers.merge(trials).groupby("listener"):
        right = own["response"] == np.take(choices(experiment_of(trials)), own["event_clip"])
        false_alarms = (~right[~own["is_test"]]).mean()
        for _, cell in own[own["is_test"]].groupby("condition"):
            counts = len(cell), (~own["is_test"]).sum()
            dprime = z(right[cell.index].mean(), *counts) - z(false_alarms, *counts)
            rows.append({**cell.iloc[0], "listener": listener, "d": dprime})
    return pd.DataFrame(rows)


def tables_of(study, answers):
    played = {name: study[name] for name in answers["experiment"].unique()}
    values = pd.DataFrame({"fit": "all", "value": np.arange(36.0)})
    fits = values.merge(pd.DataFrame({"experiment": POOLED}), "cross").merge(WEIGHTS, "cross")
    return analyse(study, played, answers, fits, PUBLISHED, CONFIG.listening, CONFIG.analysis)


@pytest.mark.parametrize("name", ["music", "speech"])
def test_every_effect_agrees_with_anovarm_and_scipy(study, name):
    trials = study[name].trials
    answers = answers_of(trials, 0.7 + 0.1 * (trials["pitch"] == "high"), 4)
    ours = anova(panel_of(trials, answers), 0.05).set_index("effect")
    factors = [factor for factor in FACTORS if factor in trials]
    theirs = AnovaRM(plain_dprimes(trials, answers), "d", "listener", factors).fit().anova_table
    theirs = theirs.rename(lambda effect: published_name(tuple(effect.split(":")))).loc[ours.index]
    np.testing.assert_allclose(ours[["F", "df_effect", "df_error", "p"]], theirs, rtol=1e-6)
    assert len(ours) == 2 ** len(factors) - 1
    np.testing.assert_allclose(ours["p_adjusted"], stats.false_discovery_control(theirs["Pr > F"]), rtol=1e-6)


def test_the_two_clip_experiment_agrees_with_pingouin(study):
    trials = study["music2"].trials
    answers = answers_of(trials, 0.7, 6)
    ours, plain = anova(panel_of(trials, answers), 0.05), plain_dprimes(trials, answers)
    tested = {"semitones": "pitch", "level_db": "intensity", "timbre_bg": "timbre", "timbre_fg": "timbre"}
    theirs = [
        pingouin.rm_anova(plain[plain["dimension"] == dimension], "d", column, "listener")["F"][0]
        for column, dimension in tested.items()
    ]
    np.testing.assert_allclose(ours["F"], theirs, rtol=1e-6)


def test_a_users_effect_is_corrected_for_sphericity_as_pingouin_does(study):
    trials = study["speech"].trials
    answers = answers_of(trials, 0.7, 6)
    trials = trials.assign(condition=trials["quadrant"].where(trials["is_test"], 0).astype(int))
    ours = anova(Panel.of(Experiment("speech", "Mine", ("quadrant",)), trials, answers), 0.05)
    theirs = pingouin.rm_anova(plain_dprimes(trials, answers), "d", "quadrant", "listener", correction=True)
    assert theirs["eps"][0] < 0.9
    np.testing.assert_allclose(ours[["p", "p_adjusted"]], theirs.filter(regex="^p.(unc|GG.corr)$"), rtol=1e-6)


def test_perfect_listeners_show_no_effect(study):
    trials = study["music"].trials
    assert not anova(panel_of(trials, answers_of(trials, 1, 5)), 0.05)["significant"].any()


def test_halves_is_a_paired_t_test_of_errors(study):
    trials = study["music"].trials
    answers = answers_of(trials, 0.8, 6).merge(trials)
    errors = (answers["response"] == "yes") != answers["is_test"]
    counts = errors.groupby([answers["listener"], answers["order"] < len(trials) / 2]).sum().unstack()
    ours, theirs = halves(panel_of(trials, answers)), stats.ttest_rel(counts[True], counts[False])
    assert (ours["halves_F"].value, ours["halves_p"].value) == pytest.approx(
        (theirs.statistic**2, theirs.pvalue)
    )


def test_halves_needs_one_order_over_all_sessions(study):
    trials = study["music"].trials
    assert halves(panel_of(trials, answers_of(trials, 0.8, 3).eval("order = order % 192"))) == {}


def test_an_early_rise_is_found_and_a_late_one_is_not(study):
    trials = study["speech"].trials
    answers = answers_of(trials, np.where(trials["quadrant"] == 1, 0.4, 0.8), 10)
    measures = build_up(panel_of(trials, answers), BOOTSTRAP)
    quadrants = trials.assign(condition=trials["quadrant"].fillna(0))
    means = plain_dprimes(quadrants, answers).groupby("quadrant")["d"].mean()
    assert measures["early_slope"].value == pytest.approx(np.degrees(np.arctan(means[2] - means[1])))
    assert measures["early_slope_p"].value < 0.01 < measures["late_slope_p"].value
    assert measures["late_slope"].low < 0 < measures["late_slope"].high


def test_a_model_is_read_at_the_listeners_hit_rate(study):
    trials = study["music"].trials
    answers = answers_of(trials, 0.75, 5)
    scores = trials["is_test"] + np.random.default_rng(1).standard_normal(len(trials))
    ours = of_model(panel_of(trials, answers), scores, BOOTSTRAP)
    tests = answers.merge(trials.assign(score=scores)).query("is_test").eval("yes = response == 'yes'")
    hits = round(tests["yes"].mean() * 288)
    false_alarms = (scores[~trials["is_test"]] >= np.sort(scores[trials["is_test"]])[-hits]).mean()
    assert ours["dprime_at_hit_rate"].value == pytest.approx(
        z(hits / 288, 288, 96) - z(false_alarms, 288, 96)
    )
    means = tests.groupby("condition")[["score", "yes"]].mean().astype(float)
    assert ours["rho_listeners"].value == pytest.approx(stats.spearmanr(means).statistic)


def test_a_few_controls_without_a_false_alarm_leave_the_models_dprime_uncertain(study):
    trials = study["speech"].trials
    scores = 10 * trials["is_test"] + np.random.default_rng(1).standard_normal(len(trials))
    found = of_model(panel_of(trials, answers_of(trials, 0.75, 10)), scores, BOOTSTRAP)["dprime_at_hit_rate"]
    assert found.high - found.low > 1


def test_simulated_listeners_pick_the_clip_that_their_model_clearly_prefers(study):
    experiment, trials, _, _ = study["music2"]
    clips = trials.merge(pd.DataFrame({"clip": [1, 2]}), how="cross")
    clips["score"] = 100 * (clips["clip"] == clips["event_clip"]) + np.random.default_rng(0).random(
        len(clips)
    )
    panel = SimulatedListeners(experiment, trials, clips, 3.0, CONFIG.listening.simulated).panel(400, 0.15)
    assert panel.hit_rate.mean() > 0.9
    assert panel.false_alarm_rate.mean() == pytest.approx(stats.norm.cdf(-1.5), abs=0.02)


def test_weights_in_the_order_of_the_listeners_interactions_are_alike():
    sizes = {"P, I": 0.9, "P, Tb": 0, "P, Tf": 0, "P, Tb, Tf": 0.5, "I, Tb": 0.1, "I, Tf": 0, "I, Tb, Tf": 0}
    table = pd.DataFrame(sizes.items(), columns=["effect", "partial_eta_squared"])
    weights = np.array([[0, 5, 1], [0, 0, 0], [0, 2, 0]])
    assert interaction_likeness([table], [weights], ATTRIBUTES, BOOTSTRAP).value == pytest.approx(1)


@pytest.mark.parametrize("name", ["music2", "nature"])
def test_simulated_listeners_reach_the_target_and_the_power_curve_holds(study, name):
    experiment, trials, scores, _ = study[name]
    simulation = SimulatedListeners(
        experiment, trials, scores.query("weights == 'pooled'"), 1.0, CONFIG.listening.simulated
    )
    noise = simulation.noise()
    population = simulation.panel(800, noise)
    assert population.dprime.mean() == pytest.approx(1.0, abs=0.08)
    assert population.false_alarm_rate.median() == pytest.approx(stats.norm.cdf(-0.5), abs=0.03)
    groups = population.errors.columns.to_numpy().reshape(-1, 8)
    found = np.mean([anova(population.only(group), 0.05)["p"] < 0.05 for group in groups], axis=0)
    np.testing.assert_allclose(power(anova(population, 0.05), range(8, 9), 0.05)["power"], found, atol=0.13)


def test_simulated_listeners_judge_no_claim(study):
    tables = tables_of(study, pd.DataFrame({"experiment": []}))
    assert set(tables.pop("listener_claims")["verdict"]) == {"needs listeners"}
    assert {kind for table in tables.values() for kind in table["listeners"]} == {"simulated"}
    assert tables["anova"]["experiment"].value_counts().to_dict() == {
        "speech": 31,
        "music": 15,
        "nature": 15,
        "music2": 4,
    }
    *_, drawn = plan(BUILTIN, [], PUBLISHED)
    assert set(tables) == {*TABLES, *drawn}
    for name in drawn:
        figure = getattr(figures, name)(pd.read_csv(io.StringIO(tables[name].to_csv())))
        titles = [row.get_suptitle() for row in figure.subfigs] or [axes.get_title() for axes in figure.axes]
        assert all("simulated listeners" in title for title in titles)


def test_people_judge_every_claim(study):
    answers = pd.concat(
        answers_of(trials, 0.6 + 0.3 * (trials["level_db"] == trials["level_db"].max()), 6)
        for _, trials, *_ in study.values()
    )
    verdicts = tables_of(study, answers)["listener_claims"].set_index("claim")["verdict"]
    assert "needs listeners" not in set(verdicts)
    name = "nature: listeners show the {}, partial η²".format
    assert verdicts[name("Intensity effect (F 17.57, p <0.01)")] in ("reproduced", "same direction")
    assert verdicts[name("Pitch effect (F 211.69, p <0.01)")] == "not reproduced"


@pytest.mark.parametrize("chance_right", [0.5, 1])
def test_two_people_who_show_nothing_reproduce_next_to_nothing(study, chance_right):
    answers = answers_of(study["speech"].trials, chance_right, 2)
    claims = tables_of(study, answers)["listener_claims"]
    verdicts = claims["verdict"][claims["claim"].str.contains("^speech: .* partial η²")]
    assert len(verdicts) == 32
    assert (verdicts == "inconclusive").mean() > 0.7
    assert verdicts.isin(["reproduced", "same direction"]).mean() < 0.1


@pytest.mark.parametrize(("df", "subjects", "mean"), [(1, 10, 0), (1, 13, 1), (2, 10, 0.5), (4, 5, 3)])
def test_the_interval_of_an_effects_size_covers_the_true_size(df, subjects, mean):
    draws = np.random.default_rng(0).normal(mean, 1, (120, df, subjects))
    found = [eta_squared_estimate(test["F"], df, test["df_error"]) for test in map(f_test, draws)]
    true = mean**2 / (mean**2 + 1)
    assert 0.9 < np.mean([each.low <= true <= each.high for each in found]) < 1


def test_people_judge_only_their_own_experiment_and_those_left_out_are_named(study):
    answers = pd.concat(
        [answers_of(study["music"].trials, 0.8, 3)[:-1], answers_of(study["nature"].trials, 0.8, 1)]
    )
    tables = tables_of(study, answers)
    assert list(tables["listeners"].query("not included")["note"]) == [
        "Listener 'L2' is left out of the d′ of music: answered only 383 of 384 trials.",
    ]
    assert set(tables["anova"].query("listeners == 'human'")["experiment"]) == {"music", "nature"}
    claims = tables["listener_claims"]
    judged = claims["claim"].str.startswith(("music:", "nature:"))
    judged &= ~claims["claim"].str.startswith("nature: errors do not differ")  # that needs two listeners
    assert list(claims["verdict"] != "needs listeners") == list(judged)
    alone = claims[claims["claim"].str.contains("^nature: listeners show .* partial η²")]
    assert set(alone["verdict"]) == {"inconclusive"}
    for name in plan(BUILTIN, [], PUBLISHED)[-1]:
        getattr(figures, name)(read_result(io.StringIO(csv_text(tables[name]))))


def users_trials(cells, factors=("SNR (dB)", "hit_rate")):
    """Four trials for each of `cells`, and twelve controls."""
    tests = pd.DataFrame(cells, columns=list(factors))
    tests = pd.concat([tests.assign(condition=tests.groupby(list(factors)).ngroup() + 1, is_test=True)] * 4)
    trials = pd.concat([tests, pd.DataFrame({"condition": [0] * 12, "is_test": False})], ignore_index=True)
    names = [f"own-{number:03d}" for number in trials.index + 1]
    return trials.assign(trial=names, experiment="own", event_clip=trials["is_test"].astype(int))


CROSSED = list(product([0.0, -6.0, 6.0], ["$left", "None$"]))


def test_a_users_factors_agree_with_anovarm():
    trials = users_trials(CROSSED)
    answers = answers_of(trials, 0.7 + trials["SNR (dB)"].fillna(0) / 30, 8)
    table, note = anova_of(panel_of(trials, answers), 0.05)
    plain = plain_dprimes(trials, answers).rename(columns={"SNR (dB)": "snr"})
    np.testing.assert_allclose(
        table["F"], AnovaRM(plain, "d", "listener", ["snr", "hit_rate"]).fit().anova_table["F Value"]
    )
    assert (list(table["effect"]), note) == (["SNR (dB)", "hit_rate", "SNR (dB) × hit_rate"], "")


@pytest.mark.parametrize(
    ("cells", "tested", "said"),
    [
        (CROSSED[1:], 3, "only 5 of the 6 combinations"),
        (CROSSED + CROSSED[:1], 3, "conditions have 4 to 8 trials"),
        (
            CROSSED[1:3],
            2,
            "tested as if they were alone: SNR (dB), hit_rate. These cannot be tested: SNR (dB) ×",
        ),
        (CROSSED[:1], 0, "No factor varies"),
    ],
)
def test_a_users_experiment_is_analysed_alone_and_its_imbalance_is_named(cells, tested, said):
    trials = users_trials(cells)
    score = trials["is_test"] * 2 + np.random.default_rng(0).standard_normal(len(trials))
    scores = trials[["trial"]].assign(clip=1, score=score)
    scores = scores.merge(WEIGHTS.replace("pooled", "none"), "cross")  # a model may have no pooled weights
    study = {"own": ScoredTrials(experiment_of(trials), trials, scores)}
    for played, kind, size in ({}, "simulated", 12), (study, "human", 1), (study, "human", 5):
        tables = analyse(
            study, played, answers_of(trials, 0.8, size), None, PUBLISHED, CONFIG.listening, CONFIG.analysis
        )
        assert set(tables) == {*TABLES, "listeners-own"}
        (group,) = tables["listener_groups"].itertuples()
        assert (group.listeners, group.group_size, len(tables["anova"])) == (kind, size, tested)
        assert (said if size > 1 else "needs two listeners") in group.note
        data = read_result(io.StringIO(csv_text(tables["listeners-own"])))
        assert set(data.query("panel == 'power'")["listeners"]) <= {kind if size > 1 else "simulated"}
        figure = figures.listeners(data)
    figure.savefig(io.BytesIO(), dpi=30)
    assert "own, human listeners" in [text.get_text().replace("\n", ", ") for text in figure.findobj(Text)]


def test_perfect_listeners_show_no_effect_of_a_conditions_size():
    trials = users_trials(CROSSED + CROSSED[:1])
    assert anova(panel_of(trials, answers_of(trials, 1, 5)), 0.05)["F"].isna().all()
