from functools import cache

import numpy as np
import pandas as pd
import pytest
import soundfile

from earmark import EarmarkError, load_config
from earmark.study.experiments.bank import SHIPPED_BANK, Bank
from earmark.study.experiments.stimuli import Stimuli, mix
from earmark.study.experiments.synthesis import synthesise
from earmark.study.experiments.tokens import shifted

SETTINGS = load_config().stimuli


@cache
def made(experiment, trials="published"):
    return synthesise(SETTINGS, experiment, trials)


def background_and_event(stimuli, trial):
    """The event is what is left of the played sound once the background is taken away."""
    placed = [each for each in stimuli.scenes[trial.trial, trial.event_clip] if not each.foreground]
    background = mix(stimuli.tokens, placed, stimuli.length)
    rest = stimuli.sound(trial.trial, trial.event_clip) / 2**15 - background
    edge = round(stimuli.edge_ramp_s * stimuli.rate)
    rest[:edge] = rest[-edge:] = 0
    return background, rest


def sampled_events(stimuli, every=7):
    for trial in stimuli.table.query("is_test")[::every].itertuples():
        background, rest = background_and_event(stimuli, trial)
        yield (
            trial,
            background,
            rest[round(trial.onset_s * stimuli.rate) : round(trial.offset_s * stimuli.rate)],
        )


def periodicity_hz(samples, rate, low, high):
    spectrum = np.abs(np.fft.rfft(samples, 2 * len(samples))) ** 2
    correlation = np.fft.irfft(spectrum, 16 * len(samples))
    lags = np.arange(round(8 * rate / high), round(8 * rate / low))
    return 8 * rate / lags[correlation[lags].argmax()]


def middle_hz(samples, rate):
    power = np.cumsum(np.abs(np.fft.rfft(samples)) ** 2)
    return np.searchsorted(power, power[-1] / 2) * rate / len(samples)


def decibels(ratio):
    return 20 * np.log10(ratio)


