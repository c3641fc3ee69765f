"""A limit on the size of files stands in for a full disk: the system cuts a write short, then refuses."""

import resource
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
import soundfile
from sounds import RATE, save, scene

from earmark import cli
from earmark.audio.encode import write_audio
from earmark.cli import messages


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    ("arguments", "size"),
    [
        ("detect a.wav -o out/e.txt", 10),
        ("detect a.wav --curve out/c.csv", 1000),
        ("detect a.wav --curve out/c.zarr", 1000),
        ("detect a.wav --plot out/p.pdf", 1000),
        ("detect a.wav --html out/p.html", 1000),
        ("detect a.wav --clips out", 10),
        ("detect a.wav --clips out", 1000),
    ],
)
def test_a_full_disk_is_named_and_spoils_nothing(earmark, tmp_path, monkeypatch, arguments, size):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    save(tmp_path / "a.wav", scene([3], 4))
    assert earmark(*arguments.split()).status == 0
    before, said = contents(), []
    for module in (cli, messages):  # pytest keeps the real streams in files
        monkeypatch.setattr(module, "say", said.append)
    with room_for(size):
        status = earmark(*arguments.split()).status
    [message] = said
    assert status == 1 and message.startswith("earmark: out/") and message.endswith(": File too large")
    assert contents() == before


def test_a_sound_is_saved_or_the_cause_is_named(tmp_path):
    write_audio(tmp_path / "a.flac", scene(), RATE)
    np.testing.assert_allclose(soundfile.read(tmp_path / "a.flac")[0], scene(), atol=1e-4)
    with room_for(1000), pytest.raises(OSError, match=r"File too large.*b\.flac"):
        write_audio(tmp_path / "b.flac", scene(), RATE)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_full_standard_output_is_named(tmp_path):
    save(tmp_path / "a.wav", scene([3], 4))
    command = f"PYTHONUNBUFFERED= '{sys.executable}' -m earmark detect a.wav > /dev/full"
    run = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True)
    assert run.returncode == 1
    assert run.stderr == b"earmark: standard output: No space left on device\n"
