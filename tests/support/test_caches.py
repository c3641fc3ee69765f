import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from sounds import save, scene

from earmark._support import caches
from earmark._support.resources import PACKAGE, PROJECT

VARIABLES = ("NUMBA_CACHE_DIR", "MPLCONFIGDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME")


@pytest.fixture
def usual(tmp_path, monkeypatch):
    """The folder that a read-only install uses. Below a file, not even root can write."""
    (tmp_path / "file").touch()
    environment = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    monkeypatch.setattr(os, "environ", environment | {"HOME": str(tmp_path / "file/home")})
    monkeypatch.setattr(caches, "PACKAGE", tmp_path / "file/package")
    monkeypatch.setattr(caches, "_private_folder", caches._private_folder.__wrapped__)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / f"earmark-cache-{os.getuid()}"


def chosen():
    caches.provide_caches()
    return Path(os.environ["NUMBA_CACHE_DIR"]).parent


def test_the_folder_is_private_and_serves_the_next_run(usual):
    assert chosen() == chosen() == usual
    assert usual.stat().st_mode & 0o077 == 0


def test_a_writable_home_or_a_chosen_folder_is_left_alone(usual, tmp_path):
    os.environ["NUMBA_CACHE_DIR"] = str(tmp_path / "mine/numba")
    assert chosen() == tmp_path / "mine"
    os.environ = {"HOME": str(tmp_path)}  # noqa: B003
    caches.provide_caches()
    assert list(os.environ) == ["HOME"]


@pytest.mark.parametrize("fault", ["open to all", "a link", "another's"])
def test_a_folder_that_others_could_fill_is_not_used(usual, tmp_path, monkeypatch, fault):
    if fault == "another's":
        monkeypatch.setattr(os, "getuid", lambda: 54321)
        usual = usual.with_name("earmark-cache-54321")
    usual.mkdir(mode=0o700)
    if fault == "open to all":
        usual.chmod(0o777)
    elif fault == "a link":
        usual.symlink_to(usual.rename(tmp_path / "elsewhere"))
    os.environ["NUMBA_CACHE_DIR"] = str(usual / "inherited")
    assert chosen().resolve() != usual.resolve()


@pytest.mark.slow
def test_commands_run_with_a_read_only_package_and_home(usual, tmp_path):
    copy = tmp_path / "site/earmark"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in [copy, *filter(Path.is_dir, copy.rglob("*"))]:
        if any(folder.glob("*.py")):
            (folder / "__pycache__").touch()
    (copy / "_project").symlink_to(PROJECT)
    save(tmp_path / "a.wav", scene([3], 4))

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(copy.parent), "TMPDIR": str(tmp_path)}
        command = [sys.executable, "-m", "earmark", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stderr

    assert run("detect", "a.wav", "--model", "loudness") == ""
    assert list(usual.glob("numba_cache_dir/*/*.nbi"))
    assert "not a writable" not in run("detect", "a.wav", "--model", "loudness", "--plot", "p.png")
    assert list(usual.glob("mplconfigdir/fontlist*"))
    run("study", "study", "--list-target-rules")
