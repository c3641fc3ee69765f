import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import chirp

from earmark import salience
from earmark.errors import EarmarkError
from earmark.events.compact import compact_frames
from earmark.events.criteria import EventCriteria
from earmark.events.picker import EventPicker
from earmark.events.results import events
from earmark.events.spans import Notes

CURVES = st.lists(st.sampled_from([0, 0, 0, 0.5, 0.7, 2, 3]), min_size=1, max_size=80)


def result(curve):
    index = np.arange(len(curve))
    return xr.Dataset(
        {
            "salience": ("time", np.array(curve, np.float32)),
            "share": (("time", "feature"), np.eye(2)[index % 2]),
            "low_hz": ("time", index * 10.0),
            "high_hz": ("time", index * 20.0),
        },
        coords={"time": index * 0.1, "feature": ["even", "odd"]},
        attrs={"threshold": 1, "step_s": 0.1},
    )


EXAMPLE = result([0, 2, 0, 3, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0.2, 0.8, 0.6, 0, 0, 0, 0, 0.4])


def test_an_event_has_its_peaks_score_and_all_its_frames_bands():
    assert events(EXAMPLE).to_numpy().tolist() == [
        [0.1, 0.4, 0.3, 3, 10, 60, "odd"],
        [0.8, 0.9, 0.8, 5, 80, 160, "even"],
    ]


@pytest.mark.parametrize(
    ("options", "spans"),
    [
        ({"threshold": 2.5}, [[0.3, 0.4], [0.8, 0.9]]),
        ({"min_gap_s": 0.1}, [[0.1, 0.2], [0.3, 0.4], [0.8, 0.9]]),
        ({"min_gap_s": 0.41}, [[0.1, 0.9]]),
        ({"min_length_s": 0.3}, [[0.1, 0.4]]),
        ({"top": 1}, [[0.8, 0.9]]),
        ({"top": 3}, [[0.1, 0.4], [0.8, 0.9], [1.4, 1.6]]),
        ({"top": 9}, [[0.1, 0.4], [0.8, 0.9], [1.4, 1.6], [2.0, 2.1]]),
        ({"top": 3, "threshold": 1}, [[0.1, 0.4], [0.8, 0.9]]),
    ],
)
def test_options(options, spans):
    assert events(EXAMPLE, **options)[["start_s", "end_s"]].to_numpy().tolist() == spans


def test_a_stretch_of_a_result_keeps_its_clock():
    assert events(EXAMPLE.sel(time=slice(0.55, None)))["peak_s"].tolist() == [0.8]


@pytest.mark.parametrize("level", [0, 1e-6])
def test_a_flat_curve_has_no_top(level):
    assert events(result([0] * 5 + [level] * 50), top=3).empty


