import numpy as np
import pytest
from sounds import BEEP_S, save, scene

import earmark
from earmark.labels.curves import LabelledCurve
from earmark.labels.scoring import onset_peaks
from earmark.models.spec import ModelSpec
from earmark.study.validation.labelled import benchmark


def level(samples, rate):
    return np.abs(samples).reshape(-1, rate // 100).max(axis=1)


SPECS = {"level": ModelSpec.of(level, None)}
CLOCK = np.arange(600) / 100  # as a curve, its peak in a window tells where that window ends


def labelled(path, onsets=(3.0, 6.0), labels=None, label_file=None):
    save(path, scene(onsets))
    label_file = label_file or path.with_suffix(".txt")
    label_file.parent.mkdir(exist_ok=True)
    label_file.write_text("".join(f"{at}\t{at + BEEP_S}\tbeep\n" for at in (labels or onsets)))


def window_starts(spans, **more):
    peaks = onset_peaks(LabelledCurve(CLOCK, 0.01, 6, np.array(spans).reshape(-1, 2), **more))
    return [np.round(np.array(each) - 0.395, 1).tolist() for each in peaks]


def test_close_labels_have_one_onset_and_the_background_keeps_clear_of_them():
    onsets, backgrounds = window_starts([(0.2, 0.5), (2.4, 2.6), (2.0, 2.2), (2.05, 2.1), (4.0, 4.1)])
    assert onsets == [1.9, 3.9]
    assert backgrounds == [0.7, 1.1, 1.5, 2.7, 3.1, 3.5, 4.3, 4.7, 5.1, 5.5]


def test_with_marks_only_the_rejected_events_are_background():
    assert window_starts([(2.0, 2.2)], rejected=np.array([[4.0, 4.1]])) == [[1.9], [3.9]]


def test_each_subfolder_is_a_set_and_the_mean_weights_them_equally(tmp_path):
    labelled(tmp_path / "right/a.wav")
    labelled(tmp_path / "right/deeper/b.flac", (2.0, 4.0, 7.0))
    labelled(tmp_path / "wrong/a.wav", labels=(1.5, 4.5))
    labelled(tmp_path / "loose.wav", ())
    table = benchmark(tmp_path, SPECS).set_index(["model", "set"])
    for model in ("level", "PCEN"):
        own = table.loc[model]
        assert own["onsets"].to_dict() == {".": 0, "right": 5, "wrong": 2, "(mean)": 7}
        assert own.loc["right", "onset_auc"] == 1 and own.loc["wrong", "onset_auc"] < 0.8
        assert np.isnan(own.loc[".", "onset_auc"])
        assert own.loc["(mean)", "onset_auc"] == pytest.approx((1 + own.loc["wrong", "onset_auc"]) / 2)
    assert table.loc["level", "recall"][["right", "wrong"]].tolist() == [1, 0]


def test_labels_may_have_a_folder_of_their_own(tmp_path):
    labelled(tmp_path / "audio/a.wav", label_file=tmp_path / "labels/a.txt")
    assert benchmark(tmp_path, SPECS)["onset_auc"].tolist() == [1] * 4


def test_one_table_of_marks_speaks_only_of_the_recordings_that_it_names(tmp_path):
    for name in ("north/a.wav", "north/b.wav", "south/c.wav"):
        save(tmp_path / name)
    marks = ["a.wav,3,3.3,keep", "a.wav,6,6.3,keep", "a.wav,4.5,4.8,reject"]
    (tmp_path / "labels.csv").write_text("\n".join(["file,start_s,end_s,verdict", *marks]))
    table = benchmark(tmp_path, SPECS).set_index(["model", "set"]).loc["level"]
    assert table.index.tolist() == ["north", "(mean)"]
    assert table.loc["north", ["recordings", "onsets", "backgrounds", "onset_auc"]].tolist() == [1, 2, 1, 1]


def test_two_talkers_may_overlap_in_a_scripts_audacity_labels(tmp_path):
    save(tmp_path / "a.wav")
    (tmp_path / "a.txt").write_text("3.000\t3.300\tAnn\n3.100\t3.400\tBo\n")
    assert benchmark(tmp_path, SPECS)["onsets"].tolist() == [1] * 4


def test_a_folder_that_cannot_be_scored_is_refused_with_the_cause(tmp_path):
    with pytest.raises(earmark.EarmarkError, match="no such folder"):
        benchmark(tmp_path / "absent", SPECS)
    save(tmp_path / "a.wav")
    with pytest.raises(earmark.EarmarkError, match=r"a\.wav: found no label file"):
        benchmark(tmp_path, SPECS)
    (tmp_path / "a.txt").write_text("0.1\t0.4\tearly\n")
    with pytest.raises(earmark.EarmarkError, match=r"no label starts 0\.8 s or more"):
        benchmark(tmp_path, SPECS)
