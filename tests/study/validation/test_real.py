import numpy as np
import pytest
from sounds import save, scene

import earmark
from earmark.models.spec import ModelSpec
from earmark.study.validation.real import RATE, benchmark, scenes

LAYOUTS = {
    "ESC-10": ["001 - Dog bark/1-1-A.ogg", "002 - Rain/1-2-A.ogg", "002 - Rain/1-3-A.ogg", "Other/1-4-A.ogg"],
    "ESC-50": ["audio/1-1-A-0.wav", "audio/1-2-A-10.wav", "audio/1-3-A-10.wav", "audio/1-4-A-7.wav"],
}
RAIN = scene([], 5, RATE)


def deaf(samples, rate):
    return np.zeros(500)


@pytest.fixture(params=LAYOUTS)
def folder(tmp_path, request):
    """An event, a steady background, one that is not steady, and a clip of another class."""
    clips = [scene([3], 5, RATE) - RAIN, RAIN, RAIN * np.linspace(0, 1, len(RAIN)), RAIN]
    for name, clip in zip(LAYOUTS[request.param], clips, strict=True):
        save(tmp_path / name, clip, RATE)
    return tmp_path


def test_a_plain_event_is_found_by_all_but_a_deaf_model(folder):
    specs = {"adaptive": ModelSpec.of("adaptive", None), "deaf": ModelSpec.of(deaf, None)}
    table = benchmark(folder, specs).set_index("model")
    np.testing.assert_equal(table.loc["adaptive"].tolist(), [1, 1, 1, 1, 0, 0, np.nan])
    np.testing.assert_equal(table.loc["deaf"].tolist(), [1, 0.5, 0, 0, 0, 0, np.nan])
    assert table.loc["PCEN", ["auc", "peak_in_event"]].tolist() == [1, 1]


def test_the_unseen_figures_are_those_of_a_folder_without_fold_1(folder):
    for name, clip in {"2-5-A-0.wav": scene([2], 5, RATE) - RAIN, "2-6-A-10.wav": RAIN[::-1]}.items():
        save(folder / "fold2" / name, clip, RATE)
    both, alone = (benchmark(each, {}).iloc[0] for each in (folder, folder / "fold2"))
    assert (both["backgrounds"], both["unseen_backgrounds"], both["unseen_auc"]) == (2, 1, alone["auc"])


def test_a_test_scene_is_its_control_and_half_a_second_at_the_stated_level(folder):
    (control, no_onset), *tests = scenes(folder)
    assert np.isnan(no_onset)
    for (sound, onset_s), level_db in zip(tests, (-6, 0), strict=True):
        added, start = sound - control, int(onset_s * RATE)
        event = added[start : start + RATE // 2]
        assert np.count_nonzero(added) == np.count_nonzero(event)
        assert 20 * np.log10(event.std() / control.std()) == pytest.approx(level_db, abs=0.2)


def test_a_folder_that_makes_no_scene_is_refused(tmp_path):
    with pytest.raises(earmark.EarmarkError, match="no clips of ESC-10 with an event"):
        benchmark(tmp_path, {})
    save(tmp_path / "dog/1-1-A.wav", RAIN, RATE)
    with pytest.raises(earmark.EarmarkError, match="with a steady background"):
        benchmark(tmp_path, {})
