"""Earmark installed afresh and run outside the checkout."""

import io
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from sounds import assert_on_beeps, save

from earmark._support.resources import PROJECT

pytestmark = pytest.mark.slow
UV = Path(sys.executable).with_name("uv")
IMPORT_EVERYTHING = """
import importlib, pkgutil, earmark
for module in pkgutil.walk_packages(earmark.__path__, "earmark."):
    importlib.import_module(module.name)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def interpreter(version):
    """A Python of this version that is on the machine already, be it among pyenv's."""
    pyenv = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
    path = os.pathsep.join([*map(str, pyenv.glob(f"versions/{version}.*/bin")), os.environ["PATH"]])
    found = subprocess.run(
        [UV, "python", "find", "--system", version],
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    return found.stdout.strip() or pytest.skip(f"Python {version} is not installed")


def wheel(folder):
    run(UV, "build", "--out-dir", folder, PROJECT)  # by way of the source distribution
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the working tree, so that uncommitted work is tested too."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=PROJECT).split(
        "\0"
    ):
        if (PROJECT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, folder / name)
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "."],
    ):
        run("git", *command, cwd=folder)
    return f"git+{folder.as_uri()}"


def dependencies(**markers):
    """What pyproject.toml asks for on this machine, or on one with other `markers`."""
    listed = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    return [each for each in map(Requirement, listed) if not each.marker or each.marker.evaluate(markers)]


def lowest_versions():
    needed = dependencies()
    lowest = {
        each.name: bound.version for each in needed for bound in each.specifier if bound.operator == ">="
    }
    assert set(lowest) == {each.name for each in needed}
    return [f"{name}=={version}" for name, version in lowest.items()]


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize(
    ("target", "system", "machine", "release", "macos"),
    [
        ("x86_64-pc-windows-msvc", "win32", "AMD64", "10", ""),
        ("aarch64-apple-darwin", "darwin", "arm64", "22.6.0", "13.0"),
        ("aarch64-apple-darwin", "darwin", "arm64", "23.6.0", "14.0"),
        ("x86_64-apple-darwin", "darwin", "x86_64", "22.6.0", "13.0"),
        ("x86_64-manylinux_2_28", "linux", "x86_64", "6.8.0-generic", ""),
        ("aarch64-manylinux_2_28", "linux", "aarch64", "6.8.0-generic", ""),
    ],
)
def test_each_platform_resolves_to_wheels(python, target, system, machine, release, macos):
    """pip takes the newest version that is allowed, even if it must then compile it."""
    needed = dependencies(sys_platform=system, platform_machine=machine, platform_release=release)

    def resolved(platform, *options):
        pins = run(
            *(UV, "pip", "compile", "-", "--no-header", "--no-annotate", "--python-version", python),
            *("--python-platform", platform, *options),
            input="\n".join(f"{each.name}{each.specifier}" for each in needed),
            env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos or "13.0"},
        )
        return dict(line.split("==") for line in pins.split())

    # Snakemake's connection-pool is pure Python, and has no wheel anywhere.
    wheels = resolved(target, "--only-binary", ":all:", "--no-binary", "connection-pool")
    newest = resolved("x86_64-manylinux_2_28")
    assert not any(Version(version).is_prerelease for version in wheels.values())
    assert {name: wheels[name] for name in wheels.keys() & newest} == {
        name: newest[name] for name in wheels.keys() & newest
    }


@pytest.mark.parametrize(
    ("version", "source", "lowest"),
    [("3.11", git_url, True), ("3.13", wheel, False)],
    ids=["oldest", "newest"],
)
def test_detect_and_study_work_once_installed(tmp_path, version, source, lowest):
    """The oldest Python gets the lowest version of each dependency that pyproject.toml allows."""
    environment, work = tmp_path / "environment", tmp_path / "my work"
    run(UV, "venv", "--python", interpreter(version), environment, cwd=tmp_path)
    pins = ("--constraint", PROJECT / "envs/requirements.txt")
    versions = lowest_versions() if lowest else pins
    run(UV, "pip", "install", "--python", environment, *versions, source(tmp_path / "source"), cwd=tmp_path)
    earmark = environment / "bin/earmark"
    assert list(environment.glob("lib/*/site-packages/earmark/py.typed"))

    run(environment / "bin/python", "-c", IMPORT_EVERYTHING, cwd=tmp_path)

    # Each gets another PyAV than the rest of the tests see.
    run(UV, "pip", "install", "--python", environment, "pytest", *([] if lowest else pins), cwd=tmp_path)
    tests = PROJECT / ("tests/audio/test_decode.py" if lowest else "tests/audio")
    run(environment / "bin/pytest", "-q", "-p", "no:cacheprovider", tests, cwd=tmp_path)

    save(work / "a.flac")
    found = run(earmark, "detect", "a.flac", "--html", "a.html", "--curve", "a.zarr", cwd=work)
    assert_on_beeps(pd.read_csv(io.StringIO(found))["peak_s"])

    assert "all" in run(earmark, "study", "the study", "--dry-run", cwd=work)
    (work / "mine.yaml").write_text("stimuli: {speech: {repetitions: 1, controls: 6}}")
    target = "results/stimuli/published/speech"
    run(earmark, "study", "the study", "--configfile", "mine.yaml", target, "--cores", "1", cwd=work)
    trials = pd.read_csv(work / "the study" / target / "trials.csv")
    assert len(trials) == 64 + 6
