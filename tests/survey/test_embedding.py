import numpy as np
import pytest
from field import mixed, sweep
from sounds import save

import earmark
from earmark.errors import EarmarkError

PITCH = """
import numpy as np

def pitch(samples, rate, unit=1.0):
    return [np.abs(np.fft.rfft(samples, rate)).argmax() / unit, len(samples) / rate]

pitch.margin_s = 0.5
"""


@pytest.fixture
def card(tmp_path):
    tones = [(1 + 3 * at, sweep(hz, hz, 0.2), 20) for at, hz in enumerate([1000, 3000, 1000, 3000])]
    save(tmp_path / "card/a.wav", mixed(tones, 12))
    save(tmp_path / "card/empty.wav", mixed([], 4))
    return tmp_path / "card"


def test_a_users_function_with_its_settings_fills_the_descriptors_and_an_edit_is_noticed(card, tmp_path):
    (tmp_path / "mine.py").write_text(PITCH)
    options = {"descriptor": f"{tmp_path}/mine.py:pitch", "jobs": 1}
    events = earmark.survey(card, tmp_path / "out", config={"pitch.unit": 1000}, **options)
    rows = np.load(tmp_path / "out/descriptors.npy")
    np.testing.assert_allclose(rows[:, 0], np.where(events["low_hz"] < 2000, 1, 3), atol=0.01)
    np.testing.assert_allclose(rows[:, 1], events["end_s"] - events["start_s"] + 1, atol=0.001)
    assert events.groupby(rows[:, 0].round())["group"].unique().map(len).tolist() == [1, 1]
    assert events["group"].nunique() == 2
    assert not earmark.survey(card, tmp_path / "out", config={"pitch.unit": 1000}, **options).attrs[
        "analysed"
    ]
    assert earmark.survey(card, tmp_path / "out", **options).attrs["analysed"] == 2


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda samples, rate: samples[: int(abs(samples).argmax())], "as many for every sound"),
        (lambda samples, rate: np.ones((3, 3)), "one row"),
        (lambda samples, rate: None, "NaN, infinity or nothing"),
        (lambda samples, rate: 1 / 0, "descriptor lambda: ZeroDivisionError"),
        ("birdnet", "FILE.py:FUNCTION"),
    ],
)
def test_a_faulty_function_is_named(card, tmp_path, function, message, recwarn):
    with pytest.raises(EarmarkError) as raised:
        earmark.survey(card / "a.wav", tmp_path / "out", descriptor=function, jobs=1)
    assert message in " ".join([str(raised.value), *(str(each.message) for each in recwarn)])
