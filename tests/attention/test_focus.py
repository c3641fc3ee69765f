import numpy as np
import pytest
import xarray as xr

from earmark import EarmarkError, load_config
from earmark.attention.focus import Focus

SETTINGS = load_config().attention.model
TIME = np.arange(500) / 100


def curve(*events):
    """Salience with threshold 1, from (time, salience, low Hz, high Hz) moments."""
    values = np.zeros((3, len(TIME)))
    for time, *rest in events:
        values[:, round(time * 100)] = rest
    variables = {
        name: ("time", row) for name, row in zip(("salience", "low_hz", "high_hz"), values, strict=True)
    }
    return xr.Dataset(variables, {"time": TIME}, {"threshold": 1})


def steered(focus_hz, *events):
    focus = Focus(focus_hz, SETTINGS)
    focus.steer(curve(*events))
    return focus.take(np.arange(5.0)).tolist()


def test_a_schedule_holds_each_entry_in_any_order_or_form():
    expected = pytest.approx([np.nan, 200, 200, 900, 900], nan_ok=True)
    assert steered([(3, 900), (1, 200)]) == expected
    assert steered({1: 200, 3: 900}) == expected
    assert steered(np.array([[1, 200], [3, 900]])) == expected
    assert steered(np.float32(440)) == [440] * 5


def test_an_event_pulls_the_focus_to_the_band_of_its_peak_from_its_start():
    event = (1, 2, 100, 100), (1.1, 5, 400, 900), (1.2, 3, 2000, 2000)
    assert steered(None, *event, (3, 1.5, 200, 200)) == pytest.approx(
        [np.nan, 600, 600, 200, 200], nan_ok=True
    )


def test_weak_inaudible_and_unsteered_events_leave_the_focus():
    events = (0.5, 9, 900, 900), (2, 0.9, 900, 900), (2.5, 9, 3000, 5000), (3.5, 9, 900, 900)
    assert steered([(0, 300), (1, None), (3, 300)], *events) == [300] * 5


@pytest.mark.parametrize(
    "focus_hz",
    [20, 4000, np.nan, "440", "", [], [440, 880], [(-1, 440)], [(np.nan, 440)], [(0, 440), (0, 500)]],
)
def test_a_bad_focus_is_refused(focus_hz):
    with pytest.raises(EarmarkError, match="focus"):
        Focus(focus_hz, SETTINGS)
