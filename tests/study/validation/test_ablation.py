import pandas as pd

from earmark.config import load_config
from earmark.study.validation.ablation import CANDIDATES, WITHOUT, held_out


def test_a_study_has_no_say_in_its_own_settings():
    agreements = pd.DataFrame({"a": [1.0, 0.1], "b": [0.4, 0.5], "c": [0.4, 0.5]}, index=["first", "second"])
    table = held_out(agreements)
    assert table["settings"].tolist() == ["second", "first", "first"]
    assert table["r"].tolist() == [0.1, 0.4, 0.4]


def test_every_variant_differs_from_the_shipped_model():
    candidates = [{key: value} for key, values in CANDIDATES.items() for value in values]
    for changes in [*filter(None, WITHOUT.values()), *candidates]:
        changed = load_config({f"adaptive.{key}": value for key, value in changes.items()})
        assert changed.adaptive != load_config().adaptive
