import io

import numpy as np
import pandas as pd
import pytest
from sounds import save

from earmark.study.validation.probes import RATE, coloured, mixed, note

ONSETS = np.add.outer([2, 4, 6, 8], 0.15 * np.arange(5)).ravel()


@pytest.fixture
def song(tmp_path):
    """Four like bouts of five syllables."""
    sound = mixed(coloured(np.random.default_rng(0), 14), *((onset, note(3000, 0.09)) for onset in ONSETS))
    (tmp_path / "song.txt").write_text("".join(f"{onset:.2f}\t{onset + 0.09:.2f}\ts\n" for onset in ONSETS))
    return save(tmp_path / "song.wav", 0.05 * sound, RATE)


def starts(outcome):
    assert outcome.status == 0, outcome.err
    return pd.read_csv(io.StringIO(outcome.out))["start_s"]


def test_every_syllable_is_listed_only_on_request(earmark, song):
    assert len(starts(earmark("detect", song))) <= 3
    np.testing.assert_allclose(starts(earmark("detect", song, "--every-sound")), ONSETS, atol=0.025)
    assert len(starts(earmark("detect", song, "--every-sound", "--min-gap", 0.25))) == 4


def test_fit_learns_from_the_labels_that_every_syllable_is_wanted(earmark, song):
    assert earmark("fit", song, "-o", "mine.json").status == 0
    np.testing.assert_allclose(starts(earmark("detect", song, "--weights", "mine.json")), ONSETS, atol=0.03)


def test_another_model_cannot_list_every_sound(earmark, song):
    status, _, err = earmark("detect", song, "--every-sound", "--model", "paper")
    assert status and "needs the model 'adaptive'" in err
