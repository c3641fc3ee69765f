"""The command as a process: what it loads, pipes, terminals and signals."""

import os
import pty
import signal
import subprocess
import sys
import time

import pytest
from sounds import save, scene

EARMARK = [sys.executable, "-m", "earmark"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_help_loads_none_of_the_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *EARMARK[1:], "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "detect" in run.stdout and "typer" in loaded
    assert not loaded & {"numpy", "numba", "pandas", "av", "flask", "rich"}


@pytest.mark.slow
def test_a_terminal_gets_a_table(tmp_path):
    save(tmp_path / "a\x1b[2J.wav")
    ours, theirs = pty.openpty()
    subprocess.run([*EARMARK, "detect", "."], cwd=tmp_path, stdout=theirs, check=True)
    name, header, *rows = os.read(ours, 10_000).decode().splitlines()
    assert (name, header.split()[:3], len(rows)) == (r"a\x1b[2J.wav", ["start", "end", "peak"], 2)


@pytest.mark.slow
def test_a_live_stream_reports_events_as_they_end_and_stops_on_ctrl_c(tmp_path):
    content = save(tmp_path / "a.wav", scene([3], 60)).read_bytes()
    with subprocess.Popen([*EARMARK, "detect", "-", "--curve", "c.csv"], cwd=tmp_path, **PIPES) as process:
        process.stdin.write(content[: len(content) * 45 // 600])
        process.stdin.flush()
        assert process.stdout.readline().startswith(b"file,start_s")
        assert process.stdout.readline().startswith((b"stdin,2.9", b"stdin,3.0"))
        time.sleep(0.5)  # by now it waits for more
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")
    assert [path.name for path in tmp_path.iterdir()] == ["a.wav"]


@pytest.mark.slow
def test_a_piped_stream_gives_clips(tmp_path):
    content = save(tmp_path / "a.flac").read_bytes()
    subprocess.run([*EARMARK, "detect", "-", "--clips", "clips"], cwd=tmp_path, input=content, check=True)
    assert len(list(tmp_path.glob("clips/stdin_*.wav"))) == 2


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_a_batch_leaves_no_file_or_worker(tmp_path, number):
    for name in "abc":
        save(tmp_path / f"in/{name}.wav", scene((), 900))
    command = [*EARMARK, "detect", "in", "-j", "2", "-o", "out/e.csv", "--curve", "out/c.csv"]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **PIPES) as process:
        while not any(tmp_path.glob("out/.earmark-*")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read()) == (130, b"")
    assert not list((tmp_path / "out").iterdir())
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
