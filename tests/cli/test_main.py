"""The command as a process: what it loads, pipes, terminals and signals."""

import os
import pty
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from sounds import RATE, save, scene

EARMARK = [sys.executable, "-m", "earmark"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_help_loads_none_of_the_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *EARMARK[1:], "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "detect" in run.stdout and "typer" in loaded
    assert not loaded & {"numpy", "numba", "pandas", "av", "flask", "rich"}


def test_what_is_left_at_exit_is_not_reported_as_leaked():
    script = """
import soxr, earmark.cli
cycle = [soxr.ResampleStream(2, 1, 1)]
cycle.append(cycle)
earmark.cli.main(["--version"])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.slow
def test_a_second_detect_loads_no_library_that_it_does_not_use(tmp_path):
    save(tmp_path / "a.wav", scene([3], 4))
    command = [sys.executable, "-X", "importtime", *EARMARK[1:], "detect", "a.wav"]
    first, second = (subprocess.run(command, cwd=tmp_path, text=True, check=True, **PIPES) for _ in range(2))
    loaded = {line.rpartition("|")[2].strip() for line in second.stderr.splitlines()}
    unused = {"pandas", "xarray", "matplotlib", "rich", "soundfile", "scipy.optimize", "scipy.signal"}
    assert "numba" in loaded and not loaded & unused
    assert second.stdout == first.stdout


@pytest.mark.slow
def test_a_terminal_gets_a_table(tmp_path):
    save(tmp_path / "a\x1b[2J.wav")
    ours, theirs = pty.openpty()
    subprocess.run([*EARMARK, "detect", "."], cwd=tmp_path, stdout=theirs, check=True)
    name, header, *rows = os.read(ours, 10_000).decode().splitlines()
    assert (name, header.split()[:3], len(rows)) == (r"a\x1b[2J.wav", ["start", "end", "peak"], 2)


def endless(path, seconds):
    """The start of a WAV stream with a beep at 3 s, cut off as a recorder's is."""
    content = save(path, scene([3], 60)).read_bytes()
    path.unlink()
    return content[: 44 + 2 * round(seconds * RATE)]


@pytest.mark.slow
def test_a_live_stream_reports_events_as_they_end_and_stops_on_ctrl_c(tmp_path):
    with subprocess.Popen([*EARMARK, "detect", "-", "--curve", "c.csv"], cwd=tmp_path, **PIPES) as process:
        process.stdin.write(endless(tmp_path / "a.wav", 4.5))
        process.stdin.flush()
        assert process.stdout.readline().startswith(b"file,start_s")
        assert process.stdout.readline().startswith((b"stdin,2.9", b"stdin,3.0"))
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read().decode()) == (130, "")
    assert pd.read_csv(tmp_path / "c.csv")["time_s"].max() == pytest.approx(4.5, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "arguments", "outputs"),
    [
        (signal.SIGINT, "detect - -o e.csv --curve c.zarr", {"e.csv", "c.zarr"}),
        (signal.SIGHUP, "detect /dev/stdin -o e.csv --clips clips", {"e.csv", "clips"}),
        (signal.SIGTERM, "attend - --focus 2000 -o e.csv --audio a.wav", {"e.csv", "a.wav"}),
    ],
)
def test_stopping_a_live_stream_saves_all_that_had_arrived(tmp_path, number, arguments, outputs):
    with subprocess.Popen([*EARMARK, *arguments.split()], cwd=tmp_path, **PIPES) as process:
        process.stdin.write(endless(tmp_path / "a.wav", 3.2))  # more than a pipe holds, and in mid-beep
        process.stdin.flush()
        process.send_signal(number)
        process.send_signal(number)
        assert (process.wait(300), process.stderr.read().decode()) == (130, "")
    assert {path.name for path in tmp_path.iterdir()} == outputs
    assert pd.read_csv(tmp_path / "e.csv")["end_s"].tolist() == [pytest.approx(3.2, abs=0.05)]


@pytest.mark.slow
def test_a_piped_stream_gives_clips(tmp_path):
    content = save(tmp_path / "a.flac").read_bytes()
    subprocess.run([*EARMARK, "detect", "-", "--clips", "clips"], cwd=tmp_path, input=content, check=True)
    assert len(list(tmp_path.glob("clips/stdin_*.wav"))) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.killpg, signal.SIGHUP)]
)
def test_stopping_a_batch_leaves_no_file_or_worker(tmp_path, send, number):
    for name in "abc":
        save(tmp_path / f"in/{name}.wav", scene((), 900))
    command = [*EARMARK, "detect", "in", "-j", "2", "-o", "out/e.csv", "--curve", "out/c.csv"]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **PIPES) as process:
        while not any(tmp_path.glob("out/.earmark-*")) and process.poll() is None:
            time.sleep(0.01)
        send(process.pid, number)
        # The pipes close only when the last worker has gone.
        assert (process.communicate(timeout=60)[1], process.wait()) == (b"", 130)
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.slow
def test_workers_end_with_a_killed_parent(tmp_path):
    for name in "abc":
        save(tmp_path / f"in/{name}.wav", scene((), 900))
    command = [*EARMARK, "detect", "in", "-j", "2", "--curve", "out/c.csv"]
    with subprocess.Popen(command, cwd=tmp_path, **PIPES) as process:
        while not any(tmp_path.glob("out/.earmark-*")) and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        # The pipes close only when the last worker has gone.
        assert b"Traceback" not in process.communicate(timeout=120)[1]
    assert not list(tmp_path.glob("out/.earmark-*"))
