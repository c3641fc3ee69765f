import math
from functools import partial
from itertools import product

import numpy as np
import pytest
import soxr
from scipy.signal import butter, sosfilt

import earmark
from earmark.audio.blocks import Blocks
from earmark.models.adaptive.model import AdaptiveModel
from earmark.models.base import Frames
from earmark.models.runner import Runner, run
from earmark.models.weights import Weights
from earmark.study.experiments.tokens import ramped
from earmark.study.validation.probes import RATE, coloured, mixed, note

SETTINGS = earmark.load_config().adaptive
WEIGHTS = Weights.shipped("adaptive").arrays
PINK = coloured(np.random.default_rng(0), 8)
SCENE = mixed(PINK, (2, note(700, 0.3, 4)), (5, note(2500, 0.2)))


def found(sound, rate=RATE):
    return earmark.events(earmark.salience(sound, rate))


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def streamed(pieces, weights=WEIGHTS):
    runner = Runner(partial(AdaptiveModel, SETTINGS, weights), Blocks(RATE, 1))
    return Frames.joined([*(runner.push(piece[:, None]) for piece in pieces), runner.finish()])


@pytest.mark.parametrize("seed", range(4))
def test_block_sizes_do_not_matter(seed):
    rng = np.random.default_rng(seed)
    sound = SCENE[: rng.integers(len(SCENE) // 2, len(SCENE))]
    whole = streamed([sound])
    pieces = streamed(np.split(sound, np.sort(rng.integers(len(sound), size=10**seed))))
    assert len(whole.salience) == math.ceil(len(sound) / (RATE / 100))
    for ours, theirs in zip(whole, pieces, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-4)


def test_a_frame_is_final_after_the_stated_delay():
    runner = Runner(partial(AdaptiveModel, SETTINGS, WEIGHTS), Blocks(RATE, 1))
    model, whole, frames = runner.model, streamed([SCENE]).salience, []
    assert model.delay_s <= 0.25
    assert model.opening_s <= 2.6
    for end in range(160, 4 * RATE, 160):
        frames += runner.push(SCENE[end - 160 : end, None]).salience.tolist()
        assert end / RATE < model.opening_s or len(frames) * model.step_s >= end / RATE - model.delay_s
    np.testing.assert_allclose(frames, whole[: len(frames)], atol=1e-4)


@pytest.mark.parametrize("gain", [1e-5, 0.01, 1000])
def test_gain_does_not_matter(gain):
    np.testing.assert_allclose(streamed([gain * SCENE]).salience, streamed([SCENE]).salience, atol=0.05)


@pytest.mark.parametrize("rate", [16_000, 44_100, 96_000])
def test_empty_bands_do_not_matter(rate):
    narrow = soxr.resample(sosfilt(butter(10, 2800, fs=RATE, output="sos"), SCENE), RATE, 8000)
    ours, theirs = found(narrow, 8000), found(np.rint(1000 * soxr.resample(narrow, 8000, rate)), rate)
    assert len(ours) == len(theirs) == 2
    np.testing.assert_allclose(ours[["start_s", "end_s"]], theirs[["start_s", "end_s"]], atol=0.021)
    np.testing.assert_allclose(ours["score"], theirs["score"], rtol=0.02)


@pytest.mark.parametrize(("hz", "level_db"), [(50, 40), *product([200, 1000, 10_000, 15_000], [6, 40])])
def test_a_beep_is_placed_in_time_and_frequency(hz, level_db):
    [event] = found(mixed(PINK, (4.013, 10 ** (level_db / 20) * note(hz, 0.25)))).itertuples()
    assert event.start_s == pytest.approx(4.013, abs=0.025)
    assert event.end_s == pytest.approx(4.263, abs=0.05)
    assert event.low_hz <= hz <= event.high_hz < event.low_hz + max(0.12 * hz, 65)


@pytest.mark.parametrize("every_s", [0.12, 0.4])
def test_the_band_singles_out_a_deviant_two_semitones_away(every_s):
    notes = [(0.1 + beat * every_s, note(1122 if beat == 14 else 1000, 0.06)) for beat in range(17)]
    events = found(mixed(0.01 * PINK[: round((0.1 + 17 * every_s) * RATE)], *notes))
    [event] = events.query("start_s > 0.2").itertuples()  # the first note is new, too
    assert event.start_s == pytest.approx(notes[14][0], abs=0.025)
    assert 1000 < event.low_hz < 1122 < event.high_hz < 1260


@pytest.mark.parametrize(
    ("feature", "gain", "added"),
    [
        ("loudness", 3, silence(0.3)),
        ("gap", 0, silence(0.3)),
        ("pitch", 1, note(900, 0.3) / 2),
        ("timbre", 0, coloured(np.random.default_rng(1), 0.3, "blue")),
    ],
)
def test_the_feature_that_changed_is_named(feature, gain, added):
    sound = PINK.copy()
    sound[4 * RATE :][: len(added)] *= gain
    assert found(mixed(sound, (4, added)))["feature"].tolist() == [feature]


@pytest.mark.parametrize("fade_s", [0, 0.05, 0.3, 0.5, 0.7, 2])
def test_the_ends_of_a_recording_are_not_events(fade_s):
    assert found(np.r_[silence(0.05), ramped(PINK, RATE, fade_s, fade_s), silence(0.03)]).empty


@pytest.mark.parametrize("change_db", [-40, -15, 10, 40])
def test_a_lasting_change_of_level_is_one_event(change_db):
    events = found(np.r_[PINK[: 4 * RATE], 10 ** (change_db / 20) * PINK[4 * RATE :]])
    np.testing.assert_allclose(events["start_s"], [4], atol=0.03)


@pytest.mark.parametrize("padding_s", [0, 0.025, 0.05, 0.1])
def test_a_tone_cut_off_before_a_codecs_padding_is_no_event(padding_s):
    assert found(np.r_[note(440, 3)[: 2 * RATE], silence(padding_s)]).empty


def test_an_event_that_the_end_cuts_short_is_kept():
    assert len(found(mixed(PINK, (7.85, note(1000, 0.3))))) == 1


def test_digital_silence_has_no_salience():
    assert not streamed([silence(3)]).salience.any()


def test_a_beep_in_digital_silence_is_an_event_each_time():
    events = found(mixed(silence(20), *((onset, note(1000, 0.2)) for onset in (2, 5, 17))))
    np.testing.assert_allclose(events["start_s"], [2, 5, 17], atol=0.025)


@pytest.mark.parametrize("before", [silence(1), silence(9), np.r_[PINK, silence(2)], np.r_[PINK, silence(9)]])
def test_digital_silence_does_not_spoil_what_follows(before):
    alone, after, start_s = found(SCENE), found(np.r_[before, SCENE]), len(before) / RATE
    after = after[after["start_s"] > start_s + 0.1]
    np.testing.assert_allclose(after["start_s"] - start_s, alone["start_s"], atol=0.021)
    # They come later in their recording, and so have built up further.
    np.testing.assert_allclose(after["score"], alone["score"], rtol=0.3)


def test_fitting_learns_which_events_a_user_wants_and_keeps_the_rest():
    def frames(seed, weights):
        beeps = [(2, note(300 + 20 * seed, 0.3)), (5, note(4000 + 200 * seed, 0.3) / 2)]
        sound = mixed(coloured(np.random.default_rng(seed), 8), *beeps)
        return run(partial(AdaptiveModel, SETTINGS, weights), sound, RATE)

    inside = (np.arange(800) >= 500) & (np.arange(800) < 530)
    model = AdaptiveModel(SETTINGS, WEIGHTS)
    fitted = model.fit([frames(seed, WEIGHTS).evidence for seed in range(3)], [inside] * 3)
    before, after = frames(3, WEIGHTS).salience, frames(3, fitted).salience
    assert before[~inside].max() > model.threshold
    assert after[:490].max() < model.threshold < after[inside].max()
    unlike_either = mixed(PINK, (4, note(1500, 0.3)))
    assert run(partial(AdaptiveModel, SETTINGS, fitted), unlike_either, RATE).salience.max() > model.threshold


def test_foreign_weights_are_refused():
    with pytest.raises(earmark.EarmarkError, match="do not fit"):
        AdaptiveModel(SETTINGS, {"interaction": np.eye(6)})


@pytest.mark.parametrize("onset_s", [0, 0.1, 0.3, 0.55, 0.9, 1.2])
def test_an_event_in_the_opening_is_found(onset_s):
    [event] = found(mixed(PINK, (onset_s, note(900, 0.25, 3)))).itertuples()
    assert event.start_s == pytest.approx(onset_s, abs=0.03)


@pytest.mark.parametrize("seconds", [0.3, 0.5, 1, 2])
def test_a_triggered_recorders_short_file_is_judged(seconds):
    noise = PINK[: round(seconds * RATE)]
    assert found(noise).empty
    [event] = found(mixed(noise, (0.4 * seconds, 2 * note(3000, 0.08)))).itertuples()
    assert event.start_s == pytest.approx(0.4 * seconds, abs=0.03)


def test_a_new_sound_is_over_a_familiar_one_and_that_over_the_background():
    sound = mixed(
        coloured(np.random.default_rng(2), 13), *((3 + count, note(1500, 0.2)) for count in range(9))
    )
    curve = earmark.salience(sound, RATE)["salience"].to_numpy()
    new, familiar, background = curve[300:320].max(), curve[1100:1120].max(), curve[1150:].max()
    assert new > 3 * familiar > 4.5 * background


def test_every_sound_is_listed_with_its_duration_and_level():
    sounds = [(1 + 0.9 * count, 0.3, 0) for count in range(5)] + [(6, 2.5, 0), (9, 0.3, 12), (9.36, 0.1, 12)]
    placed = [(onset, 10 ** (level / 20) * note(2000, lasts)) for onset, lasts, level in sounds]
    sound = mixed(coloured(np.random.default_rng(4), 11), *placed)
    events = earmark.events(earmark.salience(sound, RATE, config={"adaptive.every_sound": True}))
    onsets, durations, levels = np.transpose(sounds)
    np.testing.assert_allclose(events["start_s"], onsets, atol=0.025)
    np.testing.assert_allclose(events["end_s"], onsets + durations, atol=0.03)
    np.testing.assert_allclose(events["score"] - events["score"][0], levels, atol=2)
    assert (events["low_hz"] < 2000).all() and (events["high_hz"] > 2000).all()


def test_every_sound_lists_nothing_in_steady_noise():
    noise = coloured(np.random.default_rng(5), 60)
    assert earmark.events(earmark.salience(noise, RATE, config={"adaptive.every_sound": True})).empty


def test_fitting_learns_to_list_every_sound_from_labels_of_repeats():
    onsets = 2 + 0.8 * np.arange(15)
    sound = mixed(coloured(np.random.default_rng(6), 20), *((onset, note(2000, 0.2)) for onset in onsets))
    inside = ((np.arange(2000) / 100 - onsets[:, None]) // 0.2 == 0).any(axis=0)
    fitted = AdaptiveModel(SETTINGS, WEIGHTS).fit([streamed([sound]).evidence], [inside])
    assert fitted["every_sound"].all()
    over = streamed([sound], fitted).salience > SETTINGS.every_sound_db
    assert np.mean(over == inside) > 0.97


def test_a_familiar_voice_scores_over_an_equally_familiar_noise():
    def familiar(sound):
        placed = ((1 + count, sound) for count in range(7))
        return earmark.salience(mixed(PINK, *placed), RATE)["salience"].to_numpy()[500:].max()

    rustle = ramped(coloured(np.random.default_rng(7), 0.2, "white"), RATE, 0.01, 0.01)
    assert SETTINGS.threshold > familiar(note(300, 0.2, 8)) > familiar(rustle)


def test_a_flicker_of_noise_is_no_deviant_in_a_regular_row():
    sound = mixed(
        coloured(np.random.default_rng(2), 20), *((3 + count, note(1500, 0.2)) for count in range(9))
    )
    assert found(sound)["end_s"].max() < 7


@pytest.mark.parametrize("first_s", [0.3, 1.2])
def test_the_first_hearing_of_a_loud_sound_is_an_event_though_it_repeats_in_the_opening(first_s):
    events = found(mixed(PINK, *((first_s + 0.6 * count, 10 * note(1500, 0.2)) for count in range(9))))
    assert events["start_s"][0] == pytest.approx(first_s, abs=0.03)


def test_a_knock_is_an_event_and_a_slow_swell_of_the_same_noise_is_not():
    time = np.arange(len(PINK)) / RATE
    knock, swell = 16 * np.exp(-abs(time - 4) / 0.03) * (time > 4), np.exp(-((time - 5) ** 2))
    np.testing.assert_allclose(found(PINK * (1 + knock))["start_s"], [4], atol=0.03)
    assert found(PINK * (1 + swell)).empty


def test_a_faint_call_is_found_where_a_wave_has_just_passed():
    wave = 1 + 2 * np.exp(-((np.arange(len(PINK)) / RATE - 1.5) ** 2))
    events = found(mixed(PINK * wave, (5, note(700, 0.3, 4) / 2)))
    np.testing.assert_allclose(events["start_s"], [5], atol=0.05)
