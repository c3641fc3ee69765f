import numpy as np
import pandas as pd
import pytest
from field import KINDS, NOISE, gust, mixed, sweep
from scipy.signal import lfilter
from scipy.spatial.distance import cdist
from sounds import RATE, save

import earmark
from earmark.audio.band import Passband
from earmark.audio.gaps import Gap
from earmark.audio.recordings import Recording
from earmark.events.description import UNRELATED, described
from earmark.survey.finding import Finder
from earmark.survey.inventory import Search
from earmark.survey.rereader import Rereader


@pytest.fixture
def listed(tmp_path):
    def run(samples, rate=RATE, **options):
        path = save(tmp_path / "a.wav", samples, rate, subtype="FLOAT")
        arguments = dict.fromkeys(["model", "config", "weights", "band", "threshold"]) | {"skip": 0}
        columns = Search.of(**arguments | options)(Rereader(Recording(str(path), "a", True), None))
        run.descriptors = columns.pop("descriptor").astype(float)
        return pd.DataFrame(columns)

    return run


def found(samples, cuts=(), gaps=()):
    finder = Finder(RATE, 1, Passband(200, RATE / 2), (0, 0), gaps)
    for block in np.split(samples.astype(np.float32)[:, None], cuts):
        finder.push(block)
    return finder.finish()


@pytest.mark.parametrize("rate", [2_000, 16_000, 48_000, 96_000])
@pytest.mark.parametrize("pole", [0, 0.99], ids=["white", "deep"])
def test_steady_noise_holds_no_sound(listed, rate, pole):
    assert listed(lfilter([1], [1, -pole], mixed([], 20, rate)) + 0.01, rate).empty


def test_every_note_of_a_long_quick_song_has_its_own_times_and_band(listed):
    onsets = np.arange(0.05, 29, 0.15)
    events = listed(mixed([(at, sweep(3000, 4000, 0.06), 6) for at in onsets], 30))
    np.testing.assert_allclose(events["start_s"], onsets, atol=0.02)
    np.testing.assert_allclose(events["end_s"], onsets + 0.06, atol=0.02)
    assert events["low_hz"].median() == pytest.approx(2900, abs=200)
    assert events["high_hz"].median() == pytest.approx(4100, abs=200)
    assert (events["song_end_s"] - events["song_start_s"]).between(1, 6).all()


def test_songs_part_at_a_pause_and_by_their_band(listed):
    high, low = sweep(5000, 6000, 0.1), sweep(900, 1000, 0.1)
    notes = [(1, high), (1.2, low), (1.4, high), (1.6, low), (1.8, high), (3, high)]
    events = listed(mixed([(at, note, 15) for at, note in notes], 6))
    np.testing.assert_allclose(events["song_start_s"], [1, 1.2, 1, 1.2, 1, 3], atol=0.03)
    np.testing.assert_allclose(events["song_end_s"], [1.9, 1.7, 1.9, 1.7, 1.9, 3.1], atol=0.03)


def test_a_long_tone_is_one_event_and_an_echo_is_none(listed):
    call = sweep(3000, 4000, 0.05)
    events = listed(mixed([(2, sweep(1500, 1500, 3), 10), (8, call, 25), (8.15, call, 0), (10, call, 0)], 14))
    np.testing.assert_allclose(events["start_s"], [2, 8, 10], atol=0.15)
    assert events["end_s"][0] == pytest.approx(5, abs=0.15)


def test_a_call_in_a_gust_is_no_wind(listed):
    rng = np.random.default_rng(0)
    events = listed(mixed([(4, gust(rng), 35), (9, gust(rng), 35), (9.4, KINDS["rising"](rng), 5)], 20))
    assert events.loc[events["rumble"], "peak_s"].tolist() == pytest.approx([4.5, 9.5], abs=0.4)
    assert events.loc[~events["rumble"], "start_s"].tolist() == [pytest.approx(9.4, abs=0.03)]


def test_digital_silence_is_a_background_to_beeps_but_only_padding_to_noise(listed):
    beep = 0.1 * sweep(2000, 2000, 0.1)
    assert len(listed(np.tile(np.pad(beep, RATE), 3))) == 3
    padded = listed(np.pad(mixed([(2, beep, 10)], 4), (0, 8 * RATE)))
    assert padded.loc[~padded["rumble"], "start_s"].tolist() == [pytest.approx(2, abs=0.03)]


def test_a_gap_is_neither_a_sound_nor_a_background():
    samples = mixed([(1, sweep(2000, 2000, 0.1), 10)], 4) + 100 * NOISE
    samples[2 * RATE : round(3.8 * RATE)] = 0
    events = found(samples, gaps=[Gap(2 * RATE, round(3.8 * RATE))])
    assert events["start_s"].tolist() == [pytest.approx(1, abs=0.03)]


def test_the_blocks_change_nothing():
    samples = mixed([(at, sweep(3000, 2000, 0.3), 10) for at in np.arange(1, 28, 0.7)], 30)
    whole, parts = (
        found(samples),
        found(samples, np.sort(np.random.default_rng(0).integers(0, len(samples), 40))),
    )
    for name, column in whole.items():
        np.testing.assert_array_equal(column, parts[name])


def test_a_descriptor_tells_kinds_apart_at_any_level_and_rate(listed):
    shapes, rows = [(3000, 5000, 0.2), (5000, 3000, 0.2), (4000, 4000, 0.2), (3000, 5000, 0.03)], []
    for rate, level_db in [(16_000, 12), (44_100, 30), (96_000, 20)]:
        samples = mixed([(1 + at, sweep(*shape, rate), level_db) for at, shape in enumerate(shapes)], 6, rate)
        assert len(listed(samples, rate)) == len(shapes)
        rows.append(listed.descriptors)
    rows.append([described(samples, rate, 1 + at, 1 + at + shape[2]) for at, shape in enumerate(shapes)])
    for others in rows[1:]:
        distances = cdist(rows[0], others)
        assert distances.argmin(axis=1).tolist() == [0, 1, 2, 3]
        assert distances.diagonal().max() < UNRELATED / 2


def test_the_model_gives_the_score_to_which_a_threshold_applies(listed):
    samples = mixed([(3, sweep(2000, 2000, 0.2), 5), (6, sweep(2000, 2000, 0.2), 25)], 9)
    curve = earmark.salience(samples, RATE, model="loudness")
    events = listed(samples, model="loudness")
    assert events["score"][1] == pytest.approx(float(curve["salience"].max()), rel=0.01)
    kept = listed(samples, model="loudness", threshold=float(events["score"].mean()))
    assert kept["start_s"].tolist() == [events["start_s"][1]]
