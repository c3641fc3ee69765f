import os
import signal
import warnings
from pathlib import Path

import pytest
from sounds import save, scene

from earmark._support.files import staged
from earmark.audio.recordings import Recording
from earmark.cli.batch import as_finished, run_batch
from earmark.errors import DamageWarning, EarmarkWarning
from earmark.events.analysis import Analysis


def recordings(folder, *names):
    return [Recording(str(folder / name), name, alone=False) for name in names]


def fragile(recording, report):
    """Writes its file, unless its name tells it how to fail."""
    tried = Path(f"{recording.path}.tried")
    with staged(recording.path) as scratch:
        scratch.touch()
        if recording.stem == "killed" or (recording.stem == "killed once" and not tried.exists()):
            tried.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if recording.stem in ("huge", "bug"):
            raise MemoryError if recording.stem == "huge" else ZeroDivisionError
    return recording.stem


def test_a_killed_worker_or_any_error_costs_only_its_own_file(tmp_path, capfd):
    batch = recordings(tmp_path, "a", "killed", "killed once", "huge", "b", "bug", "c")
    assert list(run_batch(fragile, batch, 2).values()) == ["a", "killed once", "b", "c"]
    said = capfd.readouterr().err
    assert said.count("earmark: ") == 3
    for cause in ("killed: not done, because its worker died", "huge: there is not enough", "ZeroDivision"):
        assert cause in said
    assert {path.name for path in tmp_path.iterdir() if path.suffix != ".tried"} == {*"abc", "killed once"}


def test_a_result_comes_before_the_next_recording_is_begun(tmp_path):
    results = as_finished(fragile, recordings(tmp_path, "a", "b"), 1)
    assert next(results)[1] == "a"
    results.close()
    assert not (tmp_path / "b").exists()


def before_each_recording(monkeypatch, action):
    analyse = Analysis.__call__
    monkeypatch.setattr(Analysis, "__call__", lambda *given: action(given[1]) or analyse(*given))


@pytest.mark.parametrize(("kind", "status", "jobs"), [(EarmarkWarning, 0, 1), (DamageWarning, 1, 2)])
def test_a_warning_is_shown_once_beside_the_result(earmark, tmp_path, monkeypatch, kind, status, jobs):
    for name in "ab":
        save(tmp_path / f"{name}.wav", scene([3], 4))
    before_each_recording(monkeypatch, lambda _: warnings.warn("mind this", kind, stacklevel=1))
    outcome = earmark("detect", ".", "-j", jobs)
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
