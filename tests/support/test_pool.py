import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from earmark._support import pool
from earmark._support.files import staged
from earmark._support.pool import as_finished, run_batch
from earmark.audio.recordings import Recording
from earmark.errors import DamageWarning


def recordings(folder, *names):
    return [Recording(str(folder / name), name, alone=False) for name in names]


@pytest.fixture
def fragile():
    def work(recording, report):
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

    return work


def test_a_killed_worker_or_any_error_costs_only_its_own_file(tmp_path, fragile):
    batch = recordings(tmp_path, "killed once", "a", "huge", "b", "bug", "c", "killed")
    with pytest.warns(DamageWarning) as caught:
        assert list(run_batch(fragile, batch, 2, [tmp_path]).values()) == ["killed once", "a", "b", "c"]
    said = [str(each.message) for each in caught]
    assert len(said) == 3
    for cause in ("killed: not done, because its worker died", "huge: there is not enough", "ZeroDivision"):
        assert cause in "".join(said)
    assert {path.name for path in tmp_path.iterdir() if path.suffix != ".tried"} == {*"abc", "killed once"}


def test_a_result_comes_before_the_next_recording_is_begun(tmp_path, fragile):
    results = as_finished(fragile, recordings(tmp_path, "a", "b"), 1)
    assert next(results)[1] == "a"
    results.close()
    assert not (tmp_path / "b").exists()


def test_workers_start_only_once_the_work_has_proved_slow(tmp_path, monkeypatch):
    now = [0]
    monkeypatch.setattr(pool, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    monkeypatch.setattr(pool, "_start_method", lambda: "loky")
    batch = recordings(tmp_path, *"abcd")
    for each in batch:
        Path(each.path).write_bytes(bytes(1_000_000))

    def done_here(seconds_each):
        def work(recording, report):
            now[0] += seconds_each
            return os.getpid()

        return [pid == os.getpid() for pid in run_batch(work, batch).values()]

    assert done_here(0.1) == [True] * 4
    assert done_here(10) == [True, False, False, False]


def test_a_script_needs_no_main_guard_and_is_forked_only_while_it_has_one_thread(tmp_path):
    (tmp_path / "script.py").write_text("""
import os, sys, threading
from earmark._support.pool import run_batch
from earmark.audio.recordings import Recording

def work(*_):
    return f"{os.path.basename(os.getcwd())}:{hasattr(sys, 'inherited')}"

sys.inherited = True
for folder in ("first", "second"):
    os.mkdir(folder)
    os.chdir(folder)
    print(*run_batch(work, [Recording(name, name, False) for name in "ab"], 2).values())
    threading.Thread(target=threading.Event().wait, daemon=True).start()
""")
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "script.py"]
    run = subprocess.run(command, cwd=tmp_path, env=one_thread, capture_output=True, text=True)
    forked = sys.platform == "linux"
    assert (run.stdout, run.stderr) == (f"first:{forked} first:{forked}\nsecond:False second:False\n", "")


def test_a_worker_of_the_users_own_pool_starts_no_more(tmp_path, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "name", "PoolWorker-1")
    assert set(run_batch(lambda *_: os.getpid(), recordings(tmp_path, *"ab"), 2).values()) == {os.getpid()}