@pytest.mark.parametrize("options", [{"top": 0}, {"top": 1.5}, {"threshold": np.nan}, {"min_gap_s": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(EarmarkError, match="must be"):
        events(EXAMPLE, **options)


@settings(derandomize=True, deadline=None)
@given(CURVES, st.lists(st.integers(0, 80)), st.integers(1, 5), st.integers(1, 4))
def test_any_blocks_give_the_events_of_a_plain_loop(curve, cuts, gap, length):
    spans = []
    for frame in np.flatnonzero(np.array(curve) > 1):
        if spans and frame - spans[-1][1] < gap:
            spans[-1][1] = frame + 1
        else:
            spans.append([frame, frame + 1])
    expected = [(a, b, a + np.argmax(curve[a:b])) for a, b in spans if b - a >= length]

    picker = EventPicker(EventCriteria(None, None, gap, length), ["only"], 1, 1)
    rows = compact_frames(np.array(curve), np.ones((len(curve), 1)), np.zeros((len(curve), 2)))
    found = [event for block in np.split(rows, sorted(cuts)) for event in picker.push(block)]
    assert [event[:3] for event in found + picker.finish()] == expected


@settings(derandomize=True, deadline=None)
@given(CURVES, st.integers(1, 12))
def test_the_top_hold_the_highest_peak_and_keep_apart(curve, top):
    table = events(result(curve + [0] * 81), top=top)
    assert len(table) <= top
    assert table["score"].to_numpy().max(initial=0) == pytest.approx(max(curve))
    assert (table["start_s"].to_numpy()[1:] - table["end_s"].to_numpy()[:-1] >= 0.25).all()


@pytest.mark.parametrize("block", [7, 1000])
def test_without_a_threshold_the_recording_sets_one(block):
    curve = np.random.default_rng(0).uniform(0, 1, 1000)
    curve[[200, 700]] = 5, 4
    rows = compact_frames(curve, np.ones((1000, 1)), np.zeros((1000, 2)))
    picker = EventPicker(EventCriteria(), ["own"], 0.01, np.nan)
    assert not any(picker.push(rows[start : start + block]) for start in range(0, 1000, block))
    assert [event.peak_s for event in picker.finish()] == [2, 7]
    assert picker.threshold == pytest.approx(curve.mean() + 3 * curve.std())


def picked(curve, cuts=(), rules=None, **options):
    picker = EventPicker(rules or EventCriteria(min_gap_s=3), ["only"], 1, 1, **options)
    rows = compact_frames(np.array(curve), np.ones((len(curve), 1)), np.zeros((len(curve), 2)))
    found = [event for block in np.split(rows, sorted(cuts)) for event in picker.push(block)]
    return [event[:2] for event in found + picker.finish()]


NOTES = Notes(floor=0.2, depth=5, dip=3)


def test_a_dip_parts_two_notes_and_a_ripple_does_not():
    curve = [0, 9, 8, 7, 8, 8.5, 3, 2, 5, 6, 0, 0, 0, 0.3, 4, 0.5, 0, 0, 0, 0.3, 0.9, 0.5, 0]
    assert picked(curve) == [(1, 10), (14, 15)]
    assert picked(curve, notes=NOTES) == [(1, 6), (7, 10), (13, 16)]


@settings(derandomize=True, deadline=None)
@given(CURVES, st.lists(st.integers(0, 80)))
def test_notes_lie_apart_and_do_not_depend_on_the_blocks(curve, cuts):
    notes = picked(curve, cuts, notes=NOTES)
    assert notes == picked(curve, notes=NOTES)
    assert np.all(np.diff(np.ravel(notes)) >= 0)
    assert all(max(curve[int(start) : int(end)]) > 1 for start, end in notes)


def test_an_endless_chorus_is_handed_out_as_it_goes():
    curve = np.random.default_rng(0).uniform(1.5, 3, 20_000)
    picker = EventPicker(EventCriteria(), ["only"], 1, 1, notes=NOTES)
    assert (
        picker.push(compact_frames(curve, np.ones((len(curve), 1)), np.zeros((len(curve), 2))))[-1].end_s
        > 17_000
    )
    assert picked(curve, range(0, len(curve), 777), notes=NOTES) == picked(curve, notes=NOTES)


@pytest.mark.parametrize(
    ("start_hz", "end_hz", "seconds"), [(2500, 3500, 0.3), (6000, 2000, 0.4), (500, 1000, 2)]
)
def test_the_band_is_a_box_around_a_whole_sweep(start_hz, end_hz, seconds):
    rate = 44_100
    sound = np.random.default_rng(1).normal(0, 0.01, 8 * rate)
    time = np.arange(round(seconds * rate)) / rate
    fade = np.minimum(1, np.minimum(time, seconds - time) / 0.01)
    sound[4 * rate :][: len(time)] += 0.1 * fade * chirp(time, start_hz, seconds, end_hz)
    [call] = events(salience(sound, rate)).itertuples()
    assert [call.low_hz, call.high_hz] == pytest.approx(sorted([start_hz, end_hz]), rel=0.09)
