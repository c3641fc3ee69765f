import tracemalloc
from itertools import pairwise, repeat

import numpy as np
import pytest

import earmark
from earmark.attention.api import attend_blocks
from earmark.attention.model import Response
from earmark.attention.resynthesis import Resynthesis
from earmark.audio.blocks import Blocks

CONFIG = earmark.load_config()
LOW_HZ, HIGH_HZ = 500, 1400


def alternating(rate=8000, seconds=3, louder_at_s=-1):
    """Low and high tones in turn, 100 ms each."""
    time = np.arange(round(seconds * rate)) / rate
    slot = np.arange(len(time)) // (rate // 10)
    gain = np.where(slot == round(louder_at_s * 10), 10, 1)
    envelope = np.sin(np.pi * time / 0.1) ** 2
    return 0.05 * gain * envelope * np.sin(2 * np.pi * np.where(slot % 2, HIGH_HZ, LOW_HZ) * time)


def attended_tones(result, start_s, end_s=None):
    late = result["attended"].sel(time=slice(start_s, end_s))
    counts = {hz: int(late.sel(frequency=slice(0.9 * hz, 1.1 * hz)).sum()) for hz in (LOW_HZ, HIGH_HZ)}
    return [hz for hz, count in counts.items() if count > 0.1 * max(counts.values())]


def test_the_dataset_describes_a_harmonic_complex():
    time = np.arange(4001) / 8000
    result = earmark.attend(sum(np.sin(2 * np.pi * 155 * n * time) for n in range(1, 13)), 8000, 155)
    assert result["attended"].dims == ("time", "frequency") and result["attended"].shape == (501, 128)
    assert float(result["time"][-1]) == pytest.approx(0.5)
    assert (result["attended"] == (result["active"] & (result["ali"] > 0.5))).all()
    assert (result["active"] <= result["segment"]).all()
    assert result["segment"][100:500].sum("frequency").median() == 12 * 3
    assert result["f0"][100:500].to_numpy() == pytest.approx(155, abs=1)


@pytest.mark.parametrize(
    ("rate", "convert"),
    [
        (8000, lambda x: x),
        (8000, lambda x: 1e-7 * x),
        (8000, lambda x: 1e9 * x),
        (8000, lambda x: x + 0.5),
        (44100, lambda x: (x * 2**15).astype(np.int16)),
        (16000, lambda x: np.c_[x, -x]),
        (16000, lambda x: np.c_[0 * x, x]),
    ],
)
def test_the_focus_selects_its_tones_whatever_the_gain_rate_and_channels(rate, convert):
    result = earmark.attend(convert(alternating(rate)), rate, HIGH_HZ)
    assert attended_tones(result, 0, 0.3) == [LOW_HZ, HIGH_HZ]
    assert attended_tones(result, 1.5) == [HIGH_HZ]


def test_as_published_the_build_up_follows_the_bursts():
    tone, changes = np.sin(np.pi / 4 * np.arange(24000)), {"follows_firing": True, "hold_frames": 0}
    result = earmark.attend(tone, 8000, 1000, config={"attention.model.interest": changes})
    level, levels = 0, []
    for firing in result["active"].any("frequency").to_numpy():
        level += 0.0015 * (1 - level) if firing else -0.0025 * level
        levels.append(level)
    assert 0.05 < level < 0.3
    np.testing.assert_allclose(result["build_up"], levels, atol=0.005)


def test_a_schedule_moves_attention():
    result = earmark.attend(alternating(seconds=5), 8000, [(0, LOW_HZ), (2.5, HIGH_HZ)])
    assert attended_tones(result, 1.5, 2.5) == [LOW_HZ]
    assert attended_tones(result, 2.5, 2.8) == [LOW_HZ, HIGH_HZ]
    assert attended_tones(result, 4) == [HIGH_HZ]


@pytest.mark.parametrize(("louder_at_s", "winner"), [(-1, LOW_HZ), (5.1, HIGH_HZ)])
def test_a_salient_tone_captures_attention(louder_at_s, winner):
    result = earmark.attend(alternating(seconds=8, louder_at_s=louder_at_s), 8000, [(0, LOW_HZ), (4, None)])
    assert attended_tones(result, 7) == [winner]


def test_any_cutting_into_blocks_gives_the_same_response():
    samples = alternating(16000, seconds=5, louder_at_s=4.1)[:, None]
    cuts = np.sort(np.random.default_rng(0).integers(len(samples), size=40))
    whole, pieces = (
        Response.joined([part.response for part in attend_blocks(Blocks(16000, 1, blocks), None, CONFIG)])
        for blocks in ([samples], np.split(samples, cuts))
    )
    assert np.isfinite(whole.focus_hz).any()
    np.testing.assert_allclose(pieces.focus_hz, whole.focus_hz)
    assert np.array_equal(pieces.attended, whole.attended)


def test_memory_does_not_grow_with_length():
    def peak(blocks):
        tracemalloc.start()
        for _ in attend_blocks(Blocks(8000, 1, repeat(alternating()[:, None], blocks)), LOW_HZ, CONFIG):
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(20) < 1.05 * peak(2)


def test_silence_has_no_segments_and_a_short_sound_no_focus():
    result = earmark.attend(np.zeros(800), 8000)
    assert not result["segment"].any() and result["f0"].isnull().all() and result["focus_hz"].isnull().all()


@pytest.mark.parametrize(
    ("samples", "rate", "cause"), [([], 8000, "no samples"), ([0, np.nan], 8000, "NaN"), ([0.0], 0, "rate")]
)
def test_bad_input_is_named(samples, rate, cause):
    with pytest.raises(earmark.EarmarkError, match=cause):
        earmark.attend(samples, rate, LOW_HZ)


def test_the_sound_is_the_attended_tones_in_place():
    mixture = alternating()[:-3]
    high = mixture * (np.arange(len(mixture)) // 800 % 2)
    sound = earmark.attend(np.c_[mixture, -mixture], 8000, HIGH_HZ, sound=True)["sound"].to_numpy()
    assert sound.shape == (len(mixture), 2)
    assert np.linalg.norm((sound - np.c_[high, -high])[12000:]) < 0.25 * np.linalg.norm(high[12000:])


def test_resynthesis_in_blocks_equals_resynthesis_whole():
    random = np.random.default_rng(0)
    samples, attended = random.normal(size=(2400, 1)).astype(np.float32), random.random((300, 128)) < 0.002
    whole = Resynthesis(CONFIG.attention.model, 1).push(samples, attended, last=True)
    resynthesis, edges = Resynthesis(CONFIG.attention.model, 1), [0, 3, 20, 170, 299, 300]
    pieces = [
        resynthesis.push(samples[8 * start : 8 * end], attended[start:end], last=end == 300)
        for start, end in pairwise(edges)
    ]
    assert whole.shape == samples.shape and whole.std() > 0.1
    np.testing.assert_allclose(np.concatenate(pieces), whole, atol=1e-3)
