import signal

import pytest
from sounds import save, scene

from earmark.detection import Detection

WARNER = """
import warnings, earmark

def model(samples, rate):
    warnings.warn("mind this", earmark.{})
    return (abs(samples[: len(samples) // 160 * 160]).reshape(-1, 160).max(axis=1) > 0.1) * 1.0
"""


def before_each_recording(monkeypatch, action):
    detect = Detection.detect
    monkeypatch.setattr(Detection, "detect", lambda *given: action(given[2]) or detect(*given))


@pytest.mark.parametrize(("kind", "status", "jobs"), [("EarmarkWarning", 0, 1), ("DamageWarning", 1, 2)])
def test_a_warning_is_shown_once_beside_the_result(earmark, tmp_path, kind, status, jobs):
    for name in "ab":
        save(tmp_path / f"{name}.wav", scene([3], 4))
    (tmp_path / "mine.py").write_text(WARNER.format(kind))
    outcome = earmark("detect", "a.wav", "b.wav", "-j", jobs, "-m", "mine.py:model", "-t", 0.5)
    assert (outcome.status, outcome.out.count(".wav"), outcome.err) == (status, 2, "earmark: mind this\n")


@pytest.mark.parametrize("becomes", [KeyboardInterrupt, SystemError, None])
def test_ctrl_c_keeps_finished_labels_whatever_becomes_of_it(earmark, tmp_path, monkeypatch, becomes):
    """Compiled code turns the exception into a SystemError, and a callback swallows it."""

    def interrupt(recording):
        try:
            if recording.stem == "b":
                signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            if becomes:
                raise becomes from None

    for name in "abc":
        save(tmp_path / f"{name}.wav", scene([3], 4))
    before_each_recording(monkeypatch, interrupt)
    assert earmark("detect", ".", "-j", 1, "-o", "out/e.txt") == (130, "", "")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["a_e.txt"]
