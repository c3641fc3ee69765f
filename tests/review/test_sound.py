import numpy as np
import pandas as pd
import pytest
from sounds import RATE, save, scene

from earmark.review.clips import clips_in, encoded, load_clip, prune, save_clip
from earmark.review.sound import event_sounds, silenced, sounds_in


def events(*rows, **more):
    table = pd.DataFrame(rows, columns=["start_s", "end_s", "low_hz", "high_hz"])
    return table.assign(peak_s=(table["start_s"] + table["end_s"]) / 2, **more)


def tone(hz, start_s, end_s, seconds, rate=RATE):
    time = np.arange(round(seconds * rate)) / rate
    return np.sin(2 * np.pi * hz * time) * (time >= start_s) * (time < end_s)


def sounds(samples, table, rate=RATE):
    samples = samples.reshape(len(samples), -1).astype(np.float32)
    return list(sounds_in(np.array_split(samples, 37), rate, table))


def strongest_hz(sound):
    return np.abs(np.fft.rfft(sound.samples)).argmax() * sound.rate / len(sound.samples)


def level_db(sound, start_s, end_s):
    part = sound.samples[round(start_s * sound.rate) : round(end_s * sound.rate)]
    return 10 * np.log10(np.mean(part**2) + 1e-20)


def test_events_are_equally_loud_whatever_is_beneath_or_beside_them():
    samples = 0.9 * tone(900, 1, 2, 12) + 1e-4 * tone(900, 3, 4, 12)
    samples += 0.01 * tone(900, 6, 7, 12) + 0.3 * tone(12, 5, 8, 12) + 0.01 * tone(900, 10, 11, 12)
    samples += 0.9 * tone(3000, 11.3, 11.5, 12)
    for sound in sounds(samples, events(*((start, start + 1, 800, 1000) for start in (1, 3, 6, 10)))):
        assert level_db(sound, 0.6, 1.4) == pytest.approx(-23, abs=1)
        assert level_db(sound, 1.6, 2) < -21


def test_what_was_turned_down_can_be_restored_for_drawing():
    samples = 0.01 * tone(900, 0, 3, 3) + 0.2 * tone(3000, 2.3, 2.5, 3)
    (sound,) = sounds(samples, events((1, 2, 800, 1000)))
    restored = sound.samples / np.interp(np.arange(len(sound.samples)), *zip(*sound.gains, strict=True))
    assert level_db(sound, 1.6, 1.7) < -35
    assert np.corrcoef(restored[400:-400], samples[RATE // 2 :][400 : len(restored) - 400])[0, 1] > 0.999


def test_a_click_is_not_clipped_and_silence_stays_silent():
    samples = np.zeros(4 * RATE)
    samples[RATE] = 1
    click, silence = sounds(samples, events((1, 1.01, 100, 8000), (3, 3.2, 100, 8000)))
    assert 0.5 < np.abs(click.samples).max() < 1
    assert not silence.samples.any()


@pytest.mark.parametrize("holder", range(4))
def test_the_channel_is_the_one_that_holds_the_event(holder):
    samples = np.random.default_rng(0).normal(0, 0.1, (4 * RATE, 4))
    samples[::3000] = 0.9  # ticks and noise, louder than the event
    samples[:, holder] = samples[:, holder] / 300 + 0.005 * tone(2000, 2, 2.3, 4)
    (sound,) = sounds(samples, events((2, 2.3, 1900, 2100)))
    assert (sound.channel, round(strongest_hz(sound))) == (holder, 2000)


@pytest.mark.parametrize(
    ("rate", "hz", "speed"), [(384_000, 50_000, 1 / 8), (250, 20, 16), (96_000, 18_000, 1)]
)
def test_what_is_beyond_hearing_plays_at_its_speed(rate, hz, speed):
    table = events((speed, 2 * speed, 0.9 * hz, 1.1 * hz), speed=speed)
    (sound,) = sounds(tone(hz, speed, 2 * speed, 3 * speed, rate), table, rate)
    assert strongest_hz(sound) == pytest.approx(hz * speed, rel=0.01)
    assert len(sound.samples) / sound.rate == pytest.approx(2, abs=0.01)


def test_events_may_overlap_last_long_and_touch_the_ends():
    table = events((29.9, 30, 100, 200), (0, 0.1, 100, 200), (1, 21, 100, 200), (9, 9.5, 100, 200))
    cut = sounds(scene(seconds=30), table)
    assert [each.start_s for each in cut] == pytest.approx([0, 4.5, 8.5, 29.4])
    assert [len(each.samples) / RATE for each in cut] == pytest.approx([0.6, 13, 1.5, 0.6])


def test_a_clip_holds_its_sound_and_only_stale_ones_are_pruned(tmp_path):
    (sound,) = event_sounds(save(tmp_path / "a.wav"), events((3, 3.2, 100, 4000)))
    old, new = "0" * 16 + "-1", "1" * 16 + "-2-a"
    for name in (old, new):
        save_clip(tmp_path, name, encoded(sound))
    (tmp_path / "mine.js").touch()
    prune(tmp_path, [new])
    assert (clips_in(tmp_path), (tmp_path / "mine.js").exists()) == ({new}, True)
    assert np.std(load_clip(tmp_path, new).samples - sound.samples) < 0.04 * np.std(sound.samples)


def test_only_the_given_stretch_is_silenced():
    (sound,) = sounds(tone(900, 0, 4, 4), events((1, 3, 800, 1000)))
    cut = silenced(sound, [(1.5, 2)])
    assert not cut.samples[RATE : round(1.5 * RATE)].any()
    assert level_db(cut, 0.6, 0.95) == level_db(sound, 0.6, 0.95)
