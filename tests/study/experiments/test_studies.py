"""The sounds of the published studies, read back from their samples."""

import numpy as np
import pytest

from earmark.config import load_config
from earmark.study.experiments.registry import STUDIES, experiments, load_trials

CONFIG = load_config({"stimuli.p300.tones": 30, "stimuli.regularity.repetitions": 1})


def heard_hz(sound, starts_s, length_s):
    parts = (sound[round(16_000 * start) :][: round(16_000 * length_s), 0] for start in starts_s)
    return np.array([np.abs(np.fft.rfft(part, 16_000)).argmax() for part in parts])


def test_each_p300_trial_has_its_pattern_and_its_published_mean(tmp_path):
    STUDIES["p300"].trials(CONFIG).save(tmp_path)
    trials = load_trials(tmp_path)
    for row in trials.table[::11].itertuples():
        hz = heard_hz(trials.sound(row.trial), row.start_s + 0.05 - 1.3 * np.arange(5)[::-1], 0.06)
        assert "".join(np.where(abs(hz - hz[-1]) < 50, "A", "B")) == row.pattern
    means = trials.table.groupby(["pattern", "p_a"])["people"].first()
    assert means["AAAAA", 0.7] == -0.047 and means["BBBBA", 0.3] == 5.477


def test_a_melodys_window_holds_its_probe():
    trials = STUDIES["melodies"].trials(CONFIG)
    assert len(trials.table) == 120
    for row in trials.table[::7].itertuples():
        (hz,) = heard_hz(trials.sound(row.trial), [row.start_s + 0.05], 0.12)
        assert hz == pytest.approx(440 * 2 ** ((row.probe - 69) / 12), rel=0.02)


def test_only_regular_pips_repeat_in_the_window():
    trials = STUDIES["regularity"].trials(CONFIG)
    for row in trials.table.itertuples():
        tone_s = row.tone_ms / 1000
        hz = heard_hz(trials.sound(row.trial), row.start_s + tone_s * np.arange(-row.cycle, 20), tone_s)
        assert np.allclose(hz[row.cycle :], hz[: -row.cycle], 0.03) == row.regular == (row.people > 0.5)


def test_a_users_experiment_may_take_a_studys_name(tmp_path):
    (tmp_path / "a.wav").touch()
    (tmp_path / "t.csv").write_text("file\na.wav")
    own = experiments(load_config({"experiments.melodies": tmp_path / "t.csv"}))["melodies"]
    assert own.table and not own.source