@pytest.mark.parametrize(
    ("experiment", "tests", "controls", "repetitions"),
    [("music", 288, [32] * 3, 8), ("nature", 288, [32] * 3, 8), ("speech", 256, [12, 8], 4)],
)
def test_the_designs_are_the_papers(experiment, tests, controls, repetitions):
    table = made(experiment).table
    factors = table.filter(["pitch", "intensity", "timbre_fg", "timbre_bg", "quadrant"])
    assert factors[table.is_test].value_counts().tolist() == [repetitions] * (tests // repetitions)
    assert table[~table.is_test].timbre_bg.value_counts().tolist() == controls
    assert made(experiment, "evaluation").table.is_test.value_counts().tolist() == [tests, tests]


@pytest.mark.parametrize(
    ("experiment", "earliest", "latest"),
    [("music", 2.75, 3.75), ("music2", 2.5, 4), ("nature", 3.48, 4.08), ("speech", 0, 4.5)],
)
def test_the_event_sounds_when_the_table_says(experiment, earliest, latest):
    stimuli = made(experiment)
    for trial in stimuli.table.query("is_test")[::9].itertuples():
        heard = np.flatnonzero(np.abs(background_and_event(stimuli, trial)[1]) > 2**-15) / stimuli.rate
        assert earliest <= trial.onset_s <= latest
        assert trial.onset_s <= heard[0] < trial.onset_s + 0.03
        assert trial.offset_s - 0.05 < heard[-1] <= trial.offset_s


def test_a_word_stays_in_its_quadrant():
    tests = made("speech").table.query("is_test")
    assert ((tests.onset_s >= 1.25 * (tests.quadrant - 1)) & (tests.offset_s <= 1.25 * tests.quadrant)).all()


def test_a_note_has_its_pitch_and_level():
    bank = Bank()
    for trial, _, event in sampled_events(made("music")):
        expected_hz = {"low": 277.2, "high": 349.2}[trial.pitch]
        assert periodicity_hz(event, 44_100, 190, 500) == pytest.approx(expected_hz, rel=0.015)
        [source] = (
            each for each in bank.recordings("music", trial.timbre_fg, 44_100) if each.pitch == trial.note
        )
        note, unramped = source.samples[: len(event)], slice(4410, -4410)
        gain = event[unramped].std() / (note[unramped].std() / np.abs(note).max())
        assert decibels(gain) - SETTINGS.music.gain_db == pytest.approx(
            {"low": 2, "high": 6}[trial.intensity], abs=0.05
        )


def test_a_call_has_its_pitch_and_level():
    unfaded = synthesise(load_config({"stimuli.nature.ramps_s": [0.01, 0.01]}).stimuli, "nature")
    for trial, _, event in sampled_events(unfaded):
        assert middle_hz(event, 44_100) == pytest.approx({"low": 4900, "high": 5827}[trial.pitch], rel=0.06)
        level_db = decibels(np.percentile(np.abs(event), 95)) - SETTINGS.nature.gain_db
        assert level_db == pytest.approx({"low": 2, "high": 8}[trial.intensity], abs=0.2)


def test_a_word_has_its_pitch_and_level():
    pitches = {"low": [], "high": []}
    for trial, background, event in sampled_events(made("speech"), every=3):
        assert decibels(event.std() / background.std()) == pytest.approx(
            {"low": 10, "high": 13}[trial.intensity], abs=0.1
        )
        frames = [frame for frame in event.reshape(-1, 400) if frame.std() > 0.3 * event.std()]
        pitches[trial.pitch].append(np.median([periodicity_hz(frame, 8000, 140, 520) for frame in frames]))
    assert 175 < np.median(pitches["low"]) < 233
    assert 330 < np.median(pitches["high"]) < 390  # this estimate favours a word's loud, high beginning


def test_a_high_word_is_its_low_self_moved_to_the_papers_pitch():
    tokens = made("speech").tokens
    moved_hz = [
        word.pitch
        * middle_hz(tokens[f"{word.name} high"], 8000)
        / middle_hz(tokens[f"{word.name} low"], 8000)
        for word in Bank().recordings("speech", "en", 8000)
        if f"{word.name} high" in tokens
    ]
    assert len(moved_hz) == 12
    assert 349 < np.median(moved_hz) < 369


@pytest.mark.parametrize("experiment", ["music", "nature", "speech"])
def test_controls_differ_from_tests_in_the_foreground_alone(experiment):
    stimuli = made(experiment, "evaluation")
    levels = stimuli.table.assign(
        level=[
            decibels(
                mix(stimuli.tokens, [each for each in scene if not each.foreground], stimuli.length).std()
            )
            for scene in stimuli.scenes.values()
        ]
    ).pivot_table("level", "timbre_bg", "is_test")
    np.testing.assert_allclose(levels[True], levels[False], atol=0.4)


@pytest.mark.parametrize("experiment", ["music", "music2", "nature", "speech", "level_matched"])
def test_background_tokens_take_levels_from_all_over_their_range(experiment):
    design = getattr(SETTINGS, experiment)
    tokens = made(experiment).placements.query("not foreground and token not in ('wind', 'stream')")
    quartiles = np.percentile(decibels(tokens.gain) - design.gain_db, [0, 25, 50, 75, 100])
    np.testing.assert_allclose(quartiles / design.rove_db, [-1, -0.5, 0, 0.5, 1], atol=0.07)


def test_every_call_dies_away():
    for name, call in made("nature").tokens.items():
        if name not in SETTINGS.nature.ambience:
            assert decibels(call[-2205:].std() / call.std()) < -15, name


def test_level_does_not_reveal_a_level_matched_foreground():
    stimuli = made("level_matched")
    is_test = stimuli.table.is_test.to_numpy()
    assert is_test.sum() == (~is_test).sum() == 108
    assert stimuli.placements.value_counts("trial").nunique() == 1
    # In 200 ms blocks: the loudest against the mean, and the power while a foreground may sound.
    power = np.array([np.mean(sound.reshape(25, -1) ** 2.0, axis=1) for _, _, sound in stimuli.sounds()])
    for cue in (power.max(axis=1) / power.mean(axis=1), power[:, 14:].mean(axis=1)):
        assert np.mean(cue[is_test, None] > cue[~is_test]) == pytest.approx(0.5, abs=0.1)


def test_no_word_or_call_is_heard_more_than_twice():
    words = made("speech").placements.query("not foreground")
    calls = made("nature").placements.query("not foreground and start >= 0")
    assert pd.concat([words, calls]).value_counts(["trial", "token"]).max() == 2


def test_experiment_i2_changes_one_dimension_in_either_clip():
    tests = made("music2").table.query("is_test")
    changes = (
        (tests.semitones != 0).astype(int) + (tests.level_db != 0) + (tests.timbre_fg != tests.timbre_bg)
    )
    assert (changes == 1).all()
    assert tests.value_counts(["condition", "event_clip"]).tolist() == [2] * 48


@pytest.mark.parametrize(("added", "notes"), [(False, 2), (True, 3)])
def test_experiment_i2s_change_of_pitch_adds_no_level_unless_the_note_is_added(added, notes):
    stimuli = synthesise(load_config({"stimuli.music2.foreground_added": added}).stimuli, "music2")
    gains_db = []
    for trial in stimuli.table.query("dimension == 'pitch'").itertuples():
        during = slice(round(trial.onset_s * stimuli.rate), round(trial.offset_s * stimuli.rate))
        odd, plain = (
            stimuli.sound(trial.trial, clip)[during] for clip in (trial.event_clip, 3 - trial.event_clip)
        )
        gains_db.append(decibels(odd.std() / plain.std()))
    assert np.mean(gains_db) == pytest.approx(10 * np.log10(notes / 2), abs=0.4)


def test_a_trial_does_not_depend_on_the_others_but_on_the_seed():
    fewer = load_config({"stimuli.music": {"repetitions": 1, "controls": 4}}).stimuli
    alone, other_seed = synthesise(fewer, "music"), synthesise(fewer, "music", seed=1)
    np.testing.assert_array_equal(alone.sound("music-002"), made("music").sound("music-009"))
    assert not np.array_equal(alone.sound("music-002"), other_seed.sound("music-002"))


def test_stored_stimuli_and_their_audio_files_hold_the_same_sound(tmp_path):
    made("speech").save(tmp_path)
    Stimuli.load(tmp_path).write_audio(tmp_path / "audio")
    played, rate = soundfile.read(tmp_path / "audio" / "speech-100.flac", dtype="int16")
    assert rate == 8000
    np.testing.assert_array_equal(played, made("speech").sound("speech-100"))


def test_another_bank_is_used(tmp_path):
    manifest = pd.read_csv(SHIPPED_BANK / "manifest.csv").query("source_group == 'music'")
    swapped = manifest.timbre.replace({"piano": "guitar", "guitar": "piano"})
    manifest.assign(file=[SHIPPED_BANK / file for file in manifest.file], timbre=swapped).to_csv(
        tmp_path / "manifest.csv"
    )
    settings = load_config({"stimuli.bank": tmp_path}).stimuli
    np.testing.assert_array_equal(
        synthesise(settings, "music").tokens["piano 55"], made("music").tokens["guitar 55"]
    )
    with pytest.raises(EarmarkError, match="has no 'en'"):
        synthesise(settings, "speech")


def test_a_scene_is_never_clipped_silently():
    loud = synthesise(load_config({"stimuli.music.gain_db": 0}).stimuli, "music")
    with pytest.raises(EarmarkError, match="gain_db"):
        loud.sound("music-288")


@pytest.mark.parametrize("ratio", [0.8, 1, 1.19, 1.9])
def test_shifting_moves_the_pitch_and_keeps_the_timing(ratio):
    time = np.arange(16_000) / 16_000
    moved = shifted(np.sin(2 * np.pi * 500 * time) * (abs(time - 0.6) < 0.2), 16_000, ratio)
    assert len(moved) == len(time)
    assert middle_hz(moved, 16_000) == pytest.approx(500 * ratio, rel=0.01)
    assert np.average(time, weights=moved**2) == pytest.approx(0.6, abs=0.04)
