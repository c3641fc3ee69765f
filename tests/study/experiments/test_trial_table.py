import numpy as np
import pandas as pd
import pytest
from sounds import save, scene

from earmark import EarmarkError, load_config
from earmark.study.experiments.registry import experiments, load_trials

CLEAN = """file,is_test,onset_s,offset_s,condition,gain,id
s/0.wav,yes,0.5,0.8,None,1.5,a
s/1.wav,yes,0.5,0.8,None,1.5,b
s/2.wav,yes,0.5,0.8,=loud,3,c
s/3.wav,no,,,None,,d
s/4.wav,no,,,=loud,,e
"""


@pytest.fixture
def made(tmp_path):
    for number in range(4):
        save(tmp_path / f"s/{number}.wav", scene((), 1))
    save(tmp_path / "s/4.wav", np.c_[scene((), 2, 8000), scene((), 2, 8000)], 8000)

    def make(text, name="mine"):
        (tmp_path / "t.csv").write_text(text)
        config = load_config({"experiments": {name: tmp_path / "t.csv"}, "builtin_experiments": False})
        [experiment] = experiments(config).values()
        return experiment, experiment.trials(config)

    return make


def test_other_columns_are_factors_unless_they_only_name_the_trials(made, tmp_path):
    experiment, trials = made(CLEAN)
    assert experiment.factors == ("condition_", "gain")
    trials.save(tmp_path / "kept")
    kept = load_trials(tmp_path / "kept")
    assert kept.table["condition_"].tolist() == ["None", "None", "=loud", "None", "=loud"]
    assert kept.table["condition"].tolist() == [2, 2, 1, 0, 0]
    assert ",'=loud," in (tmp_path / "kept/trials.csv").read_text()
    assert (kept.rate, kept.sound("mine-005").shape) == (16_000, (32_000, 2))


def test_a_table_as_a_spreadsheet_saves_it_is_the_same(made):
    messy = "My trials\n\n" + CLEAN.replace(",", " ; ").replace("0.5", "0,5").replace("1.5", "1,5")
    messy = messy.replace("0.8", "0,8").replace("s/", "s\\").replace("yes", "TRUE")
    messy = (
        messy.replace("is_test", "Is Test")
        .replace(" no ", " 0 ")
        .replace("None ; 1,5 ; b", "NONE ; 1,50 ; b")
    )
    tables = (made(text)[1].table.drop(columns="file") for text in (CLEAN, messy))
    pd.testing.assert_frame_equal(*tables)


@pytest.mark.parametrize(
    ("mark", "low", "gains"),
    [(",", "1,125", [1.125, 3]), (".", "1,125", [1125, 3]), (",", "-0,5", [-0.5, 3])],
)
def test_the_rest_of_the_table_settles_a_factors_commas(made, mark, low, gains):
    text = CLEAN.replace(",", ";").replace("1.5", low).replace(";0.", f";0{mark}")
    assert made(text)[1].table["gain"][1:3].tolist() == gains


def test_a_factor_with_two_readings_is_refused(made):
    with pytest.raises(EarmarkError, match=r"row 2: 1,125 has two readings.*column gain"):
        made(CLEAN.replace("0.5,0.8", "0,1").replace("1.5", '"1,125"'))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("s/1.wav", "s/9.wav", "row 3: there is no such file as 's/9.wav'"),
        ("s/1.wav,yes", "s/1.wav,", "row 3: is_test is empty"),
        ("s/1.wav,yes", "s/1.wav,perhaps", "row 3: .*perhaps"),
        ("s/1.wav,yes,0.5", "s/1.wav,yes,", "row 3: a test trial needs an onset_s"),
        ("s/1.wav,yes,0.5", "s/1.wav,yes,0.9", "row 3: .*offset_s later"),
        ("s/1.wav,yes,0.5,0.8", "s/1.wav,yes,500,800", "row 3: .*times are in seconds"),
        ("s/3.wav,no,,,None,,d\n", "", "two controls"),
        ("offset_s", "length", "row 2: a test trial needs an onset_s and an offset_s"),
    ],
)
def test_a_fault_names_its_row(made, old, new, message):
    with pytest.raises(EarmarkError, match=message):
        made(CLEAN.replace(old, new))


@pytest.mark.parametrize("name", ["music", "../up", "all"])
def test_a_name_that_cannot_be_used_is_refused(made, name):
    with pytest.raises(EarmarkError, match="config: experiments"):
        made(CLEAN, name)
