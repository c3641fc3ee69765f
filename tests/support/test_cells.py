import math

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark._support.tables.cells import parse_numbers, parse_seconds, parse_yes_no
from earmark.errors import EarmarkError


def column(*texts):
    return pd.Series(texts, [f"row {number}" for number, _ in enumerate(texts, 2)], str, "x")


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1,250", "2,5"], [1.25, 2.5]),
        (["1,250", "2.5"], [1250, 2.5]),
        (["1,250", "3,500"], [1.25, 3.5]),
        (["1.250", "3"], [1.25, 3]),
        (["1.250", "1.250,5"], [1250, 1250.5]),
        (["1 250,5", "1'250.5", "\u22122", "+3e-1"], [1250.5, 1250.5, -2, 0.3]),
        (["1:02:03,5", "2:03", "-0:01.5", "4 s", "90:00"], [3723.5, 123, -1.5, 4, 5400]),
        (["", "NA", "n/a", "NaN"], [math.nan] * 4),
        ([], []),
    ],
)
def test_times(texts, values):
    assert parse_seconds(column(*texts), "t.csv").tolist() == pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["950", "1,200"], "1,200 has two readings"),
        (["2,5", "1.200"], "1.200 has two readings"),
        *((["1", text], "is not a time") for text in ["soon", "1e999", "1:75", "1.2.3", "1,2.5", "30 ms"]),
    ],
)
def test_a_bad_time_is_placed(texts, message):
    with pytest.raises(EarmarkError, match=rf"t\.csv, row 3: .*{message}.*column x"):
        parse_seconds(column(*texts), "t.csv")


def test_a_number_is_no_clock_time():
    with pytest.raises(EarmarkError, match="row 2: '1:30' is not a number"):
        parse_numbers(column("1:30"), "t.csv")


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.floats(-1e5, 1e5), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_numbers_in_any_locale(values, marks):
    texts = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    assert parse_numbers(column(*texts), "").tolist() == [round(value, 2) for value in values]


def test_yes_and_no():
    assert parse_yes_no(column("Yes", "FALSE", "1.0", ""), "").tolist() == [True, False, True, pd.NA]
    with pytest.raises(EarmarkError, match="row 3: 'maybe' is not yes or no"):
        parse_yes_no(column("y", "maybe"), "t.csv")
