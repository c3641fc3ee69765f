import io

import numpy as np
import pytest
from sounds import RATE, encode, save

from earmark.audio.decode import read_audio
from earmark.audio.ordinary import IrregularError, read_ordinary
from earmark.audio.repair.parts import read_parts
from earmark.audio.repair.source import Source

NOISE = np.random.default_rng(0).normal(0, 0.05, 600_000)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3"])
def test_an_ordinary_file_needs_no_repair_and_the_repairs_would_change_nothing(tmp_path, name):
    path = tmp_path / name
    path = encode(path, NOISE, RATE, "libmp3lame") if name == "a.mp3" else save(path, NOISE, RATE)
    with io.FileIO(path) as one, io.FileIO(path) as other:
        plain, repaired = list(read_ordinary(one)), list(read_parts(Source(other)))
    np.testing.assert_array_equal(*(np.concatenate([each.raw for each in way]) for way in (plain, repaired)))


def test_the_repairs_carry_on_at_the_very_sample(tmp_path):
    path = save(tmp_path / "a.flac", NOISE, RATE)
    once = read_audio(path)[0]
    path.write_bytes(2 * path.read_bytes())
    with io.FileIO(path) as file:
        blocks = read_ordinary(file)
        assert len(next(blocks).raw)
        with pytest.raises(IrregularError):
            list(blocks)
    np.testing.assert_array_equal(read_audio(path)[0], np.concatenate([once, once]))
