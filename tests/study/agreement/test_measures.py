"""Every kind of trial and of answer, on sounds whose readouts are known."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy.signal import find_peaks
from sklearn.metrics import roc_auc_score
from sounds import save, scene
from statsmodels.api import Logit, add_constant

from earmark.errors import EarmarkError
from earmark.models.spec import ModelSpec
from earmark.study.agreement.api import agreement, agreement_in
from earmark.study.experiments.registry import experiments
from earmark.study.listening.answers import load_answers, study_answers
from earmark.study.listening.keeping import kept_copy
from earmark.study.stages.features import trial_features
from earmark.study.stages.scores import score_trials
from earmark.study.stages.weight_fit import WeightFit


def r(one, other):
    return pytest.approx(np.corrcoef(one, other)[0, 1], abs=2e-3)


@pytest.mark.parametrize(
    ("column", "sign", "settings"),
    [
        ("rating", 1, {}),
        ("response", 1, {}),
        ("Reaction time (ms)", -1, {}),
        ("pupil", 1, {}),
        ("N1", -1, {"inverted": True}),
        ("rating", 1, {"readout": "mean"}),
    ],
)
def test_any_number_is_set_against_the_readout(lab, column, sign, settings):
    files, levels = lab.sounds(20)
    given = levels.max(axis=1) * sign + lab.rng.normal(0, 0.1, (3, 20))
    answers = {"listener": np.repeat([*"ABC"], 20), "file": files * 3, column: given.ravel()}
    row = lab.compare({"file": files}, answers, **settings)
    readout = levels.mean(axis=1) if "readout" in settings else levels.max(axis=1)
    assert (row.r, row.listeners, row["items"]) == (r(sign * readout, given.mean(axis=0)), 3, 20)
    assert row.ci_low < row.r < row.ci_high and row.share == row.r / row.ceiling


def test_a_folder_of_studies_is_read_from_anywhere(lab, monkeypatch):
    files, levels = lab.sounds(10)
    answers = {"file": files, "rating": levels.max(axis=1)}
    expected = agreement({"loudness": "loudness"}, lab.config({"file": files}, answers))
    settings = "experiments: {lab: trials.csv}\nlistening: {answers: answers.csv}\n"
    (lab.folder / "config.yaml").write_text(settings)
    monkeypatch.chdir(lab.folder.parent)
    found = agreement_in(lab.folder.name, {"loudness": ModelSpec.of("loudness", None)}, print)
    assert found[["experiment", "r"]].to_numpy().tolist() == [["lab", expected["r"].item()]]


def test_a_fitted_models_stages_give_the_same_readouts_as_its_curve(lab):
    for number in range(4):
        save(lab.folder / f"{number}.wav", scene([3] * (number % 2), 4 + number / 3, seed=number))
    config = lab.config({"file": [f"{number}.wav" for number in range(4)], "is_test": [0, 1] * 2}, {})
    trials, spec = experiments(config)["lab"].trials(config), ModelSpec.of("paper", config)
    fit = WeightFit.of_features(spec, trial_features(trials, [spec.settings.features]))
    staged, heard = (
        fit.peaks(spec.weights.arrays["interaction"]),
        score_trials(trials, spec, {("", ""): spec.weights}),
    )
    assert heard["mean_score"].max() > 0
    np.testing.assert_allclose(*(each[["score", "mean_score"]] for each in (staged, heard)), rtol=0.01)


def test_one_listeners_repeats_all_count_and_give_a_ceiling(lab):
    files, levels = lab.sounds(20)
    said = levels.max(axis=1) + lab.rng.normal(0, 0.2, (5, 20)) > 0.6
    others = {"time": 60 + np.arange(100), "by": "Ann"}  # when each was given, and who noted it
    row = lab.compare(
        {"file": files}, {"file": files * 5, "response": np.where(said, "y", "n").ravel()} | others
    )
    fitted = Logit(said.ravel(), add_constant(np.tile(levels.max(axis=1), 5))).fit(disp=False).predict()[:20]
    assert (row.r, row.listeners) == (r(fitted, said.mean(axis=0)), 1)
    assert 0.6 < row.ceiling < 1


def test_listeners_own_levels_do_not_pass_for_those_of_their_shares(lab):
    files, levels = lab.sounds(30)
    rows = [
        (listener, files[at], levels[at].max() + 3 * listener)
        for listener in range(12)
        for at in lab.rng.permutation(30)[:12]
    ]
    assert lab.compare({"file": files}, pd.DataFrame(rows, columns=["listener", "file", "rating"])).r > 0.999


@pytest.mark.parametrize("spellings", [("1", "2"), ("left", "Right"), ("clip 1", "second")])
def test_a_pair_is_read_as_its_difference(lab, spellings):
    files, levels = lab.sounds(6)
    first, second = np.array([*permutations(range(6), 2)]).T
    pairs = pd.DataFrame({"file": np.take(files, first), "file_2": np.take(files, second)})
    difference = levels.max(axis=1)[first] - levels.max(axis=1)[second]
    row = lab.compare(pairs, pairs.assign(listener="A", choice=np.where(difference > 0, *spellings))[::-1])
    assert row.r > 0.99 and row["items"] == 30
    assert (
        lab.compare(pairs, pairs.assign(listener="A", choice=np.where(difference < 0, *spellings))).r < -0.99
    )


@pytest.mark.parametrize("names", [("start_s", "end_s"), ("onset", "offset")])
def test_windows_of_one_sequence_are_trials(lab, names):
    files, (levels,) = lab.sounds(1, 20)
    starts = np.arange(20) / 2
    trials = pd.DataFrame({"file": files[0], names[0]: starts + 0.1, names[1]: starts + 0.4})
    answers = trials.iloc[:, :2].assign(listener="A", size=levels**2)
    assert lab.compare(trials, answers[::-1]).r == r(levels, levels**2)


def test_published_means_meet_conditions_less_their_own_controls(lab):
    files, levels = lab.sounds(3, 16)
    trials = pd.DataFrame(product(range(3), range(16)), columns=["context", "step"])
    trials = trials.assign(
        kind=np.take(["standard", "a", "b", "c"], trials["step"] % 4), level=levels.ravel()
    )
    means = trials.groupby(["context", "kind"])["level"].mean().unstack()
    expected = means.drop(columns="standard").sub(means["standard"], axis=0).stack()
    table = trials[["context", "kind"]].assign(
        file=np.take(files, trials["context"]),
        is_test=trials["kind"] != "standard",
        start_s=trials["step"] / 2 + 0.1,
        end_s=trials["step"] / 2 + 0.4,
    )
    published = lab.rng.normal(expected, 0.1)
    row = lab.compare(table, expected.index.to_frame().assign(mmn=published), less_controls=True)
    assert (row.r, row.listeners, row["items"], row.test) == (r(expected, published), 0, 9, "exact")
    assert np.isnan(row.ceiling)


def test_ranks_of_two_kinds_are_their_auc(lab):
    files, levels = lab.sounds(40)
    trials = pd.DataFrame({"file": files, "block": np.arange(40) // 20, "peak": levels.max(axis=1)})
    trials["value"] = (lab.rng.normal(trials["peak"], 0.3) > 0.6) * 1.0
    aucs = [
        (roc_auc_score(own["value"], own["peak"]), own["value"].var()) for _, own in trials.groupby("block")
    ]
    row = lab.compare(trials.iloc[:, :2], trials[["file", "value"]], correlation="ranks", within="block")
    assert row.r == pytest.approx(2 * np.average(np.array(aucs)[:, 0], weights=np.array(aucs)[:, 1]) - 1)


def test_a_press_is_a_speed_and_a_miss_is_none(lab):
    files, levels = lab.sounds(12, 6)
    peaks = levels[:, 2:].max(axis=1)
    speeds = np.where(peaks > np.median(peaks), 2 * peaks, 0)
    presses = pd.DataFrame(
        {"listener": "A", "file": files, "press_s": 1 + 1 / np.where(speeds, speeds, np.nan)}
    )
    early = presses.assign(press_s=0.5)
    assert lab.compare(
        {"file": files, "onset_s": 1.1}, pd.concat([early, presses]).eval("press_s = press_s + 0.1")
    ).r == r(peaks, speeds)


def traces(levels, lag_s, **names):
    times = np.arange(0, len(levels) / 2, 0.05)
    return pd.DataFrame(
        {**names, "time_s": times, "value": levels[((times - lag_s).clip(0) * 2 + 1e-9).astype(int)]}
    )


@pytest.mark.parametrize("count", [1, 3, 9])
def test_a_traces_lag_is_found(lab, count):
    files, levels = lab.sounds(count, 120 // count)
    answers = pd.concat(
        traces(lab.rng.normal(own, 0.05), 0.8, listener=listener, file=file)
        for listener in "ABC"
        for file, own in zip(files, levels, strict=True)
    )
    row = lab.compare({"file": files}, answers)
    assert row.lag_s == 0.8 and row.r > 0.97 and row.p_loudness < 0.01 and 0.97 < row.ceiling < 1


def test_a_fitted_lag_earns_nothing_on_noise(lab):
    files, levels = lab.sounds(5, 80)
    found = [
        lab.compare(
            {"file": files},
            pd.concat(traces(lab.rng.random(levels.shape[1]), 0, listener="A", file=file) for file in files),
        ).r
        for _ in range(10)
    ]
    assert abs(np.mean(found)) < 0.035


def test_a_scenes_attention_is_the_mean_over_its_sides_and_partners(lab):
    files, levels = lab.sounds(4, 30)
    pairs = [*permutations(range(4), 2)]
    answers = pd.concat(
        traces(levels[one] - levels[other] + 5, 0.5, listener="A", file=files[one], file_2=files[other])[::10]
        for one, other in pairs  # a listener who favours one ear, and whose trace is logged as it changes
    )
    row = lab.compare(answers[["file", "file_2"]].drop_duplicates(), answers)
    assert row.r > 0.99 and row.lag_s == 0.5 and row["items"] == 4 * 146


def test_presses_in_a_scene_make_a_trace(lab):
    files, levels = lab.sounds(3, 40)
    rows = [
        (listener, file, step / 2 + 0.85)
        for listener in range(20)
        for file, own in zip(files, levels, strict=True)
        for step in np.flatnonzero(lab.rng.random(40) < own)
    ]
    row = lab.compare({"file": files}, pd.DataFrame(rows, columns=["listener", "file", "press_s"]))
    assert row.r > 0.7 and 0.4 <= row.lag_s <= 0.8


@pytest.mark.parametrize("presses", [3, 12, 40])
def test_presses_at_a_curves_highest_peaks_agree_with_it_however_many_they_are(lab, presses):
    files, levels = lab.sounds(4, 40)
    peaks = [
        (own[at], file, at) for file, own in zip(files, levels, strict=True) for at in find_peaks(own)[0]
    ]
    rows = [("A", file, at / 2 + 0.65) for _, file, at in sorted(peaks)[-presses:]]
    rows += [("A", file, np.nan) for file in files]
    assert lab.compare({"file": files}, pd.DataFrame(rows, columns=["listener", "file", "press_s"])).r > 0.7


@pytest.mark.parametrize(
    ("answers", "settings", "message"),
    [
        ({"file": "9.wav", "rating": [1]}, {}, "row 2: unknown trial '9.wav'"),
        ({"side": "up", "rating": [1]}, {}, "row 2: unknown trial"),
        ({"file": "0.wav", "rating": ["high"]}, {}, "row 2: 'high' is not a number"),
        (
            {"file": "0.wav", "pupil": [1], "age": 30},
            {},
            "pupil and age could each be.*agreement.lab.measure",
        ),
        ({"file": "0.wav", "rating": [1]}, {"measure": "pupil"}, "agreement.lab.measure: .*rating"),
        ({"file": "0.wav", "rating": [1]}, {"by": "sides"}, "no column 'sides'"),
        ({"file": "0.wav", "rating": [1]}, {"less_controls": True}, "needs controls"),
        ({"file": "0.wav", "time_s": [0, 900], "rating": 1}, {}, "time_s is in seconds"),
    ],
)
def test_a_fault_is_named(lab, answers, settings, message):
    with pytest.raises(EarmarkError, match=message):
        lab.compare({"file": lab.sounds(4)[0], "side": [*"LLRR"]}, answers, **settings)


@pytest.mark.parametrize(
    "answers",
    [
        {"side": [*"LR"], "pupil": [1.5, 2]},
        {"listener": "A", "file": "0.wav", "rt": [0.3, np.nan, 0.4]},
        {"listener": "A", "file": "0.wav", "time_s": [0, 0.5], "value": [1, 2]},
    ],
)
def test_answers_of_any_kind_are_saved_as_they_are_read(lab, answers):
    config = lab.config({"file": lab.sounds(4)[0], "side": [*"LLRR"]}, answers)
    read, saved = study_answers(config), lab.folder / "all.csv"
    read.save(saved)
    for paths in ([saved], [saved, *config.listening.answers]):
        again = load_answers(paths, config.listening.folder, config).rows
        pd.testing.assert_frame_equal(*(rows.drop(columns="against") for rows in (again, read.rows)))


def test_a_kept_copy_holds_each_sound_once_and_stands_for_what_was_heard(lab):
    files, (levels,) = lab.sounds(1, 10)
    trials = pd.DataFrame({"file": files[0], "start_s": 0.1 + np.arange(10) / 2})
    trials["end_s"] = trials["start_s"] + 0.3
    answers = {"listener": "A", "trial": [f"lab-{number:03d}" for number in range(1, 11)], "rating": levels}
    config = lab.config(trials, answers)
    played = kept_copy(config.listening.folder, experiments(config)["lab"], config)
    assert len([*played.folder.glob("audio/*")]) == 1 and len(played.sound("lab-007")) == 40_000
    assert lab.compare(trials, answers).r > 0.999
    lab.sounds(1, 10)  # other sounds, which nobody heard
    assert lab.compare(trials, answers).r > 0.999
