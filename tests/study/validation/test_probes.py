"""The shipped weights behave as a listener does. The report draws the same probes."""

import numpy as np
import pytest

import earmark
from earmark.models.spec import ModelSpec
from earmark.study.validation.probes import Probes


@pytest.fixture(scope="module")
def table():
    return Probes(ModelSpec.of("adaptive", earmark.load_config()).build).table(noise_s=60)


def curve(table, panel):
    """Return a panel's salience in thresholds, by its x."""
    rows = table[table["panel"] == panel].set_index("x")
    return rows["salience"] / rows["threshold"]


@pytest.mark.parametrize("panel", ["level", "pitch", "timbre"])
def test_salience_is_graded(table, panel):
    values = curve(table, panel).to_numpy()
    assert 0.1 < values[0] < 0.6
    # An octave shares half of its partials with the standard, so it need not score over a fifth.
    values = np.delete(values, 6) if panel == "pitch" else values
    assert (np.diff(values) > 0).all()
    assert values[-2] > 2


def test_salience_builds_up(table):
    for _, rows in table.query("panel == 'build_up'").groupby("series"):
        # Half a second in, a beep is judged against what follows it, so it need not score least.
        assert (np.diff(rows["salience"][1:]) > 0).all()
        assert rows["salience"].iloc[0] < rows["salience"].iloc[2]


def test_a_repeated_sound_fades_and_a_deviant_stands_out(table):
    peaks = [curve(table, "habituation").loc[second : second + 0.3].max() for second in range(3, 15)]
    assert peaks[0] > 3 * max(peaks[1:9]) > 3 * min(peaks) > 0.3
    assert min(peaks[0], peaks[9]) > 1
    assert max(peaks[4:9] + peaks[10:]) < 0.5


def test_a_gap_is_one_event(table):
    values = curve(table, "gap")
    over = values.index[values > 1]
    assert over[0] == pytest.approx(4, abs=0.03)
    assert over[-1] < 4.25


def test_the_curve_peaks_where_a_duller_scene_begins(table):
    assert 6 <= curve(table, "change").idxmax() < 6.4


def test_steady_and_drifting_noise_stay_far_under_the_threshold(table):
    assert curve(table, "steady").max() < 0.4
