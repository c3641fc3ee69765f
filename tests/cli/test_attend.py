import io
from functools import partial

import numpy as np
import pandas as pd
import pytest
import soundfile
from matplotlib.image import imread
from sounds import save
from test_docs import examples

from earmark.attention import api


@pytest.fixture
def tones(tmp_path):
    time = np.arange(5 * 16000) / 16000
    hz = np.where(time // 0.1 % 2, 1400, 500)
    path = tmp_path / "=tones $_$.flac"
    soundfile.write(path, 0.1 * np.sin(np.pi * time / 0.1) ** 2 * np.sin(2 * np.pi * hz * time), 16000)
    return path


@pytest.fixture
def attend(earmark):
    return partial(earmark, "attend")


def test_table_plot_and_sound(attend, tones, tmp_path):
    plot, audio = tmp_path / "plot.png", tmp_path / "stream.wav"
    code, out, _ = attend(tones, "--focus", "500 Hz", "--focus", "1=1.4k", "--plot", plot, "--audio", audio)
    assert code == 0
    table = pd.read_csv(io.StringIO(out))
    assert table[["start_s", "end_s", "focus_hz"]].to_numpy().tolist() == [[0, 1, 500], [1, 5, 1400]]
    assert table["attended_share"][1] == pytest.approx(0.57, abs=0.1)
    assert table["high_hz"][1] == pytest.approx(1400, rel=0.05)

    expected = api.attend(*soundfile.read(tones), [(0, 500), (1, 1400)], sound=True)["sound"]
    sound, rate = soundfile.read(audio, always_2d=True)
    assert rate == 8000
    np.testing.assert_allclose(sound, expected, atol=1e-5)
    red, _, blue, _ = imread(plot)[:-100].T
    assert (red - blue > 0.5).sum() > 1000


def test_a_bad_file_leaves_nothing_and_the_rest_are_done(attend, tones, tmp_path):
    soundfile.write(tmp_path / "bad.wav", np.r_[np.ones(99_000), np.nan], 8000, "FLOAT")
    code, out, err = attend(tmp_path, "--focus", 500, "--jobs", 1, "--audio", tmp_path / "out" / "stream.wav")
    assert code == 1 and "bad.wav" in err and "NaN" in err
    assert len(pd.read_csv(io.StringIO(out))) == 1
    assert [path.name for path in (tmp_path / "out").iterdir()] == [f"{tones.stem}_stream.wav"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--focus", "1,5"], "give Hz"), (["--focus", 9000], "50 to 2500"), (["--audio", "a.mp3"], ".wav")],
)
def test_bad_options_are_named(attend, tones, options, cause):
    code, out, err = attend(tones, *options)
    assert (code, out) == (1, "") and cause in err


def test_the_input_is_never_overwritten(attend, tmp_path):
    path = tmp_path / "a.wav"
    soundfile.write(path, np.ones(8000), 8000)
    before = path.read_bytes()
    assert attend(path, "--audio", path)[0] == 1
    assert path.read_bytes() == before


def test_the_manuals_examples_run(earmark, tmp_path):
    save(tmp_path / "mix.wav")
    for line in examples("attention.md", "sh").splitlines():
        assert earmark(*line.split()[1:]).status == 0
    assert pd.read_csv(tmp_path / "stays.csv")["focus_hz"][:2].tolist() == [440, 880]
