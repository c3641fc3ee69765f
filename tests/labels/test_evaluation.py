"""`earmark.evaluate` and `earmark.fit`."""

import numpy as np
import pandas as pd
import pytest
from sounds import BEEP_S, save, scene

import earmark
from earmark.models.spec import ModelSpec
from earmark.study.validation.labelled import benchmark

LABELS = pd.DataFrame({"start_s": [3, 6], "end_s": [3 + BEEP_S, 6 + BEEP_S]})


def level(samples, rate):
    return np.abs(samples).reshape(-1, rate // 100).max(axis=1)


@pytest.fixture
def sound(tmp_path):
    save(tmp_path / "a.wav", scene([1, 3, 6], 9))
    return tmp_path / "a.wav"


def test_the_scores_are_the_studys(sound):
    earmark.write_labels(LABELS, sound.with_suffix(".txt"))
    ours = earmark.evaluate(sound.parent, model=level).iloc[0]
    studys = benchmark(sound.parent, {"level": ModelSpec.of(level, None)}).iloc[0].drop(["set", "recordings"])
    assert ours[studys.index].tolist() == studys.tolist()
    assert 0.5 < ours["onset_auc"] < 1


def test_what_is_skipped_is_neither_label_nor_background(sound):
    columns = ["labels", "events", "precision", "recall", "auc", "onset_auc"]
    scores = earmark.evaluate(sound, LABELS, model=level, skip=4, threshold=0.1)
    assert scores[columns].to_numpy().tolist() == [[1] * 6]


@pytest.mark.parametrize(("band", "at"), [((1000, 1600), 6), ((1500, np.inf), 1)])
def test_weights_keep_the_band_in_which_they_were_fitted(sound, tmp_path, band, at):
    weights, labels = tmp_path / "w.json", pd.DataFrame({"start_s": [at], "end_s": [at + BEEP_S]})
    earmark.fit(sound, labels, output=weights, model="loudness", band=band)
    assert earmark.evaluate(sound, labels, weights=weights)["f1"][0] == 1
    own, other = (earmark.salience(sound, weights=weights, band=each) for each in (None, (500, 900)))
    assert [earmark.events(each)["peak_s"].round().tolist() for each in (own, other)] == [[at], [3]]


def test_a_band_hears_only_its_own_sounds(sound):
    recalls = [
        earmark.evaluate(sound, LABELS, model=level, band=hz, threshold=0.1)["recall"][0]
        for hz in [(500, 1500), (5000, 7000)]
    ]
    assert recalls == [1, 0]


def test_functions_of_one_name_each_get_a_row(sound):
    models = [lambda samples, rate: level(samples, rate), lambda samples, rate: 0 * level(samples, rate)]
    assert earmark.evaluate([sound], LABELS, model=models)["recall"].tolist() == [1, 0]


def test_a_recording_that_fails_is_left_out_of_scores_and_stops_a_fit(sound, tmp_path):
    (tmp_path / "b.wav").write_text("not sound")
    labels = LABELS.assign(file="a.wav")
    with pytest.warns(earmark.DamageWarning, match=r"b\.wav"):
        assert earmark.evaluate(tmp_path, labels, model=level, jobs=1)["labels"].tolist() == [2]
        with pytest.raises(earmark.EarmarkError, match="nothing was fitted"):
            earmark.fit(tmp_path, labels, model=level, output=tmp_path / "w.json", jobs=1)
    assert not (tmp_path / "w.json").exists()


@pytest.mark.parametrize(("function", "name"), [(earmark.evaluate, "mine.csv"), (earmark.fit, "mine.json")])
def test_someone_elses_file_is_backed_up(sound, tmp_path, function, name):
    (tmp_path / name).write_text("made by hand")
    with pytest.warns(earmark.EarmarkWarning, match="kept as"):
        function(sound, LABELS, model=level, output=tmp_path / name)
    function(sound, LABELS, model=level, output=tmp_path / name, tolerance_s=2)
    assert [each.read_text() for each in tmp_path.glob("*.bak")] == ["made by hand"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"recordings": np.zeros(100)}, "must be files"),
        ({"labels": LABELS[["start_s"]]}, "columns start_s and end_s"),
        ({"labels": LABELS.assign(end_s=4)}, "row 1 needs a start"),
        ({"tolerance_s": -1}, "from 0 to 60"),
        ({"output": "scores.txt"}, r"must end in \.csv"),
    ],
)
def test_bad_arguments_are_named(sound, arguments, message):
    with pytest.raises(earmark.EarmarkError, match=message):
        earmark.evaluate(**{"recordings": sound, "labels": LABELS, "model": level} | arguments)
